name: Agents on one spot part, and two who meet head on pass
duration: 5s
world: {size: [12, 12]}
types:
  drone: {separation: {distance: 1}, brain: {do: idle}}
actors:
  one: {type: drone, position: [6, 2]}
  two: {type: drone, position: [6, 2]}
  eastbound: {position: [1, 8], separation: {distance: 1}}
  westbound: {position: [11, 8], separation: {distance: 1}}
script:
  - {at: 0s, walk: {actor: eastbound, to: [11, 8]}}
  - {at: 0s, walk: {actor: westbound, to: [1, 8]}}
expect:
  - always: distance(one, two) >= 0.5
    from: 1s
  - always: distance(eastbound, westbound) > 0.4
  - eventually: eastbound.arrived
  - eventually: westbound.arrived
