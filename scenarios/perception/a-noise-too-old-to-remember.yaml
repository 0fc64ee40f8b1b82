name: A noise that has waited for longer than the ear's memory gives no track
duration: 3s
budget: {sensors: 0}
actors:
  forgetful: {position: [0, 0], hearing: {range: 30, memory: 1s}}
  mindful: {position: [0, 0], hearing: {range: 30, memory: 2.5s}}
  thief: {position: [15, 0]}
script:
  - {at: 0.1s, noise: {radius: 30, by: thief}}
  - {at: 2s, budget: {sensors: 5}}
expect:
  - never: forgetful.knows(thief)
  - {first: mindful.knows(thief), at: 2s}
