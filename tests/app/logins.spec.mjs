import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { COOKIE, PASSWORD, SEED, startGuardedSite } from "./guarded-site.mjs";
import { test as base, expect, inspect } from "./harness.mjs";
import { MARKUP } from "./site.mjs";

const WRONG = "low-water-77";
const TOKEN_VALUE = "api-key-5d20e8";
const SECRETS = [PASSWORD, WRONG, SEED, COOKIE, TOKEN_VALUE];

/** The files that may hold a secret where there is no keyring. */
const STORE = /sessions\/[^/]+\.(login|json)$|secrets\.json$/;

const filesOf = (home) =>
  readdirSync(home, { recursive: true })
    .map((name) => join(home, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());

const leaks = (text) => SECRETS.filter((secret) => text.includes(secret));

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
const test = base.extend({
  office: async ({}, use) => {
    const site = await startGuardedSite();
    await use(site);
    site.close();
  },

  home: async ({}, use) => {
    const home = mkdtempSync(join(tmpdir(), "pwg-logins-"));
    await use(home);
    rmSync(home, { recursive: true, maxRetries: 5 });
  },

  /** A server on an empty data folder. No answer, log or other file of it may hold a secret. */
  app: async ({ home, serve, page }, use) => {
    const flags = ["-vv", "--enable-crawl", "--enable-flows"];
    const { url, urlWithToken, server } = await serve(home, ...flags);
    const said = [];
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (it) => said.push(it));
    await page.route(/\/(app|api)\//, async (route) => {
      // A call fails if the page has dropped it.
      const response = await route.fetch({ timeout: 0 }).catch(() => null);
      said.push(await response?.text().catch(() => ""));
      await (response ? route.fulfill({ response }) : route.abort()).catch(() => {});
    });
    const token = { authorization: `Bearer ${urlWithToken.split("#token=")[1]}` };
    const call = async (method, path, args, headers = {}) => {
      const body = args && JSON.stringify(args);
      const response = await fetch(new URL(path, url), { method, body, headers });
      const text = await response.text();
      said.push(text);
      return { code: response.status, ...JSON.parse(text.trim().split("\n").at(-1)) };
    };
    await use({
      url,
      urlWithToken,
      call,
      /** Calls a tool as any program on the machine can, with no token. */
      tool: (name, args) => call("POST", `/api/${name}`, args),
      withToken: (method, path, args) => call(method, path, args, token),
      async open(params = {}) {
        await page.goto(urlWithToken);
        await expect(page.getByRole("navigation", { name: "Views" })).toBeVisible();
        await page.goto(`${url}#/logins?${new URLSearchParams(params)}`);
      },
    });
    expect(leaks(said.join("\n") + (await page.content()) + page.url())).toEqual([]);
    for (const file of filesOf(home)) {
      if (STORE.test(file)) expect(statSync(file).mode & 0o077, file).toBe(0);
      else expect(leaks(readFileSync(file, "latin1")), file).toEqual([]);
    }
  },
});

const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

async function fillIn(page, fields) {
  for (const [name, value] of Object.entries(fields)) {
    await page.getByLabel(name, { exact: true }).fill(value);
  }
}

async function crawlToEnd(app, args) {
  let job = await app.tool("crawl", args);
  while (job.status === "running") {
    job = await app.tool("job_status", { job: job.job, wait_seconds: 10 });
  }
  return job;
}

test("a first crawl leads to a login, which signs in crawls, Show me, perform and flows", async ({
  page,
  app,
  office,
}) => {
  const { host, start } = office;
  const card = page.getByRole("region", { name: `${host}, profile clerk` });
  const crawl = page.getByRole("region", { name: `${host} clerk` });
  const report = async () =>
    (await app.call("GET", "/app/sites?profile=clerk")).hosts[0].summary.meta;
  await page.goto(`${app.url}#/crawl?profile=clerk`);
  await fillIn(page, { "Start address": start });
  await press(page, "Start crawl");
  await expect(crawl.getByRole("status")).toHaveText("Needs a login");
  await expect(page.locator("main")).not.toContainText("Complete");
  await expect(crawl.locator(".callout", { hasText: "a login" })).toHaveCount(1);
  expect(await report()).toMatchObject({ needs_login: true, signed_in: false, complete: false });

  await crawl.getByRole("link", { name: "Set up a login" }).click();
  await fillIn(page, { Token: `${app.url}#token=100%` });
  await press(page, "Open");
  await expect(page.getByText("The server did not take the last token")).toBeVisible();
  await fillIn(page, { Token: app.urlWithToken });
  await press(page, "Open");
  await expect(card).toContainText("Needs a login");
  await expect(page.getByLabel("Start address")).toHaveValue(start);
  await expect(page.getByLabel("Profile", { exact: true }).last()).toHaveValue("clerk");
  await fillIn(page, { "User name": "ada", Password: WRONG });
  await press(page, "Save login");
  await expect(card).toContainText("It has not been tried yet");
  await expect(card).toContainText("No system keyring took the password");
  await press(card, "Test login");
  await expect(card.getByRole("alert")).toContainText(`Wrong password: [masked] ${MARKUP}`);
  await expect(card.getByRole("alert")).toContainText("Check the user name, the password");

  await card.getByRole("link", { name: "Change" }).click();
  await expect(page.getByLabel("User name")).toHaveValue("ada");
  await expect(page.getByLabel("Password", { exact: true })).toHaveValue("");
  await inspect(page);
  await fillIn(page, { Password: PASSWORD });
  await press(page, "Save login");
  await expect(card).toContainText("Saved.");

  await card.getByRole("link", { name: "Crawl this site" }).click();
  await press(page, "Start crawl");
  await expect(crawl.getByRole("status").first()).toHaveText("Complete");
  expect(await report()).toMatchObject({ signed_in: true, complete: true, states: 2 });
  expect(await report()).not.toHaveProperty("needs_login");
  const goal = "add a mooring";
  const flow = { name: "Look", host, steps: [{ op: "goto", url: `${start}/new` }] };
  for (const [path, args] of [
    ["/app/show?profile=clerk", { host, goal, steps: [] }],
    ["/api/perform", { host, goal, profile: "clerk" }],
    ["/app/run", { doc: flow, profile: "clerk" }],
  ]) {
    office.requests.length = 0;
    const answer = await app.call("POST", path, args);
    const seen = office.requests.filter(({ url }) => url === "/office/new");
    expect(seen.at(-1)?.isSignedIn, `${path}: ${JSON.stringify(answer)}`).toBe(true);
  }

  await page.goto(`${app.url}#/logins`);
  page.once("dialog", (dialog) => dialog.accept());
  await press(card, "Remove the password");
  await expect(card).toContainText("No login is saved");
  expect((await crawlToEnd(app, { start, profile: "clerk" })).cause).toBe("login_needed");
});

test("a site that only offers to sign in needs a login too", async ({ app, office }) => {
  const { report } = await crawlToEnd(app, { start: office.origin, exclude: ["*/privacy"] });
  expect(report).toMatchObject({ needs_login: true, stopped: "only-login-form" });
  expect(report.warnings.join()).toContain("leads only to a login");
});

test("a one-time code is asked for by name, and given from a saved key", async ({
  page,
  app,
  office,
}) => {
  await app.open();
  await fillIn(page, { "Start address": office.start, "User name": "otto", Password: PASSWORD });
  await press(page, "Save login");
  await press(page, "Test login");
  await expect(page.getByRole("alert")).toContainText("asks for a one-time code");

  await press(page, "Add a login");
  await fillIn(page, { "Start address": office.start });
  await expect(page.getByLabel("User name")).toHaveValue("otto");
  await page.getByText("One-time codes and the sign-in page").click();
  await fillIn(page, { "Authenticator key": "123456" });
  await press(page, "Save login");
  await expect(page.locator("form").getByRole("alert")).toContainText(
    "The authenticator key cannot be used",
  );
  await fillIn(page, { "Authenticator key": `otpauth://totp/Office:otto?secret=${SEED}` });
  await press(page, "Save login");
  await expect(page.getByText("otto · With an authenticator key")).toBeVisible();
  await press(page, "Test login");
  await expect(page.getByText("Signed in.")).toBeVisible();
});

test("a stored password goes to no other origin", async ({ home, app, office }) => {
  const other = await startGuardedSite();
  const save = (form) =>
    app.withToken("POST", "/app/logins/password", {
      start: office.start,
      username: "otto",
      ...form,
    });
  expect((await save({ password: PASSWORD, seed: SEED })).code).toBe(200);
  const file = filesOf(home).find((path) => path.endsWith(".login"));
  const before = readFileSync(file, "utf8");
  for (const [form, error] of [
    [{ login_page: other.start }, `the saved password is for ${office.origin}`],
    [{ start: office.start.replace("http:", "https:") }, "the saved password is for"],
    [{ login_page: other.start, password: WRONG }, "the saved authenticator key is for"],
    [{ start: other.start }, `no password is saved for ${other.host}`],
    [{ start: `http://otto:${PASSWORD}@${office.host}/` }, "start address holds a user name"],
    [{ login_page: "file:///login" }, "the sign-in page is not a web address"],
    [{ password: `${WRONG}\n` }, "the password holds a line break"],
    [{ remove_seed: WRONG }, "a wrong type at remove_seed"],
  ]) {
    expect((await save(form)).error).toContain(error);
  }
  expect(readFileSync(file, "utf8")).toBe(before);

  const named = await app.tool("crawl", { start: other.start, login_config: file });
  expect(named.status).toBe("forbidden");
  const { report } = await crawlToEnd(app, {
    start: other.start,
    reuse_login: true,
    max_states: 1,
  });
  expect(report).toMatchObject({ signed_in: false, needs_login: true });
  expect(other.requests.flatMap(({ text }) => leaks(text))).toEqual([]);
  other.close();

  await save({ login_page: other.start, password: WRONG, remove_seed: true });
  expect(leaks(readFileSync(file, "utf8"))).toEqual([WRONG]);
  writeFileSync(file, before.slice(0, -5));
  const { sites } = await app.withToken("GET", "/app/logins");
  expect(sites.find(({ host }) => host === office.host).saved[0].error).toContain("is damaged");
  expect((await crawlToEnd(app, { start: office.start })).error).toContain("is damaged");
});

test("a session is imported, and its test tells what it proves", async ({ page, app, office }) => {
  const cookiesTxt = (value) => `# Netscape\n127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t${value}\n`;
  const cookie = { name: "sid", value: COOKIE, domain: "127.0.0.1", path: "/", expires: -1 };
  const state = JSON.stringify({ cookies: [cookie, { ...cookie, domain: "ads.test" }] });
  const importFile = async (url, text) => {
    await page.goto(`${app.url}#/logins?${new URLSearchParams({ url, way: "file" })}`);
    const file = { name: "session", mimeType: "text/plain", buffer: Buffer.from(text) };
    await page.getByLabel("Session file", { exact: true }).setInputFiles(file);
    await press(page, "Import session");
  };
  const card = page.getByRole("region", { name: office.host });
  const expectVerdict = async (text) => {
    await expect(card).toContainText("Imported.");
    await press(card, "Test login");
    await expect(card).toContainText(text);
  };
  await app.withToken("POST", "/app/logins/password", { start: office.start, password: WRONG });
  await app.open();
  await importFile(office.origin, `sid=${COOKIE}`);
  await expect(page.getByRole("alert")).toContainText("Cannot import the session file: line 1");
  await importFile(office.start, cookiesTxt("spent"));
  await expectVerdict("The saved session has expired");
  await importFile(`${office.origin}/privacy`, cookiesTxt("spent"));
  await expectVerdict("pwg cannot tell whether it is signed in");
  await importFile(office.start, state);
  await expect(card).toContainText("Left out: 1 cookie of other sites (ads.test)");
  await expectVerdict("Signed in.");

  const inUse = card.getByRole("listitem").filter({ hasText: "In use" });
  await expect(inUse).toContainText("Session");
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.locator("main").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  await app.withToken("POST", "/app/logins/password", { start: office.start });
  await page.reload();
  await expect(inUse).toContainText("Password");
});

test("a named secret is saved and removed", async ({ page, app, office }) => {
  await app.open();
  await page.getByText("Named secrets").click();
  await fillIn(page, { Name: "api", "Site address": office.start, Value: TOKEN_VALUE });
  await press(page, "Save secret");
  await expect(page.getByText(`${office.origin} · In a file`)).toBeVisible();
  await expect(page.getByLabel("Value")).toHaveValue("");
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Remove the secret api");
  await expect(page.getByText(`${office.origin} · In a file`)).toBeHidden();
});

test("the view and each of its routes need the token", async ({ page, app, home }) => {
  for (const route of [
    "GET logins",
    "POST logins/password",
    "POST logins/session",
    "POST logins/test/127.0.0.1:1",
    "DELETE logins/sites/127.0.0.1:1/password",
    "GET secrets",
    "POST secrets",
    "DELETE secrets/api",
  ]) {
    const [method, path] = route.split(" ");
    expect((await app.call(method, `/app/${path}`)).code, route).toBe(401);
  }
  expect(filesOf(home)).toEqual([]);
  await page.goto(`${app.url}#/logins`);
  await expect(page.getByText("This view needs the server's token.")).toBeVisible();
});
