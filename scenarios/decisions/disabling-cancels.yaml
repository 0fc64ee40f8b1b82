name: Disabling an agent cancels its tasks, and enabling it starts its brain again
duration: 3s
tasks: {hum: {takes: never}}
actors:
  robot:
    position: [0, 0]
    brain:
      states:
        boot: {do: {wait: 0.5s}, done: run}
        run: {do: {name: humming, call: hum}}
script:
  - {at: 1s, disable: robot}
  - {at: 2s, enable: robot}
expect:
  - {first: robot.cancelled(hum) and robot.cancelled(humming), at: 1s}
  - states: {robot: [boot, run, boot, run]}
  - {first: robot.started(hum), from: 1s, at: 2.5s}
