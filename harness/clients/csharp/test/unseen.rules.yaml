# This must fail on the log that the example records.
expect:
  - never: guard.sees(player)
