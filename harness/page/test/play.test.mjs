// Does a designer's jobs in `stakeout play`, and then reads the files on disk.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";

import { binary, onMap, open, press, project, shoot, stakeout, tick, write } from "./common.mjs";

const BRAIN = `# A sentry.
params: {patience: 1s}   # how long it stares
facts: {alarm: false, spot: none}
queries:
  cover:
    generate: {ring: {radius: 2, count: 4}}
    tests: [navigable, {test: distance, to: [20, 6], score: {range: [0, 30], curve: falling}}]
states:
  watch: {}
  # It stares first.
  listen: {do: {sequence: [wait: $patience, move_to: noise]}, done: watch, failed: watch}
  pursue: {do: {chase: target}}
transitions:
  - {to: pursue, when: sees_target}
  - {from: watch, to: listen, when: heard_noise or alarm}   # a bell, too
`;

const YARD = `# The yard.
name: A quiet night
duration: 6s
places: {well: [5, 10]}
world:
  size: [20, 12]
  walls:
    gate: {min: [10, 0], max: [10.5, 12]}   # it shuts the yard
actors:
  guard:
    position: [3, 6]
    patrol: [[2, 2], [7, 2]]
    sight: {range: 12, fov: 90}
    hearing: {range: 20}
    brain: sentry.brain.yaml
  thief: {position: [13, 6]}
expect:
  - never: guard.sees(thief)
`;

const read = (name) => readFileSync(join(project, "scenarios", name), "utf8");

// A server outlives its test, or a request that the page makes as it closes would be refused.
const servers = [];
const stopServers = () => servers.splice(0).forEach((server) => server.kill());
beforeEach(stopServers);
after(stopServers);

async function serve(yard = YARD, brain = BRAIN) {
  write("sentry.brain.yaml", brain);
  const server = spawn(binary, ["play", write("night.yaml", yard)], { cwd: project });
  servers.push(server);
  return /http\S+/.exec(String(await once(server.stdout, "data")))[0];
}

async function play(t, yard, brain, colorScheme) {
  const page = await open(t, await serve(yard, brain), colorScheme);
  await page.locator(".verdict").first().waitFor();
  return page;
}

const push = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Does something, and waits until its answer is on the page. */
async function answered(page, act) {
  const answer = page.waitForResponse((it) => !it.request().postData()?.includes('"look"'));
  await act();
  await (await answer).finished();
  await page.waitForResponse((it) => it.request().postData()?.includes('"look"'));
  await tick(page);
}

const save = (page) => answered(page, () => push(page, "Save"));
const click = async (page, x, z) => answered(page, async () => page.click("#map", { position: await onMap(page, x, z) }));
const type = (page, name, text) => answered(page, async () => {
  await page.getByRole("textbox", { name, exact: true }).fill(text);
  await page.keyboard.press("Enter");
});

async function drag(page, from, to) {
  const box = await page.locator("#map").boundingBox();
  const [start, end] = [await onMap(page, ...from), await onMap(page, ...to)];
  await page.mouse.move(box.x + start.x, box.y + start.y);
  await page.mouse.down();
  await answered(page, () => page.mouse.move(box.x + end.x, box.y + end.y, { steps: 4 }));
  await page.mouse.up();
}

test("a save in an editor reruns, and a mistake leaves the last good run up", async (t) => {
  const page = await play(t);
  await press(page, "Shift+ArrowRight");
  write("night.yaml", YARD.replace("[13, 6]", "[8, 6]"));
  await page.locator(".verdict.failed").waitFor();
  assert.equal(await tick(page), 60);
  write("sentry.brain.yaml", BRAIN.replace("when: sees_target", "when: sees_targt"));
  await page.getByText("sentry.brain.yaml:14").waitFor();
  assert.match(await page.innerText("#mistakes"), /sees_target[^]*last good run/);
  assert.equal(await press(page, "End"), 360);
  write("sentry.brain.yaml", BRAIN);
  await page.locator("#status.failed").waitFor();
});

test("pokes make another future, and are kept as a scenario that passes", async (t) => {
  const page = await play(t);
  const pokes = () => page.locator("#pokes .verdict").allTextContents();
  await press(page, "Shift+ArrowRight");
  await push(page, "Noise");
  await click(page, 6, 9);
  assert.deepEqual(await pokes(), ["1.017 s  noise: {position: [6, 9], radius: 8}"]);
  await press(page, "Home");
  await push(page, "Door");
  await click(page, 10.2, 9);
  assert.deepEqual(await pokes(), ["0.017 s  open: gate"], "the later poke was another future");
  await page.locator(".verdict.failed").waitFor();
  await push(page, "Walk");
  await click(page, 16, 3);
  await push(page, "Look");
  await page.click("#map", { position: await onMap(page, 3, 6) });
  await type(page, "alarm", "true");
  await type(page, "expression, such as guard.state", "guard.facts.alarm");
  await answered(page, () => push(page, "Expect this"));
  await page.click("#tab-events");
  await answered(page, () => push(page, "Expect guard.noticed(thief)"));
  assert.ok(await page.isDisabled("#save"));
  await page.click("#tab-bench");
  await shoot(page, "pokes");
  await type(page, "name of the new file", "gate-opens");
  assert.equal(read("night.yaml"), YARD);
  const kept = read("gate-opens.yaml");
  for (const line of ["{at: 1 ticks, open: gate}", "walk: {actor: thief, to: [16, 3]}", "{that: guard.facts.alarm, at: 3 ticks}", "{that: guard.noticed(thief), at: 1 ticks}", "# it shuts the yard"]) {
    assert.ok(kept.includes(line), `${line} in ${kept}`);
  }
  stakeout(0, "run", "scenarios/gate-opens.yaml");
  await type(page, "name of the new file", "night");
  assert.match(await page.textContent("#said"), /exists already/);
  assert.equal(read("night.yaml"), YARD);
});

test("keys walk an actor while the run goes on", async (t) => {
  const page = await play(t);
  await push(page, "Walk");
  await page.keyboard.down("d");
  await page.locator("#pokes .verdict", { hasText: "walk" }).nth(2).waitFor();
  await page.keyboard.up("d");
  await press(page, "End");
  await type(page, "expression, such as guard.state", "thief.x > 14 and thief.z == 6");
  assert.match(await page.textContent("#answer"), /^thief.x > 14 and thief.z == 6 is true/);
});

test("things are dragged, and Save changes only their own text", async (t) => {
  const page = await play(t);
  await push(page, "Move");
  await drag(page, [13, 6], [15, 7]);
  await drag(page, [5, 10], [6.5, 10]);
  await drag(page, [7, 2], [8, 3]);
  await drag(page, [10.25, 6], [11.25, 6]);
  await drag(page, [15, 6], [12, 6]);
  await drag(page, [3 + 4.5 * Math.SQRT1_2, 6 + 4.5 * Math.SQRT1_2], [3, 10]);
  await push(page, "Wall");
  await drag(page, [14, 1], [17, 2]);
  await drag(page, [14, 9], [17, 10]);
  await answered(page, () => push(page, "Undo"));
  assert.equal(read("night.yaml"), YARD);
  await save(page);
  const changes = [["[13, 6]", "[15, 7]"], ["[5, 10]", "[6.5, 10]"], ["[7, 2]", "[8, 3]"], ["[10, 0], max: [10.5", "[11, 0], max: [11.5"], ["12, fov: 90", "9, fov: 180"], ["the yard\n", "the yard\n    wall_1: {min: [14, 1], max: [17, 2]}\n"]];
  assert.equal(read("night.yaml").replace(/fov: 1(79|81)/, "fov: 180"), changes.reduce((text, [old, now]) => text.replace(old, now), YARD));
});

test("a slider turns an expectation red", async (t) => {
  const page = await play(t, `${YARD}  - {eventually: guard.planned, until: 1.5s}\nscript: [{at: 0s, noise: {position: well, radius: 9}}]\n`);
  const slide = (value) => answered(page, () => page.getByRole("slider", { name: "patience" }).fill(value));
  await slide("1.8");
  assert.match(await page.textContent(".verdict.failed"), /guard.planned/);
  await slide("0.5");
  assert.equal(await page.locator(".verdict.passed").count(), 2);
  await save(page);
  assert.equal(read("sentry.brain.yaml"), BRAIN.replace("patience: 1s", "patience: 0.5s"));
});

test("a brain is written on its graph", async (t) => {
  const page = await play(t, YARD, BRAIN, "dark");
  await page.click("#tab-brain");
  await type(page, "new state", "doze");
  await push(page, "doze");
  await type(page, "task, such as wait: 1s", "wait: 2s");
  await page.getByRole("textbox", { name: "key" }).fill("done");
  await type(page, "value", "wach");
  assert.match(await page.textContent("#author .mistake"), /watch/);
  await shoot(page, "author-dark");
  await type(page, "done", "watch");
  await push(page, "watch");
  await type(page, "name", "post");
  await page.getByRole("textbox", { name: "to which state" }).fill("doze");
  await type(page, "on what condition", "distance(self, home) < 1");
  await page.getByRole("button", { name: "to doze" }).press("Enter");
  await type(page, "when", "not alarm");
  await answered(page, () => push(page, "Earlier"));
  await push(page, "move_to noise");
  await answered(page, () => push(page, "Earlier"));
  await push(page, "pursue");
  await answered(page, () => push(page, "Remove"));
  await save(page);
  assert.equal(read("sentry.brain.yaml"), `${BRAIN.split("states:")[0]}states:
  post: {}
  # It stares first.
  listen: {do: {sequence: [move_to: noise, wait: $patience]}, done: post, failed: post}
  doze: {do: {wait: 2s}, done: post}
transitions:
  - {from: post, to: doze, when: not alarm}
  - {from: post, to: listen, when: heard_noise or alarm}   # a bell, too
`);
  stakeout(0, "check", "scenarios/sentry.brain.yaml");
});

test("a query is tried from any spot", async (t) => {
  const page = await play(t);
  await push(page, "Query");
  await click(page, 15, 9);
  assert.match(await page.textContent("#answer"), /is \(17.00, 9.00\)/);
  await page.hover("#map", { position: await onMap(page, 13, 9) });
  assert.match(await page.textContent("#tip"), /scores 0.746/);
  assert.ok(await page.isDisabled("#undo"));
});

test("a finding is opened, and written only on Save", async (t) => {
  const page = await play(t, `${YARD.replace("6s", "3.5s").replace("range: 12", "range: 9").replace("never: guard.sees(thief)", "always: guard.exists")}disturb: [noise]\ninvariants: [always: guard.state != listen]\n`);
  await push(page, "Door");
  await click(page, 10.2, 9);
  await push(page, "Explore from here");
  await page.locator("#findings .verdict").first().click();
  await page.locator("#status.failed").waitFor();
  const file = await page.textContent("#file");
  assert.ok(!existsSync(join(project, file)), file);
  await save(page);
  assert.match(stakeout(1, "run", "--strict", file), /guard.state != listen/);
  await answered(page, () => push(page, "Back to the scenario"));
  assert.equal(await page.textContent("#file"), "scenarios/night.yaml");
  assert.match(await page.textContent("#pokes"), /open: gate/);
});

test("a file that changed on disk is never overwritten, and closing asks first", async (t) => {
  const page = await play(t);
  await push(page, "Move");
  await drag(page, [13, 6], [15, 7]);
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => setTimeout(() => location.reload()));
  await (await asked).dismiss();
  const theirs = `${YARD}# Mine.\n`;
  write("night.yaml", theirs);
  await save(page);
  assert.match(await page.textContent("#said"), /changed on disk/);
  assert.equal(read("night.yaml"), theirs);
  await answered(page, () => push(page, "Drop my edits to it"));
  assert.ok(await page.isDisabled("#save"));
});

test("an edit that was meant for older text is refused", async (t) => {
  const page = await play(t);
  await page.click("#tab-brain");
  await page.getByRole("button", { name: "to pursue" }).press("Enter");
  await answered(page, () => page.getByRole("button", { name: "Remove", exact: true }).evaluate((it) => [it.click(), it.click()]));
  assert.match(await page.textContent("#said"), /had just changed/);
  await save(page);
  assert.equal(read("sentry.brain.yaml"), BRAIN.replace("  - {to: pursue, when: sees_target}\n", ""));
});

test("a plan's goal and actions are edited, in the case on view, and a time is expected", async (t) => {
  const brain = "facts: {fed: false, warm: false}\ndo:\n  plan:\n    goal: fed\n    actions:\n      - {wait: 1s, gives: {fed: true}}\n";
  const yard = `${YARD.replace("[13, 6]", "$lair")}params: {lair: [13, 6]}\ncases: [{}, {lair: [15, 3]}]\n`;
  const page = await play(t, yard, brain);
  await answered(page, () => page.selectOption("#cases", { index: 1 }));
  await push(page, "Move");
  await drag(page, [15, 3], [17, 3]);
  await press(page, "Shift+ArrowRight");
  await type(page, "expression, such as guard.state", "time");
  await answered(page, () => push(page, "Expect this"));
  await page.click("#tab-brain");
  await type(page, "task, such as wait: 1s", "wait: 2s");
  await type(page, "plan.actions.1", "{wait: 2s, gives: {warm: true}}");
  await type(page, "plan.goal", "fed and warm");
  await save(page);
  assert.equal(read("sentry.brain.yaml"), `${brain.replace("goal: fed", "goal: fed and warm")}      - {wait: 2s, gives: {warm: true}}\n`);
  assert.equal(read("night.yaml"), yard.replace("[15, 3]", "[17, 3]").replace("params:", "  - {that: time == 60 ticks, at: 60 ticks}\nparams:"));
  stakeout(0, "run", "scenarios/night.yaml");
});

test("another game is poked over the protocol", async (t) => {
  const game = write("game.mjs", `
    import { createInterface } from "node:readline";
    let state;
    for await (const line of createInterface({ input: process.stdin })) {
      state = line.includes('"noise"') ? "alert" : (state ?? "calm");
      const said = JSON.parse(line);
      console.log(JSON.stringify(said.stakeout ? { stakeout: 1, states: ["calm", "alert"] } : { tick: said.tick, actors: { guard: { state, position: [3, 6] } } }));
    }`);
  const text = "game: yard\nduration: 4s\nworld: {size: [20, 12]}\nactors: {guard: {position: [3, 6]}}\nexpect: [always: guard.state == calm]\n";
  const server = spawn(binary, ["play", write("game.yaml", text), "--", process.execPath, game], { cwd: project });
  t.after(() => server.kill());
  const page = await open(t, /http\S+/.exec(String(await once(server.stdout, "data")))[0]);
  await page.locator(".verdict.passed").waitFor();
  await push(page, "Noise");
  await click(page, 5, 5);
  await page.locator(".verdict.failed").waitFor();
});

test("the server refuses all but its own page and its own files", async () => {
  const address = await serve();
  const send = async (to, headers, body) => {
    const [response] = await once(request(to, { method: body ? "POST" : "GET", headers, agent: false }).end(body && JSON.stringify(body)), "response");
    return `${response.statusCode} ${(await response.toArray()).join("")}`;
  };
  const { origin, port } = new URL(address);
  assert.match(origin, /^http:..127.0.0.1:/);
  assert.match(await send(address, { origin }, { do: "look", since: 0, tick: 0 }), /^200/);
  assert.match(await send(`${origin}/`), /^403 use the whole address/);
  assert.match(await send(`${origin}/${"0".repeat(32)}/`, {}, { do: "save" }), /^403/);
  assert.match(await send(`${address}night.yaml`), /^403/);
  assert.match(await send(address, { host: `example.invalid:${port}` }), /^403 the `Host`/);
  assert.match(await send(address, { origin: "http://example.invalid" }, { do: "save" }), /^403 the `Origin`/);
  const other = write("other.yaml", "duration: 1s\n");
  for (const file of [other, "../night.yaml"]) {
    const edits = [[file, { op: "set", path: ["duration"], value: { yaml: "2s" } }]];
    assert.match(await send(address, {}, { do: "change", of: 1, tick: 0, edits }), /^400 .*not one of this scenario's files/);
  }
  for (const name of ["../outside", "a/b", "x.brain", ""]) assert.match(await send(address, {}, { do: "keep", name, edits: [] }), /^400 a name has/);
  assert.match(await send(address, {}, { do: "fly" }), /^400 unknown variant/);
  assert.match(await send(address, {}, { do: "save" }), /^200/);
  assert.equal(read("other.yaml"), "duration: 1s\n");
});
