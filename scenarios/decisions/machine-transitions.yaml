name: The first transition that matches wins, even if it only holds
duration: 6s
actors:
  cat:
    position: [0, 0]
    brain:
      facts: {dog: false, food: false}
      states: {nap: {}, eat: {}, hide: {}}
      transitions:
        - {name: bolt, to: hide, when: dog}        # while it holds, `food` is not looked at
        - {to: eat, when: food, from: [nap, hide]}
        - {from: eat, to: nap, after: 2s, when: not food}
script:
  - {at: 1s, set: {actor: cat, facts: {dog: true, food: true}}}
  - {at: 2s, set: {actor: cat, facts: {dog: false}}}
  - {at: 3s, set: {actor: cat, facts: {food: false}}}
expect:
  - states: {cat: [nap, hide, eat, nap]}
  - {first: cat.entered(hide), at: 1s}
  - {first: cat.entered(eat), at: 2s}
  - {first: cat.left(eat), at: 4s, note: "`after` counts from entering the state"}
