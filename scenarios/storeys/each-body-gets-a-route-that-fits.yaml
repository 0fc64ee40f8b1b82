name: The ogre can't use the stairs that the guard climbs
include: house.part.yaml
duration: 0s
actors:
  guard: {position: [4, 0, 8]}
  ogre: {position: [8, 0, 8], radius: 1.2}
expect:
  - that: reachable(guard, [4, 3, 2]) and not reachable(ogre, [4, 3, 2])
  - that: reachable(ogre, [4, 0, 2])
