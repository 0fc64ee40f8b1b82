expect:
  - that: ball.position ~= goal +- 0.5
  - eventually: ball.x > $far
  - first: ball.inside(box)
    between: [0.5s, 0.9s]
  - whenever: ball.inside(box)
    then: ball.speed == 0
    within: 0.5s
  - whenever: changed(ball.facts.lit)
    then: ball.x > 9
    within: 5s
  - in_order: [ball.x > 1, ball.facts.lit, ball.x > 0.5]
  - count: changed(ball.facts.lit)
    exactly: 1
  - count: changed(ball.facts.lit)
    at_most: 1
    per: 1s
  - count: ball.inside(box)
    at_least: 2
  - unchanged: ball.x
  - never: ball.x > 1
    from: ball.z > 0
  - never: ball.route.length > 3
duration: 3s
params: {far: 9}
places: {goal: [9, 0]}
regions:
  box: {min: [1.5, -1], max: [2, 1]}
actors:
  ball: {position: [0, 0], facts: {lit: false}}
script:
  - {at: 0s, move: {actor: ball, to: goal, speed: 1}}
  - {at: 2s, set: {actor: ball, facts: {lit: true}}}
  - {at: 2.5s, set: {actor: ball, facts: {lit: false}}}
