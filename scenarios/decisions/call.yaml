name: A game task answers at once or later, or is refused
duration: 3s
tasks:
  nod: {}
  hand_over: {takes: 1s, then: {add: {actor: with.to, facts: {coins: with.amount}}}}
  pick_lock: {needs: lockpicks}
  kick: {takes: 0.5s, fails: too_sturdy}
actors:
  merchant: {position: [2, 0], facts: {coins: 0}}
  thief:
    position: [0, 0]
    sight: {range: 5}
    brain:
      do:
        sequence:
          - call: nod
          - call: {task: hand_over, with: {to: target, amount: 3}}
          - {fallback: [call: pick_lock, call: kick], optional: true}
          - idle
expect:
  - {that: thief.done(nod) and thief.started(hand_over), at: 0s}
  - {that: thief.done(hand_over) and thief.failed(not_capable) and thief.started(kick), at: 1s}
  - {first: merchant.facts.coins == 3, at: 61 ticks}
  - {first: thief.failed(too_sturdy), at: 1.5s}
  - that: thief.last_failure == too_sturdy
