# The dog turns back at the end of its leash and at once gives chase again. It takes no luck to see.
duration: 5s
params: {spot: [6, 8]}
vary:
  spot: {inside: {min: [1, 1], max: [23, 15]}}
world: {size: [24, 16]}
actors:
  dog:
    position: [2, 8]
    sight: {range: 12, fov: 360}
    brain:
      states: {lie: {}, chase: {do: {chase: target}}, back: {do: {move_to: home}, done: lie}}
      transitions:
        - {to: back, when: home.distance > 8}
        - {to: chase, when: sees_target}
  postman: {position: $spot}
invariants:
  - always: dog.exists
