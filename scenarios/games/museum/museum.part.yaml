# A hall with a balcony along its north side and stairs at the east end. The vault is on the balcony, behind a locked door.
places:
  jewel: [2, 4, 2]
  desk: [10, 0, 10]
world:
  floors:
    hall: {min: [0, 0], max: [24, 14]}
    balcony: {min: [0, 0], max: [24, 5], y: 4}
  ramps:
    stairs: {from: [22, 0, 11], to: [22, 4, 5], width: 2}
  walls:
    plinth: {min: [14, 9], max: [15, 12], height: 2.5}
    railing: {min: [5.2, 4.9], max: [21, 5], base: 4, height: 1}
    vault_front: {min: [0, 4.8], max: [5.2, 5], base: 4, height: 3}
    vault_side: {min: [5, 2], max: [5.2, 4.8], base: 4, height: 3}
    vault_door: {min: [5, 0], max: [5.2, 2], base: 4, height: 3, opens_for: keys, takes: 1s}
  links:
    drop: {from: [8, 4, 4], to: [8, 0, 6.5], one_way: true, takes: 0.5s, needs: agile}
squads:
  security: {facts: {alarm: {one_of: [calm, raised]}, lost_at: none}}
types:
  guard:
    team: staff
    groups: guards
    squad: security
    can: keys
    sight: {range: 14, fov: 110, memory: 20s, notice: 0.2s, gain: target.facts.light}
    hearing: {range: 30}
    brain: guard.brain.yaml
actors:
  guard: {type: guard, position: desk, facing: south}
  # It hangs over the balcony, looks west along it, and tells the guards what it sees.
  camera:
    team: staff
    position: [18, 4, 1]
    facing: west
    eye: 2.5
    speed: 0
    sight: {range: 12, fov: 60, pitch: -10}
    share: {range: 50}
  thief: {team: thieves, position: [2, 0, 2], can: agile, speed: 4, facts: {light: 1}}
