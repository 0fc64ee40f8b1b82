name: A budget changes when a query is answered, and never its answer
duration: 3s
params: {candidates: 1000, rays: 1000, steps: 100000}
cases:
  - {}
  - {candidates: 2}
  - {rays: 2}
  - {steps: 8}
budget: {candidates: $candidates, rays: $rays, steps: $steps}
world:
  size: [20, 12]
  walls:
    pillar: {min: [8, 4], max: [9, 7]}
actors:
  soldier:
    position: [6.5, 1.5]
    sight: {range: 20, fov: 360}
    brain:
      facts: {spot: [0, 0]}
      queries: {cover: cover.query.yaml}
      states:
        watch: {}
        think: {do: {query: {run: cover, into: spot}}}
      transitions: {to: think, when: sees_target}
  sniper: {position: [15.5, 5.5]}
script:
  - {at: 0.25s, teleport: {actor: sniper, to: [15.5, 1.5]}}   # too late: the query has its target
expect:
  - that: soldier.facts.spot == [6.5, 3.5]
  - {count: soldier.done(query), exactly: 1}
  - always: used.candidates <= $candidates and used.rays <= $rays and used.steps <= $steps
