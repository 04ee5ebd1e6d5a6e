// An app whose pages a test can change, with a data folder of its own to crawl it into.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

import { test as base } from "./harness.mjs";

/** A title, and then any markup. */
export const titled = (title, body = "") => `<title>${title}</title><h1>${title}</h1>${body}`;

/** `/aisle-1` begins a chain of slow pages that has no end. A page that is a number is a status. */
export async function startDepot(pages = {}) {
  const depot = { pages, requests: [], home: mkdtempSync(join(tmpdir(), "pwg-depot-")) };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    depot.requests.push(`${request.method} ${request.url} ${body}`.trim());
    const [, aisle] = /^\/aisle-(\d+)$/.exec(request.url) ?? [];
    const next = `<a href="aisle-${+aisle + 1}">Aisle ${+aisle + 1}</a>`;
    const page = aisle ? titled(`Aisle ${aisle}`, next) : (depot.pages[request.url] ?? 404);
    const [status, html] = typeof page === "number" ? [page, titled("Sorry")] : [200, page];
    response.writeHead(status, { "content-type": "text/html; charset=utf-8" });
    setTimeout(() => response.end(`<!doctype html>${html}`), aisle ? 200 : 0);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const env = { ...process.env, PWG_HOME: depot.home, HF_HUB_OFFLINE: "1" };
  const shell = (line) => promisify(execFile)("sh", ["-c", line], { env });
  const goDown = () => server.close().closeAllConnections();
  return Object.assign(depot, {
    host,
    url: `http://${host}/`,
    shell,
    crawl: (flags = "", path = "") => shell(`pwg crawl http://${host}/${path} ${flags}`),
    goDown,
    remove() {
      goDown();
      rmSync(depot.home, { recursive: true, maxRetries: 5 });
    },
  });
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
export const test = base.extend({
  depot: async ({}, use) => {
    const depot = await startDepot();
    await use(depot);
    depot.remove();
  },
});
