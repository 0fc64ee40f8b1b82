// The view from above: its camera, and what the pointer does to it.

/** Pixels within which a click is no drag, and within which it chooses an actor. */
const SLOP = 4;
const GRAB = 14;

class MapView {
  /**
   * @param {Film} film
   * @param {View} view
   * @param {Controls} controls
   * @param {() => void} redraw
   */
  constructor(film, view, controls, redraw) {
    this.film = film;
    this.view = view;
    this.redraw = redraw;
    this.canvas = byId("map", HTMLCanvasElement);
    this.backdrop = new Backdrop(film.set);
    this.cast = new Cast(film);
    /** @type {Spot} */
    this.centre = [0, 0];
    /** How many times closer it is than when the whole floor just fits. */
    this.zoom = 1;
    this.fit();
    this.listen(controls);
  }

  fit() {
    const [[west, north], [east, south]] = this.film.set.floor;
    this.centre = [(west + east) / 2, (north + south) / 2];
    this.zoom = 1;
    this.redraw();
  }

  /** The centimetres in a pixel. */
  get pixel() {
    const [[west, north], [east, south]] = this.film.set.floor;
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => Math.max(1, side - 56));
    return Math.max((east - west) / width, (south - north) / height, 0.01) / this.zoom;
  }

  /**
   * @param {MouseEvent} event
   * @returns {Spot}
   */
  under({ offsetX, offsetY }) {
    const { centre, pixel, canvas } = this;
    return [centre[0] + (offsetX - canvas.clientWidth / 2) * pixel, centre[1] + (offsetY - canvas.clientHeight / 2) * pixel];
  }

  /**
   * @param {number} factor
   * @param {Spot} fixed the spot that stays where it is on screen
   */
  zoomBy(factor, fixed = this.chosenSpot() ?? this.centre) {
    const zoom = Math.min(2000, Math.max(0.25, this.zoom * factor));
    const [x, z] = [0, 1].map((axis) => fixed[axis] + ((this.centre[axis] - fixed[axis]) * this.zoom) / zoom);
    Object.assign(this, { centre: [x, z], zoom });
    this.redraw();
  }

  /** @returns {Spot | null} */
  chosenSpot() {
    const pose = this.view.chosen === null ? null : poseAt(this.film.actors[this.view.chosen], this.view.tick);
    return pose && [pose.x, pose.z];
  }

  /** @param {Controls} controls */
  listen(controls) {
    const { canvas } = this;
    let dragged = 0;
    /** @type {Spot} */
    let held = [0, 0];
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      [dragged, held] = [0, this.under(event)];
    });
    canvas.addEventListener("pointermove", (event) => {
      const [x, z] = this.under(event);
      byId("pointer", HTMLOutputElement).value = spotText([x, z]);
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      dragged += Math.hypot(held[0] - x, held[1] - z) / this.pixel;
      this.centre = [this.centre[0] + held[0] - x, this.centre[1] + held[1] - z];
      this.redraw();
    });
    canvas.addEventListener("click", (event) => {
      if (dragged <= SLOP) controls.choose(this.actorAt(this.under(event)));
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.05)), this.under(event));
    });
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
    const { canvas, pixel, centre, cast } = this;
    const [pen, across, down] = [freshPen(canvas), canvas.clientWidth / 2, canvas.clientHeight / 2];
    pen.save();
    pen.transform(1 / pixel, 0, 0, 1 / pixel, across - centre[0] / pixel, down - centre[1] / pixel);
    /** @type {Frame} */
    const frame = {
      ...this.view,
      pen,
      colours,
      pixel,
      shows: (x, z, reach) =>
        Math.abs(x - centre[0]) <= across * pixel + reach && Math.abs(z - centre[1]) <= down * pixel + reach,
    };
    const { all, elsewhere, inFull } = cast.figures(frame);
    this.backdrop.drawGround(frame);
    for (const figure of inFull) cast.drawCones(frame, figure);
    this.backdrop.drawWalls(frame);
    cast.drawNoises(frame);
    for (const figure of inFull) cast.drawMind(frame, figure);
    cast.drawElsewhere(frame, elsewhere);
    cast.drawBodies(frame, all);
    this.backdrop.drawNames(frame);
    for (const figure of inFull) cast.drawName(frame, figure);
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
