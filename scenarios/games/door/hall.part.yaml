# A hall with one door in its east wall, and the guard's post beyond it.
world:
  map: |
    #############
    #.......#...#
    #g.....sD..p#
    #.......#...#
    #.......#...#
    #......i#...#
    #############
  legend: {D: {wall: door}}
actors:
  guard:
    position: g
    can: hands
    sight: {range: 10, fov: 200, memory: 1s}
    brain: guard.brain.yaml
    params: {doorstep: s, post: p}
tasks:
  open_door: {takes: 1s, needs: hands, then: {open: door}}
invariants:
  - always: not guard.exists or clearance(guard) >= 0.299
