import { expect, inspect, saved, test } from "./harness.mjs";
import { MARKUP } from "./site.mjs";

const parts = (page) => ({
  json: page.getByLabel("The flow as JSON"),
  verdict: page.locator(".verdict"),
  log: page.getByRole("list", { name: "Log" }),
  button: (name) => page.getByRole("button", { name, exact: true }),
});

test("the outline and the JSON are one document, which is checked as it is typed", async ({
  page,
  site,
  serve,
}) => {
  const { json, verdict, log, button } = parts(page);
  const steps = async () => JSON.parse(await json.inputValue()).steps;
  await page.goto(`${(await serve(site.home)).url}#/flows?draft=1`);
  await page.getByLabel("Kind of step").selectOption("log");
  await button("Add step").click();
  await expect(verdict).toContainText("Step 2: Log needs “Message”");
  await expect(page.locator(".step.wrong")).toContainText("Message");
  await expect(button("Save")).toBeDisabled();
  await inspect(page);
  await page.getByLabel("Message (required)").fill(MARKUP);
  await button("Move Log up").click();
  expect(await steps()).toEqual([
    { op: "log", message: MARKUP },
    { op: "goto", url: site.url },
  ]);
  await page.reload();
  await expect(page.locator(".gist").first()).toHaveText(MARKUP);

  await expect(page.getByLabel("Dry run")).toBeDisabled();
  await button("Dry run").click();
  await expect(log).toContainText(MARKUP);
  await expect(page.getByText("nothing was opened")).toBeVisible();
  await inspect(page);
  const real = { doc: JSON.parse(await json.inputValue()), dry_run: false };
  expect(
    (await page.request.post(new URL("/app/run", page.url()).href, { data: real })).status(),
  ).toBe(403);

  await json.fill('{"name": "odd", "steps": [null, {"op": "fly"}], "inputs": 3}');
  await expect(page.locator(".op")).toHaveText(["Unknown", "Unknown"]);
  await json.fill("{");
  await expect(verdict).toContainText("This is not JSON");
});

test("a saved flow fetches new files once, and keeps its runs and its ledger", async ({
  page,
  site,
  serve,
}) => {
  const { json, log, button } = parts(page);
  const body = [{ op: "download", href: "${item.href}" }];
  const steps = [
    { op: "goto", url: `${site.url}invoices` },
    { op: "for_each", match: { kind: "download" }, body },
  ];
  await page.goto(`${(await serve(site.home, "--enable-flows")).url}#/flows`);
  await page.getByRole("link", { name: "New flow" }).click();
  await json.fill(JSON.stringify({ name: "invoices", description: MARKUP, steps }));
  await button("Save").click();
  await expect(page.getByRole("heading", { name: "invoices" })).toBeVisible();
  await page.getByLabel("Dry run").uncheck();
  for (const counts of ["2 new, 0 duplicate", "0 new, 2 duplicate"]) {
    await button("Run").click();
    await expect(page.getByText(`Files: ${counts}`)).toBeVisible();
    await expect(button("Stop")).toBeHidden();
  }
  await page.getByRole("link", { name: "Runs" }).click();
  await expect(page.locator("tbody tr")).toHaveCount(2);
  await expect(log).toContainText("Duplicate");
  await inspect(page);
  await page.getByRole("link", { name: "Files" }).click();
  expect(await saved(page, page.getByRole("row", { name: "june.csv" }).getByRole("button"))).toBe(
    "/june.csv",
  );
  await inspect(page);

  await page.getByRole("link", { name: "All flows" }).click();
  await expect(page.getByRole("table")).toContainText(MARKUP);
  await page.getByRole("link", { name: "New flow" }).click();
  await page.getByLabel("Name", { exact: true }).fill("invoices");
  await button("Save").click();
  await expect(page.getByRole("alert")).toContainText("already");
  await page.getByRole("link", { name: "All flows" }).click();
  await page.getByRole("table").getByRole("link", { name: "invoices" }).click();
  page.once("dialog", (dialog) => dialog.accept());
  await button("Delete").click();
  await expect(page.getByRole("heading", { name: "No flows yet" })).toBeVisible();
});

test("a flow writes only when it declares that and the run allows it", async ({
  page,
  site,
  serve,
}) => {
  const { log, button } = parts(page);
  await page.goto(
    `${(await serve(site.home, "--enable-flows", "--allow-writes")).url}#/ask?q=add+a+boat`,
  );
  await page.getByRole("link", { name: "Make a flow" }).click();
  await page.locator(".toggle").click();
  await button("Add field").click();
  await page.getByLabel("Label", { exact: true }).fill("Name");
  await page.getByLabel("Value", { exact: true }).fill("Tern");
  await page.getByLabel("Submit", { exact: true }).check();
  await expect(page.getByLabel("Allow submitting")).toBeDisabled();
  await page.getByLabel("Submit forms").check();
  await page.getByLabel("Dry run").uncheck();
  await button("Run").click();
  await expect(log).toContainText("Skipped");
  await expect(button("Stop")).toBeHidden();
  expect(site.writes).toEqual([]);

  await page.getByLabel("Allow submitting").check();
  await button("Run").click();
  await expect.poll(() => site.writes).toEqual(["POST /boats/new"]);
  site.writes.length = 0;
});

test("a run is stopped, and is kept as aborted", async ({ page, site, serve }) => {
  const { json, log, button } = parts(page);
  const steps = [
    { op: "goto", url: site.url },
    { op: "log", message: "Waiting" },
    { op: "wait", ms: 200_000 },
  ];
  await page.goto(`${(await serve(site.home, "--enable-flows")).url}#/flows?draft=1`);
  await json.fill(JSON.stringify({ name: "slow", steps }));
  await page.getByLabel("Dry run").uncheck();
  await button("Run").click();
  await expect(log).toContainText("Waiting");
  await button("Stop").click();
  const runs = async () =>
    (await page.request.get(new URL("/app/flows/slow/runs", page.url()).href)).json();
  await expect.poll(runs).toMatchObject([{ status: "aborted" }]);
});
