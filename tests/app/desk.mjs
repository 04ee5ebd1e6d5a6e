// A small app with a login, for using through the Live view. Its controls are rows of a known height.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const PASSWORD = "rope-walk-9";
export const ROW_HEIGHT = 60;

const STYLE = `body { margin: 0; height: 3000px } form { margin: 0 }
  a, button, input, select, h1 { display: block; box-sizing: border-box; width: 400px; height: ${ROW_HEIGHT}px; margin: 0 }`;

const LOGIN = (action) => `<h1>Sign in</h1><form method="post" action="${action}">
  <input name="user" aria-label="Username"><input name="password" type="password" aria-label="Password">
  <button>Sign in</button></form>`;

const NOTES = `<h1>Notes</h1>
  <form method="post" action="/notes"><input name="note" aria-label="Note"><button>Save</button></form>
  <form action="/search"><input name="q" aria-label="Search"></form>
  <a href="/about" target="_blank">About</a>
  <a href="/n/7">Delete note</a>
  <button onclick="confirm('Burn all notes?') && fetch('/burn', { method: 'POST' })">Burn</button>
  <select aria-label="Ink" onchange="console.log('ink', value)"><option>Black<option>Red</select>
  <script>console.error("<b>no ink</b>"); onscroll = () => console.log("scrolled")</script>`;

async function listen(answer) {
  const server = createServer(async (request, response) => {
    const { status = 200, headers, page } = answer(request, await text(request));
    const title = /<h1>(.*?)<\/h1>/.exec(page)?.[1];
    response.writeHead(status, { "content-type": "text/html; charset=utf-8", ...headers });
    response.end(`<!doctype html><title>${title}</title><style>${STYLE}</style>${page ?? ""}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

const redirect = (location, cookie) => ({
  status: 303,
  headers: { location, ...(cookie && { "set-cookie": cookie }) },
});

/** `/office` needs a login, which a provider on another origin takes. `/open` needs none. */
export async function startDesk() {
  const requests = [];
  const provider = await listen(({ method }, body) => {
    if (method === "GET" || new URLSearchParams(body).get("password") !== PASSWORD) {
      return { page: LOGIN("/check") };
    }
    const back = `<form method="post" action="${app.url}/back"><input type="hidden" name="t" value="1">`;
    return { page: `${back}</form><script>document.forms[0].submit()</script>` };
  });
  const app = await listen(({ method, url, headers }, body) => {
    requests.push(`${method} ${url} ${decodeURIComponent(body.replaceAll("+", " "))}`.trim());
    if (url === "/seen") return { page: requests.join() };
    if (url === "/back") return redirect("/office", "who=ada-0123456789; HttpOnly");
    if (url === "/office" && !headers.cookie?.includes("who=")) return redirect(provider.url);
    if (url === "/office") return { page: `${NOTES}<a href="/logout">Sign out</a>` };
    if (url === "/open")
      return { headers: { "set-cookie": `visit=${requests.length}` }, page: NOTES };
    if (url.startsWith("/search")) {
      const word = url.split("=")[1];
      return {
        page: `<h1>Found ${word}</h1><script>fetch("/seen/${word}", { method: "POST" })</script>`,
      };
    }
    return { page: url === "/" ? NOTES : `<h1>Page ${url}</h1><a href="/">Notes</a>` };
  });
  const close = () => [app, provider].forEach(({ server }) => server.close().closeAllConnections());
  const writes = () => requests.filter((request) => !request.startsWith("GET"));
  return { url: app.url, providerUrl: provider.url, requests, writes, close };
}
