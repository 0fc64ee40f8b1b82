// What the map and the timeline both need in order to draw.

const FONT = "12px system-ui, sans-serif";

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function byId(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`the page has no #${id}`);
}

/**
 * The theme's colours as they stand, in a form that a canvas takes.
 * @returns {Palette}
 */
function readPalette() {
  const names = "page panel line text faint accent chosen bad floor wall terrain cone noise other";
  const probe = document.body.appendChild(document.createElement("i"));
  const colours = names.split(" ").map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(colours);
}

/**
 * Sizes a canvas to its box and clears it. The pen's units are the page's pixels.
 * @param {HTMLCanvasElement} canvas
 */
function freshPen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = FONT;
  pen.lineJoin = "round";
  return pen;
}

/**
 * @param {CanvasPath} path
 * @param {Spot[]} spots
 */
function addLine(path, spots) {
  spots.forEach(([x, z], index) => (index === 0 ? path.moveTo(x, z) : path.lineTo(x, z)));
}

/**
 * @param {CanvasPath} path
 * @param {number} x
 * @param {number} z
 * @param {number} radius
 */
function addCircle(path, x, z, radius) {
  path.moveTo(x + radius, z);
  path.arc(x, z, radius, 0, 2 * Math.PI);
}

/**
 * @param {Spot[][]} outlines
 * @param {Path2D} path
 */
function closedPath(outlines, path = new Path2D()) {
  for (const outline of outlines) {
    addLine(path, outline);
    path.closePath();
  }
  return path;
}

/**
 * @param {Frame} frame
 * @param {Path2D} path
 * @param {string} colour
 * @param {{width?: number, dash?: number[], alpha?: number}} style in pixels
 */
function stroke({ pen, pixel }, path, colour, { width = 1, dash = [], alpha = 1 } = {}) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width * pixel, globalAlpha: alpha });
  pen.setLineDash(dash.map((length) => length * pixel));
  pen.stroke(path);
}

/**
 * @param {Frame} frame
 * @param {Path2D} path
 * @param {string} colour
 */
function fill({ pen }, path, colour, alpha = 1) {
  Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
  pen.fill(path);
}

/**
 * Text of one size at any zoom, with its middle `above` pixels over the spot.
 * @param {Frame} frame
 * @param {string} text
 * @param {Spot} spot
 * @param {string} colour
 */
function label({ pen, pixel, colours }, text, [x, z], colour, above = 0) {
  pen.save();
  pen.transform(pixel, 0, 0, pixel, x, z);
  pen.setLineDash([]);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", globalAlpha: 1 });
  Object.assign(pen, { strokeStyle: colours.floor, lineWidth: 3, fillStyle: colour });
  pen.strokeText(text, 0, -above);
  pen.fillText(text, 0, -above);
  pen.restore();
}
