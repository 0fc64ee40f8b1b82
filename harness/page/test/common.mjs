// What the tests in headless Chromium share.
//
// STAKEOUT is the binary, CHROMIUM the browser if it is not on PATH, and SCREENSHOTS a folder to
// save pictures in.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const binary = resolve(process.env.STAKEOUT ?? "../../target/debug/stakeout");
export const project = mkdtempSync(join(tmpdir(), "stakeout-page-"));
export let browser;

// The thief walks behind the crates at 1 s, so the guard loses it. The floor is 20 by 12 m.
export const YARD = `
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

export function stakeout(status, ...words) {
  const ran = spawnSync(binary, words, { cwd: project, encoding: "utf8" });
  assert.equal(ran.status, status, ran.stdout + ran.stderr);
  return ran.stdout;
}

export function write(name, text) {
  writeFileSync(join(project, "scenarios", name), text);
  return join("scenarios", name);
}

/** Opens a page, which must then ask for nothing from elsewhere and report no error. */
export async function open(t, file, colorScheme = "light") {
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 }, colorScheme });
  page.setDefaultTimeout(20_000);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && !message.text().includes("status of 400") && complaints.push(message.text()));
  page.on("dialog", (dialog) => dialog.type() === "beforeunload" || (complaints.push(dialog.message()) && dialog.dismiss()));
  const address = file.startsWith("http") ? file : pathToFileURL(join(project, file)).href;
  page.on("request", (request) => request.isNavigationRequest() || request.url() === address || complaints.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(address);
  return page;
}

export async function replay(t, name, text, colorScheme) {
  stakeout(0, "replay", write(name, text), "--out", "page.html");
  const page = await open(t, "page.html", colorScheme);
  await page.getByText("· tick").waitFor();
  return page;
}

export async function tick(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  return Number((await page.textContent("#clock")).split("tick ")[1]);
}

export async function press(page, key) {
  await page.keyboard.press(key);
  return tick(page);
}

export async function shoot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** Where a point of the yard is on the map, while all of it is in view. */
export async function onMap(page, x, z) {
  const { width, height } = await page.locator("#map").boundingBox();
  const scale = Math.min((width - 56) / 20, (height - 56) / 12);
  return { x: width / 2 + (x - 10) * scale, y: height / 2 + (z - 6) * scale };
}

export async function colourAt(page, x, z) {
  const read = (canvas, at) => canvas.getContext("2d").getImageData(at.x, at.y, 1, 1).data.join();
  return page.locator("#map").evaluate(read, await onMap(page, x, z));
}
