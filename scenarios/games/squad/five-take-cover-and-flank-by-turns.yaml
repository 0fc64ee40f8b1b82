name: Five soldiers take separate cover, and flank two at a time
include: yard.part.yaml
duration: 20s
expect:
  - {each: soldier, whenever: it.done(duck), then: "not line_of_sight(it.facts.spot, gunner.position)"}
  - {pairs: soldier, always: "not (it.facts.in_cover and other.facts.in_cover) or distance(it, other) >= 1.1"}
  - always: count(soldier, it.active(attack)) <= 2
  - eventually: count(soldier, it.active(attack)) == 2
  - {each: soldier, eventually: it.done(shoot)}
  # 70 to 110 degrees off a gunner who faces west, at 6 m, is within 2.1 m of its x. A soldier stops 0.2 m short.
  - {each: soldier, whenever: it.started(shoot), then: it.x ~= gunner.x +- 2.3}
  - {pairs: soldier, always: "distance(it, other) >= 0.599"}
