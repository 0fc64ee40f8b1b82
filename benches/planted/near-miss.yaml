# Nothing keeps the cart from the porter, but they meet only with just the right timing and pace.
duration: 8s
params: {leaves: 0s, pace: 1}
vary:
  leaves: {between: [0s, 4s]}
  pace: {between: [1, 6]}
actors:
  cart: {position: [0, 10]}
  porter: {position: [17, 0]}
script:
  - {at: 0s, move: {actor: cart, to: [30, 10], speed: 3}}
  - {at: $leaves, move: {actor: porter, to: [17, 20], speed: $pace}}
invariants:
  - never: distance(cart, porter) < 0.02
