// What the tests share: a crawled site, servers, and checks that hold for every page.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

import { test as base, expect } from "@playwright/test";
import axe from "axe-core";

import { startSite } from "./site.mjs";

export { expect };

const newHome = () => mkdtempSync(join(tmpdir(), "pwg-app-"));
const inHome = (PWG_HOME) => ({
  env: { ...process.env, PWG_HOME, HF_HUB_OFFLINE: "1", PINCHTAB_UI_CHAT_BACKEND: "none" },
});

/** Runs pwg on a data folder, and gives what it printed. */
export async function pwg(home, ...words) {
  return (await promisify(execFile)("pwg", words, inHome(home))).stdout;
}

/** Serves the app's files from the folder in PWG_APP_FILES, to try a change with no build. */
async function useFilesOnDisk(page, folder) {
  await page.route("**/assets/**", (route) => {
    const path = join(folder, route.request().url().split("/assets/")[1]);
    return existsSync(path) ? route.fulfill({ path }) : route.continue();
  });
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
export const test = base.extend({
  /** Crawled twice, with one more field the second time. */
  site: [
    async ({}, use) => {
      const site = Object.assign(await startSite(), { home: newHome() });
      for (site.extraField of [false, true]) {
        await pwg(site.home, "crawl", site.url);
      }
      await use(site);
      site.close();
      rmSync(site.home, { recursive: true });
    },
    { scope: "worker", timeout: 240_000 },
  ],

  /** Starts a server on a data folder, or on an empty one, and gives its URLs and its process. */
  serve: async ({}, use) => {
    const [servers, unused] = [[], newHome()];
    await use(async (home, ...flags) => {
      const server = spawn("pwg", ["serve", "--port=0", ...flags], inHome(home ?? unused));
      servers.push({ server, ended: once(server, "exit") });
      const printed = async (stream) => String(await once(stream, "data")).match(/http\S+/)[0];
      const url = await printed(server.stdout);
      return { url, server, urlWithToken: url.includes("#") ? url : await printed(server.stderr) };
    });
    await Promise.all(servers.map(({ server, ended }) => (server.kill(), ended)));
    rmSync(unused, { recursive: true });
  },

  /** No script may fail, break the page's policy, or come from a label. */
  page: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (line) => /Policy|Trusted/.test(line.text()) && faults.push(line.text()));
    if (process.env.PWG_APP_FILES) await useFilesOnDisk(page, process.env.PWG_APP_FILES);
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Checks the page as it stands: no label has become markup, and axe finds nothing serious. */
export async function inspect(page) {
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  await expect(page.locator("body :is(script, [onerror])")).toHaveCount(0);
  expect(await page.evaluate("typeof pwned")).toBe("undefined");
  if (await page.evaluate("typeof axe === 'undefined'")) await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(
      "axe.run({ resultTypes: ['violations'], preload: false })",
    );
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual(
      [],
    );
  }
}

/** Clicks what saves a file, and gives the file's text. */
export async function saved(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}
