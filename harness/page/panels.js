// The lists beside the map. A user's text only ever becomes a text node.

/** The events that are listed on each side of the tick on view. */
const EVENTS_ROUND = 60;
const HISTORY = 12;
const TABS = ["events", "agent", "golden", "key"];

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * A heading and its pairs, or nothing if there are none.
 * @param {string} heading
 * @param {string[][]} pairs
 */
function pairList(heading, pairs) {
  const items = pairs.flatMap(([term, value]) => [make("dt", "", term), make("dd", "", value)]);
  return pairs.length > 0 ? [make("h2", "", heading), make("dl", "", ...items)] : [];
}

class Panels {
  /**
   * @param {Film} film
   * @param {View} view
   * @param {Controls} controls
   */
  constructor(film, view, controls) {
    this.film = film;
    this.view = view;
    this.controls = controls;
    this.tab = "events";
    /** The events of the chosen agent and of the script, or else all of them. */
    this.events = film.events;
    /** What the list of events was last built for. */
    this.listed = "";
    for (const tab of TABS) byId(`tab-${tab}`, HTMLButtonElement).addEventListener("click", () => this.open(tab));
    byId("tab-golden", HTMLButtonElement).hidden = film.sides.length === 0;
    const chooser = byId("choose", HTMLSelectElement);
    chooser.append(new Option("No agent chosen"));
    for (const { name } of film.actors) chooser.append(new Option(name));
    chooser.addEventListener("change", () => controls.choose(chooser.selectedIndex > 0 ? chooser.selectedIndex - 1 : null));
    byId("failures", HTMLDivElement).append(...film.failures.slice(0, FEW).map((failure) => this.failure(failure)));
    byId("golden", HTMLElement).append(this.sides());
    this.open(film.sides.length > 0 ? "golden" : "events");
    document.querySelector(".removed, .added")?.scrollIntoView({ block: "center" });
  }

  /** @param {string} chosen */
  open(chosen) {
    this.tab = chosen;
    for (const tab of TABS) {
      byId(tab, HTMLElement).hidden = tab !== chosen;
      byId(`tab-${tab}`, HTMLButtonElement).ariaSelected = String(tab === chosen);
    }
    byId("failures", HTMLDivElement).hidden = chosen === "agent" || chosen === "key";
    this.listed = "";
    this.draw();
  }

  noteChoice() {
    const { chosen } = this.view;
    this.events = this.film.events.filter(([, actor]) => chosen === null || actor === null || actor === chosen);
    byId("choose", HTMLSelectElement).selectedIndex = (chosen ?? -1) + 1;
    this.open(chosen === null || this.tab === "golden" ? this.tab : "agent");
  }

  /** @param {Failure} failure */
  failure({ tick, message, place, source, notes }) {
    const where = make("code", "", source === null ? place : `${place}  ${source}`);
    const causes = make("ul", "");
    for (const note of notes) {
      const text = note.trimStart();
      causes.appendChild(make("li", "", text)).style.marginLeft = `${note.length - text.length}ch`;
    }
    const element = make("div", "failure", make("p", "", message), where, causes);
    element.addEventListener("click", () => this.controls.seek(tick ?? this.view.tick));
    return element;
  }

  sides() {
    const rows = this.film.sides.map(([golden, run]) => {
      const cells = [golden, run].map((line, side) => {
        const cell = make("td", line === null || golden === run ? "" : ["removed", "added"][side]);
        const [, tick, words] = /^\s*(\d+)\s+(.*)$/s.exec(line ?? "") ?? [];
        cell.append(words ?? line ?? "");
        if (tick) cell.addEventListener("click", () => this.controls.seek(Number(tick)));
        return cell;
      });
      return make("tr", "", ...cells);
    });
    return make("table", "", make("tr", "", make("th", "", "Golden trace"), make("th", "", "This run")), ...rows);
  }

  draw() {
    if (this.tab === "events") this.drawEvents();
    if (this.tab === "agent") byId("details", HTMLDivElement).replaceChildren(...this.details());
  }

  drawEvents() {
    const { events, view } = this;
    const past = entriesUpTo(events, view.tick);
    const listed = `${past} ${view.chosen}`;
    if (listed === this.listed) return;
    this.listed = listed;
    const [latest, first] = [events[past - 1]?.[0], Math.max(0, past - EVENTS_ROUND)];
    const rows = events.slice(first, past + EVENTS_ROUND).map(([tick, , words]) => {
      const when = tick === latest ? "now" : tick > view.tick ? "later" : "";
      const row = make("button", `event ${when}`, make("time", "", timeText(this.film, tick)), make("span", "", words));
      row.addEventListener("click", () => this.controls.seek(tick));
      return row;
    });
    const whose = view.chosen === null ? null : this.film.actors[view.chosen].name;
    const hint = whose === null ? (rows.length > 0 ? null : "Nothing happens.") : `Only ${whose} and the script. Esc shows all.`;
    const list = byId("events", HTMLElement);
    list.replaceChildren(...(hint === null ? [] : [make("p", "hint", hint)]), ...rows);
    list.scrollTop = (rows[past - 1 - first]?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  /** @returns {HTMLElement[]} */
  details() {
    const { film, view } = this;
    const { tick, chosen } = view;
    if (chosen === null) return [make("p", "hint", "Click an actor on the map, or its name in the timeline.")];
    const actor = film.actors[chosen];
    const pose = poseAt(actor, tick);
    if (!pose) return [make("p", "hint", `${actor.name} is not there at this time.`)];
    const state = valueAt(actor.presence, tick) === "disabled" ? "(disabled)" : valueAt(actor.state, tick);
    const goal = valueAt(actor.route, tick)?.at(-1);
    const y = valueAt(actor.y, tick);
    const now = [["position", spotText(y ? [pose.x, y, pose.z] : [pose.x, pose.z])], ["team", actor.team], ["state", state], ["route to", goal && spotText(goal)]];
    const tasks = (valueAt(actor.tasks, tick) ?? []).map(([depth, text]) => `${"   ".repeat(depth)}${text}`);
    const tracks = (valueAt(actor.tracks, tick) ?? []).map((track) => {
      const spot = trackSpot(film, track, tick);
      const words = `${track.seen ? "seen" : "last known"}${spot ? ` at ${spotText(spot)}` : ""}`;
      return [film.actors[track.who].name, track.target ? `${words}, the target` : words];
    });
    const past = entriesUpTo(this.events, tick);
    const own = this.events.slice(Math.max(0, past - EVENTS_ROUND), past).filter(([, who]) => who === chosen);
    const history = own.slice(-HISTORY).map(([at, , words]) => [timeText(film, at), words.replace(`${actor.name} `, "")]);
    return [
      ...pairList("Now", now.flatMap(([term, value]) => (term && value ? [[term, value]] : []))),
      ...(tasks.length > 0 ? [make("h2", "", "Active tasks"), make("dd", "", tasks.join("\n"))] : []),
      ...pairList("Tracks", tracks),
      ...pairList("Facts", valueAt(actor.facts, tick) ?? []),
      ...pairList("History", history.toReversed()),
    ];
  }
}
