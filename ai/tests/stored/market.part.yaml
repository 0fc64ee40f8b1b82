# Each does one thing, so that a snapshot holds every kind of task in mid-run.
types:
  waiter:
    brain: {do: {sequence: [{wait: 0.3s}, {wait: 2.5s}, {name: nap, wait: 1s}, idle]}}
  walker:
    speed: 1
    brain: {do: {sequence: [{move_to: [14.5, 1.5]}, idle]}}
  chaser:
    speed: 1
    sight: {range: 30, fov: 360, through_walls: true, groups: prey}
    brain: {do: {while: knows_target, all: [{chase: target}, {face: {toward: target, keep: true}}]}}
  stalker:
    speed: 0.5
    sight: {range: 30, fov: 360, through_walls: true, groups: prey}
    brain: {do: {when: knows_target, move_to: target}}
  sentry:
    speed: 2
    patrol: {offsets: [[0, 1], [2, 1], [2, 4], [0, 4]]}
    brain: {do: patrol}
  cart:
    brain: {do: {sequence: [{follow: {points: [[1, 9], [3, 9], [3, 11]], speed: 1}}, idle]}}
  looker:
    brain: {do: {sequence: [{look_around: 3s}, {face: north}, idle]}}
  turner:
    turn_rate: 45
    brain: {do: {sequence: [{face: west}, idle]}}
  drifter:
    speed: 0.3
    brain: {do: {wander: {radius: 2}}}
  coward:
    speed: 0.7
    brain: {do: {sequence: [{flee: {from: [12, 8], distance: 3}}, idle]}}
  asker:
    brain:
      facts: {post: [0, 0]}
      queries:
        far:
          generate: {grid: {extent: 4, spacing: 1}}
          tests: [{test: path_cost, score: {range: [0, 20]}}]
      do: {sequence: [{query: {run: far, into: post}}, idle]}
  caller:
    brain:
      do:
        all:
          - {sequence: [{call: wave}, {wait: 0.5s}, {name: second, call: shoot}, {wait: 0.5s}]}
          - {repeat: 9, call: wave}
          - {call: brood}
  drummer:
    brain:
      facts: {beats: 0, loud: true, quiet: false}
      do:
        sequence:
          - {name: roll, repeat: 7, retry: 3, timeout: 0.4s, sequence: [{add: {beats: 1}}, {wait: 0.3s}]}
          - {optional: true, retry: 4, invert: true, wait: 0.2s}
          - idle
  racer:
    brain:
      do:
        sequence:
          - all: [{wait: 0.2s}, {race: [{wait: 9s}, {wait: 2.2s}]}, {fallback: [{check: false}, {wait: 2.6s}]}]
          - {random: [{name: heads, wait: 0.4s}, {name: tails, wait: 0.6s}]}
  chooser:
    brain:
      facts: {hungry: false}
      do:
        utility:
          every: 0.7s
          options:
            - {name: work, score: 0.4, idle: {}}
            - {name: eat, score: [{of: hungry}], cooldown: 2s, wait: 0.5s}
  picker:
    brain:
      do:
        priority:
          - {name: shot, cooldown: 2.5s, wait: 0.2s}
          - {name: dud, sequence: [{wait: 0.1s}, {call: jam}]}
          - {name: rest, idle: {}}
  clerk:
    brain:
      states:
        open: {do: {wait: 0.4s}, done: busy}
        busy:
          states:
            sort: {do: {use: {do: {name: inner, wait: 0.5s}}}, done: stamp}
            stamp: {do: {wait: 1.9s}, done: over}
            over: {final: done}
          done: shut
        shut: {}
      transitions:
        - {from: shut, to: open, after: 0.3s}
        - {from: open, to: shut, after: 0.1s, cooldown: 9s}
  watcher:
    team: watch
    share: {range: 30}
    sight: {range: 4, fov: 360, delay: 0.6s, notice: 1.5s, memory: 2s, groups: prey}
    brain:
      facts: {foe: none}
      states:
        calm: {}
        alert: {do: {sequence: [{set: {foe: target}}, idle]}}
      transitions:
        - {to: alert, when: knows_target and target.facts.loot > 1}
        - {to: calm}
  mate:
    team: watch
  listener:
    hearing: {range: 30, every: 2s, memory: 3s}
    brain: {do: {when: heard_noise, wait: 1s}}
  thief:
    groups: prey
    facts: {loot: 2}
  ghost:
    brain: {do: {name: haunt, cooldown: 3s, call: shoot}}
