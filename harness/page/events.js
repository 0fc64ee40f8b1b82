// The list of events. Its rows stay while the run plays, so that a click or the focus is never lost.

/** The events that are listed on each side of the tick on view, and that each "more" adds. */
const EVENTS_ROUND = 100;

class EventList {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.box = byId("events", HTMLElement);
    /** @type {Line[]} those of the chosen agent and of the script, or else all */
    this.events = [];
    /** The first that is listed and the one after the last; and how many had happened when it was last drawn. */
    this.range = [0, 0];
    this.past = -1;
    /** @type {HTMLElement[]} */
    this.rows = [];
    /** @type {((event: Line) => HTMLElement | null) | null} what stands at the end of a row */
    this.extra = null;
  }

  load() {
    const { film, view } = this.player;
    this.events = film.events.filter(([, actor]) => view.chosen === null || actor === null || actor === view.chosen);
    this.past = -1;
    this.list(0, 0);
  }

  /** @param {number} from @param {number} to */
  list(from, to) {
    const { events, player } = this;
    const [first, end] = (this.range = [Math.max(0, from), Math.min(events.length, to)]);
    const { film, view } = player;
    refill(this.box, [film.rate, view.chosen, first, events.length, events.slice(first, end)], () => {
      this.rows = events.slice(first, end).map((event) => {
        const row = make("button", "", make("time", "", timeText(film, event[0])), make("span", "", ...prose(event[2])));
        row.addEventListener("click", () => player.seek(event[0]));
        return make("div", "event", row, this.extra?.(event) ?? "");
      });
      /** @param {number} count @param {string} word @param {number[]} range */
      const more = (count, word, [a, b]) => (count > 0 ? button(`${count} ${word}: show more`, () => this.list(a, b), "more") : "");
      return [
        view.chosen === null ? (events.length > 0 ? "" : hint("Nothing happens.")) : hint(`Only ${film.actors[view.chosen].name} and the script. Esc shows all.`),
        more(first, "earlier", [first - EVENTS_ROUND, end]),
        ...this.rows,
        more(events.length - end, "later", [first, end + EVENTS_ROUND]),
      ];
    });
    this.mark();
  }

  mark() {
    const latest = this.events[this.past - 1]?.[0];
    this.rows.forEach((row, place) => {
      const index = this.range[0] + place;
      row.className = `event ${index >= this.past ? "later" : this.events[index][0] === latest ? "now" : ""}`;
    });
  }

  draw() {
    const [past, [first, end], { box }] = [entriesUpTo(this.events, this.player.view.tick), this.range, this];
    if (past === this.past) return;
    this.past = past;
    // Nothing moves under the pointer.
    const isHeld = this.player.playing && box.matches(":hover");
    const isListed = end > first && (past > first || first === 0) && (past < end || end === this.events.length);
    if (!isListed && !isHeld) this.list(past - EVENTS_ROUND, past + EVENTS_ROUND);
    this.mark();
    const top = this.rows[Math.max(0, past - 1 - this.range[0])]?.offsetTop ?? 0;
    if (!isHeld && (top < box.scrollTop || top > box.scrollTop + box.clientHeight - 40)) box.scrollTop = top - box.clientHeight / 2;
  }
}
