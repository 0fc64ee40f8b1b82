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
 * Only as much of a circle as can be on screen, since dashes cost by their number.
 * @param {Frame} frame
 * @param {CanvasPath} path
 * @param {Spot} centre
 * @param {number} radius
 */
function addRing({ screen: [west, north, east, south] }, path, [x, z], radius) {
  const [across, down, reach] = [(west + east) / 2 - x, (north + south) / 2 - z, Math.hypot(east - west, south - north) / 2];
  const [away, toward] = [Math.hypot(across, down), Math.atan2(down, across)];
  if (Math.abs(away - radius) > reach) return;
  const half = away + radius <= reach ? Math.PI : Math.acos(Math.max(-1, Math.min(1, (away ** 2 + radius ** 2 - reach ** 2) / (2 * away * radius))));
  path.moveTo(x + radius * Math.cos(toward - half), z + radius * Math.sin(toward - half));
  path.arc(x, z, radius, toward - half, toward + half);
}

/**
 * The same for lines.
 * @param {Frame} frame
 * @param {Spot[][]} lines
 */
function visibleLines({ screen }, lines) {
  const path = new Path2D();
  for (const [from, to] of lines.flatMap((line) => line.slice(1).map((end, index) => [line[index], end]))) {
    let [first, last] = [0, 1];
    for (const axis of [0, 1]) {
      const [low, high] = [screen[axis], screen[axis + 2]].map((edge) => (edge - from[axis]) / (to[axis] - from[axis] || 1e-9));
      [first, last] = [Math.max(first, Math.min(low, high)), Math.min(last, Math.max(low, high))];
    }
    if (first < last) addLine(path, [first, last].map((share) => between(from, to, share)));
  }
  return path;
}

/**
 * @param {Spot} from
 * @param {Spot} to
 * @param {number} share
 * @returns {Spot}
 */
function between(from, to, share) {
  return [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
}

/** @param {Spot} a @param {Spot} b */
function apart(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** @param {Spot[]} outline */
function looped(outline) {
  return [...outline, ...outline.slice(0, 1)];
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
function label({ pen, pixel, colours, shows }, text, [x, z], colour, above = 0) {
  if (!shows(x, z, 200 * pixel)) return;
  pen.save();
  pen.transform(pixel, 0, 0, pixel, x, z);
  pen.setLineDash([]);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", globalAlpha: 1 });
  Object.assign(pen, { strokeStyle: colours.floor, lineWidth: 3, fillStyle: colour });
  pen.strokeText(text, 0, -above);
  pen.fillText(text, 0, -above);
  pen.restore();
}
