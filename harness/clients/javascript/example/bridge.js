// All that the game needs in order to be tested and recorded.

import { GameEntity, Vector3 } from "yuka";

import { Guard, STATES, Wall, World } from "./world.js";

/** @import { ActorReport, ActorSetup, Pose, Report, Run, Step } from "../stakeout.js" */

export const OPTIONS = { states: Object.keys(STATES), events: ["shout"], reset: true };

// Metres. A mesh can't be endless.
const TALLEST = 100;

/**
 * @param {Run} run
 * @returns {Step}
 */
export function start(run) {
  const walls = Object.entries(run.walls).map(([name, { polygon, height, open, blocks }]) =>
    Object.assign(new Wall(polygon, height ?? TALLEST), {
      name: name.split("#")[0],
      open,
      opaque: blocks.includes("sight"),
      solid: blocks.includes("movement"),
    }),
  );
  const world = new World(walls);
  for (const [name, setup] of Object.entries(run.actors)) spawn(world, name, setup);

  return ({ poses, actions }) => {
    for (const action of actions) act(world, run, action);
    for (const [name, pose] of Object.entries(poses)) {
      const actor = world.actors.get(name);
      if (actor) place(actor, pose);
    }
    world.step(1 / run.rate);
    return describe(world);
  };
}

/**
 * @param {World} world
 * @returns {Required<Report>}
 */
export function describe(world) {
  /** @type {Record<string, ActorReport>} */
  const actors = {};
  const events = [];
  for (const [name, guard] of world.actors) {
    if (!(guard instanceof Guard)) continue;
    actors[name] = {
      position: guard.position,
      facing: guard.getDirection(new Vector3()),
      goal: guard.quarry?.lastSensedPosition ?? null,
      state: Object.keys(STATES).find((state) => guard.machine.in(state)),
      target: guard.quarry?.entity?.name ?? null,
      sees: guard.known.filter((record) => record.visible).map(nameOf),
      knows: guard.known.map(nameOf),
    };
    events.push(...guard.deeds.map((deed) => ({ actor: name, name: deed })));
  }
  return { actors, events };
}

/** @param {import("yuka").MemoryRecord} record */
function nameOf(record) {
  return /** @type {GameEntity} */ (record.entity).name;
}

/**
 * @param {World} world
 * @param {string} name
 * @param {Pose & Pick<ActorSetup, "type">} setup
 */
export function spawn(world, name, setup) {
  const actor = setup.type === "guard" ? new Guard(world) : new GameEntity();
  actor.name = name;
  place(actor, setup);
  world.actors.set(name, actor);
  return actor;
}

/**
 * @param {GameEntity} actor
 * @param {Pose} pose
 */
function place(actor, { position, facing }) {
  actor.position.fromArray(position);
  actor.lookAt(new Vector3(...facing).add(actor.position));
}

/**
 * @param {World} world
 * @param {Run} run
 * @param {Record<string, any>} action
 */
function act(world, run, action) {
  for (const wall of world.walls) {
    if (wall.name === action.open) wall.open = true;
    if (wall.name === action.close) wall.open = false;
  }
  if (action.spawn) spawn(world, action.spawn, run.actors[action.spawn] ?? run.absent[action.spawn]);
  const leaving = world.actors.get(action.despawn);
  if (leaving) world.remove(leaving);
}
