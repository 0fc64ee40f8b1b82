# Says: can't load the scene res://nowhere.tscn
include: ../scenarios/yard.part.yaml
duration: 1s
game: {with: {scene: "res://nowhere.tscn"}}
expect:
  - always: sentry.x < 100
