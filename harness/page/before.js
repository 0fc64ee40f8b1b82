// The run that a golden trace tells of, as far as its lines do: states, routes and a few places.

/** @typedef {{tick: number, at: Spot, route?: Spot[]}} Fix */
/** @typedef {{state: Series<string | null>, fixes: Fix[], events: number[], differs: boolean}} Past */

/**
 * A line of a trace: its tick, who it is about, and what follows that.
 * @param {string | null} line
 */
function traceLine(line) {
  const [, tick, who, words] = /^\s*(\d+)\s+\S+s\s+(\S+) (.*)$/s.exec(line ?? "") ?? [];
  return tick ? { tick: Number(tick), who, words } : null;
}

/** @param {string} words @returns {Spot[]} */
function spotsIn(words) {
  return [...words.matchAll(/\((-?[\d.]+), (?:-?[\d.]+, )?(-?[\d.]+)\)/g)].map(([, x, z]) => [100 * Number(x), 100 * Number(z)]);
}

class Before {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    const places = new Map(film.actors.map(({ name }, index) => [name, index]));
    const changed = film.sides.filter(([old, now]) => old !== now).flat().flatMap((line) => traceLine(line) ?? []);
    /** The first tick in which the two runs are known to differ. */
    this.parting = changed.reduce((least, { tick }) => Math.min(least, tick), Infinity);
    /** @type {Map<number, Past>} */
    const all = new Map();
    /** @param {string} name */
    const past = (name) => {
      const index = places.get(name);
      if (index !== undefined && !all.has(index)) all.set(index, { state: [], fixes: [], events: [], differs: false });
      return all.get(index ?? -1);
    };
    for (const { tick, who, words } of film.sides.flatMap(([old]) => traceLine(old) ?? [])) {
      const [moved, spots] = [/^teleported (\S+):/.exec(words)?.[1], spotsIn(words)];
      const [own, state] = [past(moved ?? who), /^(?:began in|went from \S+ to) ([^\s:]+)/.exec(words)?.[1]];
      own?.events.push(tick);
      if (state) own?.state.push([tick, state]);
      if (spots.length > 0 && (moved || /^(arrived|ended)\b/.test(words))) own?.fixes.push({ tick, at: spots[0] });
      if (spots.length > 1 && words.startsWith("planned")) own?.fixes.push({ tick, at: spots[0], route: spots });
    }
    for (const { who } of changed) Object.assign(past(who) ?? {}, { differs: true });
    /** Those whose lines differ. */
    this.actors = new Map([...all].filter(([, it]) => it.differs));
  }

  /**
   * Where it was then: along its route, at an even pace, to the next place that the trace gives.
   * @param {number} index
   * @param {number} tick
   * @returns {{at: Spot, route: Spot[]} | null}
   */
  placeAt(index, tick) {
    const fixes = this.actors.get(index)?.fixes ?? [];
    const count = countUpTo(fixes.length, (place) => fixes[place].tick, tick);
    const [last, next] = [fixes[count - 1], fixes[count]];
    if (!last?.route || !next) {
      const at = last?.at ?? next?.at;
      return at ? { at, route: last?.route ?? [] } : null;
    }
    const { route } = last;
    const detours = route.slice(1).map((end, leg) => apart(route[leg], next.at) + apart(next.at, end) - apart(route[leg], end));
    const way = [...route.slice(0, detours.indexOf(Math.min(...detours)) + 1), next.at];
    const legs = way.slice(1).map((end, leg) => apart(way[leg], end));
    let [left, leg] = [(legs.reduce((a, b) => a + b) * (tick - last.tick)) / (next.tick - last.tick), 0];
    while (leg < legs.length - 1 && left > legs[leg]) left -= legs[leg++];
    return { at: between(way[leg], way[leg + 1], left / (legs[leg] || 1)), route };
  }

  /** @param {Frame} frame */
  draw(frame) {
    if (frame.tick < this.parting) return;
    for (const [index, { state }] of this.actors) {
      const [then, { name, radius }] = [this.placeAt(index, frame.tick), this.film.actors[index]];
      if (!then || (this.actors.size > FEW && index !== frame.chosen)) continue;
      const [path, size, was] = [visibleLines(frame, [then.route]), Math.max(radius, 5 * frame.pixel), valueAt(state, frame.tick)];
      addRing(frame, path, then.at, size);
      stroke(frame, path, frame.colours.noise, { width: 2, dash: [5, 3] });
      label(frame, `${name} before${was ? `: ${was}` : ""}`, then.at, frame.colours.noise, -size / frame.pixel - 13);
    }
  }
}
