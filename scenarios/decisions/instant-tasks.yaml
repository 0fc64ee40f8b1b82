name: check, set, add, noise and forget take no time
duration: 1s
actors:
  lookout:
    position: [0, 0]
    sight: {range: 10}
    brain:
      facts: {sightings: 0, last: [0, 0]}
      states:
        watch: {}
        report:
          do:
            sequence:
              - check: target.distance < 6
              - set: {last: target}
              - add: {sightings: 1}
              - noise: {radius: 10, category: shout}
              - wait: 0.5s
              - forget: target
      transitions: {to: report, when: sees_target}
  camp: {position: [-5, 0], hearing: {range: 10, categories: shout}}
  thief: {position: [-20, 0]}
script:
  - {at: 10 ticks, teleport: {actor: thief, to: [4, 0]}}
  - {at: 20 ticks, teleport: {actor: thief, to: [-20, 0]}}
expect:
  - first: lookout.facts.sightings == 1 and lookout.facts.last == [4, 0]
    at: 10 ticks
  - {first: camp.heard(lookout), at: 11 ticks}
  - {first: lookout.forgot(thief), at: 40 ticks}
