// A small app behind a login, which notes all that is sent to it.
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

import { MARKUP } from "./site.mjs";

export const PASSWORD = "tide-table-41";
export const COOKIE = "signed-in-7c1f09";
/** The base32 of `SEED_BYTES`. */
export const SEED = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";
const SEED_BYTES = "12345678901234567890";

/** Whether a code is that of this period or of one beside it. */
function isCurrent(code) {
  return [-1, 0, 1].some((step) => {
    const counter = Buffer.alloc(8);
    counter.writeBigInt64BE(BigInt(Math.floor(Date.now() / 30_000) + step));
    const hash = createHmac("sha1", SEED_BYTES).update(counter).digest();
    return (hash.readUInt32BE(hash[19] & 15) & 0x7fffffff) % 1e6 === Number(code);
  });
}

const asText = (text) => text.replaceAll("<", "&lt;");

const signIn = (error = "") => `<h1>Sign in</h1><p role="alert">${asText(error)}</p>
  <form method="post" action="/login"><label>User name <input name="user"></label>
  <label>Password <input name="password" type="password"></label><button>Sign in</button></form>
  <a href="/privacy">Privacy</a>`;

const ASK_CODE = `<h1>Two-factor authentication</h1><form method="post" action="/code">
  <label>One-time code <input name="code" autocomplete="one-time-code" required></label>
  <button>Verify</button></form>`;

const PRIVATE = {
  "/office": `<h1>Harbour office</h1><a href="/office/new">Add mooring</a>`,
  "/office/new": `<h1>Add mooring</h1><form method="post">
    <label>Name <input name="name"></label><button>Save</button></form>`,
};

/** `ada` signs in with the password, and `otto` needs a one-time code too. */
export async function startGuardedSite() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const { method, url, headers } = request;
    const isSignedIn = headers.cookie?.includes(COOKIE) ?? false;
    requests.push({ method, url, isSignedIn, text: JSON.stringify([url, headers, body]) });
    const show = (page, status = 200) => {
      response.writeHead(status, { "content-type": "text/html; charset=utf-8" });
      response.end(`<!doctype html><title>${/<h1>(.*?)</.exec(page)[1]}</title>${page}`);
    };
    const send = (location, more) => response.writeHead(303, { location, ...more }).end();
    const admit = () => send("/office", { "set-cookie": `sid=${COOKIE}; HttpOnly` });
    const { user, password, code } = Object.fromEntries(new URLSearchParams(body));

    if (url === "/") return show(`<h1>Harbour</h1><a href="/login">Sign in</a>`);
    if (url === "/privacy") return show("<h1>Privacy</h1><p>We keep nothing.</p>");
    if (url === "/code") return isCurrent(code) ? admit() : show(ASK_CODE);
    if (url === "/login" && method === "GET") return show(signIn());
    if (url === "/login" && password === PASSWORD) return user === "otto" ? send("/code") : admit();
    // Careless sites repeat what was typed.
    if (url === "/login") return show(signIn(`Wrong password: ${password} ${MARKUP}`));
    if (!PRIVATE[url]) return show("<h1>Not found</h1>", 404);
    return isSignedIn ? show(PRIVATE[url]) : send("/login");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const close = () => server.close().closeAllConnections();
  return { host, origin: `http://${host}`, start: `http://${host}/office`, requests, close };
}
