// Plays without Stakeout, and records a log: `node playtest.js FILE`.
// A bot stands in for the player. It crosses the guard's view, from one screen to behind another.

import { openSync, writeSync } from "node:fs";

import { recorder } from "../stakeout.js";
import { describe, OPTIONS, spawn } from "./bridge.js";
import { Wall, World } from "./world.js";

const file = openSync(process.argv[2], "w");
const record = recorder(OPTIONS, (line) => writeSync(file, line));

const screens = [-20, 1].map((z) => new Wall([[6, z], [7, z], [7, z + 19], [6, z + 19]], 3));
const world = new World(screens);
spawn(world, "guard", { type: "guard", position: [0, 0, 0], facing: [1, 0, 0] });
const player = spawn(world, "player", { type: null, position: [8, 0, -6], facing: [0, 0, 1] });

for (let frame = 0; world.time < 6; frame++) {
  // Real frames are uneven.
  const seconds = [1 / 60, 1 / 45, 1 / 30][frame % 3];
  const time = world.time;
  player.position.z = -6 + 5 * time;
  world.step(seconds);
  const { actors, events } = describe(world);
  record(time, { actors: { ...actors, player: { position: player.position } }, events });
}
