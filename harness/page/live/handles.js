// What can be dragged: each point that is written out in a file, and each cone.

/**
 * @param {Item | undefined} item
 * @param {string} name
 * @returns {Handle[]}
 */
function pointHandle(item, name) {
  const parts = item?.outline?.items ? item.children : [];
  if (![2, 3].includes(parts.length) || !parts.every(({ text }) => text && Number.isFinite(Number(text)))) return [];
  const ends = [parts[0], parts[parts.length - 1]];
  const at = /** @type {Spot} */ (ends.map(({ text }) => 100 * Number(text)));
  return [{ name, at, y: parts.length === 3 ? 100 * Number(parts[1].text) : 0, moved: (to) => ends.map((end, axis) => end.set(Math.abs(to[axis] - at[axis]) < 5 ? (end.text ?? "") : metres(to[axis]))) }];
}

/**
 * A shape's corners, and its middle, by which all of them move.
 * @param {Sources} sources
 * @param {Path} path
 * @returns {Handle[]}
 */
function shapeHandles(sources, ...path) {
  const name = String(path.at(-1));
  const points = [...["min", "max", "from", "to", "centre"].map((key) => sources.find(...path, key)), ...(sources.find(...path, "polygon")?.children ?? [])];
  const corners = points.flatMap((it) => pointHandle(it, name));
  const y = 100 * Number(sources.find(...path, "base")?.text) || (corners[0]?.y ?? 0);
  for (const corner of corners) corner.y = y;
  if (corners.length < 2) return corners;
  const at = between(...boundsOf(corners.map((it) => it.at)), 0.5);
  /** @param {Spot} to @param {number} axis */
  const shift = (to, axis) => 10 * Math.round((to[axis] - at[axis]) / 10);
  // The corners keep their decimals, so that the shape keeps its size.
  /** @param {Spot} to */
  const moved = (to) =>
    points.filter((it) => pointHandle(it, name).length > 0).flatMap((point) => {
      const parts = point?.children ?? [];
      return [parts[0], parts[parts.length - 1]].map((end, axis) => end.set(String(Number((Number(end.text) + shift(to, axis) / 100).toFixed(6)))));
    });
  return [{ name, at, y, moved }, ...corners];
}

/**
 * The far end of an agent's first cone, and its right edge.
 * @param {Sources} sources
 * @param {Actor} actor
 * @param {number} tick
 * @returns {Handle[]}
 */
function coneHandles(sources, actor, tick) {
  const [pose, [cone]] = [poseAt(actor, tick), actor.cones];
  const path = sources.setting(actor.name, "sight")?.outline?.items ? ["sight", 0] : ["sight"];
  const range = sources.setting(actor.name, ...path, "range");
  const fov = sources.setting(actor.name, ...path, "fov") ?? sources.setting(actor.name, ...path)?.at("fov");
  if (!pose || !cone || !range || !fov) return [];
  const [axis, y] = [pose.facing + radians(cone.turn), valueAt(actor.y, tick) ?? 0];
  /** @param {number} angle @param {number} length @returns {Spot} */
  const toward = (angle, length) => [pose.x + length * Math.cos(angle), pose.z + length * Math.sin(angle)];
  /** @param {Spot} to */
  const off = ([x, z]) => Math.acos(Math.cos(Math.atan2(z - pose.z, x - pose.x) - axis));
  return [
    { name: "range", y, at: toward(axis, cone.range), moved: ([x, z]) => [range.set(metres(Math.max(10, Math.hypot(x - pose.x, z - pose.z))))] },
    { name: "fov", y, at: toward(axis + radians(cone.fov / 2), cone.range / 2), moved: (to) => [fov.set(String(Math.round((off(to) * 360) / Math.PI)))] },
  ];
}

/**
 * @param {Sources} sources
 * @returns {Handle[]}
 */
function fileHandles(sources) {
  const owners = ["actors", "types"].flatMap((kind) => sources.keys(kind).map((name) => [kind, name]));
  return [
    ...owners.flatMap((owner) => pointHandle(sources.find(...owner, "position"), owner[1])),
    ...sources.keys("places").flatMap((name) => pointHandle(sources.find("places", name), name)),
    ...sources.params.flatMap((it) => pointHandle(it, it.key)),
    ...owners.flatMap((owner) => (sources.find(...owner, "patrol")?.children ?? []).flatMap((it, index) => pointHandle(it, `${owner[1]} patrol ${index + 1}`))),
    ...[["world", "walls"], ["world", "terrain"], ["regions"]].flatMap((map) => sources.keys(...map).flatMap((name) => shapeHandles(sources, ...map, name))),
  ];
}
