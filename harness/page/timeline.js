// A lane of states and events for each agent. Only the lanes in view are drawn.

/** Pixels. */
const LANE = 24;
const RULER = 24;
const NAMES = 130;
const END_MARGIN = 16;

/** @typedef {{actor: number | null, name: string, state: Series<string | null>, events: number[]}} Lane */

class Timeline {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.film = player.film;
    this.view = player.view;
    this.canvas = byId("timeline", HTMLCanvasElement);
    this.scroller = byId("lanes", HTMLDivElement);
    /** @type {Lane[]} */
    this.lanes = [];
    /** @type {(string | null)[]} each has a hue, as far from those before it as can be */
    this.states = [];
    /** The first tick in view. */
    this.first = 0;
    this.scroller.addEventListener("scroll", () => player.redraw());
    this.listen();
  }

  load() {
    const { film, before } = this.player;
    const events = Map.groupBy(film.events, ([, actor]) => actor);
    /** @param {number | null} actor @param {string} name @param {Lane["state"]} state @returns {Lane} */
    const lane = (actor, name, state) => ({ actor, name, state, events: events.get(actor)?.map(([tick]) => tick) ?? [] });
    const agents = film.actors.flatMap(({ name, state, thinks }, actor) => {
      const [own, past] = [thinks || events.has(actor) ? [lane(actor, name, state)] : [], before.actors.get(actor)];
      return past ? [...own, { actor, name: `${name} before`, state: past.state, events: past.events }] : own;
    });
    this.film = film;
    this.lanes = [...(events.has(null) ? [lane(null, "script", [])] : []), ...agents];
    this.states = [...new Set([...this.states.slice(0, FEW), ...agents.flatMap((it) => it.state.map(([, state]) => state))])];
    this.canvas.ariaValueMax = String(film.end);
  }

  /** The ticks in view. */
  get ticks() {
    return Math.max(1, this.film.end) / this.view.stretch;
  }

  /** @param {number} factor @param {number} fixed the tick that stays where it is on screen */
  stretchBy(factor, fixed = this.view.tick) {
    const { ticks, view } = this;
    view.stretch = Math.max(1, Math.min(this.film.end / 10, view.stretch * factor));
    this.first = fixed - ((fixed - this.first) * this.ticks) / ticks;
    this.player.redraw();
  }

  listen() {
    const { canvas, player } = this;
    /** @param {MouseEvent} event */
    const under = ({ offsetX }) => this.first + ((offsetX - NAMES) / this.span) * this.ticks;
    /** @param {MouseEvent} event */
    const laneUnder = ({ offsetY }) => this.lanes[Math.floor((offsetY - RULER + this.scroller.scrollTop) / LANE)];
    canvas.addEventListener("pointerdown", (event) => {
      if (event.offsetX < NAMES) {
        player.choose(laneUnder(event)?.actor ?? null);
        return;
      }
      canvas.setPointerCapture(event.pointerId);
      player.seek(under(event));
    });
    canvas.addEventListener("pointermove", (event) => {
      const lane = laneUnder(event);
      canvas.title = [lane?.name, lane && valueAt(lane.state, under(event))].filter(Boolean).join(": ");
      if (canvas.hasPointerCapture(event.pointerId)) player.seek(under(event));
    });
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && event.offsetY > RULER) return;
      event.preventDefault();
      this.stretchBy(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.004 : 0.1)), under(event));
    });
  }

  /** The pixels from the first tick to the last. */
  get span() {
    return Math.max(1, this.canvas.clientWidth - NAMES - END_MARGIN);
  }

  /** @param {number} tick */
  x(tick) {
    return NAMES + ((tick - this.first) / this.ticks) * this.span;
  }

  /** Scrolls the chosen agent's lane into view. */
  reveal() {
    const lane = this.view.chosen === null ? -1 : this.lanes.findIndex(({ actor }) => actor === this.view.chosen);
    if (lane < 0) return;
    const { scrollTop, clientHeight } = this.scroller;
    this.scroller.scrollTop = Math.min(lane * LANE, Math.max(scrollTop, (lane + 1) * LANE + RULER - clientHeight));
  }

  /** @param {Palette} colours */
  draw(colours) {
    const { ticks, view } = this;
    const isOut = view.tick < this.first || view.tick > this.first + ticks;
    this.first = Math.max(0, Math.min(this.film.end - ticks, isOut ? view.tick - ticks / 2 : this.first));
    const whole = RULER + this.lanes.length * LANE + 6;
    const height = Math.min(whole, Math.floor(Number.parseFloat(getComputedStyle(this.scroller).maxHeight)));
    this.canvas.style.height = `${height}px`;
    byId("spacer", HTMLDivElement).style.height = `${whole - height}px`;
    this.canvas.ariaValueNow = String(this.view.tick);
    this.canvas.ariaValueText = timeText(this.film, this.view.tick);
    const [pen, { scrollTop }] = [freshPen(this.canvas), this.scroller];
    pen.textBaseline = "middle";
    const first = Math.floor(scrollTop / LANE);
    this.lanes.slice(first, first + Math.ceil(height / LANE) + 1).forEach((lane, row) => {
      this.drawLane(pen, colours, lane, RULER + (first + row) * LANE - scrollTop);
    });
    this.drawRuler(pen, colours);
    this.drawMarks(pen, colours, height);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   * @param {Lane} lane
   * @param {number} top
   */
  drawLane(pen, colours, { actor, name, state: states, events }, top) {
    const [first, last] = [this.first, this.first + this.ticks];
    pen.fillStyle = actor !== null && actor === this.view.chosen ? colours.chosen : colours.panel;
    pen.fillRect(0, top, this.canvas.clientWidth, LANE);
    pen.fillStyle = actor === null ? colours.faint : colours.text;
    pen.fillText(fitted(pen, name, NAMES - 22), 14, top + LANE / 2);
    pen.fillStyle = colours.page;
    pen.fillRect(NAMES, top + 2, this.span, LANE - 4);
    let drawnTo = 0;
    states.slice(Math.max(0, entriesUpTo(states, first) - 1), entriesUpTo(states, last)).forEach(([since, state], place, all) => {
      const [from, to] = [this.x(Math.max(first, since)), this.x(all[place + 1]?.[0] ?? last)];
      if (state === null || to < drawnTo + 1) return;
      drawnTo = to;
      pen.fillStyle = `oklch(70% 0.13 ${250 + 137.5 * this.states.indexOf(state)} / 0.42)`;
      pen.fillRect(from, top + 2, Math.max(1, to - from - 1), LANE - 4);
      pen.fillStyle = colours.text;
      if (to - from > 24) pen.fillText(fitted(pen, state, to - from - 10), from + 6, top + LANE / 2 - 1);
    });
    pen.fillStyle = colours.text;
    const shown = events.slice(...[first - 1e-6, last].map((end) => countUpTo(events.length, (place) => events[place], end)));
    const marks = new Set(shown.map((tick) => Math.round(this.x(tick))));
    for (const x of marks) pen.fillRect(x - 1, top + (actor === null ? 6 : LANE - 7), 2, actor === null ? LANE - 12 : 5);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   */
  drawRuler(pen, colours) {
    const [start, seconds] = [this.first / this.film.rate, this.ticks / this.film.rate];
    const step = roundStep((70 * seconds) / this.span);
    pen.fillStyle = colours.panel;
    pen.fillRect(0, 0, this.canvas.clientWidth, RULER);
    pen.fillStyle = colours.faint;
    for (let mark = Math.ceil(start / step); mark * step <= start + seconds; mark++) {
      const x = this.x(mark * step * this.film.rate);
      pen.fillRect(x, RULER - 8, 1, 8);
      if (x < NAMES + this.span - 24) pen.fillText(`${Number((mark * step).toPrecision(6))} s`, x + 10, RULER / 2);
    }
  }

  /**
   * Each failure, and the tick on view.
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   * @param {number} height
   */
  drawMarks(pen, colours, height) {
    pen.fillStyle = colours.accent;
    pen.fillRect(this.x(this.view.tick) - 1, 0, 2, height);
    pen.textAlign = "center";
    for (const { tick } of this.film.failures) {
      if (tick === null || tick < this.first) continue;
      const badge = new Path2D();
      addCircle(badge, this.x(tick), RULER / 2, 8);
      pen.fillStyle = colours.bad;
      pen.fill(badge);
      for (let y = RULER; y < height; y += 6) pen.fillRect(this.x(tick) - 1, y, 2, 3);
      pen.fillStyle = colours.panel;
      pen.fillText("✕", this.x(tick), RULER / 2 + 1);
    }
  }
}

/**
 * The text, with its middle cut out if it is wider than this. Names often differ only at their ends.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} width
 */
function fitted(pen, text, width) {
  const whole = pen.measureText(text).width;
  const letters = Array.from(text);
  const kept = Math.max(0, Math.floor((letters.length * width) / whole) - 2);
  return whole <= width ? text : letters.toSpliced(Math.floor(kept / 2), letters.length - kept, "…").join("");
}
