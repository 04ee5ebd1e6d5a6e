// A small app to crawl, in which every label has markup and script as its text.
import { once } from "node:events";
import { createServer } from "node:http";

export const MARKUP = `<img src=x onerror="pwned=1"><script>pwned=1</script>`;

const odd = MARKUP.replaceAll("<", "&lt;").replaceAll('"', "&quot;");

const pages = (extraField) => ({
  "/": `<h1>Boatyard ${odd}</h1><a href="/boats">Boats ${odd}</a> <a href="/invoices">Invoices</a>`,
  "/boats": `<h1>Boats</h1><a href="/boats/new">Add boat ${odd}</a>
    <table><caption>Fleet ${odd}</caption><tr><th>Name<th>Berth
    <tr><td>Kittiwake ${odd}<td>4<tr><td>Puffin<td>7<tr><td>Shearwater<td>9</table>
    <button>Delete all ${odd}</button>
    <button onclick="fetch('/bell', {method: 'POST'})">Bell</button>`,
  "/boats/new": `<h1>Add boat ${odd}</h1><form method="post">
    <label>Name <input name="name" required></label>
    <label>Hull ${odd} <select name="hull"><option>Oak ${odd}<option>Steel</select></label>
    ${extraField ? `<label>Skipper ${odd} <input name="skipper"></label>` : ""}
    <button>Save ${odd}</button></form>`,
  "/invoices": `<h1>Invoices</h1><a download href="/may.csv">May ${odd}</a>
    <a download href="/june.csv">June</a>`,
});

/** `/chapter-1` begins a chain of pages that has no end. A spec may set `answer` to take requests. */
export async function startSite() {
  const site = { extraField: false, isDown: false, writes: [] };
  const server = createServer((request, response) => {
    if (site.answer?.(request, response)) return;
    const { method, url } = request;
    if (method !== "GET") site.writes.push(`${method} ${url}`);
    if (site.isDown) return response.writeHead(503).end("Closed");
    const replaced = site.replaced?.[url];
    if (replaced) return response.setHeader("content-type", "text/html").end(replaced);
    const [, chapter] = /^\/chapter-(\d+)$/.exec(url) ?? [];
    const next = `<h1>Chapter ${chapter}</h1><a href="chapter-${+chapter + 1}">Chapter ${+chapter + 1}</a>`;
    const body = chapter ? next : pages(site.extraField)[url];
    if (url.endsWith(".csv")) return response.setHeader("content-type", "text/csv").end(url);
    response.writeHead(body ? 200 : 404, { "content-type": "text/html; charset=utf-8" });
    const title = /<h1>(.*?)<\/h1>/.exec(body)?.[1];
    setTimeout(
      () => response.end(`<!doctype html><title>${title}</title>${body}`),
      chapter ? 200 : 0,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const close = () => server.close().closeAllConnections();
  return Object.assign(site, { host, url: `http://${host}/`, close });
}
