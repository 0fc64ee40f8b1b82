expect:
  - eventually: guard.sees(player)
    from: 2s
    until: 4s
    note: the crates should not hide a runner
  - that: guard.sees(behind) or guard.sees(far) or guard.sees(mate)
  - that: slow.sees(behind)
    at: 0.5s
  - that: guard.sees_now(near)
  - never: guard.lost(near)
  - eventually: guard.heard(thud)
  - eventually: guard.heard(step) and guard.exists
  - that: guard.heard(faint)
    at: 2s
  - that: guard.knows(far) or guard.last_known(near) ~= [3, 0]
  - that: guard.target == far
    at: 1s
  - that: line_of_sight(guard, player)
    at: 3s
  - eventually: any(crowd, guard.sees(it))
  - each: crowd
    always: distance(it, guard) > 31
duration: 6s
world:
  walls:
    crates: {min: [4, 1], max: [5, 9]}
actors:
  guard:
    position: [0, 0]
    team: blue
    sight: {range: 12}
    hearing: {range: 15, occlusion: 0.5, categories: [noise]}
  slow: {position: [-9, 0], sight: {range: 12, notice: 2s}}
  player: {position: [20, 4]}
  near: {position: [3, -1]}
  behind: {position: [-3, 1]}
  far: {position: [12.02, 0]}
  mate: {position: [2, 0], team: blue}
  crowd: {count: 3, position: [30, 0]}
script:
  - {at: 0s, move: {actor: player, to: [[7.4, 4], [20, 4]], speed: 4}}
  - {at: 1s, noise: {name: thud, position: [8, 4], radius: 10}}
  - {at: 1s, noise: {name: step, position: [1, 0], radius: 10, category: footstep}}
  - {at: 1s, noise: {name: faint, position: [0, 5], radius: 4.99}}
  - {at: 5s, budget: {rays: 0}}
