// The outline of what an eye can see. It is for drawing only: what an agent did see is in the film.

/** Radians between the rays of an outline. */
const RAY_STEP = radians(1.5);
/** How far to each side of a wall's corner a further ray is cast, so that a shadow's edge is sharp. */
const PAST_CORNER = 1e-4;
const MOST_CORNERS = 200;

class Sightlines {
  /** @param {Scenery} set */
  constructor({ tiles, walls }) {
    this.tiles = tiles;
    this.solid = new Uint8Array(tiles ? tiles.columns * tiles.rows : 0);
    let index = 0;
    for (const [cost, count] of tiles?.runs ?? []) {
      this.solid.fill(Number(cost === 0), index, (index += count));
    }
    this.shapes = walls
      .filter((wall) => wall.opaque)
      .flatMap((wall) => wall.outlines.map((outline) => ({ wall, outline, ...circleRound(outline) })));
  }

  /**
   * @param {Actor} actor
   * @param {Pose} pose
   * @param {Cone} cone
   * @param {number} tick
   * @returns {Spot[]}
   */
  outline(actor, pose, cone, tick) {
    const [cos, sin, [ahead, right]] = [Math.cos(pose.facing), Math.sin(pose.facing), cone.offset];
    /** @type {Spot} */
    const eye = [pose.x + ahead * cos - right * sin, pose.z + ahead * sin + right * cos];
    const shapes = this.shapes.filter(
      ({ wall, x, z, radius }) =>
        cone.clipped &&
        Math.hypot(x - eye[0], z - eye[1]) <= cone.range + radius &&
        (wall.height ?? Infinity) >= actor.eye &&
        !valueAt(wall.open, tick) &&
        !wall.tags.some((tag) => cone.ignore.includes(tag)),
    );
    const outlines = shapes.map(({ outline }) => outline);
    const first = pose.facing + radians(cone.turn - cone.fov / 2);
    const rim = rayAngles(eye, first, radians(cone.fov), outlines).map((angle) => {
      /** @type {Spot} */
      const way = [Math.cos(angle), Math.sin(angle)];
      let reach = cone.clipped ? this.reachAmongTiles(eye, way, cone.range) : cone.range;
      for (const outline of outlines) reach = Math.min(reach, reachTo(outline, eye, way));
      return /** @type {Spot} */ ([eye[0] + way[0] * reach, eye[1] + way[1] * reach]);
    });
    return cone.fov < 360 ? [eye, ...rim] : rim;
  }

  /**
   * Walks the tiles that a ray crosses, to the first that is solid.
   * @param {Spot} eye
   * @param {Spot} way
   * @param {number} range
   */
  reachAmongTiles(eye, way, range) {
    if (!this.tiles) return range;
    const { origin, size, columns, rows } = this.tiles;
    const cell = [0, 1].map((axis) => Math.floor((eye[axis] - origin[axis]) / size));
    /** @param {number} axis */
    const crossing = (axis) =>
      way[axis] === 0 ? Infinity : (origin[axis] + (cell[axis] + Number(way[axis] > 0)) * size - eye[axis]) / way[axis];
    for (let reach = 0, steps = 2 * (columns + rows); reach < range && steps > 0; steps--) {
      const [column, row] = cell;
      if (column >= 0 && column < columns && this.solid[row * columns + column]) return reach;
      const axis = crossing(0) < crossing(1) ? 0 : 1;
      reach = crossing(axis);
      cell[axis] += Math.sign(way[axis]);
    }
    return range;
  }
}

/** @param {Spot[]} outline */
function circleRound(outline) {
  const [x, z] = [0, 1].map((axis) => outline.reduce((sum, spot) => sum + spot[axis], 0) / outline.length);
  return { x, z, radius: outline.reduce((most, spot) => Math.max(most, Math.hypot(spot[0] - x, spot[1] - z)), 0) };
}

/**
 * Evenly across a fan, and just past each corner in it, in order.
 * @param {Spot} eye
 * @param {number} first
 * @param {number} width
 * @param {Spot[][]} outlines
 */
function rayAngles(eye, first, width, outlines) {
  const [steps, turn] = [Math.max(1, Math.ceil(width / RAY_STEP)), 2 * Math.PI];
  const even = Array.from({ length: steps + 1 }, (_, step) => (width * step) / steps);
  const corners = outlines
    .flat()
    .slice(0, MOST_CORNERS)
    .map(([x, z]) => (((Math.atan2(z - eye[1], x - eye[0]) - first) % turn) + turn) % turn)
    .flatMap((angle) => [angle - PAST_CORNER, angle + PAST_CORNER])
    .filter((angle) => angle > 0 && angle < width);
  return [...even, ...corners].toSorted((a, b) => a - b).map((angle) => first + angle);
}

/**
 * @param {Spot[]} outline
 * @param {Spot} eye
 * @param {Spot} way
 */
function reachTo(outline, [eyeX, eyeZ], [wayX, wayZ]) {
  let reach = Infinity;
  outline.forEach(([x, z], index) => {
    const [toX, toZ] = outline[(index + 1) % outline.length];
    const [sideX, sideZ] = [toX - x, toZ - z];
    const cross = wayX * sideZ - wayZ * sideX;
    const far = ((x - eyeX) * sideZ - (z - eyeZ) * sideX) / cross;
    const along = ((x - eyeX) * wayZ - (z - eyeZ) * wayX) / cross;
    if (far >= 0 && along >= 0 && along <= 1) reach = Math.min(reach, far);
  });
  return reach;
}
