name: A chase with no target says so once, and then waits for one
duration: 3s
actors:
  dog:
    position: [0, 0]
    sight: {range: 10}
    brain: {do: {priority: [{chase: target}, {name: nap, idle: {}}]}}
  cat: {position: [5, 0], spawned: false}
script:
  - {at: 2.5s, spawn: cat}
expect:
  - {first: dog.failed(no_point), at: 0s}
  - {first: dog.cancelled(nap), at: 2.5s}
