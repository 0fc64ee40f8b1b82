// Drawing the floor and the walls.

/** With more than this many of something, their names would hide the map. */
const FEW = 40;

class Backdrop {
  /** @param {Scenery} set */
  constructor(set) {
    this.set = set;
    const [[west, north], [east, south]] = set.floor;
    this.floor = new Path2D();
    this.floor.rect(west, north, east - west, south - north);
    /** @type {Map<number, Path2D>} the tiles of each cost, where 0 is a wall */
    this.tiles = set.tiles ? tilePaths(set.tiles) : new Map();
    this.terrain = set.terrain.map((terrain) => ({ ...terrain, path: closedPath([terrain.outline]) }));
    this.walls = set.walls.map((wall) => ({ ...wall, path: closedPath(wall.outlines) }));
    this.storeys = set.storeys.map(({ ground, mesh, cuts }) => ({
      ground: ground.length > 0 ? closedPath(ground.map(clockwise)) : this.floor,
      mesh: closedPath(mesh),
      cuts: closedPath(cuts),
    }));
  }

  /** @param {Frame} frame */
  wallsOn({ storey }) {
    return this.walls.filter((wall) => wall.outlines.length > 0 && (wall.storeys?.includes(this.set.storeys[storey].y) ?? true));
  }

  /** @param {Frame} frame */
  drawGround(frame) {
    const { colours, tick } = frame;
    const storey = this.storeys[frame.storey];
    fill(frame, storey?.ground ?? this.floor, colours.floor);
    this.drawGrid(frame);
    if (storey) {
      fill(frame, storey.mesh, colours.accent, 0.06);
      stroke(frame, storey.mesh, colours.accent, { alpha: 0.15 });
    }
    for (const [cost, path] of this.tiles) if (cost > 1) fill(frame, path, colours.terrain, shade(cost));
    for (const { name, outline, cost, path } of this.terrain) {
      const now = valueAt(cost, tick) ?? 1;
      fill(frame, path, colours.terrain, shade(now));
      if (this.terrain.length <= FEW) labelShape(frame, `${name} ×${now}`, outline, colours.faint);
    }
    for (const [, outline] of this.set.regions) {
      stroke(frame, closedPath([outline]), colours.faint, { dash: [1, 4] });
    }
  }

  /** @param {Frame} frame */
  drawGrid(frame) {
    const [[west, north], [east, south]] = this.set.floor;
    const step = Math.max(100, roundStep(28 * frame.pixel));
    const lines = new Path2D();
    for (let x = Math.ceil(west / step) * step; x < east; x += step) addLine(lines, [[x, north], [x, south]]);
    for (let z = Math.ceil(north / step) * step; z < south; z += step) addLine(lines, [[west, z], [east, z]]);
    stroke(frame, lines, frame.colours.line, { alpha: 0.45 });
    stroke(frame, this.floor, frame.colours.line);
  }

  /** @param {Frame} frame */
  drawWalls(frame) {
    const { colours, tick } = frame;
    const solid = this.tiles.get(0);
    if (solid) fill(frame, solid, colours.wall);
    if (this.storeys[frame.storey]) stroke(frame, this.storeys[frame.storey].cuts, colours.wall, { width: 2.5 });
    for (const { name, ends } of this.set.links.filter((it) => it.ends.some(([, y]) => storeyAt(this.set, y) === frame.storey))) {
      const path = new Path2D();
      addLine(path, ends.map(([at]) => at));
      for (const [[x, z]] of ends) addCircle(path, x, z, 4 * frame.pixel);
      stroke(frame, path, colours.other, { width: 2, dash: [4, 3] });
      if (this.set.links.length <= FEW) label(frame, name, ends[0][0], colours.faint, 12);
    }
    for (const { open, opaque, height, path } of this.wallsOn(frame)) {
      const isOpen = valueAt(open, tick);
      if (!isOpen) fill(frame, path, colours.wall, opaque && height === null ? 1 : 0.3);
      stroke(frame, path, colours.wall, { dash: isOpen ? [3, 3] : [] });
    }
    for (const [, [x, z]] of this.set.places.length <= FEW ? this.set.places : []) {
      const dot = new Path2D();
      addCircle(dot, x, z, 2 * frame.pixel);
      fill(frame, dot, colours.faint);
    }
  }

  /**
   * Drawn over the bodies, as a crowd would hide them.
   * @param {Frame} frame
   */
  drawNames(frame) {
    const { colours } = frame;
    for (const [name, outline] of this.set.regions.length <= FEW ? this.set.regions : []) {
      labelShape(frame, name, outline, colours.faint);
    }
    const walls = this.wallsOn(frame);
    for (const { name, outlines } of walls.length <= FEW ? walls : []) {
      labelShape(frame, name, outlines.flat(), colours.faint);
    }
    for (const [name, at] of this.set.places.length <= FEW ? this.set.places : []) {
      label(frame, name, at, colours.faint, -12);
    }
  }
}

/**
 * Triangles that overlap cancel out, unless all go round the same way.
 * @param {Spot[]} triangle
 */
function clockwise([a, b, c]) {
  return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]) ? [a, b, c] : [a, c, b];
}

/** @param {number} cost */
function shade(cost) {
  return Math.min(0.6, 0.13 * Math.log2(cost));
}

/** @param {Tiles} tiles */
function tilePaths({ origin: [x, z], size, columns, runs }) {
  /** @type {Map<number, Path2D>} */
  const paths = new Map();
  let index = 0;
  for (const [cost, count] of runs) {
    const path = paths.get(cost) ?? new Path2D();
    path.rect(x + (index % columns) * size, z + Math.floor(index / columns) * size, count * size, size);
    paths.set(cost, path);
    index += count;
  }
  return paths;
}

/**
 * A name over the north edge of a shape.
 * @param {Frame} frame
 * @param {string} text
 * @param {Spot[]} outline
 * @param {string} colour
 */
function labelShape(frame, text, outline, colour) {
  const north = outline.reduce((least, [, z]) => Math.min(least, z), Infinity);
  const middle = outline.reduce((sum, [x]) => sum + x, 0) / outline.length;
  label(frame, text, [middle, north], colour, 9);
}
