// Measures `stakeout play`: the time from an edit to its picture, and its memory over many reruns.
//
// usage: STAKEOUT=BINARY node test/bench.mjs FOLDER      It saves nothing. The memory is read on Linux only.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { chromium } from "playwright-core";

const [EDITS, RERUNS] = [20, 1000];
const folder = process.argv[2];
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const files = readdirSync(folder).filter((name) => /^[^.]+\.yaml$/.test(name));

/** In the page: drags the first slider to and fro, and gives the milliseconds until each new picture. */
async function slide(edits) {
  const [input, times] = [document.querySelector("#sliders input"), []];
  const [first, shown] = [Number(input.value), input.nextElementSibling];
  for (let edit = 0; edit < edits; edit++) {
    input.value = String(first + (1 + (edit % 5)) * Number(input.step));
    const [wanted, start] = [Number(input.value), performance.now()];
    input.dispatchEvent(new Event("input"));
    do await new Promise(requestAnimationFrame);
    while (Number.parseFloat(shown.textContent) !== wanted);
    times.push(performance.now() - start);
  }
  input.value = String(first);
  return times.toSorted((a, b) => a - b);
}

for (const name of files) {
  const server = spawn(process.env.STAKEOUT, ["play", join(folder, name)]);
  const megabytes = () => (/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1] / 1024).toFixed(1);
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 } });
  await page.goto(/http\S+/.exec(String(await once(server.stdout, "data")))[0]);
  await page.locator("#sliders input").first().waitFor();
  const times = await page.evaluate(slide, EDITS);
  console.log(`${name}: median ${times[EDITS / 2].toFixed(0)} ms, slowest ${times.at(-1).toFixed(0)} ms`);
  if (name === files.at(-1) && process.platform === "linux") {
    const session = await page.context().newCDPSession(page);
    for (const reruns of [RERUNS / 10, RERUNS]) {
      await page.evaluate(slide, reruns);
      await session.send("HeapProfiler.collectGarbage");
      const { usedSize } = await session.send("Runtime.getHeapUsage");
      console.log(`after ${reruns} more reruns: the server has ${megabytes()} MB, and the page ${(usedSize / 2 ** 20).toFixed(1)} MB`);
    }
  }
  await page.close();
  server.kill();
}
await browser.close();
