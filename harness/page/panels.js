// The tabs beside the map, the failures above them, and the golden trace.

class Panels {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.events = new EventList(player);
    this.agent = new AgentPanel(player);
    this.brain = new BrainPanel(player);
    /** @type {Map<string, {draw(): void} | null>} */
    this.tabs = new Map();
    for (const [name, panel] of Object.entries({ events: this.events, agent: this.agent, brain: this.brain, golden: null, key: null })) this.add(name, panel);
  }

  /** @param {string} name @param {{draw(): void} | null} panel */
  add(name, panel) {
    this.tabs.set(name, panel);
    byId(`tab-${name}`, HTMLButtonElement).addEventListener("click", () => this.open(name));
  }

  load() {
    const { film, view } = this.player;
    byId("tab-golden", HTMLButtonElement).hidden = film.sides.length === 0;
    if (view.tab === "golden" && film.sides.length === 0) view.tab = "events";
    refill(byId("failures", HTMLDivElement), film.failures, () => {
      const shown = film.failures.toSorted((a, b) => (a.tick ?? Infinity) - (b.tick ?? Infinity) || 0).slice(0, FEW);
      const cards = shown.map((failure) => pressable(failureCard(failure), () => this.player.seek(failure.tick ?? view.tick)));
      return [...cards, film.failures.length > FEW ? hint(`And ${film.failures.length - FEW} more failures, which \`stakeout run\` lists.`) : ""];
    });
    refill(byId("golden", HTMLElement), film.sides, () => [this.sides()]);
    this.events.load();
  }

  /** @param {string} tab */
  open(tab) {
    this.player.view.tab = tab;
    this.events.past = -1;
    this.draw();
    if (tab === "golden") byId("golden", HTMLElement).scrollTop = (document.querySelector("td.removed, td.added")?.parentElement?.offsetTop ?? 0) - 80;
    this.player.redraw();
  }

  sides() {
    const { player } = this;
    const rows = player.film.sides.map(([golden, run]) => {
      const cells = [golden, run].map((line, side) => {
        const cell = make("td", line === null || golden === run ? "" : ["removed", "added"][side], line?.replace(/^\s*\d+\s+/, "") ?? "");
        const told = traceLine(line);
        if (!told) return cell;
        pressable(cell, () => player.seek(told.tick));
        // Tab goes from one difference to the next.
        if (golden === run) cell.tabIndex = -1;
        return cell;
      });
      return make("tr", "", ...cells);
    });
    return make("table", "", make("tr", "", make("th", "", "Golden trace"), make("th", "", "This run")), ...rows);
  }

  draw() {
    const { view } = this.player;
    if (!this.tabs.has(view.tab)) view.tab = "events";
    for (const name of this.tabs.keys()) {
      byId(name, HTMLElement).hidden = name !== view.tab;
      byId(`tab-${name}`, HTMLButtonElement).ariaSelected = String(name === view.tab);
    }
    byId("failures", HTMLDivElement).hidden = !["events", "agent", "golden"].includes(view.tab);
    this.tabs.get(view.tab)?.draw();
  }
}
