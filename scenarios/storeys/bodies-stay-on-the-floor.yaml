name: Nobody sinks or floats after the stairs, however wide or jostled
include: house.part.yaml
duration: 14s
regions: {foot: {min: [8, 6], max: [12, 11], base: 0}}
types: {climber: {brain: {do: {sequence: [{move_to: {to: [6, 3, 2], within: 3}}, idle]}}}}
actors:
  wide: {type: climber, position: [11, 0, 5], radius: 0.6}
  crowd: {type: climber, count: 12, position: foot, separation: {distance: 0.8}}
expect:
  - that: wide.y ~= 3 +- 0.011
  - {each: crowd, that: it.y ~= 3 +- 0.011}
