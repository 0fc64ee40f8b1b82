name: A holder switches to another task with its token only if nobody waits for that
duration: 5s
squads:
  pair: {tokens: {attack: 1}}
  solo: {tokens: {attack: 1}}
  nested: {tokens: {attack: 1}}
types:
  fighter:
    brain:
      facts: {close: false}
      do:
        priority:
          - {name: stab, when: close, holding: attack, wait: 3s}
          - {name: shoot, holding: attack, wait: 3s}
          - idle
actors:
  ann: {type: fighter, squad: pair, position: [0, 0]}
  bob: {type: fighter, squad: pair, position: [3, 0]}
  cid: {type: fighter, squad: solo, position: [0, 3]}
  dee:
    squad: nested
    position: [0, 6]
    brain:
      facts: {close: false}
      do:
        holding: attack
        priority:
          - {name: stab, when: close, holding: attack, wait: 1s}
          - {name: shoot, holding: attack, wait: 3s}
  eve: {type: fighter, squad: nested, position: [3, 6]}
script:
  - {at: 2s, set: {actor: ann, facts: {close: true}}}
  - {at: 2s, set: {actor: cid, facts: {close: true}}}
  - {at: 2s, set: {actor: dee, facts: {close: true}}}
expect:
  - {first: bob.holds(attack), at: 3s}
  - never: ann.started(stab)
  - {first: cid.started(stab), at: 2s}
  # The task round both holds the token, so it never comes free.
  - {first: dee.started(stab), at: 2s}
