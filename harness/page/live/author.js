// Changing the part of a brain that is picked on its graph.

/** The keys under which a task has its children. */
const BROODS = ["sequence", "fallback", "priority", "all", "race", "random", "utility", "options", "actions"];

/**
 * A box of text that tells of its value on Enter, or when it is left changed.
 * @param {string} name
 * @param {string} value
 * @param {(value: string) => void} [changed]
 */
function field(name, value, changed) {
  const input = Object.assign(make("input", ""), { defaultValue: value, ariaLabel: name, placeholder: name, spellcheck: false });
  input.addEventListener("change", () => {
    if (changed) changed((input.defaultValue = input.value).trim());
  });
  return input;
}

/**
 * Boxes of text, and a button that takes their values.
 * @param {string} text
 * @param {string[]} names
 * @param {(values: string[]) => void} act
 */
function form(text, names, act) {
  const inputs = names.map((name) => field(name, ""));
  const element = make("form", "row", ...inputs, make("button", "", text));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    act(inputs.map(({ value }) => value.trim()));
    for (const input of inputs) input.defaultValue = input.value;
  });
  inputs[0].required = true;
  return element;
}

class Author {
  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    this.brain = bench.player.panels.brain;
    /** The state that the controls were made from. */
    this.built = 0;
  }

  /**
   * Where a part is written.
   * @param {Part} part
   */
  itemOf({ at, kind }) {
    const inner = this.bench.filmed.itemAt(at);
    const root = this.bench.filmed.roots.find(({ file }) => file === inner?.file);
    if (!inner || !root) return null;
    const { path } = inner;
    /** @param {number} end */
    const isIt = (end) => {
      const [above, last] = [path[end - 2], path[end - 1]];
      if (kind === "state") return above === "states";
      if (kind === "transition") return above === "transitions" && typeof last === "number";
      const isMachine = kind === "states" && root.at(...path.slice(0, end), "states").outline?.entries;
      return isMachine || (kind !== "states" && (last === "do" || (typeof last === "number" && BROODS.includes(String(above)))));
    };
    const end = [...path.keys(), path.length].findLast(isIt);
    return end === undefined ? null : root.at(...path.slice(0, end));
  }

  /** @param {FileEdit[]} edits */
  change(edits) {
    this.bench.change(edits, null, this.built);
  }

  /** @param {Item} item @param {number} steps */
  above(item, steps) {
    return (this.bench.sources.roots.find(({ file }) => file === item.file) ?? item).at(...item.path.slice(0, item.path.length - steps));
  }

  /**
   * Each word in a state's machine that names it.
   * @param {Item} state
   */
  mentions(state) {
    const machine = this.above(state, 2);
    const edges = machine.at("states").children.flatMap((it) => [it.at("done"), it.at("failed")]);
    const ways = machine.at("transitions").list.flatMap((it) => [it.at("to"), ...it.at("from").list]);
    return [machine.at("start"), ...edges, ...ways].filter(({ text }) => text === state.key);
  }

  /** @param {Item} state @param {string} to @returns {FileEdit[]} */
  renamed(state, to) {
    return [...this.mentions(state).map((it) => it.set(quoted(to))), [state.file, { op: "rename", path: state.path, to }]];
  }

  /**
   * A state goes with all that leads to it, and with the transitions that only it could take.
   * @param {Item} state
   */
  removed(state) {
    const isAlone = (/** @type {Item} */ it) => typeof it.path.at(-1) === "number" && this.above(it, 1).children.length === 1;
    const lost = this.mentions(state).map((it) => (["to", "from"].includes(it.key) ? this.above(it, 1) : isAlone(it) ? this.above(it, 2) : it));
    const outermost = lost.filter((it, index) => !state.holds(it) && !lost.some((other, at) => other.holds(it) && (at < index || !it.holds(other))));
    return [...outermost.toReversed(), state].map((it) => it.remove());
  }

  /** @param {Item} item @param {string} task @returns {FileEdit[]} */
  withTask(item, task) {
    const yaml = task.includes(":") && !task.startsWith("{") ? `{${task}}` : task;
    const own = item.path.at(-2) === "states" ? item.at("do") : item;
    const brood = [own, own.at("utility"), own.at("plan")].flatMap((it) => BROODS.map((key) => it.at(key))).find((it) => it.outline?.items);
    if (brood) return [brood.append(yaml)];
    if (!own.outline) return [own.set(yaml)];
    // Only a bare leaf is wrapped, since a modifier would then hold for a part of the whole.
    const [only, ...others] = own.children;
    const bare = own.text ?? (others.length === 0 && only?.outline?.source && (own.outline.source ?? `{${only.key}: ${only.text ? quoted(only.text) : only.outline.source}}`));
    if (bare) return [own.set(`{sequence: [${bare}, ${yaml}]}`)];
    this.bench.say("This task has no list to add to. Pick one that has, or add a `sequence` to its parent.");
    return [];
  }

  /** @param {Item} item @param {string} kind */
  controls(item, kind) {
    const { bench } = this;
    /** @param {FileEdit[]} edits */
    const reshape = (edits) => {
      // Parts are numbered in order, so the number would now be another's.
      this.brain.part = null;
      this.change(edits);
    };
    const siblings = this.above(item, 1).children;
    const [place, isListed] = [siblings.findIndex((it) => it.holds(item)), kind === "state" || typeof item.path.at(-1) === "number"];
    const shift = (/** @type {string} */ text, /** @type {number} */ to) =>
      Object.assign(button(text, () => reshape([[item.file, { op: "move", path: item.path, to }]])), { disabled: !isListed || !siblings[to] });
    const remove = button("Remove", () => reshape(kind === "state" ? this.removed(item) : [isListed ? item.remove() : item.set("idle")]));
    const machine = item.at("states").outline ? item : ["state", "transition"].includes(kind) ? this.above(item, 2) : null;
    const from = kind === "state" && machine !== item ? `from: ${quoted(item.key)}, ` : "";
    return [
      item.path.length > 0 && item.key !== "brain" ? make("div", "row", shift("Earlier", place - 1), shift("Later", place + 1), remove) : "",
      kind === "transition" || machine === item ? "" : form("Add task", ["task, such as wait: 1s"], ([task]) => this.change(this.withTask(item, task))),
      ...(machine
        ? [
            form("Add state", ["new state"], ([name]) => (machine.at("states", name).outline ? bench.say(`There is a state called ${name} already.`) : reshape([machine.at("states", name).set("{}")]))),
            form("Add transition", ["to which state", "on what condition"], ([to, when]) => this.change([machine.at("transitions").append(`{${from}to: ${quoted(to)}${when ? `, when: ${quoted(when)}` : ""}}`)])),
          ]
        : []),
    ];
  }

  /** @param {Item} item @param {string} kind */
  settings(item, kind) {
    const { bench } = this;
    const mistakes = [...bench.state.mistakes, ...bench.state.warnings].map((it) => ({ it, place: bench.sources.itemAt(it.at) }));
    /** @param {string} name @param {Item} value @param {Node} control @param {Node | string} end */
    const row = (name, value, control, end = "") => {
      const own = mistakes.filter(({ place }) => place && (name === "" ? place.holds(item) && item.holds(place) : value.holds(place)));
      const said = own.map(({ it }) => make("p", "mistake", ...prose([it.message, ...it.notes].join("; "))));
      return [name ? make("label", "row", make("span", "", name), control, end) : "", ...said];
    };
    /** @param {Item} map @returns {Item[]} */
    const lines = (map) => (map.outline?.entries ? map.children.filter(({ key }) => !["states", "transitions"].includes(key)) : []).flatMap((it) => (it.outline?.source ? [it] : it.key === "do" ? [] : lines(it)));
    const simple = lines(item);
    // What has a mistake is not on the graph, so it is offered here.
    for (const { place } of mistakes.filter((it) => it.place && item.holds(it.place) && !it.place.holds(item))) {
      const line = place?.path.map((_, steps) => this.above(place, steps)).findLast((it) => it.outline?.source && item.holds(it) && !it.holds(item));
      if (line && !simple.some((it) => it.holds(line))) simple.push(line);
    }
    // A bare word takes braces with its first setting.
    const add = (/** @type {string} */ key, /** @type {string} */ value) => [...(item.text ? [item.set(`{${item.text}: {}}`)] : []), item.at(key).set(value)];
    const name = kind === "state" ? field("name", item.key, (to) => this.change(this.renamed(item, to))) : null;
    return [
      ...row("", item, new Text()),
      ...(name ? [make("label", "row", make("span", "", "name"), name)] : []),
      ...(item.text ? row("task", item, field("task", item.text, (task) => this.change([item.set(task.includes(":") && !task.startsWith("{") ? `{${task}}` : task)]))) : []),
      ...simple.flatMap((it) => {
        const key = it.path.slice(item.path.length).join(".");
        const clear = Object.assign(button("×", () => this.change([it.remove()])), { ariaLabel: `Remove ${key}` });
        return row(key, it, field(key, it.outline?.source ?? "", (value) => this.change([value ? it.set(value) : it.remove()])), clear);
      }),
      form("Add setting", ["key", "value"], ([key, value]) => (item.at(key).outline ? bench.say(`It has \`${key}\` already.`) : this.change(add(key, value)))),
    ];
  }

  draw() {
    const { bench, brain } = this;
    brain.fill();
    const part = brain.subject?.graph.parts[brain.part ?? 0];
    const was = part && this.itemOf(part);
    // With a mistake in the files the graph is an old one, whose lists may have changed since.
    const { settled, mistakes, warnings } = bench.state;
    const isSure = settled <= bench.filmed.number || was?.path.every((step) => typeof step === "string");
    const item = was && isSure ? this.above(was, 0) : null;
    refill(byId("author", HTMLDivElement), [settled, brain.part, item, mistakes, warnings], () => {
      if (!part || !item?.outline) return part && !bench.state.film ? [hint("Mend the mistake, or undo it, to edit this.")] : [];
      this.built = bench.state.number;
      const heading = make("h2", "", brain.part === null ? "Edit the brain, or pick a part of it" : `Edit ${part.label}`);
      return [heading, make("code", "", `${item.file}:${item.outline.line}`), ...this.settings(item, part.kind), ...this.controls(item, part.kind)];
    });
    brain.reveal();
  }
}
