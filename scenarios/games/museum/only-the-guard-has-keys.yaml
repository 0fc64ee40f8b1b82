name: The guard unlocks the vault to look into a noise, which lets a thief in too
include: museum.part.yaml
duration: 16s
script:
  - {at: 0s, noise: {position: jewel, radius: 30}}
expect:
  - {that: "reachable(guard, jewel) and not reachable(thief, jewel)", at: 0s}
  - in_order: [guard.y > 3.9, vault_door.open, guard.position ~= jewel +- 0.05]
  - that: reachable(thief, jewel)
