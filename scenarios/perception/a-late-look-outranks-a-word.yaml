# The lint `omniscient` must allow for this too.
name: A look that awareness passes on late outranks a teammate's word from the same tick
tags: [sight, budget]
duration: 2s
rate: 30
budget: {rays: 1, sensors: 1}
actors:
  guards:
    count: 2
    position: [0, 0]
    sight: [{range: 20, delay: 0.2s}, {range: 20, notice: 0.1s}]
    hearing: {range: 20}
    share: {range: 5}
  thieves: {count: 2, position: [5, 0]}
script:
  - {at: 0, each: thieves, move: {actor: it, to: [2, 9], speed: 2}}
  - {at: 0, every: 0.3s, noise: {by: "thieves[0]", radius: 20}}
expect:
  - each: guards
    that: it.knows(thieves[0]) and it.knows(thieves[1])
