// A lane of states and events for each agent. Only the lanes in view are drawn.

/** Pixels. */
const LANE = 24;
const RULER = 24;
const NAMES = 130;
const END_MARGIN = 16;

class Timeline {
  /**
   * @param {Film} film
   * @param {View} view
   * @param {Controls} controls
   * @param {() => void} redraw
   */
  constructor(film, view, controls, redraw) {
    this.film = film;
    this.view = view;
    this.canvas = byId("timeline", HTMLCanvasElement);
    this.scroller = byId("lanes", HTMLDivElement);
    /** @type {Map<number | null, number[]>} the ticks of each actor's events, and of the script's */
    this.events = new Map();
    for (const [tick, actor] of film.events) {
      const ticks = this.events.get(actor) ?? [];
      if (ticks.at(-1) !== tick) ticks.push(tick);
      this.events.set(actor, ticks);
    }
    const agents = [...film.actors.keys()].filter((actor) => film.actors[actor].thinks || this.events.has(actor));
    this.lanes = [...(this.events.has(null) ? [null] : []), ...agents];
    /** Each state has a hue, as far from those before it as can be. */
    this.states = [...new Set(film.actors.flatMap((actor) => actor.state.map(([, state]) => state)))];
    this.canvas.ariaValueMax = String(film.end);
    this.scroller.addEventListener("scroll", redraw);
    this.listen(controls);
  }

  /** @param {Controls} controls */
  listen(controls) {
    const { canvas } = this;
    /** @param {PointerEvent} event */
    const scrub = ({ offsetX }) => controls.seek(((offsetX - NAMES) / this.span) * this.film.end);
    canvas.addEventListener("pointerdown", (event) => {
      if (event.offsetX < NAMES) {
        controls.choose(this.lanes[Math.floor((event.offsetY - RULER + this.scroller.scrollTop) / LANE)] ?? null);
        return;
      }
      canvas.setPointerCapture(event.pointerId);
      scrub(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) scrub(event);
    });
  }

  /** The pixels from the first tick to the last. */
  get span() {
    return Math.max(1, this.canvas.clientWidth - NAMES - END_MARGIN);
  }

  /** @param {number} tick */
  x(tick) {
    return NAMES + (tick / Math.max(1, this.film.end)) * this.span;
  }

  /** Scrolls the chosen agent's lane into view. */
  reveal() {
    const lane = this.view.chosen === null ? -1 : this.lanes.indexOf(this.view.chosen);
    if (lane < 0) return;
    const { scrollTop, clientHeight } = this.scroller;
    this.scroller.scrollTop = Math.min(lane * LANE, Math.max(scrollTop, (lane + 1) * LANE + RULER - clientHeight));
  }

  /** @param {Palette} colours */
  draw(colours) {
    const whole = RULER + this.lanes.length * LANE + 6;
    const height = Math.min(whole, Math.floor(0.26 * innerHeight));
    this.canvas.style.height = `${height}px`;
    byId("spacer", HTMLDivElement).style.height = `${whole - height}px`;
    this.canvas.ariaValueNow = String(this.view.tick);
    this.canvas.ariaValueText = timeText(this.film, this.view.tick);
    const [pen, { scrollTop }] = [freshPen(this.canvas), this.scroller];
    pen.textBaseline = "middle";
    const first = Math.floor(scrollTop / LANE);
    this.lanes.slice(first, first + Math.ceil(height / LANE) + 1).forEach((actor, row) => {
      this.drawLane(pen, colours, actor, RULER + (first + row) * LANE - scrollTop);
    });
    this.drawRuler(pen, colours);
    this.drawMarks(pen, colours, height);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   * @param {number | null} index
   * @param {number} top
   */
  drawLane(pen, colours, index, top) {
    const actor = index === null ? null : this.film.actors[index];
    pen.fillStyle = index !== null && index === this.view.chosen ? colours.chosen : colours.panel;
    pen.fillRect(0, top, this.canvas.clientWidth, LANE);
    pen.fillStyle = actor ? colours.text : colours.faint;
    pen.fillText(fitted(pen, actor?.name ?? "script", NAMES - 22), 14, top + LANE / 2);
    pen.fillStyle = colours.page;
    pen.fillRect(NAMES, top + 2, this.span, LANE - 4);
    let drawnTo = 0;
    actor?.state.forEach(([since, state], place, all) => {
      const [from, to] = [this.x(since), this.x(all[place + 1]?.[0] ?? this.film.end)];
      if (state === null || to < drawnTo + 1) return;
      drawnTo = to;
      pen.fillStyle = `oklch(70% 0.13 ${250 + 137.5 * this.states.indexOf(state)} / 0.42)`;
      pen.fillRect(from, top + 2, Math.max(1, to - from - 1), LANE - 4);
      pen.fillStyle = colours.text;
      if (to - from > 24) pen.fillText(fitted(pen, state, to - from - 10), from + 6, top + LANE / 2 - 1);
    });
    pen.fillStyle = colours.text;
    const marks = new Set(this.events.get(index)?.map((tick) => Math.round(this.x(tick))));
    for (const x of marks) pen.fillRect(x - 1, top + (actor ? LANE - 7 : 6), 2, actor ? 5 : LANE - 12);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   */
  drawRuler(pen, colours) {
    const seconds = Math.max(1, this.film.end) / this.film.rate;
    const step = roundStep((70 * seconds) / this.span);
    pen.fillStyle = colours.panel;
    pen.fillRect(0, 0, this.canvas.clientWidth, RULER);
    pen.fillStyle = colours.faint;
    for (let mark = 0; mark * step <= seconds; mark++) {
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
      if (tick === null) continue;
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
 * The text, cut short if it is wider than this.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} width
 */
function fitted(pen, text, width) {
  const whole = pen.measureText(text).width;
  const letters = Array.from(text);
  return whole <= width ? text : `${letters.slice(0, Math.max(0, Math.floor((letters.length * width) / whole) - 2)).join("")}…`;
}
