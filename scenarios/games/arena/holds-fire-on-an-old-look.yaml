name: With no rays to spare a bot still believes that it sees, but holds its fire
include: arena.part.yaml
duration: 2s
actors:
  red: {type: bot, position: [4.5, 1.5]}
  dummy: {type: dummy, position: [14.5, 1.5]}
script:
  - {at: 0.3s, budget: {sensors: 3, candidates: 64, rays: 0, steps: 128}}
  - {at: 0.5s, budget: {sensors: 3, candidates: 64, rays: 16, steps: 128}}
expect:
  - {always: red.sees(dummy) and red.state == engage, from: 0.3s, until: 29 ticks}
  - {first: red.started(fire), at: 0.5s, note: its aim was ready at 0.42 s}
