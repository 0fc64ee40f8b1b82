# A hall and a store room, joined by a gap to the south. The cage has no way in.
world:
  map: |
    ######################
    #.a.......b.#........#
    #...........#...n....#
    #...........#........#
    #...........#....###.#
    #...........#....#k#.#
    #.d.......c.#....###.#
    #....................#
    ######################
types:
  guard:
    team: watch
    sight: {range: 8}
    # harmless: the range covers the level already
    hearing: {range: 20}
    brain: guard.brain.yaml
