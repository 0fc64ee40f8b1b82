// Unpacking the film, and reading it at a tick.

/**
 * @param {string} packed gzip in base64
 * @returns {Promise<Film>}
 */
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return revived(await new Response(text).json());
}

/** @param {Film} film as it was written */
function revived(film) {
  // Each key of a path was written as its difference from the one before.
  for (const { poses } of film.actors) {
    for (let index = 4; index < poses.length; index++) poses[index] += poses[index - 4];
  }
  return film;
}

/**
 * How many of `length` ticks, which are in order, are at or before `tick`.
 * @param {number} length
 * @param {(index: number) => number} tickOf
 * @param {number} tick
 */
function countUpTo(length, tickOf, tick) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (tickOf(middle) <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * How many entries of a list that starts each with its tick are at or before `tick`.
 * @param {[number, ...unknown[]][]} list
 * @param {number} tick
 */
function entriesUpTo(list, tick) {
  return countUpTo(list.length, (index) => list[index][0], tick);
}

/**
 * @template T
 * @param {Series<T>} series
 * @param {number} tick
 * @returns {T | undefined}
 */
function valueAt(series, tick) {
  return series[entriesUpTo(series, tick) - 1]?.[1];
}

/**
 * @param {Actor} actor
 * @param {number} tick
 * @returns {Pose | null} null while the actor is not there
 */
function poseAt({ poses, presence }, tick) {
  const before = 4 * (countUpTo(poses.length / 4, (key) => poses[4 * key], tick) - 1);
  if (before < 0 || (valueAt(presence, tick) ?? "absent") === "absent") return null;
  const after = Math.min(before + 4, poses.length - 4);
  const share = after === before ? 0 : (tick - poses[before]) / (poses[after] - poses[before]);
  /** @param {number} part */
  const at = (part) => poses[before + part] + share * (poses[after + part] - poses[before + part]);
  return { x: at(1), z: at(2), facing: radians(at(3)) };
}

/**
 * The storey that a height is nearest to, by its place in the list.
 * @param {Scenery} set
 * @param {number} y
 */
function storeyAt({ storeys }, y) {
  return storeys.reduce((best, it, index) => (Math.abs(it.y - y) < Math.abs(storeys[best].y - y) ? index : best), 0);
}

/**
 * @param {Film} film
 * @param {Actor} actor
 * @param {number} tick
 */
function storeyOf(film, actor, tick) {
  return film.set.storeys.length > 1 ? storeyAt(film.set, valueAt(actor.y, tick) ?? 0) : 0;
}

/** @param {number} degrees */
function radians(degrees) {
  return (degrees * Math.PI) / 180;
}

/**
 * @param {Film} film
 * @param {number} tick
 */
function timeText(film, tick) {
  return `${(tick / film.rate).toFixed(3)} s`;
}

/** @param {number[]} spot */
function spotText(spot) {
  return `(${spot.map((centimetres) => (centimetres / 100).toFixed(2)).join(", ")})`;
}

/**
 * The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
}
