// The live page: it sends each change to its server, and shows the state that comes back.

/** Milliseconds between looks for a change on disk. */
const LOOK_EVERY = 120;

class Bench {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** @type {State} */
    this.state = { number: 0, settled: 0, film: null, mistakes: [], warnings: [], files: [], unsaved: [], overtaken: [], pokes: [], cases: [], case: 0, history: [0, 0], findings: [], is_finding: false };
    this.sources = new Sources(this.state);
    /** The files as they were for the run on view. */
    this.filmed = this.sources;
    /** @type {Promise<unknown>} requests go one at a time, in order */
    this.queue = Promise.resolve();
    /** How many changes have no answer yet. */
    this.waiting = 0;
    /** @type {{gesture: string, edits: FileEdit[]} | null} a step of a drag that has not been sent */
    this.latest = null;
    for (const piece of byId("live", HTMLTemplateElement).content.querySelectorAll("[data-into]")) {
      const { into, where } = piece instanceof HTMLElement ? piece.dataset : {};
      document.querySelector(into ?? "")?.insertAdjacentElement(/** @type {InsertPosition} */ (where), piece);
    }
    this.tools = new Tools(this);
    this.keeper = new Keeper(this);
    player.map.tool = this.tools;
    player.panels.add("bench", this.keeper);
    player.panels.tabs.set("brain", new Author(this));
    player.view.tab = "bench";
    this.listen();
    void this.watch();
  }

  listen() {
    const cases = byId("cases", HTMLSelectElement);
    cases.addEventListener("change", () => void this.send({ do: "case", index: cases.selectedIndex }));
    for (const word of ["undo", "redo", "save"]) byId(word, HTMLButtonElement).addEventListener("click", () => void this.send({ do: word }));
    addEventListener("keydown", (event) => {
      const word = { s: "save", y: "redo", z: event.shiftKey ? "redo" : "undo" }[event.key.toLowerCase()];
      const { target } = event;
      const isTyping = target instanceof HTMLInputElement && target.type !== "range";
      if (!word || !(event.ctrlKey || event.metaKey) || (isTyping && word !== "save")) return;
      event.preventDefault();
      // What has been typed counts once its box is left.
      if (isTyping) target.blur();
      void this.send({ do: word });
    });
    addEventListener("beforeunload", (event) => this.state.unsaved.length + this.state.pokes.length > 0 && event.preventDefault());
  }

  /** @param {string} text */
  say(text) {
    const box = byId("said", HTMLElement);
    box.replaceChildren(...prose(text), button("×", () => (box.hidden = true)));
    box.hidden = text === "";
  }

  /**
   * The answer, or nothing once the refusal has been shown.
   * @param {object | (() => object)} request
   * @param {(answer: any) => void} then is told before the next request is made
   * @returns {Promise<any>}
   */
  ask(request, then = () => {}) {
    const asked = this.queue.then(async () => {
      const body = JSON.stringify(typeof request === "function" ? request() : request);
      const response = await fetch(location.pathname, { method: "POST", body }).catch(() => null);
      if (!response?.ok) return this.say((await response?.text()) ?? "`stakeout play` has stopped.") ?? null;
      const answer = await response.json();
      then(answer);
      return answer;
    });
    this.queue = asked.catch(reportError);
    return asked;
  }

  /**
   * Makes a change, and says whether it was taken.
   * @param {object | (() => object)} request
   */
  async send(request) {
    this.waiting++;
    this.say("");
    const state = await this.ask(request, (it) => this.show(it)).finally(() => this.waiting--);
    this.player.redraw();
    return state !== null;
  }

  /**
   * Of a gesture's steps that wait their turn, only the latest is sent.
   * @param {FileEdit[]} edits
   * @param {string | null} gesture
   * @param {number} of the state in whose files the edits' paths were found
   */
  change(edits, gesture = null, of = this.state.number) {
    if (edits.length === 0) return;
    if (gesture && this.latest?.gesture === gesture) {
      this.latest.edits = edits;
      return;
    }
    const step = (this.latest = { gesture: gesture ?? "", edits });
    void this.send(() => {
      if (this.latest === step) this.latest = null;
      return { do: "change", of, tick: this.player.view.tick, edits: step.edits, gesture };
    });
  }

  /** @param {(pokes: Poke[]) => Poke[]} changed @param {string | null} gesture */
  poke(changed, gesture = null) {
    void this.send(() => ({ do: "change", of: this.state.number, tick: this.player.view.tick, gesture, edits: [], pokes: changed(this.state.pokes) }));
  }

  /** @param {number | null} finding */
  async open(finding) {
    if (!(await this.send({ do: "open", finding }))) return;
    this.player.choose(this.player.film.suspect);
    this.player.seek(this.player.film.moment);
  }

  async watch() {
    if (this.waiting === 0) await this.ask(() => ({ do: "look", since: this.state.number, tick: this.player.view.tick }), (state) => state && this.show(state));
    setTimeout(() => void this.watch(), LOOK_EVERY);
  }

  /** @param {State} state */
  show(state) {
    const { film, mistakes, warnings, unsaved, overtaken, history, cases } = state;
    Object.assign(this, { state, sources: new Sources(state) });
    if (film) this.filmed = this.sources;
    if (film) this.player.load(revived(film));
    else Object.assign(byId("status", HTMLElement), { className: "badge invalid", textContent: "invalid" });
    if (film && cases[state.case][1] === "passed" && cases.some(([, status]) => status !== "passed")) {
      Object.assign(byId("status", HTMLElement), { className: "badge failed", textContent: "another case fails" });
    }
    this.tools.load();
    for (const [id, count] of Object.entries({ undo: history[0], redo: history[1], save: unsaved.length })) byId(id, HTMLButtonElement).disabled = count === 0;
    byId("save", HTMLButtonElement).title = `Write ${unsaved.join(", ")} (Ctrl+S)`;
    const list = byId("cases", HTMLSelectElement);
    refill(list, cases, () => cases.map(([label, status]) => new Option(`${status === "passed" ? "✓" : "✕"} ${label}`)));
    Object.assign(list, { hidden: cases.length < 2, selectedIndex: state.case });
    refill(byId("mistakes", HTMLDivElement), [mistakes, overtaken], () => [
      ...overtaken.map((file) => {
        const words = make("p", "", ...prose(`\`${file}\` has changed on disk, so your edits to it can't be saved.`));
        return make("div", "failure", words, button("Drop my edits to it", () => void this.send({ do: "discard", file })));
      }),
      ...mistakes.slice(0, FEW).map(failureCard),
      mistakes.length > 0 && this.player.loads > 0 ? hint("The last good run is still shown.") : "",
    ]);
    refill(byId("warnings", HTMLDivElement), warnings, () => pairList("Warnings", warnings.map(({ at, message }) => [`${at[0].split("/").at(-1)}:${at[1]}`, message])));
    this.player.redraw();
  }
}
