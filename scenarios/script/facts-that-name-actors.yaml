name: A fact waits for an actor that is yet to spawn, but does not follow a respawn
duration: 1s
rate: 10
actors:
  dog: {position: [0, 0], facts: {master: hunter, prey: hare}}
  hunter: {position: [3, 0]}
  hare: {position: [5, 0], spawned: false}
script:
  - {at: 0.3s, spawn: hare}
  - {at: 0.5s, despawn: hunter}
  - {at: 0.7s, spawn: hunter}
expect:
  - {first: dog.facts.prey == hare, at: 0.3s}
  - {always: dog.facts.master == hunter, until: 0.4s}
  - {always: dog.facts.master == none, from: 0.5s}
