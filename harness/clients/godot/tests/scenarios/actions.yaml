name: Facts, messages, spawning and disabling reach the game
include: yard.part.yaml
duration: 2s
actors:
  sentry: {facts: {coins: 2, friend: burglar, post: [1, 2]}}
  relief: {type: sentry, position: [-3, 4], spawned: false}
script:
  - {at: 0.1s, add: {actor: sentry, facts: {coins: 3}}}
  - {at: 0.2s, send: {name: alarm, with: {zone: 1}}}
  - {at: 0.3s, spawn: relief}
  - {at: 0.4s, send: {name: reinforce}}
  - {at: 0.5s, teleport: {actor: sentry, to: [-1, 0]}}
  - {at: 0.6s, despawn: sentry}
  - {at: 0.7s, spawn: sentry}
  - {at: 0.8s, despawn: sentry}
  - {at: 0.9s, spawn: sentry}
  - {at: 1s, disable: relief}
  - {at: 1.5s, enable: relief}
expect:
  - {that: "sentry.facts.friend == burglar and sentry.facts.post == [1, 2]", at: 0s}
  - {first: sentry.facts.coins == 5, at: 0.1s}
  - {first: sentry.did(shout) and sentry.facts.zone == "well", at: 0.2s}
  - {first: "relief.position ~= [-3, 4]", at: 0.3s}
  - {first: "sentry_2.position ~= [-5, -5]", at: 0.4s}
  - {first: sentry.x ~= -1, at: 0.5s}
  - {first: not sentry.exists, at: 0.6s}
  - that: sentry.x ~= 0 and sentry.facts.coins == 2 and sentry.facts.zone == "nowhere"
    note: it came back afresh
  - that: relief.facts.physics_time ~= (103 - 30) / 60
