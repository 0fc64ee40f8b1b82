name: follow carries its travel through corners
duration: 3s
actors:
  cart:
    position: [0, 0]
    brain:
      do: {sequence: [{follow: {points: [[0, 0], [1.01, 0], [1.01, 2.99]], speed: 2}}, idle]}
expect:
  - {that: "cart.position ~= [1.01, 0.99] and cart.travelled ~= 2", at: 1s}
  - {first: cart.done(follow), at: 2s}
  - {always: cart.speed ~= 2, from: 1 ticks, until: 2s}
  - that: cart.plans == 0 and cart.travelled ~= 4
