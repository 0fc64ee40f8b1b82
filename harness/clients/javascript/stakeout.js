// Lets Stakeout test a JavaScript game, and records playtest logs. Copy this file into your project.
// `serve` needs Node. `recorder` runs anywhere. The manual's page is docs/javascript.md.
// SPDX-License-Identifier: MIT OR Apache-2.0

/**
 * @typedef {[x: number, y: number, z: number]} Point Metres: x is east, y is up and z is south.
 * @typedef {readonly number[] | {x: number, y: number, z: number}} PointLike `[x, y, z]`, `[x, z]` or a vector.
 * @typedef {{position: Point, facing: Point}} Pose
 * @typedef {Pose & {type: string | null, facts: Record<string, any>, patrol: Point[]}} ActorSetup
 */

/**
 * @typedef {object} WallSetup
 * @property {[x: number, z: number][]} polygon
 * @property {number | null} height Null if it has no top.
 * @property {boolean} open Whether it starts open, and so blocks nothing.
 * @property {("sight" | "sound" | "movement")[]} blocks
 * @property {string[]} tags
 */

/**
 * @typedef {object} Run How the scenario sets up one run.
 * @property {number} rate Ticks a second.
 * @property {bigint} seed For all of the game's randomness. It has 64 bits, which a number can't hold.
 * @property {number} ticks How many ticks the run has.
 * @property {Record<string, any>} with The scenario's settings for the game.
 * @property {Record<string, ActorSetup>} actors Those that are there in tick 0.
 * @property {Record<string, ActorSetup>} absent Those that the script may spawn later.
 * @property {Record<string, WallSetup>} walls A wall of several shapes has an entry for each: `door`, `door#2`…
 */

/**
 * @typedef {object} Tick What the script does in one tick.
 * @property {number} tick Counts from 0 in each run.
 * @property {Record<string, Pose>} poses The actors that the script moves. One of the actions may be what spawns them.
 * @property {Record<string, any>[]} actions In order, such as `{open: "door"}`. Ignore those that you don't know.
 */

/**
 * @typedef {object} ActorReport What is true of one actor. Whatever is left out stays as it was.
 * @property {PointLike} [position]
 * @property {PointLike} [facing] A direction of any length but zero.
 * @property {PointLike | null} [goal] The point that it is trying to reach.
 * @property {string | null} [state]
 * @property {string | null} [target]
 * @property {string[] | Set<string>} [tasks] All that are running.
 * @property {string[] | Set<string>} [sees] All the actors that it sees now.
 * @property {string[] | Set<string>} [knows] All the actors that it knows of.
 * @property {string[] | Set<string>} [groups] In a log only.
 * @property {Record<string, boolean | number | string | PointLike | null>} [facts]
 */

/**
 * @typedef {object} Report
 * @property {Record<string, ActorReport | null>} [actors] A new name spawns, and null despawns.
 * @property {{actor: string, name: string}[]} [events]
 */

/**
 * @typedef {object} Options What a game says about itself.
 * @property {readonly string[]} [states] Every state that it may report.
 * @property {readonly string[]} [events] Every event that it may report.
 * @property {readonly string[]} [tasks] Every task that it may report. Without this, their names go unchecked.
 * @property {boolean} [reset] Whether each run starts from nothing, so that one process can serve many.
 */

/** @typedef {(tick: Tick) => Report | Promise<Report>} Step Does the actions, takes the poses and runs one step. */

/**
 * Answers Stakeout over standard input and output, until it has no more runs. The game must then exit.
 *
 * Meanwhile, what the game prints goes to standard error: `console.log({})` would be taken for an answer.
 *
 * @param {Options} options
 * @param {(run: Run) => Step | Promise<Step>} start Builds the game for one run.
 */
export async function serve(options, start) {
  const { stdin, stdout, stderr } = process;
  const write = stdout.write;
  stdout.write = stderr.write.bind(stderr);
  try {
    let step;
    for await (const line of lines(stdin.setEncoding("utf8"))) {
      const message = JSON.parse(line);
      if (message.stakeout === 1) {
        step = await start({ ...message, seed: exactSeed(line) });
        write.call(stdout, firstLine(options));
      } else if ("stakeout" in message) {
        throw new Error(`Stakeout speaks version ${message.stakeout} of the protocol, and this stakeout.js version 1`);
      } else if (step) {
        write.call(stdout, reportLine({ tick: message.tick }, await step(message)));
      } else {
        throw new Error("a tick came before Stakeout's first line, or `start` returned no function");
      }
    }
  } finally {
    stdout.write = write;
  }
}

/**
 * Starts a playtest log.
 *
 * @param {Options} options
 * @param {(line: string) => void} write Takes each line at once, with its line end.
 * @returns {(time: number, report: Report) => void} Adds a line, at this many seconds from the start of play.
 */
export function recorder(options, write) {
  let latest = 0;
  write(firstLine({ ...options, reset: undefined }));
  return (time, report) => {
    if (!Number.isFinite(time) || time < latest) {
      throw new RangeError(`a log's time starts at 0 and never goes back, but ${time} follows ${latest}`);
    }
    write(reportLine({ time }, report));
    latest = time;
  };
}

/** @param {AsyncIterable<string>} chunks */
async function* lines(chunks) {
  let rest = "";
  for await (const chunk of chunks) {
    const parts = chunk.split("\n");
    parts[0] = rest + parts[0];
    rest = parts.pop() ?? "";
    yield* parts;
  }
}

/**
 * `JSON.parse` rounds a number to 53 bits, so this reads the line again with its numbers in quotes.
 *
 * @param {string} line
 */
function exactSeed(line) {
  const quoted = line.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g, (text, number) => (number ? `"${number}"` : text));
  return BigInt(JSON.parse(quoted).seed);
}

/** @param {Options} options */
function firstLine({ states = [], events = [], tasks, reset }) {
  return `${JSON.stringify({ stakeout: 1, states, events, tasks, reset })}\n`;
}

/**
 * @param {{tick: number} | {time: number}} clock
 * @param {Report} report
 */
function reportLine(clock, report) {
  if (!report) throw new TypeError("a step must give a report, such as {actors: {guard: {state: 'watch'}}}");
  const actors = mapValues(report.actors ?? {}, (actor, name) => {
    if (!actor) return actor;
    const { facts, ...fields } = actor;
    /** @type {(value: unknown, key: string) => unknown} */
    const convert = (value, key) => plain(value, `${name}'s ${key}`);
    return { ...mapValues(fields, convert), facts: facts && mapValues(facts, convert) };
  });
  return `${JSON.stringify({ ...clock, actors, events: report.events })}\n`;
}

/**
 * Makes lists of sets and vectors. It refuses NaN and infinity, which `JSON.stringify` would turn into null.
 *
 * @param {any} value
 * @param {string} what
 * @returns {unknown}
 */
function plain(value, what) {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new RangeError(`Stakeout takes only finite numbers, but ${what} has ${value}`);
  }
  if (typeof value !== "object" || value === null) return value;
  if ("x" in value && "y" in value && "z" in value) return plain([value.x, value.y, value.z], what);
  if (Symbol.iterator in value) return Array.from(value, (item) => plain(item, what));
  throw new TypeError(`${what} is an object, but neither a list nor a vector with x, y and z`);
}

/**
 * @template T
 * @param {Record<string, T>} map
 * @param {(value: T, key: string) => unknown} change
 */
function mapValues(map, change) {
  if (Symbol.iterator in map) throw new TypeError("`actors` and `facts` must be plain objects: use Object.fromEntries");
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}
