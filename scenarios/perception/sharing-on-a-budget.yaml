name: Tellers take turns under a budget, and one with nothing to add costs nothing
duration: 1s
budget: {sharing: 1}
types:
  lookout: {team: watch, sight: {range: 12}, share: {range: 6}}
  archer: {team: watch, facing: west, sight: {range: 1}}
actors:
  ann: {type: lookout, position: [1, 1]}
  bob: {type: lookout, position: [1, 2]}
  cid: {type: lookout, position: [1, 3]}
  dee: {type: lookout, position: [1, 4]}
  near: {type: archer, position: [0, 2]}
  thief: {position: [9, 2]}
  eve: {team: watch, hearing: {range: 9}, share: {range: 6}, position: [1, 100]}
  far: {type: archer, position: [0, 100]}
  spy: {position: [8, 100]}
script:
  - {at: 0, noise: {by: spy, radius: 10}}
expect:
  - always: used.sharing <= 1
  - {first: near.target == thief, at: 1 ticks}
  # Ann speaks for all four lookouts. Eve's one word waits for her, and is not lost.
  - {first: far.target == spy, at: 2 ticks}
