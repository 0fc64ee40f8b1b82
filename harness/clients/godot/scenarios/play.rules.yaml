# Rules for real play. Record some with `godot -- --stakeout-log=playtests`, and then:
#   stakeout run scenarios/play.rules.yaml --log playtests/*.jsonl
expect:
  - {whenever: guard.noticed(thief), then: guard.state == chase, within: 0.1s}
  - always: guard.speed <= 3.6
    note: the thief runs at 4 m/s, and must be able to get away
