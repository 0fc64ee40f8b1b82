name: A cooldown counts from the tick in which disabling cancelled its task
duration: 1.5s
actors:
  turret: {position: [0, 0], brain: {do: {name: volley, cooldown: 1s, wait: 0.5s}}}
script:
  - {at: 0.25s, disable: turret}
  - {at: 0.5s, enable: turret}
expect:
  - {first: turret.cancelled(volley), at: 0.25s}
  - {first: turret.started(volley), from: 1 ticks, at: 1.25s}
