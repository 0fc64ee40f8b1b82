// The player: what is on view, the clock that moves it, and the buttons and keys.

class Player {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    /** @type {View} */
    this.view = { tick: film.moment, chosen: null, storey: 0 };
    const lead = film.actors.find((actor) => actor.thinks) ?? film.actors[0];
    this.view.storey = lead ? storeyOf(film, lead, film.moment) : 0;
    /** @type {number | null} the chosen agent's storey when it was last drawn */
    this.followed = null;
    /** @type {{at: number, tick: number} | null} while it plays: the last frame's time, and its exact tick */
    this.playing = null;
    this.isDue = false;
    this.colours = readPalette();
    const redraw = () => this.redraw();
    this.map = new MapView(film, this.view, this, redraw);
    this.timeline = new Timeline(film, this.view, this, redraw);
    this.panels = new Panels(film, this.view, this);
    new ResizeObserver(redraw).observe(this.map.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.repaint());
    const status = film.failures.length > 0 ? "failed" : "passed";
    Object.assign(byId("status", HTMLElement), { className: `badge ${status}`, textContent: status });
    byId("file", HTMLElement).textContent = film.file;
    byId("omissions", HTMLElement).textContent = film.omissions.join(" ");
    const storeys = byId("storey", HTMLSelectElement);
    for (const { y } of film.set.storeys) storeys.append(new Option(`Storey at ${y / 100} m`));
    storeys.hidden = film.set.storeys.length < 2;
    storeys.addEventListener("change", () => this.showStorey(storeys.selectedIndex));
    this.listen();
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
    const { view, film, map } = this;
    /** @type {[button: string | null, keys: string[], act: (far: boolean) => void][]} */
    const commands = [
      ["play", [" "], () => this.toggle()],
      ["back", ["arrowleft"], (far) => this.seek(view.tick - (far ? film.rate : 1))],
      ["forward", ["arrowright"], (far) => this.seek(view.tick + (far ? film.rate : 1))],
      ["previous", ["p"], () => this.seek(this.eventAfter(view.tick - 1, -1) ?? 0)],
      ["next", ["n"], () => this.seek(this.eventAfter(view.tick, 0) ?? film.end)],
      ["zoom-in", ["+", "="], () => map.zoomBy(1.5)],
      ["zoom-out", ["-"], () => map.zoomBy(1 / 1.5)],
      ["fit", ["0"], () => map.fit()],
      ["theme", ["t"], () => this.switchTheme()],
      [null, ["pageup"], () => this.showStorey(view.storey + 1)],
      [null, ["pagedown"], () => this.showStorey(view.storey - 1)],
      [null, ["home"], () => this.seek(0)],
      [null, ["end"], () => this.seek(film.end)],
      [null, ["f"], () => this.seek(film.moment)],
      [null, ["escape"], () => this.choose(null)],
      [null, ["]"], () => this.chooseNext(1)],
      [null, ["["], () => this.chooseNext(-1)],
    ];
    for (const [button, , act] of commands) {
      if (button) byId(button, HTMLButtonElement).addEventListener("click", (event) => act(event.shiftKey));
    }
    addEventListener("keydown", (event) => {
      const command = commands.find(([, keys]) => keys.includes(event.key.toLowerCase()));
      if (!command || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
      event.preventDefault();
      command[2](event.shiftKey);
    });
  }

  /**
   * The tick of the first listed event after `tick`, or of one that many places from it.
   * @param {number} tick
   * @param {number} offset
   * @returns {number | undefined}
   */
  eventAfter(tick, offset) {
    const { events } = this.panels;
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
    this.panels.noteChoice();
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
    dataset.theme = isDark ? "light" : "dark";
    this.repaint();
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
  }
}

unpack(byId("film", HTMLScriptElement).text).then(
  (film) => new Player(film),
  (error) => document.body.replaceChildren(`This replay can't be read: ${error}`),
);
