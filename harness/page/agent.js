// Finding an agent, and what it knows and does at one tick.

const HISTORY = 12;
const MATCHES = 12;

/**
 * An agent's latest causes, and a few words on their age if they are not of this very tick.
 * @param {Film} film
 * @param {Actor} actor
 * @param {number} tick
 */
function causesAt(film, { causes }, tick) {
  const [since, latest] = causes[entriesUpTo(causes, tick) - 1] ?? [0, null];
  return latest && { ...latest, age: since === tick ? "" : `, as of ${timeText(film, since)}` };
}

class AgentPanel {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.find = byId("find", HTMLInputElement);
    this.find.addEventListener("input", () => this.search());
    this.find.addEventListener("keydown", ({ key }) => key === "Enter" && byId("matches", HTMLDivElement).querySelector("button")?.click());
  }

  search() {
    const { player, find } = this;
    const [wanted, { actors }] = [find.value.trim().toLowerCase(), player.film];
    const found = wanted ? [...actors.keys()].filter((index) => actors[index].name.toLowerCase().includes(wanted)) : [];
    const choice = (/** @type {number} */ index) =>
      button(actors[index].name, () => {
        find.value = "";
        find.blur();
        this.search();
        // In a crowd it would be a speck.
        if (actors.length > FEW) Object.assign(player.view, { follows: true, zoom: Math.max(player.view.zoom, 4) });
        player.choose(index);
      });
    const rest = found.length > MATCHES ? [hint(`And ${found.length - MATCHES} more.`)] : wanted && found.length === 0 ? [hint("Nobody has that in their name.")] : [];
    byId("matches", HTMLDivElement).replaceChildren(...found.toSorted((a, b) => actors[a].name.length - actors[b].name.length).slice(0, MATCHES).map(choice), ...rest);
  }

  draw() {
    const { view, loads } = this.player;
    refill(byId("details", HTMLDivElement), [loads, view.tick, view.chosen], () => this.details());
  }

  /** @returns {HTMLElement[]} */
  details() {
    const { film, view, panels, map } = this.player;
    const { tick, chosen } = view;
    if (chosen === null) return [hint("Click an actor on the map, or type part of its name.")];
    const actor = film.actors[chosen];
    const pose = poseAt(actor, tick);
    if (!pose) return [hint(`${actor.name} is not there at this time.`)];
    const state = valueAt(actor.presence, tick) === "disabled" ? "(disabled)" : valueAt(actor.state, tick);
    const goal = valueAt(actor.route, tick)?.at(-1);
    const y = valueAt(actor.y, tick);
    const now = [["name", actor.name], ["position", spotText(y ? [pose.x, y, pose.z] : [pose.x, pose.z])], ["team", actor.team], ["state", state], ["route to", goal && spotText(goal)]];
    const tasks = (valueAt(actor.tasks, tick) ?? []).map(([depth, text]) => `${"   ".repeat(depth)}${text}`);
    const tracks = (valueAt(actor.tracks, tick) ?? []).map((track) => {
      const spot = trackSpot(film, track, tick);
      const words = `${track.seen ? "seen" : "last known"}${spot ? ` at ${spotText(spot)}` : ""}`;
      return [film.actors[track.who].name, track.target ? `${words}, the target` : words];
    });
    const { events } = panels.events;
    const own = events.slice(0, entriesUpTo(events, tick)).filter(([, who]) => who === chosen);
    const history = own.slice(-HISTORY).map(([at, , words]) => [timeText(film, at), words.replace(`${actor.name} `, "")]);
    const [causes, query] = [causesAt(film, actor, tick), map.cast.queryOf(chosen, view)?.query];
    const looks = causes?.looks.map(([who, lines]) => [film.actors[who].name, lines.join("\n")]) ?? [];
    return [
      ...pairList("Now", now.flatMap(([term, value]) => (term && value ? [[term, value]] : []))),
      ...(tasks.length > 0 ? [make("h2", "", "Active tasks"), make("dd", "", tasks.join("\n"))] : []),
      ...pairList("Tracks", tracks),
      ...pairList(`What its senses make of the nearest${causes?.age}`, looks),
      ...(!causes && actor.cones.length > 0 ? [hint("This page holds no causes for it at this time. `stakeout why` gives them.")] : []),
      ...(query ? queryList(query) : []),
      ...pairList("Facts", valueAt(actor.facts, tick) ?? []),
      ...pairList("History", history.toReversed()),
      ...(own.length > HISTORY ? [hint(`And ${own.length - HISTORY} earlier, under Events.`)] : []),
    ];
  }
}

/** @param {Query} query */
function queryList(query) {
  const { tests, points } = query;
  const lost = tests.map((test, index) => [test, `rejected ${points.filter(([, score, read]) => score === null && read.length === index + 1).length}`]);
  const best = points.filter(([, score]) => score).toSorted((a, b) => (b[1] ?? 0) - (a[1] ?? 0))[0];
  return pairList(`Latest query, of ${points.length} points`, [...lost, ["best", best ? pointText(query, best) : "none"]]);
}
