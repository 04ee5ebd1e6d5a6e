import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

import { KEY, STAND_INS } from "./chat-models.mjs";
import { test as base, expect, inspect } from "./harness.mjs";
import { MARKUP } from "./site.mjs";

const PWG = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "pwg"))
  .find((file) => statSync(file, { throwIfNoEntry: false })?.isFile());

const siteFolder = (site) => join(site.home, "sites", site.host.replace(":", "+"));

/** None of the user's own keys or back ends reach the server. */
const environment = (site, variables) => ({ PWG_HOME: site.home, ...variables });

/** Turns the masking of e-mail addresses on, or with `--off` off. */
const maskEmails = (site, ...flags) =>
  execFileSync(PWG, ["secret", "mask", "emails", ...flags], {
    env: environment(site),
    stdio: "pipe",
  });

const test = base.extend({
  /** Starts a server whose model is a stand-in, and gives both, with a client for the chats. */
  withModel: async ({ site }, use) => {
    const started = [];
    await use(async (kind, variables = {}) => {
      const model = await STAND_INS[kind]();
      const env = environment(site, { ...model.variables, PWG_LOG: "debug", ...variables });
      const server = spawn(PWG, ["serve", "--port=0"], { env });
      started.push({ model, server, ended: once(server, "exit") });
      let printed = "";
      for (const stream of [server.stdout, server.stderr])
        stream.on("data", (it) => (printed += it));
      await expect.poll(() => printed, { intervals: [20] }).toMatch(/#token=.*turns it off/s);
      const [urlWithToken, url, token] = /(http\S+)#token=(\S+)/.exec(printed);
      const client = (token) => chatClient(`${url}app/sites/${site.host}/chats`, token);
      return { model, server, url, urlWithToken, printed: () => printed, client, ...client(token) };
    });
    for (const { model, server, ended } of started) {
      server.kill();
      await ended;
      model.close();
    }
  },
});

test.afterEach(({ site }) => {
  rmSync(join(siteFolder(site), "chats"), { recursive: true, force: true });
});

function chatClient(root, token) {
  const call = (path, method = "GET", body, signal) => {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    return fetch(root + path, { method, headers, body: JSON.stringify(body), signal });
  };
  const read = async (...args) => (await call(...args)).json();
  const create = async () => (await read("", "POST")).id;
  const start = async (id, message, signal) => {
    const { disclosure } = (await read("")).model ?? {};
    return call(`/${id}/messages`, "POST", { disclosure, ...message }, signal);
  };
  /** The stored turn, or the failure. */
  const ask = async (message, id) => {
    const lines = await (await start(id ?? (await create()), message)).text();
    expect(lines).not.toContain(KEY);
    const { result, failure } = JSON.parse(lines.trim().split("\n").at(-1));
    return result ?? failure;
  };
  return { call, read, create, start, ask };
}

const replyEnded = (page) => page.getByRole("button", { name: "Send", exact: true }).waitFor();

const controls = (page) => ({
  async say(text) {
    await replyEnded(page);
    await page.getByLabel("Message", { exact: true }).fill(text);
    await page.keyboard.press("Enter");
  },
  reply: page.locator(".turn").last(),
  chats: page.getByRole("navigation", { name: "Chats" }).getByRole("link"),
  press: (name) => page.getByRole("button", { name, exact: true }).click(),
});

const kinds = (turn) => turn.parts.map(({ kind }) => kind);

test("with no model, chats answer from the graph, and are kept, renamed and deleted", async ({
  page,
  site,
  serve,
}) => {
  const { say, reply, chats, press } = controls(page);
  await page.goto(`${(await serve(site.home)).url}#/chat`);
  await expect(page.getByText("Nothing leaves the server")).toBeVisible();
  await say("How do I add a boat?");
  await expect(reply.locator(".steps strong").last()).toHaveText(`Add boat ${MARKUP}`);
  await say("Kittiwake");
  await expect(reply.locator("mark")).toHaveText("Kittiwake");
  await reply.locator(".picks button").first().click();
  await reply.getByRole("button", { name: "Show me" }).click();
  await expect(reply.locator(".strip button")).toHaveCount(2);
  await say("zeppelin");
  await expect(reply).toContainText("no control and no text like this");

  await replyEnded(page);
  await press("Rename");
  await page.getByLabel("Name", { exact: true }).fill("x".repeat(81));
  await press("Save");
  await expect(page.getByRole("alert")).toContainText("A name must have 1 to 80 characters");
  await page.getByLabel("Name", { exact: true }).fill(`Счета ${MARKUP}`);
  await press("Save");
  await expect(chats).toContainText([`Счета ${MARKUP}`]);
  const first = page.url();
  const file = join(siteFolder(site), "chats", `${/chat=([\w-]+)/.exec(first)[1]}.json`);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  await page.getByRole("link", { name: "New chat" }).click();
  await expect(page.locator(".turn")).toHaveCount(0);
  await say("delete a boat's invoices");
  await expect(reply).toContainText("There is no sure answer");
  await reply.locator(".picks button").first().click();
  await expect(reply.getByRole("button", { name: "Show me" })).toBeVisible();
  await expect(chats).toContainText(["delete a boat's invoices", "Счета"]);

  const stored = JSON.parse(readFileSync(file, "utf8"));
  stored.turns[0].snapshot = "1-20200101T000000Z";
  stored.turns[0].parts.push({ kind: "note", text: "raise --max-states" });
  writeFileSync(file, JSON.stringify(stored));
  await page.goBack();
  await page.reload();
  await expect(page.locator(".asked")).toHaveText([
    "How do I add a boat?",
    "Kittiwake",
    "zeppelin",
  ]);
  await expect(page.locator(".turn").nth(1).getByRole("article")).toContainText("Boats");
  await expect(page.getByText("From an earlier crawl")).toHaveCount(1);
  await expect(page.getByText("Raise “Most screens”")).toBeVisible();
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.locator("main").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  await inspect(page);
  page.once("dialog", (dialog) => dialog.accept());
  await press("Delete");
  await expect(chats).toHaveCount(1);
  await page.goto(first);
  await expect(page.getByRole("alert")).toContainText("This site has no such chat");
});

for (const kind of Object.keys(STAND_INS)) {
  test(`${kind}: the model gets only the chat's tools, on the chat's site`, async ({
    site,
    withModel,
  }) => {
    const { model, ask, create, printed } = await withModel(kind);
    const writes = site.writes.length;
    expect(printed()).toMatch(new RegExp(`looks up are sent to .*${model.destination}`));
    const id = await create();
    model.play(
      { say: ["Глянем… ", "one moment."], calls: [["howto", { goal: "add a boat" }]] },
      {
        calls: [
          ["perform", { goal: "add a boat" }],
          ["howto", { goal: "add a boat", host: "other.test" }],
          ["list_forms", { graph: "graph.json" }],
          ["list_actions", { profile: "admin" }],
          ["flow_schema", {}],
          ["propose_flow", { doc: { name: "odd", steps: [{ op: "fly" }] } }],
        ],
      },
      { say: ["Here ", "it is."] },
    );
    const turn = await ask({ text: "/add a boat for @skipper" }, id);
    expect(turn).toMatchObject({ ending: "complete", model: "stand-in", failure: null });
    expect(kinds(turn).join(" ")).toBe(`text lookup routes${" lookup".repeat(6)} text`);
    expect(turn.parts[0].text).toBe("Глянем… one moment.");
    expect(turn.parts[2].routes[0].answer.trigger_label).toBe(`Add boat ${MARKUP}`);
    expect(turn.parts.filter((part) => part.is_refused).map(({ tool }) => tool)).toEqual([
      "perform",
      "howto",
      "list_forms",
      "list_actions",
    ]);
    const { tools, results, model: name } = model.seen();
    expect(name).toBe("stand-in");
    expect(tools.map(({ name }) => name).join(" ")).toBe(
      "howto find_content list_actions list_forms list_content graph_summary flow_schema propose_flow",
    );
    const offered = tools.flatMap(({ schema }) => Object.keys(schema.properties));
    expect(offered.filter((name) => /host|graph|snapshot|profile/.test(name))).toEqual([]);
    expect(JSON.parse(results[0]).results[0].steps).toHaveLength(3);
    expect(results[1]).toMatch(/no such tool/i);
    expect(JSON.parse(results[5]).format.ops.length).toBeGreaterThan(5);
    expect(JSON.parse(results[6])).toMatchObject({
      status: "invalid",
      path: expect.stringContaining("steps[0]"),
    });
    expect(site.writes).toHaveLength(writes);

    model.play({ say: ["Yes."] });
    await ask({ text: "Really?" }, id);
    expect(model.seen().messages).toEqual([
      "/add a boat for @skipper",
      expect.stringContaining("Here it is."),
      "Really?",
    ]);
  });

  test(`${kind}: a reply that is refused, broken, endless or stopped says so`, async ({
    withModel,
  }) => {
    const { model, ask, create, start, read, printed } = await withModel(kind);
    const [say, calls] = [["Half a"], [["howto", { goal: "add a boat" }]]];
    const cases = [
      [[{ refuse: 401 }], "failed", /401/],
      [[{ refuse: 500 }], "failed", /500.*Refused \[masked\]/],
      [[{ refuse: 429 }], "failed", /rate limit|429/],
      [[{ refuse: 429 }, { say }], "complete", /^$/],
      [[{}], "failed", /empty/],
      [[{ say, calls, end: "broken" }], "cut", /broke off/],
      [[{ say, calls, end: "closed" }], "cut", /broke off/],
      [[{ say, end: "error" }], "cut", /Overloaded \[masked\]/],
      [[{ say, calls, end: "length" }], "cut", /limit on length/],
    ];
    for (const [script, ending, cause] of cases) {
      model.play(...script);
      const turn = await ask({ text: "Hello" });
      expect([turn.ending, turn.failure?.error ?? ""]).toEqual([
        ending,
        expect.stringMatching(cause),
      ]);
      expect(turn.parts.map(({ text }) => text)).toEqual(ending === "failed" ? [] : say);
    }

    model.play({ calls: Array(4).fill(["flow_schema", {}]) });
    const endless = await ask({ text: "Hello" });
    expect(endless.failure.error).toContain("after 10 rounds");
    expect(kinds(endless).filter((kind) => kind === "lookup")).toHaveLength(30);
    expect(model.seen().rounds).toBe(10);

    model.play({ say, end: "held" });
    const [id, stop] = [await create(), new AbortController()];
    const { body } = await start(id, { text: "Hello" }, stop.signal);
    for await (const lines of body
      .pipeThrough(new TextDecoderStream())
      .values({ preventCancel: true })) {
      if (lines.includes("Half a")) break;
    }
    const last = async () => (await read(`/${id}`)).turns[0];
    expect([model.isHeld(), (await last()).ending]).toEqual([true, "running"]);
    stop.abort();
    await expect.poll(last).toMatchObject({ ending: "stopped", parts: [{ text: "Half a" }] });
    await expect.poll(model.isHeld).toBe(false);
    expect(printed()).not.toContain(KEY);
  });
}

test("claude runs without its own tools, settings and hooks, or not at all", async ({
  withModel,
}) => {
  const { model, ask } = await withModel("claude", { PWG_PASSWORD: "rope-walk-9" });
  model.play({ say: ["Yes."] });
  await ask({ text: "/init @notes.txt" });
  const { flags, env, input, files } = model.seen();
  const value = (flag) => flags[flags.indexOf(flag) + 1];
  expect(["--tools", "--setting-sources", "--permission-mode"].map(value)).toEqual([
    "",
    "",
    "dontAsk",
  ]);
  expect(JSON.parse(value("--settings"))).toEqual({ disableAllHooks: true });
  expect(flags).toEqual(
    expect.arrayContaining(["--strict-mcp-config", "--no-session-persistence"]),
  );
  expect(Object.keys(env).filter((name) => name.startsWith("PWG_"))).toEqual([]);
  expect(input).not.toMatch(/^\/|@/);
  expect(files).toEqual(["tools"]);

  model.play({ ownTools: ["Bash"], say: ["Yes."] });
  const turn = await ask({ text: "Hello" });
  expect(turn).toMatchObject({ ending: "failed", parts: [] });
  expect(turn.failure.error).toContain("kept its own tool Bash");
});

test("a long wait and a redirect are not followed, and sizes are bounded", async ({
  withModel,
}) => {
  const { model, ask, create } = await withModel("openai");
  model.play({ refuse: 429, wait: 3600 });
  expect((await ask({ text: "Hello" })).failure.hint).toBe("Try again in 3600 s.");
  model.play({ refuse: 307 });
  expect((await ask({ text: "Hello" })).failure.error).toContain("307");
  expect(model.seen().rounds).toBe(1);

  const doc = { name: "long", steps: [{ op: "log", message: "x" }] };
  const calls = [
    ["howto", "{not JSON"],
    ["propose_flow", { doc, note: "x".repeat(30_000) }],
  ];
  const id = await create();
  model.play({ calls }, { say: ["y".repeat(60_000), "z".repeat(60_000)] });
  expect((await ask({ text: "Hello" }, id)).failure.error).toContain("over 100 kB");
  expect(model.seen().results[0]).toContain("not a JSON object");
  expect(model.seen().results[1]).toMatch(/^.{24001}\nThe result is cut/);
  model.play({ say: ["Yes."] });
  expect((await ask({ text: "Again" }, id)).parts[1].text).toContain(
    "not given its first 1 question",
  );
  expect(model.seen().messages).toEqual(["Again"]);
  expect((await ask({ text: "x".repeat(4001) })).error).toContain("1 to 4000 characters");
});

test("a model, and the chats that used one, need the token and stay in their profile", async ({
  site,
  withModel,
}) => {
  const { model, ask, create, read, start, client, server } = await withModel("anthropic");
  const [guest, id] = [client(), await create()];
  model.play({ say: ["Yes."] });
  expect((await guest.ask({ text: "Hello" }, id)).status).toBe("unauthorized");
  expect((await ask({ text: "Hello", disclosure: "elsewhere" }, id)).error).toContain(
    "has changed",
  );
  expect(kinds(await guest.ask({ text: "add a boat", disclosure: null }, id))).toEqual(["routes"]);
  expect(model.seen()).toBe(false);

  maskEmails(site);
  await ask({ text: "Is it ada@example.org?" }, id).finally(() => maskEmails(site, "--off"));
  expect(model.seen().messages.at(-1)).toBe("Is it [email]?");
  expect(await guest.read("")).toMatchObject({ chats: [], hidden: 1 });
  for (const call of [
    [`/${id}`],
    [`/${id}`, "DELETE"],
    [`/${id}/name`, "POST", { name: "Mine" }],
  ]) {
    expect((await guest.call(...call)).status).toBe(401);
  }
  expect((await guest.ask({ text: "Hello", disclosure: null }, id)).status).toBe("unauthorized");
  expect((await read("/..%2Fphrases")).status).toBe("not_found");

  const clerk = join(site.home, "profiles", "chat-clerk");
  const copy = siteFolder({ ...site, home: clerk });
  mkdirSync(copy, { recursive: true });
  cpSync(join(siteFolder(site), "snapshots"), join(copy, "snapshots"), { recursive: true });
  const listed = await read("?profile=chat-clerk").finally(() =>
    rmSync(clerk, { recursive: true }),
  );
  expect(listed.chats).toEqual([]);

  model.play({ say: ["Half a"], end: "held" });
  const response = await start(id, { text: "Hello" });
  await expect.poll(model.isHeld).toBe(true);
  server.kill("SIGKILL");
  await response.text().catch(() => {});
  const next = await withModel("anthropic");
  await expect.poll(async () => (await next.read(`/${id}`)).turns[2].ending).toBe("cut");

  writeFileSync(join(siteFolder(site), "chats", `${id}.json`), "{");
  expect((await next.read("")).chats).toEqual([{ id, is_damaged: true }]);
  expect((await next.call(`/${id}`, "DELETE")).status).toBe(200);
});

test("the server says why it has a model, and refuses settings that it cannot use", async ({
  site,
  withModel,
}) => {
  const { printed, model } = await withModel("anthropic");
  expect(printed()).toContain("because ANTHROPIC_API_KEY is set");
  const cases = [
    [
      { ...model.variables, PINCHTAB_UI_CHAT_BACKEND: "nnoe" },
      'PINCHTAB_UI_CHAT_BACKEND is "nnoe"',
    ],
    [{ PINCHTAB_UI_CHAT_BACKEND: "api" }, "ANTHROPIC_API_KEY is not set"],
    [{ PINCHTAB_UI_CHAT_BACKEND: "openai" }, "model is not named"],
    [{ PINCHTAB_UI_CHAT_BACKEND: "claude", PATH: site.home }, "no program called claude"],
  ];
  for (const [variables, cause] of cases) {
    const env = environment(site, variables);
    const { status, stderr } = spawnSync(PWG, ["serve", "--port=0"], { env, timeout: 60_000 });
    expect([status, String(stderr)]).toEqual([1, expect.stringContaining(cause)]);
  }
});

test("the page says what is sent where, streams safe Markdown, and stops", async ({
  page,
  withModel,
}) => {
  const { say, reply, press } = controls(page);
  const { model, url, urlWithToken } = await withModel("anthropic");
  await page.goto(`${url}#/chat`);
  await expect(page.getByText("Nothing leaves the server")).toBeVisible();
  await page.getByText("Give the server's token to ask stand-in").click();
  await page.getByLabel("Token").fill(urlWithToken);
  await press("Open");
  await expect(page.locator(".disclosure")).toContainText(`stand-in at ${model.destination}`);

  const links = `![picture](${url}a.png) [link](javascript:pwned=1)`;
  const calls = [
    ["howto", { match: "^Add boat", avoid: ["/invoices", "Invoices"] }],
    ["flow_run", {}],
  ];
  model.play(
    { calls },
    { say: [`**Bold** ${MARKUP} ${links}\n\n`, "3. Click “Sink”"], end: "held" },
  );
  await say("I bought a boat");
  await expect(reply.locator(".written ol[start='3']")).toHaveText("Click “Sink”");
  await expect(reply.locator(".written strong")).toHaveText("Bold");
  await expect(reply.locator(".written")).toContainText(`${MARKUP} picture (${url}a.png) link`);
  await expect(reply.locator(".written :is(a, img, script)")).toHaveCount(0);
  await expect(reply).toContainText("Refused The model asked for flow_run");
  await expect(reply.getByRole("button", { name: "Show me" })).toHaveCount(1);
  await expect(reply.getByRole("link", { name: "Make a flow" })).toHaveCount(0);
  await press("Stop");
  await expect(reply).toContainText("Stopped before the end");

  model.play({ say: ["Half a"], end: "closed" });
  await press("Ask again");
  await expect(reply).toContainText("This reply was cut short");
  await page.reload();
  await expect(page.locator(".turn")).toContainText(["Stopped before the end", "cut short"]);

  model.play({ say: ["Unasked"] });
  await page.getByLabel("Ask stand-in").uncheck();
  await expect(page.locator(".disclosure")).toContainText("Nothing leaves the server");
  await say("add a boat");
  await expect(reply.getByRole("article")).toBeVisible();
  expect(model.seen()).toBe(false);

  // The Live view is given the model's arguments, which here have no goal.
  await page.route("**/app/live-show", (route) => route.abort());
  const walked = page.waitForRequest("**/app/live-show");
  await page.getByRole("link", { name: "Walk it live" }).first().click();
  expect((await walked).postDataJSON()).toMatchObject({ ...calls[0][1], goal: null });
});

test("in Flows it drafts into the editor from the current document, and saves nothing", async ({
  page,
  withModel,
}) => {
  const { say, reply, press } = controls(page);
  const { model, url, urlWithToken } = await withModel("openai");
  const json = page.getByLabel("The flow as JSON");
  const inEditor = async () => JSON.parse(await json.inputValue());
  const steps = [{ op: "log", message: "mine" }];
  const capabilities = { allow_submit: true };
  const doc = {
    name: "Drafted",
    capabilities,
    steps: [...steps, { op: "do", goal: "add a boat" }],
  };
  const proposal = { calls: [["propose_flow", { doc }]] };
  await page.goto(urlWithToken);
  await page.getByRole("link", { name: "Flows", exact: true }).click();
  await page.getByRole("link", { name: "New flow" }).click();
  await json.fill(JSON.stringify({ name: "Begun", steps }));
  const begun = page.url();
  await page.getByRole("link", { name: "Chat", exact: true }).click();
  model.play(proposal, { say: ["Done."] });
  await say("Write a flow");
  await expect(reply).toContainText("May write to the site");
  await replyEnded(page);
  await press("Open in Flows");
  await expect.poll(inEditor).toEqual(doc);

  await json.fill(JSON.stringify({ name: "Mine", steps }));
  model.play(proposal, { say: ["Done."] });
  await say("Also add a boat");
  await expect.poll(inEditor).toEqual(doc);
  expect(model.seen().messages.at(-1)).toContain(JSON.stringify({ name: "Mine", steps }));
  await press("Put back what was there");
  expect(await inEditor()).toEqual({ name: "Mine", steps });

  model.play(proposal, { say: ["Done."], end: "held" });
  await say("Once more");
  await expect.poll(model.isHeld).toBe(true);
  await json.fill(JSON.stringify({ name: "Edited", steps }));
  model.release();
  await expect(page.getByText("your edits were kept")).toBeVisible();

  await page.getByLabel("Ask stand-in").uncheck();
  await say("add a boat");
  await expect.poll(inEditor).toEqual({ name: "Edited", steps: doc.steps });
  await say("delete a boat's invoices");
  await reply.locator(".picks button").first().click();
  await replyEnded(page);
  await press("Add this step");
  await expect
    .poll(async () => (await inEditor()).steps[2])
    .toEqual({ op: "do", action: expect.any(String) });
  const { saved } = await (await page.request.get(`${url}app/flows`)).json();
  expect(saved.filter(({ name }) => /Drafted|Mine|Edited/.test(name))).toEqual([]);
  await page.goto(begun);
  await expect.poll(inEditor).toEqual({ name: "Begun", steps });
});

test("adding a step by chat changes nothing else in a flow, and Save keeps the chat", async ({
  page,
  site,
  serve,
}) => {
  const { say, reply, press } = controls(page);
  const json = page.getByLabel("The flow as JSON");
  const flow = (value) => `{"name": "Priced", "steps": [{"op": "log", "message": ${value}}]}`;
  await page.goto(`${(await serve(site.home)).url}#/flows?draft=1`);
  await page.getByText("Draft with chat").click();
  await json.fill('{"name": "Priced", "steps": [{"op": "for_each"}]}');
  await say("add a boat");
  await expect(reply).toContainText("Step 1: For each needs");

  await json.fill(flow('"ada@example.org"'));
  maskEmails(site);
  await say("add a boat")
    .then(() => replyEnded(page))
    .finally(() => maskEmails(site, "--off"));
  await expect(page.getByText("so your flow was kept")).toBeVisible();
  await expect(json).toHaveValue(flow('"ada@example.org"'));

  await json.fill(flow("1.10"));
  await say("add a boat");
  await expect(json).toHaveValue(/"message": "1.10".*"op": "do"/s);
  await press("Save");
  await page.getByRole("button", { name: "Delete" }).waitFor();
  await expect(page.locator(".turn")).toHaveCount(3);
  page.once("dialog", (dialog) => dialog.accept());
  await press("Delete");
  await expect(page.getByRole("heading", { name: "Flows", exact: true, level: 1 })).toBeVisible();
});
