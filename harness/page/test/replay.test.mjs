// Plays real replays in headless Chromium.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { YARD, browser, colourAt, onMap, open, press, project, replay, shoot, stakeout, tick, write } from "./common.mjs";

test("it opens at the failure, and says why", async (t) => {
  const page = await replay(t, "yard.yaml", `${YARD}expect: [always: guard.sees(thief)]`);
  assert.equal(await tick(page), 60);
  assert.match(await page.textContent("#failures"), /wall crates blocks/);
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
  await index.getByRole("link", { name: "All runs" }).click();
  await index.getByText("1 invalid, 1 failed").first().waitFor();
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
  await page.keyboard.press("/");
  await page.keyboard.type("[99");
  assert.equal(await page.locator("#matches button").count(), 11);
  await page.keyboard.type("9\n");
  await page.waitForURL(/agent=herd%5B999%5D.*follow=1/);
  await page.click("#play");
  await page.getByText("tick 150").waitFor();
  assert.match(await page.innerText("#details"), /graze/);
  await shoot(page, "crowd");
});

const FAILS = `${YARD}expect: [always: guard.sees(thief)]`;

test("the brain is lit, names what blocks a transition, and goes to a state's times", async (t) => {
  const page = await replay(t, "yard.yaml", FAILS);
  const lit = () => page.locator("#graph .line.active text").allTextContents();
  await press(page, "b");
  await press(page, "Home");
  assert.ok((await lit()).includes("watch") && !(await lit()).includes("search"));
  assert.equal(await page.textContent(".arrow.blocked text"), "✕ not sees_target");
  assert.match(await page.innerText("#rules"), /to search\s+sees_target is true/);
  await page.getByRole("button", { name: "search", exact: true }).click();
  assert.equal(await tick(page), 60);
  assert.deepEqual(await page.locator("#entries button").allTextContents(), ["1.000 s"]);
  await press(page, "End");
  assert.deepEqual((await lit()).slice(-3), ["search", "sequence", "move_to [12,10]"]);
});

test("a missed look has its cause, and a query's points their readings until they fade", async (t) => {
  const page = await replay(t, "ask.yaml", FAILS.replace("watch: {}", "watch: {do: {sequence: [query: {run: near, into: spot}, idle]}}").replace("facts: {alarms: 0}", `facts: {alarms: 0, spot: none}
      queries: {near: {generate: {points: [[5, 2], [12, 10]]}, tests: [{test: distance, keep: [0, 8], score: {range: [0, 10]}}]}}`));
  await page.click("#tab-agent");
  assert.match(await page.innerText("#details"), /thief\s+sight: .*crates/);
  const tip = async (x, z) => {
    await page.hover("#map", { position: await onMap(page, x, z) });
    return (await page.isVisible("#tip")) && page.textContent("#tip");
  };
  assert.match(await tip(5, 2), /scores 0\.447\ndistance.*: 4\.47/);
  assert.match(await tip(12, 10), /rejected by distance.*\ndistance.*: 9\.85/);
  await press(page, "End");
  assert.equal(await tip(5, 2), false);
});

test("the old run is drawn beside the new", async (t) => {
  stakeout(0, "bless", write("moved.yaml", `${YARD}expect: golden`));
  const page = await replay(t, "moved.yaml", `${YARD.replace("[12, 10]", "[5, 1]")}expect: golden`);
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = [];
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      window.written.push(`${this.canvas.id}: ${text}`);
      fillText.call(this, text, ...rest);
    };
  });
  await page.locator("td.removed").last().press("Enter");
  assert.equal(await tick(page), 360);
  const written = await page.evaluate(() => window.written);
  assert.ok(written.includes("map: guard before: search") && written.includes("timeline: guard before"), written.join());
  await shoot(page, "before");
});

test("the address holds the moment, and the theme is remembered", async (t) => {
  const page = await replay(t, "yard.yaml", FAILS);
  for (const key of ["]", "Shift+ArrowRight", "+", "d", "t", "b", "."]) await press(page, key);
  await page.waitForURL(/tick=120&.*zoom=1.5&stretch=2&agent=thief&tab=brain/);
  const picture = () => page.locator("#map").evaluate((canvas) => canvas.toDataURL().length);
  const [address, before] = [page.url(), await picture()];
  await page.reload();
  await page.getByText("tick 120").waitFor();
  await page.waitForTimeout(500);
  assert.equal(page.url(), address);
  assert.ok(Math.abs((await picture()) / before - 1) < 0.02);
  assert.equal(await page.getAttribute("html", "data-theme"), "dark");
});

test("the keyboard alone will do", async (t) => {
  stakeout(0, "replay", write("yard.yaml", FAILS), "--out", "page.html", "--at", "4s");
  const page = await open(t, "page.html");
  await page.getByText("tick 240").waitFor();
  assert.match(await page.textContent("#events"), /Only guard/);
  assert.equal(await press(page, "f"), 60);
  await page.focus("#speed");
  assert.deepEqual([await press(page, "ArrowRight"), await press(page, "n"), await page.inputValue("#speed")], [61, 120, "1"]);
  const row = page.getByRole("button", { name: /opened gate/ });
  await row.press("Enter");
  assert.equal(await tick(page), 180);
  assert.ok(await row.evaluate((it) => it === document.activeElement));
  await page.locator(".failure").press("Enter");
  assert.equal(await tick(page), 60);
  await press(page, " ");
  await row.click({ delay: 200 });
  assert.equal(await tick(page), 180, "a slow click counts while it plays");
});

test("in a narrow window the whole cause can be read", async (t) => {
  const page = await replay(t, "yard.yaml", FAILS);
  await page.setViewportSize({ width: 390, height: 700 });
  await tick(page);
  assert.ok(await page.locator("#failures").evaluate((it) => it.scrollHeight <= it.clientHeight));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await shoot(page, "narrow");
});

test("a frame's work grows neither with zoom nor with what is off the screen", async (t) => {
  const work = async (walls, zoom) => {
    const far = Array.from({ length: walls }, (_, it) => `far${it}: {min: [${30 + (it % 50)}, ${Math.floor(it / 50)}], max: [${30.5 + (it % 50)}, ${Math.floor(it / 50) + 0.5}], open: true}`);
    const page = await replay(t, "big.yaml", FAILS.replace("size: [20, 12]", "size: [90, 60]").replace("walls: {", `walls: {${[...far, ""].join(", ")}`));
    await page.evaluate((closer) => {
      window.work = { calls: 0, pixels: 0 };
      const { arc } = Path2D.prototype;
      const pen = document.querySelector("#map").getContext("2d");
      Path2D.prototype.arc = function (x, z, radius, from, to) {
        if (radius === 400) window.work.pixels += radius * (to - from) * pen.getTransform().a;
        arc.call(this, x, z, radius, from, to);
      };
      for (const name of ["stroke", "fill"]) pen[name] = () => window.work.calls++;
      window.addEventListener("hashchange", () => (window.work = { calls: 0, pixels: 0 }));
      location.hash = `tick=121&x=13&z=9&zoom=${closer}`;
    }, zoom);
    await page.getByText("tick 121").waitFor();
    return page.evaluate(() => window.work);
  };
  const [plain, crowded, close] = [await work(0, 5), await work(2000, 5), await work(0, 2000)];
  assert.ok(plain.calls > 0 && crowded.calls <= plain.calls && close.calls <= plain.calls, JSON.stringify([plain, crowded, close]));
  assert.ok(close.pixels > 0 && close.pixels < 1500, `${close.pixels} pixels of the noise's ring`);
});
