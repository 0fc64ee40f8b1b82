name: A machine keeps exact time, and makes one transition a tick
duration: 5s
rate: $rate
params: {rate: 60}
cases: {rate: [50, 60]}
actors:
  lamp:
    position: [0, 0]
    brain:
      states:
        red: {do: {wait: 2s}, done: green}
        green: {do: {wait: 1s}, done: blink}
        blink: {do: {check: true}, done: amber}    # ends as it starts, so its edge waits a tick
        amber: {do: {wait: 0.5s}}                  # with no edge it stays, idle
expect:
  - states: {lamp: [red, green, blink, amber]}
  - {first: lamp.entered(green), at: 2s}
  - {first: lamp.entered(blink), at: 3s}
  - {whenever: lamp.entered(blink), then: lamp.entered(amber), within: 1 ticks}
  - never: lamp.entered(blink) and lamp.entered(amber)
  - {count: lamp.transitioned, exactly: 3}
