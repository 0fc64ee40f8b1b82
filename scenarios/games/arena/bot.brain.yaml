# An arena bot. The game provides the task `fire`, and lowers `health`.
params:
  magazine: 3
  aim_time: 0.4s
  reload_time: 1.5s
facts: {health: 100, ammo: $magazine, cover: [0, 0]}
queries: {cover: cover.query.yaml}

# The nearest enemy that was alive when last sensed, and by far one that is in sight.
targeting:
  when: target.facts.health > 0
  score:
    - {of: target.distance, range: [0, 50], curve: falling}
    - {of: sees_target, weight: 0.9}

states:
  patrol: {do: patrol}

  investigate:
    do:
      sequence:
        - fallback:
            - {when: heard_noise, move_to: {to: noise, within: 1, nearest: true}}
            - move_to: {to: target, within: 1, nearest: true}
        - look_around: 2s
    done: patrol
    failed: patrol

  engage:
    do:
      all:
        - face: {toward: target, keep: true}
        - repeat: forever
          sequence:
            - {name: aim, wait: $aim_time}
            - priority:
                # `sees_target` may rest on an old look. A shot needs one from this very tick.
                - when: sees_target_now
                  sequence:
                    - call: {task: fire, with: {at: target}}
                    - add: {ammo: -1}
                    - noise: {radius: 20, category: shot}
                - idle

  reload:
    do:
      sequence:
        - name: take_cover
          optional: true                 # with nowhere to hide, reload in the open
          sequence: [{query: {run: cover, into: cover}}, {move_to: cover}]
        - wait: $reload_time
        - set: {ammo: $magazine}
    done: investigate

  dead: {}

transitions:
  - {to: dead, when: health <= 0}
  - {to: reload, when: ammo < 1}         # holds until the magazine is full
  - {to: engage, when: sees_target}
  - {from: engage, to: investigate, after: 0.5s}   # or an enemy at a corner resets the aim for ever
  - {from: [patrol, investigate], to: investigate, when: heard_noise, restart: true}
