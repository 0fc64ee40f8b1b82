// The chosen agent's brain as a graph, lit at the tick on view. src/replay/graph.rs has laid it out.

/** Pixels. */
const LETTER = 7.3;
const LINE = 18;

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

class BrainPanel {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** @type {number | null} the part that was last clicked */
    this.part = null;
    /** @type {{element: Element, part: number}[]} */
    this.lights = [];
    /** @type {{element: Element, label: Element, arrow: Arrow}[]} */
    this.arrows = [];
    /** @type {Element | null} the box that was last brought into view */
    this.inView = null;
    this.height = 0;
  }

  /** The chosen agent, or else the first that has a brain; and its brain at this tick. */
  get subject() {
    const { film, view } = this.player;
    const actor = view.chosen === null ? film.actors.find((it) => it.brain.length > 0) : film.actors[view.chosen];
    const place = actor && (valueAt(actor.brain, view.tick) ?? actor.brain[0]?.[1]);
    return actor && typeof place === "number" ? { actor, place, graph: film.brains[place] } : null;
  }

  /**
   * The ticks in which a state was entered or a task began.
   * @param {number} part
   */
  entries(part) {
    const { subject, player } = this;
    if (!subject) return [];
    const { actor, place, graph } = subject;
    const begun = actor.active.filter(([, parts], index) => parts.includes(part) && !actor.active[index - 1]?.[1].includes(part));
    const again = player.film.events.filter(([, , words]) => words.split(":")[0] === `${actor.name} restarted ${graph.parts[part].name}`);
    return [...begun, ...again].map(([tick]) => tick).filter((tick) => valueAt(actor.brain, tick) === place).toSorted((a, b) => a - b);
  }

  /**
   * Each click on a state goes on to the next time that it was entered.
   * @param {number} part
   */
  pick(part) {
    const { player } = this;
    const ticks = this.subject?.graph.parts[part].kind === "state" ? this.entries(part) : [];
    this.part = part;
    player.seek(ticks.find((tick) => tick > player.view.tick) ?? ticks[0] ?? player.view.tick);
  }

  /** @param {Graph} graph */
  picture({ parts, boxes, arrows }) {
    /** @template {HTMLElement | SVGElement} T @param {T} element @param {number} part */
    const lit = (element, part) => {
      this.lights.push({ element, part });
      element.setAttribute("role", "button");
      element.setAttribute("aria-label", parts[part].label);
      return pressable(element, () => this.pick(part));
    };
    [this.lights, this.arrows] = [[], []];
    if (boxes.length === 0) return [hint("It is too large to draw."), ...parts.map(({ label }, part) => lit(make("div", "line", label), part))];
    const links = arrows.map((arrow) => {
      const [x, y] = arrow.middle ?? [0, 0];
      const [label, head] = [shape("text", { x, y }), { [arrow.is_reversed ? "marker-start" : "marker-end"]: "url(#head)" }];
      const element = shape("g", { class: "arrow" }, shape("title", {}), shape("path", { d: arrow.path, ...head }), label);
      this.arrows.push({ element, label, arrow });
      return arrow.part === null ? element : lit(element, arrow.part);
    });
    const nodes = boxes.map(({ frame: [x, y, width, height], lines }) => {
      const frame = shape("rect", { class: `box ${parts[lines[0][0]].kind}`, x, y, width, height, rx: 7 });
      this.lights.push({ element: frame, part: lines[0][0] });
      const texts = lines.map(([part, depth], row) => {
        const band = shape("rect", { x: x + 3, y: y + 5 + row * LINE, width: width - 6, height: LINE, rx: 4 });
        const text = shape("text", { x: x + 10 + depth * LETTER, y: y + 14 + row * LINE }, parts[part].label);
        return lit(shape("g", { class: row ? "line" : "line head" }, shape("title", {}, parts[part].condition ?? parts[part].label), band, text), part);
      });
      return shape("g", {}, frame, ...texts);
    });
    const corners = boxes.flatMap(({ frame: [x, y, width, height] }) => /** @type {Spot[]} */ ([[x, y], [x + width, y + height]]));
    const labels = arrows.flatMap(({ middle, label }) => (middle ? [-1, 1].map((side) => /** @type {Spot} */ ([middle[0] + (side * label.length * LETTER) / 2, middle[1]])) : []));
    const [[west, north], [east, south]] = boundsOf([...corners, ...labels]);
    const [width, height] = [east - west + 40, south - north + 24];
    const tip = shape("path", { d: "M0 0L8 4L0 8z", fill: "context-stroke" });
    const marker = shape("marker", { id: "head", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto-start-reverse" }, tip);
    const svg = shape("svg", { viewBox: `${west - 20} ${north - 12} ${width} ${height}` }, marker, ...links, ...nodes);
    Object.assign(svg.style, { maxWidth: `${width}px`, minWidth: `${0.7 * width}px`, maxHeight: `max(100% - 16px, ${0.75 * height}px)` });
    return [svg];
  }

  draw() {
    this.fill();
    this.reveal();
  }

  /** The graph may be larger than its box, so the box follows what is lit. */
  reveal() {
    const box = byId("graph", HTMLDivElement);
    const lit = [...box.querySelectorAll(".box.active")].at(-1);
    if (lit && (lit !== this.inView || box.clientHeight !== this.height)) {
      const [inner, outer] = [lit, box].map((it) => it.getBoundingClientRect());
      const isOut = inner.top < outer.top || inner.bottom > outer.bottom || inner.left < outer.left || inner.right > outer.right;
      if (isOut) box.scrollBy(inner.x - outer.x + (inner.width - outer.width) / 2, inner.y - outer.y + (inner.height - outer.height) / 2);
      [this.inView, this.height] = [lit, box.clientHeight];
    }
  }

  fill() {
    const { subject, player } = this;
    const { film, view, loads } = player;
    const [box, notes] = [byId("graph", HTMLDivElement), byId("rules", HTMLDivElement)];
    refill(box, subject?.graph ?? null, () => (subject ? this.picture(subject.graph) : [hint("There is no brain to show. Choose an agent that has one.")]));
    if (!subject) return refill(notes, null, () => []);
    const { actor, graph } = subject;
    if (this.part !== null && !graph.parts[this.part]) this.part = null;
    const [active, causes] = [valueAt(actor.active, view.tick) ?? [], causesAt(film, actor, view.tick)];
    const rules = new Map(causes?.rules);
    for (const { element, part } of this.lights) {
      element.classList.toggle("active", active.includes(part));
      element.classList.toggle("picked", part === this.part);
    }
    for (const { element, label, arrow } of this.arrows) {
      const cause = active.includes(arrow.ends[0]) ? rules.get(arrow.part ?? (graph.parts[arrow.ends[1]].kind === "state" ? -1 : arrow.ends[1])) : undefined;
      const term = /`([^`]+)` is (true|false)/.exec(cause ?? "");
      const isBlocked = cause !== undefined && !cause.startsWith("it matches");
      element.classList.toggle("blocked", isBlocked);
      element.classList.toggle("active", arrow.part === null && arrow.ends.every((end) => active.includes(end)));
      const words = term ? `${term[2] === "true" ? "not " : ""}${term[1]}` : arrow.label;
      label.textContent = arrow.middle ? `${isBlocked ? "✕ " : arrow.ends[0] === arrow.ends[1] ? "↻ " : ""}${words.length > arrow.label.length ? arrow.label : words}` : "";
      element.firstChild?.replaceWith(shape("title", {}, cause ?? graph.parts[arrow.part ?? arrow.ends[1]].condition ?? arrow.label));
    }
    refill(byId("entries", HTMLDivElement), [loads, view.chosen, this.part], () => {
      const part = this.part === null ? null : graph.parts[this.part];
      if (!part || part.kind === "transition") return [];
      const ticks = this.entries(this.part ?? 0);
      const times = ticks.slice(0, FEW).map((tick) => button(timeText(film, tick), () => player.seek(tick)));
      const rest = ticks.length > FEW ? hint(`And ${ticks.length - FEW} more.`) : ticks.length === 0 ? hint("Never, for as long as a tick.") : "";
      return [make("h2", "", `When ${part.label} began`), ...times, rest];
    });
    const ways = [...rules].map(([part, cause]) => [graph.parts[part]?.label ?? "", cause]);
    refill(notes, [actor.name, ways, causes?.age], () => pairList(`What ${actor.name} is not doing, and why${causes?.age}`, ways));
  }
}
