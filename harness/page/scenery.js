// Drawing the floor and the walls.

/** With more than this many of something, their names would hide the map. */
const FEW = 40;

/** Many outlines, in patches of the floor, so that those off the screen cost nothing. */
class Patches {
  /** @param {Spot[][]} outlines */
  constructor(outlines) {
    const [[west, north], [east, south]] = boundsOf(outlines.flat());
    const side = Math.max(east - west, south - north, 1) / Math.min(32, Math.ceil(Math.sqrt(outlines.length / 64)));
    const groups = Map.groupBy(outlines, ([[x, z]]) => `${Math.floor((x - west) / side)} ${Math.floor((z - north) / side)}`);
    this.all = [...groups.values()].map((group) => ({ bounds: boundsOf(group.flat()), path: closedPath(group) }));
  }

  /** @param {Frame} frame */
  inView(frame) {
    const path = new Path2D();
    for (const patch of this.all) if (isInView(frame, patch.bounds)) path.addPath(patch.path);
    return path;
  }
}

/**
 * @param {Spot[]} spots
 * @returns {[Spot, Spot]}
 */
function boundsOf(spots) {
  /** @param {(a: number, b: number) => number} pick @param {number} first @returns {Spot} */
  const corner = (pick, first) => spots.reduce(([x, z], spot) => [pick(x, spot[0]), pick(z, spot[1])], [first, first]);
  return [corner(Math.min, Infinity), corner(Math.max, -Infinity)];
}

/**
 * @param {Frame} frame
 * @param {[Spot, Spot]} bounds
 */
function isInView({ screen: [west, north, east, south] }, [low, high]) {
  return low[0] <= east && high[0] >= west && low[1] <= south && high[1] >= north;
}

class Backdrop {
  /** @param {Scenery} set */
  constructor(set) {
    this.set = set;
    const [[west, north], [east, south]] = set.floor;
    this.floor = new Path2D();
    this.floor.rect(west, north, east - west, south - north);
    /** @type {Map<number, Patches>} the tiles of each cost, where 0 is a wall */
    this.tiles = set.tiles ? tilePaths(set.tiles) : new Map();
    this.terrain = set.terrain.map((terrain) => ({ ...terrain, path: closedPath([terrain.outline]), bounds: boundsOf(terrain.outline) }));
    this.walls = set.walls.map((wall) => ({ ...wall, path: closedPath(wall.outlines), bounds: boundsOf(wall.outlines.flat()) }));
    this.storeys = set.storeys.map(({ ground, mesh, cuts }) => ({
      ground: ground.length > 0 ? new Patches(ground.map(clockwise)) : null,
      mesh: new Patches(mesh),
      cuts: new Patches(cuts),
    }));
  }

  /** @param {Frame} frame */
  wallsOn(frame) {
    return this.walls.filter((wall) => isInView(frame, wall.bounds) && (wall.storeys?.includes(this.set.storeys[frame.storey].y) ?? true));
  }

  /** @param {Frame} frame */
  drawGround(frame) {
    const { colours, tick } = frame;
    const storey = this.storeys[frame.storey];
    fill(frame, storey?.ground?.inView(frame) ?? this.floor, colours.floor);
    this.drawGrid(frame);
    if (storey) {
      const mesh = storey.mesh.inView(frame);
      fill(frame, mesh, colours.accent, 0.06);
      stroke(frame, mesh, colours.accent, { alpha: 0.15 });
    }
    for (const [cost, tiles] of this.tiles) if (cost > 1) fill(frame, tiles.inView(frame), colours.terrain, shade(cost));
    for (const { name, outline, cost, path } of this.terrain.filter((it) => isInView(frame, it.bounds))) {
      const now = valueAt(cost, tick) ?? 1;
      fill(frame, path, colours.terrain, shade(now));
      if (this.terrain.length <= FEW) labelShape(frame, `${name} ×${now}`, outline, colours.faint);
    }
    stroke(frame, visibleLines(frame, this.set.regions.map(([, outline]) => looped(outline))), colours.faint, { dash: [1, 4] });
  }

  /** @param {Frame} frame */
  drawGrid(frame) {
    const [low, high] = this.set.floor;
    const [west, north] = low.map((edge, axis) => Math.max(edge, frame.screen[axis]));
    const [east, south] = high.map((edge, axis) => Math.min(edge, frame.screen[axis + 2]));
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
    if (solid) fill(frame, solid.inView(frame), colours.wall);
    if (this.storeys[frame.storey]) stroke(frame, this.storeys[frame.storey].cuts.inView(frame), colours.wall, { width: 2.5 });
    for (const { name, ends } of this.set.links.filter((it) => it.ends.some(([, y]) => storeyAt(this.set, y) === frame.storey))) {
      const path = visibleLines(frame, [ends.map(([at]) => at)]);
      for (const [[x, z]] of ends) addCircle(path, x, z, 4 * frame.pixel);
      stroke(frame, path, colours.other, { width: 2, dash: [4, 3] });
      if (this.set.links.length <= FEW) label(frame, name, ends[0][0], colours.faint, 12);
    }
    for (const { open, opaque, height, path, outlines } of this.wallsOn(frame)) {
      const isOpen = valueAt(open, tick);
      if (!isOpen) fill(frame, path, colours.wall, opaque && height === null ? 1 : 0.3);
      stroke(frame, isOpen ? visibleLines(frame, outlines.map(looped)) : path, colours.wall, { dash: isOpen ? [3, 3] : [] });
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
  /** @type {Map<number, Spot[][]>} */
  const paths = new Map();
  let index = 0;
  for (const [cost, count] of runs) {
    const [west, north, outlines] = [x + (index % columns) * size, z + Math.floor(index / columns) * size, paths.get(cost) ?? []];
    outlines.push([[west, north], [west + count * size, north], [west + count * size, north + size], [west, north + size]]);
    paths.set(cost, outlines);
    index += count;
  }
  return new Map([...paths].map(([cost, outlines]) => [cost, new Patches(outlines)]));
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
