// Finding things in the files, and saying how to change them.

/** One value of a file, or a place where one could be. */
class Item {
  /** @param {string} file @param {Path} path @param {Outline | null | undefined} outline */
  constructor(file, path, outline) {
    this.file = file;
    this.path = path;
    this.outline = outline;
  }

  get key() {
    return String(this.path.at(-1));
  }

  get text() {
    return this.outline?.text;
  }

  /** @returns {Item[]} */
  get children() {
    const { entries, items } = this.outline ?? {};
    /** @param {string | number} step @param {Outline} value */
    const child = (step, value) => new Item(this.file, [...this.path, step], value);
    return entries?.map(({ key, value }) => child(key, value)) ?? items?.map((item, index) => child(index, item)) ?? [];
  }

  /** Its items, where one thing may stand for a list of one. */
  get list() {
    return this.outline?.items ? this.children : this.outline && this.text !== "" ? [this] : [];
  }

  /** @param {Path} path @returns {Item} */
  at(...path) {
    let { outline } = this;
    for (const step of path) outline = typeof step === "number" ? outline?.items?.[step] : outline?.entries?.find(({ key }) => key === step)?.value;
    return new Item(this.file, [...this.path, ...path], outline);
  }

  /**
   * The innermost value, or the value of the key, that stands at a line and a column.
   * @param {number} line
   * @param {number} column
   * @returns {Item}
   */
  innermost(line, column) {
    const starts = this.outline?.entries ?? this.outline?.items ?? [];
    const index = starts.findLastIndex((it) => it.line < line || (it.line === line && it.column <= column));
    return index < 0 ? this : this.children[index].innermost(line, column);
  }

  /** @param {Item} other */
  holds(other) {
    return other.file === this.file && this.path.every((step, index) => other.path[index] === step);
  }

  /** @param {string} yaml @returns {FileEdit} */
  set(yaml) {
    return [this.file, { op: "set", path: this.path, value: { yaml } }];
  }

  /** @param {string} yaml @returns {FileEdit} */
  append(yaml) {
    return [this.file, { op: "insert", path: this.path, index: null, value: { yaml } }];
  }

  /** @returns {FileEdit} */
  remove() {
    return [this.file, { op: "remove", path: this.path }];
  }
}

/** The files that one run reads. */
class Sources {
  /** @param {State} state */
  constructor({ files, number, case: index }) {
    this.number = number;
    this.case = index;
    this.roots = files.map(([file, outline]) => new Item(file, [], outline));
    this.scenario = this.roots[0] ?? new Item("", [], null);
    /** The scenario and its parts. An earlier one overrides a later. */
    this.layers = [this.scenario, ...this.roots.slice(1).filter(({ file }) => !/\.(brain|query)\.\w+$/i.test(file)).toReversed()];
  }

  /**
   * The value that counts, of those that the layers give.
   * @param {Path} path
   */
  find(...path) {
    return this.layers.map((layer) => layer.at(...path)).find((it) => it.outline);
  }

  /**
   * The keys of a map, in all layers.
   * @param {Path} path
   */
  keys(...path) {
    return [...new Set(this.layers.flatMap((layer) => (layer.at(...path).outline?.entries ?? []).map(({ key }) => key)))];
  }

  /**
   * An actor's setting, where it or else its type has it; or the parameter that stands there.
   * @param {string} actor
   * @param {Path} path
   */
  setting(actor, ...path) {
    let [owner, found] = [["actors", actor.replace(/\[\d+\]$/, "")], /** @type {Item | undefined} */ (undefined)];
    for (let depth = 0; depth < 8 && !found; depth++) [found, owner] = [this.find(...owner, ...path), ["types", this.find(...owner, "type")?.text ?? ""]];
    return found?.text?.startsWith("$") ? this.param(found.text.slice(1)) : found;
  }

  /**
   * Where a parameter has the value of the case on view. One that is a list of cases has no one place.
   * @param {string} name
   */
  param(name) {
    const cases = this.find("cases");
    if (cases?.at(name).outline) return undefined;
    return [cases?.at(this.case, name), this.find("params", name), ...this.roots.map((root) => root.at("params", name))].find((it) => it?.outline);
  }

  /** Each parameter that has a place. */
  get params() {
    const maps = [...this.roots.map((root) => root.at("params")), this.find("cases")?.at(this.case)];
    return [...new Set(maps.flatMap((map) => map?.children.map(({ key }) => key) ?? []))].flatMap((name) => this.param(name) ?? []);
  }

  /** @param {At | null} at */
  itemAt(at) {
    return at ? this.roots.find(({ file }) => file === at[0])?.innermost(at[1], at[2]) : undefined;
  }
}

/**
 * A word or an expression, as one value inside braces.
 * @param {string} text
 */
function quoted(text) {
  return /^[\w$][^,[\]{}:#"']*$/.test(text) ? text : JSON.stringify(text);
}

/**
 * Metres, as a person would type them.
 * @param {number} centimetres
 */
function metres(centimetres) {
  return String(Math.round(centimetres / 10) / 10 + 0);
}
