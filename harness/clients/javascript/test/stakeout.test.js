import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import vm from "node:vm";

import { recorder } from "../stakeout.js";

const MODULE = new URL("../stakeout.js", import.meta.url);
const FIRST = '{"stakeout":1,"rate":60,"seed":0,"ticks":1,"with":{},"actors":{},"absent":{},"walls":{}}';
const TICK = '{"tick":0,"poses":{},"actions":[]}';

/**
 * Runs `serve(options, start)` in a process of its own, with these lines as its input.
 *
 * @param {string} options
 * @param {string} start
 * @param {string[]} lines
 */
function served(options, start, lines) {
  const game = `import { serve } from ${JSON.stringify(MODULE)}; await serve(${options}, ${start});`;
  const input = lines.map((line) => `${line}\n`).join("");
  const ran = spawnSync(process.execPath, ["--input-type=module", "-e", game], { input, encoding: "utf8", timeout: 20_000 });
  const answers = ran.stdout.split("\n").slice(0, -1).map((line) => JSON.parse(line));
  return { status: ran.status, stderr: ran.stderr, answers };
}

/** @param {any} actors */
function recorded(actors) {
  let last = "";
  recorder({}, (line) => (last = line))(0, { actors });
  return JSON.parse(last).actors;
}

test("each first line starts a new game, and the end of input ends the process", () => {
  const start = "async () => { let n = 0; return async () => ({ actors: { a: { facts: { n: ++n } } } }) }";
  const { status, answers } = served("{ states: ['s'], tasks: ['t'], reset: true }", start, [FIRST, TICK, TICK.replace("0", "1"), FIRST, TICK]);
  const hello = { stakeout: 1, states: ["s"], events: [], tasks: ["t"], reset: true };
  const [first, second] = [0, 1].map((tick) => ({ tick, actors: { a: { facts: { n: tick + 1 } } } }));
  assert.deepEqual(answers, [hello, first, second, hello, first]);
  assert.equal(status, 0);
});

test("a seed keeps all 64 bits, whatever else looks like one", () => {
  const first = String.raw`{"stakeout":1,"with":{"seed":-1.5e+3,"a":"\"seed\":7\\"},"seed":18446744073709551615}`;
  const start = "(run) => () => ({ actors: { a: { facts: { ...run.with, exact: `${run.seed}` } } } })";
  const { facts } = served("{}", start, [first, TICK]).answers[1].actors.a;
  assert.deepEqual(facts, { seed: -1500, a: '"seed":7\\', exact: "18446744073709551615" });
});

test("a line may span many chunks, and be cut inside a character", () => {
  const text = "é衛🙂\u2028".repeat(40_000);
  const start = "(run) => () => ({ actors: { a: { facts: run.with } } })";
  const { answers } = served("{}", start, [FIRST.replace('"with":{}', `"with":{"text":"${text}"}`), TICK]);
  assert.ok(answers[1].actors.a.facts.text === text);
});

test("what the game prints is never taken for an answer", () => {
  const start = "() => () => { console.log({ a: 1 }); process.stdout.write('no line end'); return {} }";
  const { answers, stderr } = served("{}", start, [FIRST, TICK]);
  assert.deepEqual(answers.slice(1), [{ tick: 0, actors: {} }]);
  assert.equal(stderr, "{ a: 1 }\nno line end");
});

test("a fault ends the process with its cause", () => {
  /** @type {[string, string[], RegExp][]} */
  const faults = [
    ["() => () => ({})", ['{"stakeout":2}'], /Error: Stakeout speaks version 2/],
    ["() => () => ({})", [TICK], /Error: a tick came before/],
    ["() => () => {}", [FIRST, TICK], /Error: a step must give a report/],
    ["() => () => { throw new Error('no cheese') }", [FIRST, TICK], /Error: no cheese/],
  ];
  for (const [start, lines, cause] of faults) {
    const { status, stderr } = served("{}", start, lines);
    assert.match(stderr, cause);
    assert.equal(status, 1);
  }
});

test("vectors, typed arrays and sets become lists", () => {
  const vector = { x: 1, y: 2, z: 3, length: 9 };
  const guard = { position: vector, facing: new Float32Array([0, 1]), sees: new Set(["b"]), goal: null, facts: { home: vector } };
  assert.deepEqual(recorded({ guard, gone: null }), {
    guard: { position: [1, 2, 3], facing: [0, 1], sees: ["b"], goal: null, facts: { home: [1, 2, 3] } },
    gone: null,
  });
});

test("facts and actors called x, y and z are no vector", () => {
  const actors = { x: { facts: { x: 1, y: 2, z: 3 } }, y: {}, z: {} };
  assert.deepEqual(recorded(actors), actors);
});

test("what JSON would lose in silence is refused by name", () => {
  assert.throws(() => recorded({ guard: { position: { x: 0, y: NaN, z: 0 } } }), /guard's position has NaN/);
  assert.throws(() => recorded({ guard: { facts: { fear: -Infinity } } }), /guard's fear has -Infinity/);
  assert.throws(() => recorded({ guard: { position: { x: 0, y: 0 } } }), /guard's position is an object/);
  assert.throws(() => recorded(new Map([["guard", {}]])), /must be plain objects/);
});

test("a log's time never goes back", () => {
  const record = recorder({}, () => {});
  assert.throws(() => record(-1, {}), RangeError);
  record(2, {});
  record(2, {});
  for (const time of [1.9, NaN, Infinity]) assert.throws(() => record(time, {}), RangeError);
});

test("the recorder needs nothing of Node's", async () => {
  const module = new vm.SourceTextModule(readFileSync(MODULE, "utf8"), { context: vm.createContext() });
  await module.link((name) => assert.fail(`it imports ${name}`));
  await module.evaluate();
  /** @type {string[]} */
  const lines = [];
  const bare = /** @type {{recorder: typeof recorder}} */ (module.namespace);
  bare.recorder({ events: ["e"], reset: true }, (line) => lines.push(line))(0.5, { events: [{ actor: "a", name: "e" }] });
  assert.deepEqual(lines, [
    '{"stakeout":1,"states":[],"events":["e"]}\n',
    '{"time":0.5,"actors":{},"events":[{"actor":"a","name":"e"}]}\n',
  ]);
});
