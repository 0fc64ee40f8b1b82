expect:
  - {whenever: guard.noticed(player), then: guard.did(shout), within: 0.1s}
  - {whenever: guard.lost(player), then: guard.state == watch or guard.sees(player), within: 3.1s}
