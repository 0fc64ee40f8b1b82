// The Bench tab: expectations, parameters, facts and pokes, and turning what was seen into a test.

/** @type {[RegExp, string][]} How a trace words an event, and how an expression does. */
const EVENT_WORDS = [
  [/^(?:began in|went from \S+ to) ([^\s:]+)/, "entered($1)"],
  [/^(noticed|lost|forgot|started|cancelled|failed|did) ([^\s:]+)/, "$1($2)"],
  [/^called ([^\s:]+)/, "started($1)"],
  [/^finished ([^\s:]+)/, "done($1)"],
  [/^(planned|arrived)\b/, "$1"],
];

class Keeper {
  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    this.player = bench.player;
    /** @type {Map<string, number>} each slider's far end, which stays as it is moved */
    this.reaches = new Map();
    this.judged = { number: 0, all: this.verdicts() };
    this.player.panels.events.extra = (event) => this.eventButton(event);
    byId("question", HTMLDivElement).append(form("Why", ["expression, such as guard.state"], ([text]) => void this.ask(text, [])));
    byId("save-as", HTMLDivElement).append(form("Save as a new scenario", ["name of the new file"], ([name]) => void this.saveAs(name)));
    const explore = byId("explore", HTMLButtonElement);
    explore.addEventListener("click", async () => {
      Object.assign(explore, { disabled: true, textContent: "Exploring…" });
      if ((await bench.send({ do: "explore" })) && bench.state.findings.length === 0) bench.say("A short search found nothing.");
      Object.assign(explore, { disabled: false, textContent: "Explore from here" });
    });
  }

  /**
   * An expectation that rests on pokes is kept with them.
   * @param {string} expression
   * @param {number} tick
   */
  expect(expression, tick) {
    const { bench } = this;
    const entry = `{that: ${quoted(expression)}, at: ${tick} ticks}`;
    const edit = bench.sources.scenario.at("expect").append(entry);
    if (bench.state.pokes.length > 0) bench.poke((pokes) => [...pokes, { tick, words: `expect: ${entry}`, edit: edit[1] }]);
    else bench.change([edit]);
    bench.say(`It now expects \`${expression}\` at ${timeText(this.player.film, tick)}${bench.state.cases.length > 1 ? ", in every case" : ""}.`);
  }

  /** @param {Line} event */
  eventButton([tick, actor, words]) {
    const name = actor === null ? "" : this.player.film.actors[actor].name;
    const said = words.slice(name.length + 1);
    const [pattern, word] = (name && EVENT_WORDS.find(([it]) => it.test(said))) || [];
    if (!pattern || !word) return null;
    const expression = `${name}.${pattern.exec(said)?.[0].replace(pattern, word)}`;
    return Object.assign(button("Expect", () => this.expect(expression, tick), "expect"), { ariaLabel: `Expect ${expression}` });
  }

  /**
   * @param {string} expression
   * @param {Edit[]} edits that hold only for the question
   */
  async ask(expression, edits) {
    const { tick } = this.player.view;
    /** @type {Answer | null} */
    const answer = await this.bench.ask({ do: "why", expression, tick, edits });
    const value = / is (.*) at [\d.]+ s \(tick \d+\)$/.exec(answer?.lines[0] ?? "")?.[1];
    const keep = value && edits.length === 0 ? button("Expect this", () => this.expect(claimThat(expression, value), tick)) : "";
    byId("answer", HTMLDivElement).replaceChildren(answer ? causeList(answer.lines) : "", keep);
    return answer;
  }

  /** Each expectation that the files have, with the failures that are about it. */
  verdicts() {
    const { sources } = this.bench;
    const failures = this.player.film.failures.map((failure) => ({ failure, place: sources.itemAt(failure.at) }));
    const entries = sources.layers.flatMap((layer) => ["expect", "invariants"].flatMap((key) => layer.at(key).list));
    return entries.map((item) => ({ item, failure: failures.find(({ place }) => place && item.holds(place))?.failure }));
  }

  /**
   * What the pokes have made false is left out, and so is the old file's golden trace.
   * @param {string} name
   */
  async saveAs(name) {
    const { bench, player } = this;
    const { scenario } = bench.sources;
    const own = this.verdicts().filter(({ item }) => item.file === scenario.file);
    const dropped = own.filter(({ item, failure }) => failure || item.text === "golden").map(({ item }) => item);
    const lead = bench.tools.actor(true) ?? bench.tools.actor(false);
    const pose = lead && poseAt(lead, player.film.end);
    const hasTest = own.some(({ item }) => item.path[0] === "expect" && !dropped.includes(item));
    const ending = pose && !hasTest ? [scenario.at("expect").append(`{that: "${lead.name}.position ~= ${bench.tools.point([pose.x, pose.z])} +- 0.1"}`)] : [];
    const edits = [...dropped.toReversed().map((it) => it.remove()), ...ending, ...(scenario.at("name").outline ? [scenario.at("name").remove()] : [])];
    if (!(await bench.send({ do: "keep", name: name.replace(/\.ya?ml$/, ""), edits: edits.map(([, edit]) => edit) }))) return;
    bench.say(`Wrote \`${bench.sources.scenario.file}\`${dropped.length > 0 ? `, without the ${dropped.length} of its expectations that did not hold` : ""}.`);
  }

  sliders() {
    const { bench } = this;
    const sliders = bench.sources.params.flatMap((item) => {
      const [, number, unit] = /^(-?[\d.]+)( ?(?:s|ms|ticks))?$/.exec(item.text ?? "") ?? [];
      return number ? [{ item, value: Number(number), unit: unit ?? "" }] : [];
    });
    const box = byId("sliders", HTMLDivElement);
    refill(box, sliders.map(({ item, unit }) => [item.file, item.path, unit]), () => {
      const rows = sliders.map(({ item, unit }) => {
        const input = Object.assign(make("input", ""), { type: "range", ariaLabel: item.key });
        input.addEventListener("input", () => bench.change([item.set(input.value + unit)], `slide ${item.key}`));
        return make("label", "row", make("span", "", item.key), input, make("output", ""));
      });
      return rows.length > 0 ? [make("h2", "", "Parameters"), ...rows] : [];
    });
    box.querySelectorAll("input").forEach((input, index) => {
      const { item, value, unit } = sliders[index];
      const known = this.reaches.get(item.key) ?? 0;
      const reach = Math.abs(value) > known || known === 0 ? roundStep(2 * Math.abs(value) || 10) : known;
      this.reaches.set(item.key, reach);
      // A whole number may be a count.
      const step = Number.isInteger(value) && reach >= 10 && !unit.endsWith("s") || unit.endsWith("ticks") ? 1 : roundStep(reach / 100);
      if (bench.waiting === 0) Object.assign(input, { min: value < 0 || Number(input.min) < 0 ? -reach : 0, max: reach, step, value });
      input.nextElementSibling?.replaceChildren(value + unit);
    });
  }

  facts() {
    const { film, view } = this.player;
    const actor = view.chosen === null ? null : film.actors[view.chosen];
    const all = (actor && valueAt(actor.facts, view.tick)) ?? [];
    const squad = all.find(([name]) => name === "squad")?.[1];
    const facts = all.filter(([name]) => !/^(squad$|token )/.test(name));
    const box = byId("facts", HTMLDivElement);
    refill(box, [actor?.name, facts.map(([name]) => name)], () => {
      const rows = facts.map(([name]) => {
        const owner = name.startsWith("squad.") ? `squad: ${squad}` : `actor: ${quoted(actor?.name ?? "")}`;
        const set = (/** @type {string} */ value) => this.bench.tools.poke(`set: {${owner}, facts: {${name.replace("squad.", "")}: ${value.replace(/^\((.*)\)$/, "[$1]")}}}`);
        return make("label", "row", make("span", "", name), field(name, "", set));
      });
      return rows.length > 0 ? [make("h2", "", `Change a fact of ${actor?.name}`), ...rows] : [];
    });
    box.querySelectorAll("input").forEach((input, index) => input !== document.activeElement && Object.assign(input, { defaultValue: facts[index][1], value: facts[index][1] }));
  }

  draw() {
    const { bench, player } = this;
    const { film, settled, pokes, findings, is_finding: isFinding } = bench.state;
    this.sliders();
    this.facts();
    if (this.judged.number !== bench.state.number) this.judged = { number: bench.state.number, all: this.verdicts() };
    const { all } = this.judged;
    refill(byId("verdicts", HTMLDivElement), [settled, !film, all.length, all.slice(0, EVENTS_ROUND), player.film.failures.slice(0, FEW)], () => {
      const rows = all.slice(0, EVENTS_ROUND).map(({ item, failure }) => {
        const text = item.outline?.source ?? item.children.map((it) => `${it.key}: ${it.outline?.source ?? "…"}`).join(", ");
        const row = button(text, () => player.seek(failure?.tick ?? player.view.tick), `verdict ${bench.state.film ? (failure ? "failed" : "passed") : ""}`);
        return Object.assign(row, { title: failure?.message ?? "It holds" });
      });
      // Lints and the golden trace have no entry.
      const others = player.film.failures.filter((it) => !all.some(({ item }) => item.holds(bench.sources.itemAt(it.at) ?? bench.sources.scenario))).slice(0, FEW);
      return [...others.map((it) => pressable(failureCard(it), () => player.seek(it.tick ?? player.view.tick))), ...rows, all.length > rows.length ? hint(`And ${all.length - rows.length} more.`) : ""];
    });
    refill(byId("pokes", HTMLDivElement), pokes, () => {
      const rows = pokes.map((poke) => {
        const drop = Object.assign(button("×", () => bench.poke((now) => now.filter((it) => JSON.stringify(it) !== JSON.stringify(poke)))), { ariaLabel: "Remove this poke" });
        return make("div", "row", button(`${timeText(player.film, poke.tick)}  ${poke.words}`, () => player.seek(poke.tick), "verdict"), drop);
      });
      return rows.length > 0 ? rows : [hint("Use Noise, Walk or Door on the map.")];
    });
    refill(byId("findings", HTMLDivElement), [findings, isFinding], () => [
      ...findings.map((words, finding) => {
        const row = button("", () => void bench.open(finding), "verdict failed");
        row.append(...prose(words));
        return row;
      }),
      isFinding ? button("Back to the scenario", () => void bench.open(null)) : "",
    ]);
  }
}

/**
 * An expression that holds while another has the value that `why` showed.
 * @param {string} expression
 * @param {string} value
 */
function claimThat(expression, value) {
  const whole = /^[\w.[\]]+(\([^()]*\))?$/.test(expression) ? expression : `(${expression})`;
  if (value === "true") return expression;
  if (value === "false") return `not ${whole}`;
  if (value.startsWith("(")) return `${whole} ~= [${value.slice(1, -1)}] +- 0.01`;
  const ticks = /\((\d+) ticks?\)$/.exec(value)?.[1];
  if (ticks) return `${whole} == ${ticks} ticks`;
  return /^-?\d+\.\d+$/.test(value) ? `${whole} ~= ${value} +- 0.01` : `${whole} == ${value}`;
}
