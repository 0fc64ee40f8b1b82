// The player: what is on view, the clock that moves it, and the buttons and keys.

/** Pixels that a key moves the map. */
const PAN = 80;

/** @type {Film} What is shown until there is a run. */
const BLANK = {
  title: document.title, file: "", rate: 60, end: 0, moment: 0, suspect: null, has_index: false, brains: [], actors: [], events: [], noises: [], failures: [], sides: [], omissions: [],
  set: { floor: [[0, 0], [1000, 1000]], tiles: null, walls: [], terrain: [], regions: [], places: [], storeys: [], links: [] },
};

class Player {
  constructor() {
    this.film = BLANK;
    /** How many films it has been given. */
    this.loads = 0;
    this.before = new Before(BLANK);
    /** @type {View} */
    this.view = { tick: 0, chosen: null, storey: 0, tab: "events", centre: [0, 0], zoom: 1, stretch: 1, follows: false };
    /** @type {number | null} the chosen agent's storey when it was last drawn */
    this.followed = null;
    /** @type {{at: number, tick: number} | null} while it plays: the last frame's time, and its exact tick */
    this.playing = null;
    this.isDue = false;
    this.addressTimer = 0;
    this.theme(() => localStorage.getItem("stakeout-theme"));
    this.colours = readPalette();
    this.map = new MapView(this);
    this.timeline = new Timeline(this);
    this.panels = new Panels(this);
    new ResizeObserver(() => this.redraw()).observe(this.map.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.repaint());
    addEventListener("hashchange", () => goToAddress(this));
    const storeys = byId("storey", HTMLSelectElement);
    storeys.addEventListener("change", () => this.showStorey(storeys.selectedIndex));
    this.listen();
  }

  /**
   * Shows a run. One that follows another keeps the tick and the view.
   * @param {Film} film
   */
  load(film) {
    const { view } = this;
    const chosen = view.chosen === null ? null : this.film.actors[view.chosen].name;
    Object.assign(this, { film, before: new Before(film), loads: this.loads + 1 });
    Object.assign(view, { chosen: this.named(chosen), tick: Math.min(view.tick, film.end) });
    for (const part of [this.map, this.timeline, this.panels]) part.load();
    const status = film.failures.length > 0 ? "failed" : "passed";
    Object.assign(byId("status", HTMLElement), { className: `badge ${status}`, textContent: status });
    for (const [id, text] of Object.entries({ title: film.title, file: film.file, omissions: film.omissions.join(" ") })) {
      byId(id, HTMLElement).replaceChildren(...(id === "omissions" ? prose(text) : [text]));
    }
    document.title = film.title;
    byId("index", HTMLElement).hidden = !film.has_index;
    const storeys = byId("storey", HTMLSelectElement);
    refill(storeys, film.set.storeys.map(({ y }) => y), () => film.set.storeys.map(({ y }) => new Option(`Storey at ${y / 100} m`)));
    storeys.hidden = film.set.storeys.length < 2;
    this.showStorey(view.storey);
    if (this.loads === 1) this.begin();
  }

  begin() {
    const { film, view } = this;
    const lead = film.actors.find((actor) => actor.thinks) ?? film.actors[0];
    Object.assign(view, { tick: film.moment, storey: lead ? storeyOf(film, lead, film.moment) : 0 });
    this.map.fit();
    const { tab } = view;
    this.choose(film.suspect);
    view.tab = film.sides.length > 0 ? "golden" : tab;
    goToAddress(this);
  }

  /** @param {string | null} name */
  named(name) {
    const index = this.film.actors.findIndex((actor) => actor.name === name);
    return index < 0 ? null : index;
  }

  /** @param {number} storey */
  showStorey(storey) {
    this.view.storey = Math.max(0, Math.min(this.film.set.storeys.length - 1, storey));
    this.redraw();
  }

  /** Shows the chosen agent's storey whenever that changes. */
  follow() {
    const { film, view } = this;
    const storey = view.chosen === null ? null : storeyOf(film, film.actors[view.chosen], view.tick);
    if (storey !== null && storey !== this.followed) view.storey = storey;
    this.followed = storey;
    byId("storey", HTMLSelectElement).selectedIndex = view.storey;
  }

  listen() {
    const { view, map, timeline, panels } = this;
    /** @type {[button: string | null, keys: string[], act: (far: boolean) => void][]} */
    const commands = [
      ["play", [" "], () => this.toggle()],
      ["back", ["arrowleft"], (far) => this.seek(view.tick - (far ? this.film.rate : 1))],
      ["forward", ["arrowright"], (far) => this.seek(view.tick + (far ? this.film.rate : 1))],
      ["previous", ["p"], () => this.seek(this.eventAfter(view.tick - 1, -1) ?? 0)],
      ["next", ["n"], () => this.seek(this.eventAfter(view.tick, 0) ?? this.film.end)],
      ["zoom-in", ["+", "="], () => map.zoomBy(1.5)],
      ["zoom-out", ["-"], () => map.zoomBy(1 / 1.5)],
      ["fit", ["0"], () => map.fit()],
      ["theme", ["t"], () => this.switchTheme()],
      [null, ["pageup"], () => this.showStorey(view.storey + 1)],
      [null, ["pagedown"], () => this.showStorey(view.storey - 1)],
      [null, ["home"], () => this.seek(0)],
      [null, ["end"], () => this.seek(this.film.end)],
      [null, ["f"], () => this.nextFailure()],
      [null, ["w"], () => map.pan(0, -PAN)],
      [null, ["a"], () => map.pan(-PAN, 0)],
      [null, ["s"], () => map.pan(0, PAN)],
      [null, ["d"], () => map.pan(PAN, 0)],
      ["follow", ["c"], () => this.toggleFollow()],
      ["stretch", ["."], () => timeline.stretchBy(2)],
      ["shrink", [","], () => timeline.stretchBy(1 / 2)],
      [null, ["b"], () => panels.open("brain")],
      [null, ["/"], () => this.startFinding()],
      [null, ["escape"], () => this.choose(null)],
      [null, ["]"], () => this.chooseNext(1)],
      [null, ["["], () => this.chooseNext(-1)],
    ];
    for (const [id, , act] of commands) {
      if (id) byId(id, HTMLButtonElement).addEventListener("click", (event) => act(event.shiftKey));
    }
    addEventListener("keydown", (event) => {
      const { target, key } = event;
      const command = commands.find(([, keys]) => keys.includes(key.toLowerCase()));
      if (target instanceof HTMLInputElement) return key === "Escape" && target.blur();
      // A list keeps only the keys that it needs: up, down, Enter and space.
      if (!command || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || (target instanceof HTMLSelectElement && key === " ")) return;
      event.preventDefault();
      command[2](event.shiftKey);
    });
  }

  nextFailure() {
    const ticks = this.film.failures.flatMap(({ tick }) => tick ?? []).toSorted((a, b) => a - b);
    const next = ticks.includes(this.view.tick) ? ticks.find((tick) => tick > this.view.tick) : undefined;
    this.seek(next ?? ticks[0] ?? this.view.tick);
    byId("failures", HTMLDivElement).children[ticks.indexOf(this.view.tick)]?.scrollIntoView({ block: "nearest" });
  }

  toggleFollow() {
    this.view.follows = !this.view.follows;
    this.redraw();
  }

  startFinding() {
    this.panels.open("agent");
    this.panels.agent.find.focus();
  }

  /**
   * The tick of the first listed event after `tick`, or of one that many places from it.
   * @param {number} tick
   * @param {number} offset
   * @returns {number | undefined}
   */
  eventAfter(tick, offset) {
    const { events } = this.panels.events;
    return events[entriesUpTo(events, tick) + offset]?.[0];
  }

  /** @param {number} tick */
  seek(tick) {
    this.playing = null;
    this.view.tick = Math.min(this.film.end, Math.max(0, Math.round(tick)));
    this.redraw();
  }

  /** @param {number | null} actor */
  choose(actor) {
    this.view.chosen = actor;
    this.followed = null;
    this.panels.events.load();
    if (actor !== null && ["events", "key"].includes(this.view.tab)) this.view.tab = "agent";
    this.timeline.reveal();
    this.redraw();
  }

  /** @param {number} step */
  chooseNext(step) {
    const count = this.film.actors.length;
    if (count > 0) this.choose(((this.view.chosen ?? (step > 0 ? -1 : 0)) + step + count) % count);
  }

  toggle() {
    const tick = this.view.tick < this.film.end ? this.view.tick : 0;
    this.playing = this.playing ? null : { at: performance.now(), tick };
    this.redraw();
  }

  switchTheme() {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    const theme = (dataset.theme = isDark ? "light" : "dark");
    this.theme(() => localStorage.setItem("stakeout-theme", theme) ?? theme);
    this.repaint();
  }

  /** @param {() => string | null} stored */
  theme(stored) {
    try {
      Object.assign(document.documentElement.dataset, { theme: stored() ?? "" });
    } catch {
      // A page in a sandbox has no storage, and so forgets its theme.
    }
  }

  repaint() {
    this.colours = readPalette();
    this.redraw();
  }

  /** Draws once in the next frame, however often it is asked. */
  redraw() {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { film, view, playing } = this;
    this.isDue = false;
    if (playing) {
      const [now, speed] = [performance.now(), Number(byId("speed", HTMLSelectElement).value)];
      Object.assign(playing, { at: now, tick: playing.tick + ((now - playing.at) / 1000) * film.rate * speed });
      view.tick = Math.min(film.end, Math.floor(playing.tick));
      if (view.tick === film.end) this.playing = null;
      else this.redraw();
    }
    byId("play", HTMLButtonElement).textContent = this.playing ? "Pause" : "Play";
    byId("clock", HTMLOutputElement).value = `${timeText(film, view.tick)} · tick ${view.tick}`;
    this.follow();
    this.timeline.draw(this.colours);
    this.map.draw(this.colours);
    this.panels.draw();
    byId("follow", HTMLButtonElement).ariaPressed = String(view.follows);
    byId("follow", HTMLButtonElement).hidden = view.chosen === null;
    if (this.loads === 0 || this.addressTimer) return;
    this.addressTimer = setTimeout(() => {
      this.addressTimer = 0;
      history.replaceState(null, "", addressOf(this));
    }, ADDRESS_PAUSE);
  }
}

/** Plays the film that the page holds. */
function playPacked() {
  unpack(byId("film", HTMLScriptElement).text).then(
    (film) => new Player().load(film),
    (error) => document.body.replaceChildren(`This replay can't be read: ${error}`),
  );
}
