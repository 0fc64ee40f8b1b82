// What the pointer does on the map while the run is live.

/** Each tool, and how it is used. */
const TOOLS = new Map([
  ["Look", "Click an actor to choose it."],
  ["Noise", "Click to make a noise."],
  ["Walk", "Choose an actor that has no brain. Then click, or use W A S D."],
  ["Door", "Click a wall to open or close it."],
  ["Move", "Drag a square: an actor's start, a place, a patrol point, a wall or a cone."],
  ["Wall", "Drag from corner to corner."],
  ["Query", "Click to run the query from there."],
]);
/** @type {Map<string, Spot>} */
const STEPS = new Map([["w", [0, -1]], ["a", [-1, 0]], ["s", [0, 1]], ["d", [1, 0]]]);
/** Seconds for which a key walks an actor, and for which a run goes on after a poke. */
const STRIDE = 0.8;
const AFTERMATH = 3;

/** @implements {Tool} */
class Tools {
  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    this.player = bench.player;
    this.name = "Look";
    /** @type {Spot | null} */
    this.pointer = null;
    this.radius = byId("radius", HTMLInputElement);
    this.queries = byId("queries", HTMLSelectElement);
    this.buttons = [...TOOLS.keys()].map((name) => button(name, () => this.take(name)));
    byId("tools", HTMLDivElement).prepend(...this.buttons);
    this.radius.addEventListener("input", () => this.player.redraw());
    /** @type {Set<string>} */
    this.held = new Set();
    addEventListener("keydown", (event) => this.key(event), { capture: true });
    /** One held walk is undone as a whole. */
    this.gesture = "";
    /** @type {Handle[] | null} those of the files as they now are */
    this.fixed = null;
    addEventListener("keyup", ({ key }) => this.held.delete(key.toLowerCase()) && this.stride(true));
    addEventListener("blur", () => this.held.clear());
    setInterval(() => this.stride(), 500 * STRIDE);
    this.take("Look");
  }

  /** @param {string} name */
  take(name) {
    this.name = name;
    for (const it of this.buttons) it.ariaPressed = String(it.textContent === name);
    byId("how", HTMLElement).textContent = TOOLS.get(name) ?? "";
    byId("loudness", HTMLElement).hidden = name !== "Noise";
    this.queries.hidden = name !== "Query";
    this.player.map.preview = null;
    this.player.redraw();
  }

  load() {
    this.fixed = null;
    /** @param {Item} item @returns {string[]} */
    const within = (item) => (item.key === "queries" && item.outline?.entries ? item.children.map(({ key }) => key) : item.path.length < 3 ? item.children.flatMap(within) : []);
    const names = [...new Set(this.bench.sources.roots.flatMap((root) => [...within(root), ...root.children.flatMap((it) => it.children).flatMap((it) => within(it.at("brain", "queries")))]))];
    refill(this.queries, names, () => names.map((name) => new Option(name)));
  }

  /** The chosen actor; or else the first that has, or lacks, a brain. @param {boolean} thinks */
  actor(thinks) {
    const { film, view } = this.player;
    const chosen = view.chosen === null ? null : film.actors[view.chosen];
    return chosen?.thinks === thinks ? chosen : film.actors.find((it) => it.thinks === thinks && poseAt(it, view.tick) && this.speedOf(it) !== 0);
  }

  /** @param {Actor} actor */
  speedOf({ name }) {
    const speed = Number(this.bench.sources.setting(name, "speed")?.text);
    return Number.isNaN(speed) ? 3 : speed;
  }

  /** @param {Spot} spot */
  point([x, z]) {
    const { film, view } = this.player;
    const height = film.set.storeys.length > 1 ? [String(film.set.storeys[view.storey].y / 100)] : [];
    return `[${[metres(x), ...height, metres(z)].join(", ")}]`;
  }

  /**
   * Makes a script entry for the next tick. Those of a later tick were another future, and go.
   * @param {string} action
   * @param {string | null} gesture
   */
  poke(action, gesture = null) {
    const { bench, player } = this;
    const [{ film }, tick] = [player, player.view.tick + 1];
    const entry = { tick, words: action, edit: bench.sources.scenario.at("script").append(`{at: ${tick} ticks, ${action}}`)[1] };
    const seconds = `${Math.ceil(tick / film.rate + 3 * AFTERMATH)}s`;
    const longer = { tick, words: `the run lasts ${seconds}`, edit: bench.sources.scenario.at("duration").set(seconds)[1] };
    bench.poke((pokes) => [...pokes.filter((it) => it.tick <= tick), ...(tick + AFTERMATH * film.rate > film.end ? [longer] : []), entry], gesture);
    if (!player.playing) player.view.tick = Math.min(tick, film.end);
  }

  /** @param {Spot} to @param {string | null} gesture */
  walk(to, gesture = null) {
    const actor = this.actor(false);
    if (actor && this.speedOf(actor) > 0) this.poke(`walk: {actor: ${quoted(actor.name)}, to: ${this.point(to)}}`, gesture);
    else this.bench.say("Only an actor that has a speed and no brain can be walked.");
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const key = event.key.toLowerCase();
    if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
    const tool = [...TOOLS.keys()][Number(key) - 1];
    if (tool) this.take(tool);
    if (key === "enter" && [document.body, this.player.map.canvas].some((it) => it === event.target)) this.click(this.player.view.centre);
    if (this.name !== "Walk" || !STEPS.has(key)) return;
    event.preventDefault();
    if (this.held.has(key)) return;
    if (this.held.size === 0) this.gesture = `walk ${performance.now()}`;
    this.held.add(key);
    if (!this.player.playing) this.player.toggle();
    this.stride(true);
  }

  /** With no key left held, it stops where it is. */
  stride(hasTurned = false) {
    const [actor, steps] = [this.actor(false), [...this.held].flatMap((key) => [STEPS.get(key) ?? [0, 0]])];
    const pose = actor && poseAt(actor, this.player.view.tick);
    const [x, z] = [0, 1].map((axis) => steps.reduce((sum, step) => sum + step[axis], 0));
    if (!pose || (!hasTurned && (steps.length === 0 || this.bench.waiting > 0))) return;
    const length = (100 * STRIDE * this.speedOf(actor)) / (Math.hypot(x, z) || 1);
    this.walk([pose.x + x * length, pose.z + z * length], this.gesture);
  }

  /** @param {Spot} spot */
  door([x, z]) {
    const { map, view, film } = this.player;
    /** @param {[Spot, Spot]} bounds */
    const gap = ([low, high]) => Math.hypot(Math.max(low[0] - x, 0, x - high[0]), Math.max(low[1] - z, 0, z - high[1]));
    const near = map.backdrop.walls.filter((it) => gap(it.bounds) < GRAB * map.pixel && (it.storeys?.includes(film.set.storeys[view.storey].y) ?? true));
    const wall = near.toSorted((a, b) => gap(a.bounds) - gap(b.bounds))[0];
    if (wall) this.poke(`${valueAt(wall.open, view.tick + 1) ? "close" : "open"}: ${quoted(wall.name)}`);
  }

  /** @param {Spot} from */
  async preview(from) {
    const { bench, player } = this;
    const [actor, { tick }] = [this.actor(true) ?? this.actor(false), player.view];
    if (!actor || !this.queries.value) return bench.say("There is no query to run.");
    const there = bench.sources.scenario.at("script").append(`{at: ${tick} ticks, teleport: {actor: ${quoted(actor.name)}, to: ${this.point(from)}}}`);
    const answer = await bench.keeper.ask(`best(${this.queries.value}, ${actor.name})`, [there[1]]);
    player.map.preview = answer?.query ?? null;
    player.panels.open("bench");
  }

  /** @param {Spot} at */
  click(at) {
    const { map, film } = this.player;
    const under = map.actorAt(at);
    if (this.name === "Noise") this.poke(`noise: {position: ${this.point(at)}, radius: ${Number(this.radius.value)}}`);
    else if (this.name === "Walk" && (under === null || film.actors[under].thinks)) this.walk(at);
    else if (this.name === "Door") this.door(at);
    else if (this.name === "Query") void this.preview(at);
    else return false;
    return true;
  }

  /** @param {Spot} at */
  handleAt([x, z]) {
    /** @param {Handle} handle */
    const gap = ({ at }) => Math.hypot(at[0] - x, at[1] - z);
    return this.handles().filter((it) => gap(it) < GRAB * this.player.map.pixel).toSorted((a, b) => gap(a) - gap(b))[0];
  }

  handles() {
    if (this.name !== "Move") return [];
    const [{ film, view }, { sources }] = [this.player, this.bench];
    const watchers = view.chosen === null ? film.actors.filter(() => film.actors.length <= FEW) : [film.actors[view.chosen]];
    this.fixed ??= fileHandles(sources);
    const all = this.fixed.concat(watchers.flatMap((actor) => coneHandles(sources, actor, view.tick)));
    return all.filter(({ y }) => storeyAt(film.set, y) === view.storey);
  }

  /** @param {Spot} from @returns {Grip | null} */
  grab(from) {
    const [{ bench }, gesture, handle] = [this, `drag ${performance.now()}`, this.handleAt(from)];
    const { number } = bench.state;
    if (handle) return ([x, z]) => bench.change(handle.moved([handle.at[0] + x - from[0], handle.at[1] + z - from[1]]), gesture, number);
    if (this.name !== "Wall") return null;
    const taken = [...this.player.film.set.walls.map(({ name }) => name), ...bench.sources.keys("world", "walls")];
    const name = [...taken, ""].map((_, index) => `wall_${index + 1}`).find((it) => !taken.includes(it)) ?? "wall";
    return (to) => {
      const [low, high] = boundsOf([from, to]);
      const far = /** @type {Spot} */ (high.map((edge, axis) => Math.max(edge, low[axis] + 20)));
      const storey = this.player.film.set.storeys[this.player.view.storey]?.y ?? 0;
      const corners = [low, far].map(([x, z]) => `[${metres(x)}, ${metres(z)}]`);
      bench.change([bench.sources.scenario.at("world", "walls", name).set(`{min: ${corners[0]}, max: ${corners[1]}${storey ? `, base: ${storey / 100}` : ""}}`)], gesture);
    };
  }

  /** @param {Spot | null} at */
  hover(at) {
    this.pointer = at;
    if (this.name !== "Look") this.player.redraw();
  }

  /** @param {Frame} frame */
  draw(frame) {
    const [{ pointer }, { colours, pixel }, path] = [this, frame, new Path2D()];
    if (this.name === "Noise") {
      addRing(frame, path, pointer ?? frame.centre, 100 * Number(this.radius.value));
      stroke(frame, path, colours.noise, { width: 1.5, alpha: pointer ? 1 : 0.3 });
      return;
    }
    for (const { at: [x, z] } of this.handles().filter(({ at }) => frame.shows(...at, 0))) path.rect(x - 4 * pixel, z - 4 * pixel, 8 * pixel, 8 * pixel);
    fill(frame, path, colours.panel);
    stroke(frame, path, colours.text, { width: 1.5 });
    const handle = pointer && this.handleAt(pointer);
    if (handle) label(frame, handle.name, handle.at, colours.text, -16);
  }
}
