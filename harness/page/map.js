// The view from above: its camera, and what the pointer does to it.

/** Pixels within which a click is no drag, and within which it chooses an actor. */
const SLOP = 4;
const GRAB = 14;

class MapView {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.view = player.view;
    this.canvas = byId("map", HTMLCanvasElement);
    this.film = player.film;
    this.backdrop = new Backdrop(this.film.set);
    this.cast = new Cast(this.film);
    /** @type {Tool | null} what has first say over the pointer, and draws last */
    this.tool = null;
    /** @type {Query | null} one that is shown besides those of the run */
    this.preview = null;
    /** The floor that the zoom is measured by. It stays while the level is edited. */
    this.fitted = this.film.set.floor;
    this.listen();
  }

  load() {
    this.film = this.player.film;
    this.backdrop = new Backdrop(this.film.set);
    this.cast = new Cast(this.film);
  }

  fit() {
    this.fitted = this.film.set.floor;
    Object.assign(this.view, { centre: between(...this.fitted, 0.5), zoom: 1, follows: false });
    this.player.redraw();
  }

  /** The centimetres in a pixel. */
  get pixel() {
    const [[west, north], [east, south]] = this.fitted;
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => Math.max(1, side - 56));
    return Math.max((east - west) / width, (south - north) / height, 0.01) / this.view.zoom;
  }

  /**
   * @param {MouseEvent} event
   * @returns {Spot}
   */
  under({ offsetX, offsetY }) {
    const [{ pixel, canvas }, { centre }] = [this, this.view];
    return [centre[0] + (offsetX - canvas.clientWidth / 2) * pixel, centre[1] + (offsetY - canvas.clientHeight / 2) * pixel];
  }

  /**
   * @param {number} factor
   * @param {Spot} fixed the spot that stays where it is on screen
   */
  zoomBy(factor, fixed = this.chosenSpot() ?? this.view.centre) {
    const zoom = Math.min(2000, Math.max(0.25, this.view.zoom * factor));
    Object.assign(this.view, { centre: between(fixed, this.view.centre, this.view.zoom / zoom), zoom });
    this.player.redraw();
  }

  /** @returns {Spot | null} */
  chosenSpot() {
    const pose = this.view.chosen === null ? null : poseAt(this.film.actors[this.view.chosen], this.view.tick);
    return pose && [pose.x, pose.z];
  }

  /** @param {number} across @param {number} down in pixels */
  pan(across, down) {
    const { view, pixel } = this;
    Object.assign(view, { centre: [view.centre[0] + across * pixel, view.centre[1] + down * pixel], follows: false });
    this.player.redraw();
  }

  listen() {
    const { canvas, player } = this;
    /** @type {{from: Spot, last: Spot, isDrag: boolean, grip: Grip | null} | null} */
    let press = null;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      press = { from: [event.offsetX, event.offsetY], last: [event.offsetX, event.offsetY], isDrag: false, grip: this.tool?.grab(this.under(event)) ?? null };
    });
    canvas.addEventListener("pointermove", (event) => {
      const [spot, { offsetX, offsetY }] = [this.under(event), event];
      byId("pointer", HTMLOutputElement).value = spotText(spot);
      this.tip(press ? null : event);
      this.tool?.hover(spot);
      if (!press) return;
      press.isDrag ||= Math.hypot(offsetX - press.from[0], offsetY - press.from[1]) > SLOP;
      if (!press.isDrag) return;
      if (press.grip) press.grip(spot);
      else this.pan(press.last[0] - offsetX, press.last[1] - offsetY);
      press.last = [offsetX, offsetY];
    });
    canvas.addEventListener("pointerup", (event) => {
      if (press && !press.isDrag && !this.tool?.click(this.under(event))) player.choose(this.actorAt(this.under(event)));
      press = null;
    });
    canvas.addEventListener("pointercancel", () => (press = null));
    canvas.addEventListener("pointerleave", () => {
      this.tip(null);
      this.tool?.hover(null);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.05)), this.under(event));
    });
  }

  /**
   * Tells of the query's point that is under the pointer.
   * @param {MouseEvent | null} event
   */
  tip(event) {
    const [tip, { chosen }] = [byId("tip", HTMLOutputElement), this.view];
    const askers = chosen === null ? [...this.film.actors.keys()].slice(0, FEW) : [chosen];
    const queries = event ? [this.preview, ...askers.map((index) => this.cast.queryOf(index, this.view)?.query)] : [];
    const [x, z] = event ? this.under(event) : [0, 0];
    let least = 8 * this.pixel;
    tip.hidden = true;
    for (const query of queries.filter((it) => !!it)) {
      for (const point of query.points) {
        const gap = Math.hypot(point[0][0] - x, point[0][1] - z);
        if (gap < least) [least, tip.value, tip.hidden] = [gap, pointText(query, point), false];
      }
    }
  }

  /** @param {Spot} spot */
  actorAt([x, z]) {
    /** @type {number | null} */
    let nearest = null;
    let least = GRAB * this.pixel;
    this.film.actors.forEach((actor, index) => {
      const pose = poseAt(actor, this.view.tick);
      const isHere = storeyOf(this.film, actor, this.view.tick) === this.view.storey;
      const gap = pose && isHere ? Math.hypot(pose.x - x, pose.z - z) - actor.radius : Infinity;
      if (gap < least) [nearest, least] = [index, gap];
    });
    return nearest;
  }

  /** @param {Palette} colours */
  draw(colours) {
    if (this.view.follows) this.view.centre = this.chosenSpot() ?? this.view.centre;
    const [{ canvas, pixel, cast }, { centre }] = [this, this.view];
    const [pen, across, down] = [freshPen(canvas), canvas.clientWidth / 2, canvas.clientHeight / 2];
    pen.save();
    pen.transform(1 / pixel, 0, 0, 1 / pixel, across - centre[0] / pixel, down - centre[1] / pixel);
    /** @type {Frame} */
    const frame = {
      ...this.view,
      pen,
      colours,
      pixel,
      screen: [centre[0] - across * pixel, centre[1] - down * pixel, centre[0] + across * pixel, centre[1] + down * pixel],
      shows: (x, z, reach) =>
        Math.abs(x - centre[0]) <= across * pixel + reach && Math.abs(z - centre[1]) <= down * pixel + reach,
    };
    const { all, elsewhere, inFull } = cast.figures(frame);
    this.backdrop.drawGround(frame);
    for (const figure of inFull) cast.drawCones(frame, figure);
    this.backdrop.drawWalls(frame);
    cast.drawNoises(frame);
    for (const figure of inFull) cast.drawMind(frame, figure);
    if (this.preview) drawQuery(frame, this.preview);
    this.player.before.draw(frame);
    cast.drawElsewhere(frame, elsewhere);
    cast.drawBodies(frame, all);
    this.backdrop.drawNames(frame);
    for (const figure of inFull) cast.drawName(frame, figure);
    this.tool?.draw(frame);
    pen.restore();
    this.drawScale(pen, colours);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   */
  drawScale(pen, colours) {
    const [length, y] = [roundStep(50 * this.pixel), this.canvas.clientHeight - 13];
    pen.fillStyle = colours.faint;
    pen.fillRect(14, y, length / this.pixel, 2);
    pen.fillText(`${Number((length / 100).toPrecision(2))} m`, 20 + length / this.pixel, y + 5);
  }
}
