# Five soldiers come upon a gunner who faces them across a row of crates.
world:
  size: [30, 24]
  walls:
    north_crate: {min: [11, 7], max: [12, 9.5]}
    middle_crate: {min: [11, 11], max: [12, 13]}
    south_crate: {min: [11, 14.5], max: [12, 17]}
regions:
  gateway: {min: [5, 8], max: [8, 11]}
squads:
  alpha: {tokens: {attack: 2}}
tasks:
  reload: {takes: 1s}
  shoot: {takes: 1s, then: {add: {actor: with.at, facts: {hits: 1}}}}
actors:
  soldier:
    count: 5
    position: gateway
    team: army
    squad: alpha
    solid: true
    speed: 4
    sight: {range: 30, fov: 360, memory: 60s}
    share: {range: 30}
    brain: soldier.brain.yaml
  gunner: {team: rebels, position: [21, 12], facing: west, facts: {hits: 0}}
