# The play of play.gd breaks this.
expect:
  - never: guard.sees(thief)
