name: A heavy body reaches the corner of the floor, past a bystander
duration: 4s
world: {size: [12, 12]}
actors:
  cart: {solid: true, acceleration: 4, position: [9.76, 9.71], brain: {do: {sequence: [{move_to: [11.83, 11.81]}, idle]}}}
  post: {solid: true, speed: 0, position: [10.94, 11.69]}
expect: [eventually: cart.arrived]
