name: A guard that loses the thief radios the others, and they search apart
include: museum.part.yaml
duration: 20s
actors:
  cora: {type: guard, position: [19, 0, 13], facing: east}
  dana: {type: guard, position: [2, 0, 3], facing: west}
  guard: {facing: west}
  thief: {position: [6, 0, 9]}
script:
  - {at: 0.5s, teleport: {actor: thief, to: jewel}}
expect:
  - never: cora.knows(thief) or dana.knows(thief)
  - {whenever: security.facts.alarm == raised and guard.entered(search), then: cora.state == search and dana.state == search, within: 2 ticks}
  - eventually: cora.done(go)
  - {pairs: guards, that: "distance(it.facts.spot, other.facts.spot) >= 3", at: 3s}
  - that: security.facts.alarm == calm and all(guards, it.state == on_post)
