// Plays real replays in headless Chromium.
//
// STAKEOUT is the binary, CHROMIUM the browser if it is not on PATH, and SCREENSHOTS a folder to
// save pictures in.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const binary = resolve(process.env.STAKEOUT ?? "../../target/debug/stakeout");
const project = mkdtempSync(join(tmpdir(), "stakeout-page-"));
let browser;

// The thief walks behind the crates at 1 s, so the guard loses it. The floor is 20 by 12 m.
const YARD = `
name: The guard keeps the thief in sight
duration: 6s
world:
  size: [20, 12]
  walls: {crates: {min: [8, 5], max: [10, 8]}, gate: {min: [15, 0], max: [15.3, 3]}}
  terrain: {mud: {min: [1, 8], max: [6, 11], cost: 4}}
actors:
  guard:
    position: [3, 6]
    speed: 1
    sight: {range: 14}
    hearing: {range: 20}
    brain:
      facts: {alarms: 0}
      states:
        watch: {}
        search: {do: {sequence: [add: {alarms: 1}, wait: 1s, move_to: [12, 10]]}}
      transitions: [{from: watch, to: search, when: knows_target and not sees_target}]
  thief: {position: [13, 2]}
script:
  - {at: 1s, teleport: {actor: thief, to: [13, 6]}}
  - {at: 2s, noise: {name: clatter, position: [17, 9], radius: 4}}
  - {at: 3s, open: gate}
`;

before(async () => {
  mkdirSync(join(project, "scenarios"));
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  rmSync(project, { recursive: true });
});

function stakeout(status, ...words) {
  const ran = spawnSync(binary, words, { cwd: project, encoding: "utf8" });
  assert.equal(ran.status, status, ran.stdout + ran.stderr);
}

function write(name, text) {
  writeFileSync(join(project, "scenarios", name), text);
  return join("scenarios", name);
}

/** Opens a page, which must then ask for nothing and report no error. */
async function open(t, file, colorScheme = "light") {
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 }, colorScheme });
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("dialog", (dialog) => complaints.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(pathToFileURL(join(project, file)).href);
  return page;
}

async function replay(t, name, text, colorScheme) {
  stakeout(0, "replay", write(name, text), "--out", "page.html");
  const page = await open(t, "page.html", colorScheme);
  await page.getByText("· tick").waitFor();
  return page;
}

async function tick(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  return Number((await page.textContent("#clock")).split("tick ")[1]);
}

async function press(page, key) {
  await page.keyboard.press(key);
  return tick(page);
}

async function shoot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** Where a point of the yard is on the map, while all of it is in view. */
async function onMap(page, x, z) {
  const { width, height } = await page.locator("#map").boundingBox();
  const scale = Math.min((width - 56) / 20, (height - 56) / 12);
  return { x: width / 2 + (x - 10) * scale, y: height / 2 + (z - 6) * scale };
}

async function colourAt(page, x, z) {
  const read = (canvas, at) => canvas.getContext("2d").getImageData(at.x, at.y, 1, 1).data.join();
  return page.locator("#map").evaluate(read, await onMap(page, x, z));
}

test("it opens at the failure, and says why", async (t) => {
  const page = await replay(t, "yard.yaml", `${YARD}expect: [always: guard.sees(thief)]`);
  assert.equal(await tick(page), 60);
  assert.match(await page.textContent("#failures"), /wall `crates` blocks/);
  assert.match((await page.locator(".event.now").allTextContents()).join(), /guard lost thief/);
  const [floor, inView, shadow] = [await colourAt(page, 1.5, 1.5), await colourAt(page, 6.5, 6.5), await colourAt(page, 11.5, 6.5)];
  assert.notEqual(inView, floor);
  assert.equal(shadow, floor, "the crates clip the cone");
  await shoot(page, "failure");
});

test("a shadow follows its eye, and goes when its door opens", async (t) => {
  const page = await replay(t, "door.yaml", `
duration: 2s
world: {size: [20, 12], walls: {door: {min: [8, 5], max: [9, 7]}}}
actors: {guard: {position: [2, 6], sight: {range: 16}}}
script: [{at: 1s, teleport: {actor: guard, to: [6, 6]}}, {at: 2s, open: door}]
expect: [always: guard.exists]`);
  const floor = await colourAt(page, 0.5, 1.5);
  const hidden = async () => [(await colourAt(page, 12.5, 6.5)) === floor, (await colourAt(page, 12.5, 8.5)) === floor];
  assert.deepEqual(await hidden(), [true, false]);
  await press(page, "Shift+ArrowRight");
  assert.deepEqual(await hidden(), [true, true]);
  await press(page, "End");
  assert.deepEqual(await hidden(), [false, false]);
});

test("it shows one storey, and follows the chosen agent to another", async (t) => {
  const page = await replay(t, "hall.yaml", `
duration: 6s
world:
  floors: {hall: {min: [0, 0], max: [20, 12]}, balcony: {min: [0, 0], max: [20, 4], y: 4}}
  ramps: {stairs: {from: [18, 0, 10], to: [18, 4, 4], width: 2}}
  walls: {crates: {min: [4, 1], max: [7, 3], base: 4, height: 3}}
actors: {guard: {position: [16, 11], sight: {range: 3}, brain: {do: {move_to: [14, 4, 2]}}}}
expect: [always: guard.exists]`);
  const storey = () => page.inputValue("#storey");
  const hasCrates = async () => (await colourAt(page, 5.2, 1.4)) !== (await colourAt(page, 2.2, 1.4));
  await press(page, "Home");
  assert.deepEqual([await storey(), await hasCrates()], ["Storey at 0 m", false]);
  await shoot(page, "hall");
  await press(page, "PageUp");
  assert.deepEqual([await storey(), await hasCrates()], ["Storey at 4 m", true]);
  await press(page, "PageDown");
  await page.locator("#map").click({ position: await onMap(page, 16, 11) });
  await press(page, "End");
  assert.equal(await storey(), "Storey at 4 m");
  await shoot(page, "balcony");
});

test("keys, buttons and the timeline move through time", async (t) => {
  const page = await replay(t, "yard.yaml", `${YARD}expect: [always: guard.sees(thief)]`);
  const ticks = [];
  for (const key of ["ArrowRight", "Shift+ArrowRight", "p", "n", "End", "ArrowRight", "f", "Home"]) {
    ticks.push(await press(page, key));
  }
  assert.deepEqual(ticks, [61, 121, 120, 180, 360, 360, 60, 0]);
  const { width } = await page.locator("#timeline").boundingBox();
  await page.click("#timeline", { position: { x: 130 + (width - 146) * 0.75, y: 10 } });
  assert.equal(await tick(page), 270);
  await page.selectOption("#speed", "16");
  await page.click("#play");
  await page.getByText("tick 360").waitFor();
  assert.equal(await page.textContent("#play"), "Play");
});

test("a chosen agent shows its mind, and the map zooms", async (t) => {
  const page = await replay(t, "yard.yaml", `${YARD}expect: [always: guard.sees(thief)]`, "dark");
  await page.click("#map", { position: await onMap(page, 3, 6) });
  await press(page, "Shift+ArrowRight");
  const details = await page.innerText("#details");
  for (const text of [/state\s+search/, /sequence\s+move_to/, /thief\s+last known at \(13.00, 2.00\)/, /alarms\s+1/, /went from watch/]) {
    assert.match(details, text);
  }
  await shoot(page, "agent-dark");
  const [floor, crates] = [await colourAt(page, 1.5, 1.5), await colourAt(page, 8.2, 7.5)];
  await press(page, "+");
  assert.notEqual(await colourAt(page, 8.2, 7.5), crates);
  await press(page, "0");
  assert.equal(await colourAt(page, 8.2, 7.5), crates);
  await press(page, "t");
  assert.notEqual(await colourAt(page, 1.5, 1.5), floor);
});

test("a tree shows its named task, and a cause stands in under what it explains", async (t) => {
  const page = await replay(t, "tree.yaml", `
duration: 1s
world: {size: [20, 12]}
actors:
  guard: {position: [3, 6], sight: {range: 1}, brain: {do: {priority: [{name: dozing, wait: 9s}]}}}
  thief: {position: [13, 2]}
expect: {that: guard.sees(thief) or thief.x < 0}`);
  const [part, cause] = [/is false/, /out of range/].map((text) => page.locator("#failures li", { hasText: text }).first());
  assert.ok((await cause.boundingBox()).x > (await part.boundingBox()).x);
  await page.click("#map", { position: await onMap(page, 3, 6) });
  await tick(page);
  assert.match(await page.innerText("#details"), /state\s+dozing/);
});

test("a golden trace that differs is shown beside the run, at the difference", async (t) => {
  const text = `${YARD}params: {hz: 60}\nrate: $hz\ncases: {hz: [30, 60]}\nexpect: golden`;
  stakeout(0, "bless", write("golden.yaml", text));
  const page = await replay(t, "golden.yaml", text.replace("at: 3s", "at: 181 ticks").replace("6s", "7s"));
  assert.match(await page.textContent("h1"), /hz.*30/);
  assert.equal(await tick(page), 90);
  assert.match(await page.locator(".removed").first().innerText(), /3\.000s.*gate/);
  assert.match(await page.locator(".added").first().innerText(), /6\.033s.*gate/);
  await shoot(page, "golden");
});

test("a user's text stays text in the page, the picture and the index", async (t) => {
  const text = `</script></title><img src=x onerror=alert(1)> & {{film}} "'`;
  const quoted = JSON.stringify(text);
  const scenario = `${YARD.replace(/name: The.*/, `name: ${quoted}`)}expect: [{always: guard.sees(thief), note: ${quoted}}]`;
  const page = await replay(t, "a & b #1.yaml", scenario);
  assert.equal(await page.textContent("h1"), text);
  assert.ok((await page.textContent("#failures")).includes(text));
  assert.equal(await page.locator("img").count(), 0);

  stakeout(0, "replay", "scenarios/a & b #1.yaml", "--out", "still.svg");
  const parse = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("parsererror, title").textContent;
  const blank = await browser.newPage();
  assert.equal(await blank.evaluate(parse, readFileSync(join(project, "still.svg"), "utf8")), text);

  const passes = write("passes.yaml", `${YARD}expect: [always: guard.exists]`);
  stakeout(2, "run", "scenarios/a & b #1.yaml", passes, write("bad.yaml", "duration: soon"), "--report", "report");
  const index = await open(t, "report/index.html");
  assert.equal(await index.textContent("h1"), "1 invalid, 1 failed, 1 passed");
  await shoot(index, "index");
  await index.getByRole("link", { name: text }).click();
  await index.getByText("· tick 60").waitFor();
});

test("a thousand agents make a small page that plays", async (t) => {
  const crowd = `
duration: 5s
rate: 30
world: {size: [120, 80], walls: {hall: {min: [50, 30], max: [70, 50]}}}
regions: {field: {min: [0, 0], max: [120, 80]}}
actors:
  herd: {count: 1000, position: field, sight: {range: 6, every: 0.2s}, brain: {states: {graze: {do: {wander: 6}}}}}
expect: [always: 'all(herd, it.exists)']`;
  const page = await replay(t, "crowd.yaml", crowd);
  assert.ok(statSync(join(project, "page.html")).size < 500_000);
  await page.click("#tab-agent");
  await page.selectOption("#choose", "herd[999]");
  await page.click("#play");
  await page.getByText("tick 150").waitFor();
  assert.match(await page.innerText("#details"), /graze/);
  await shoot(page, "crowd");
});
