//! A timeline as a Playwright test. Every text goes through `js_string`, so none can become code.

use url::Url;

use super::Exported;
use crate::browser::{Key, VIEWPORT};
use crate::live::timeline::compare::is_id;
use crate::live::timeline::{Step, StoredElement, can_be_loaded, input_variable};
use crate::live::{Action, Fault, LiveError};
use crate::model::hash_route;
use crate::page::looks_like_token;
use crate::replay::{USE_SESSION, by_selector, js_string};
use crate::secrets::holds_mask;

/// The variable that lets the test write.
const ALLOW_WRITES: &str = "PWG_ALLOW_WRITES";

/// The test's time limit is this much for each step, on top of Playwright's usual one.
const STEP_MS: usize = 10_000;
const USUAL_MS: usize = 30_000;

/// Matches spaces and the characters of icon fonts.
const ICONS: &str = r"[\s\ue000-\uf8ff]*";

const INPUT_HELPER: &str = r#"
function input(name) {
  if (process.env[name] === undefined) throw new Error(`Set the environment variable ${name}.`);
  return process.env[name];
}
"#;

const TAB_HELPER: &str = r#"
async function newTab(context, tabs) {
  const find = () => context.pages().find((page) => !Object.values(tabs).includes(page));
  await expect.poll(() => Boolean(find()), { message: "a new tab opens" }).toBe(true);
  return find();
}
"#;

/// The lines of code for one step, or why there are none.
type Translated = Result<Vec<String>, &'static str>;

#[derive(Default)]
struct Writer {
    /// The environment variables that the test reads.
    variables: Vec<String>,
    /// The tab that `page` is, and whether the test has used another.
    tab: usize,
    uses_tabs: bool,
    /// Whether an earlier step has written, after which URLs may hold the ids of new records.
    has_written: bool,
    exported: Exported,
}

pub fn write(steps: &[Step]) -> Result<Exported, LiveError> {
    let first = steps.iter().find(|step| step.action.is_some());
    let first_tab = first.map_or(1, |step| step.tab);
    let (mut writer, mut body) = (Writer { tab: first_tab, ..Writer::default() }, Vec::new());
    if let Some(first) = first.filter(|step| !matches!(step.action, Some(Action::Open { .. }))) {
        if !can_be_loaded(&first.page) {
            let number = first.number;
            let cause =
                format!("a test cannot begin at step {number}: its page's URL was not kept");
            return Err(Fault::Unusable.because(cause));
        }
        body.push(format!("await page.goto({});", js_string(&first.page)));
    }
    for step in steps {
        match writer.step(step) {
            Ok(lines) => {
                let title = js_string(&format!("{}. {}", step.number, step.title()));
                body.push(format!("await test.step({title}, async () => {{"));
                body.extend(lines.iter().map(|line| format!("  {line}")));
                body.push("});".to_owned());
            }
            Err(why) => {
                body.push(format!("// {}", js_string(&writer.exported.omit(step, why, true))));
            }
        }
    }
    let Writer { variables, uses_tabs, has_written, mut exported, .. } = writer;
    let mut head = vec![format!("test.setTimeout({});", USUAL_MS + STEP_MS * steps.len())];
    head.extend(uses_tabs.then(|| format!("const tabs = {{ {first_tab}: page }};")));
    if !variables.is_empty() {
        exported.notes.push(format!("The test needs {} in its environment.", variables.join(", ")));
    }
    if has_written {
        exported.notes.push(format!("The test writes to the site, so it needs {ALLOW_WRITES}=1."));
    }
    exported.text = format!(
        "import {{ expect, test }} from \"@playwright/test\";\n{USE_SESSION}\
         test.use({{ viewport: {{ width: {}, height: {} }}, actionTimeout: {STEP_MS} }});\n{}{}\n\
         test(\"recording\", async ({{ page{} }}) => {{\n  {}\n}});\n",
        VIEWPORT.0,
        VIEWPORT.1,
        if variables.is_empty() { "" } else { INPUT_HELPER },
        if uses_tabs { TAB_HELPER } else { "" },
        if uses_tabs { ", context" } else { "" },
        [head, body].concat().join("\n  "),
    );
    Ok(exported)
}

impl Writer {
    /// What is set up before a step's action, the action, and the checks after it.
    fn step(&mut self, step: &Step) -> Translated {
        let action = self.action(step)?;
        let (outcome, mut lines, mut checks) = (&step.outcome, Vec::new(), Vec::new());
        lines.extend(self.switch_to(step.tab));
        if let Some(why) = step.write_reason() {
            let message = js_string(&format!("This step {why}. Set {ALLOW_WRITES}=1 to run it."));
            lines.push(format!(
                "if (process.env.{ALLOW_WRITES} !== \"1\") throw new Error({message});"
            ));
            self.has_written = true;
        }
        lines.extend(step.element.iter().chain(&step.drop_on).filter_map(row_check));
        if outcome.confirmed {
            lines.push("page.once(\"dialog\", (dialog) => dialog.accept());".to_owned());
        }
        let write =
            outcome.wrote.iter().chain(&outcome.blocked).find_map(|one| self.request_test(one));
        if let Some(test) = write.filter(|_| outcome.failed.is_empty()) {
            lines.push(format!(
                "const response = page.context().waitForEvent(\"response\", (response) => {test});"
            ));
            checks.push("expect((await response).status()).toBeLessThan(400);".to_owned());
        }
        if outcome.downloads > 0 {
            lines.push("const download = page.waitForEvent(\"download\");".to_owned());
            checks.push("expect(await (await download).failure()).toBeNull();".to_owned());
        }
        lines.extend(action.into_iter().chain(checks));
        if matches!(step.action, Some(Action::Open { new_tab: true, .. })) {
            self.tab = outcome.tab;
        }
        if step.was_blocked() {
            self.exported.notes.push(format!(
                "Step {} was blocked in the recording, so only its request is checked.",
                step.number
            ));
            return Ok(lines);
        }
        lines.extend(self.switch_to(outcome.tab));
        if outcome.url != step.page || outcome.navigated {
            let test = self.url_test(&outcome.url);
            lines
                .extend(test.map(|test| format!("await expect(page).toHaveURL((url) => {test});")));
        }
        lines.extend(outcome.text.iter().map(|text| shown(&by_text(&js_string(text)), false, "")));
        Ok(lines)
    }

    fn switch_to(&mut self, tab: usize) -> Option<String> {
        let is_other = std::mem::replace(&mut self.tab, tab) != tab;
        self.uses_tabs |= is_other;
        is_other.then(|| format!("page = tabs[{tab}] ??= await newTab(context, tabs);"))
    }

    fn action(&mut self, step: &Step) -> Translated {
        let action = step.action.as_ref().ok_or("there is nothing to repeat")?;
        let none = StoredElement::default();
        let element = step.element.as_ref().unwrap_or(&none);
        let (at, position) = (locator(element), point_option("position", element));
        let options = |all: &[Option<String>]| {
            let given: Vec<_> = all.iter().flatten().map(String::as_str).collect();
            if given.is_empty() { String::new() } else { format!("{{ {} }}", given.join(", ")) }
        };
        let line = match action {
            Action::Open { url, new_tab } => {
                let (url, mut lines) = (self.text(step, url), Vec::new());
                if *new_tab {
                    self.uses_tabs = true;
                    lines.push(format!(
                        "page = tabs[{}] = await context.newPage();",
                        step.outcome.tab
                    ));
                }
                // Going to a file counts as a navigation that failed.
                let is_file = step.outcome.downloads > 0 && !step.outcome.navigated;
                let ending = if is_file { ".catch(() => {})" } else { "" };
                lines.push(format!("await page.goto({url}){ending};"));
                return Ok(lines);
            }
            Action::Click { .. } if element.hidden => format!("{at}.dispatchEvent(\"click\")"),
            Action::Click { right, double, .. } => {
                let options = options(&[right.then(|| "button: \"right\"".to_owned()), position]);
                format!("{at}.{}({options})", if *double { "dblclick" } else { "click" })
            }
            Action::Type { .. } | Action::Select { .. } => return self.fill(step, action, element),
            Action::Press { key } => format!("page.keyboard.press({})", js_string(&key_name(key)?)),
            Action::Hover { .. } => format!("{at}.hover({})", options(&[position])),
            Action::Scroll { down, across, .. } => {
                return Ok(scroll(step.element.as_ref().map(|_| at.as_str()), *down, *across));
            }
            Action::Drag { .. } => {
                let goal = step.drop_on.as_ref().unwrap_or(&none);
                let ends =
                    [point_option("sourcePosition", element), point_option("targetPosition", goal)];
                let options = options(&[&ends[..], &[Some("steps: 8".to_owned())]].concat());
                format!("{at}.dragTo({}, {options})", locator(goal))
            }
            Action::Check { off, .. } if element.hidden => {
                format!("{at}.evaluate((box) => box.checked === {} || box.click())", !off)
            }
            Action::Check { .. } if element.role == "button" => format!("{at}.click()"),
            Action::Check { off, .. } => format!("{at}.setChecked({})", !off),
            Action::Upload { files, .. } => {
                let files: Vec<_> =
                    files.iter().map(|it| js_string(&it.to_string_lossy())).collect();
                let files = files.join(", ");
                if element.tag != "input" {
                    return Ok(vec![
                        "const chooser = page.waitForEvent(\"filechooser\");".to_owned(),
                        format!("await {at}.click();"),
                        format!("await (await chooser).setFiles([{files}]);"),
                    ]);
                }
                format!("{at}.setInputFiles([{files}])")
            }
            Action::Wait { text: None, selector: None, url: None, seconds, .. } => {
                format!("page.waitForTimeout({})", (seconds.unwrap_or(0.0) * 1000.0) as u64)
            }
            Action::Wait { text, selector, url, gone, seconds } => {
                let limit = format!("{{ timeout: {} }}", (seconds.unwrap_or(10.0) * 1000.0) as u64);
                let text = text.as_ref().map(|text| by_text(&self.text(step, text)));
                let awaited = text.into_iter().chain(selector.as_deref().map(by_selector));
                let mut lines: Vec<_> = awaited.map(|at| shown(&at, *gone, &limit)).collect();
                lines.extend(url.iter().map(|part| {
                    let test = format!(
                        "{}url.href.includes({})",
                        if *gone { "!" } else { "" },
                        js_string(part)
                    );
                    format!("await expect(page).toHaveURL((url) => {test}, {limit});")
                }));
                if *gone && lines.len() > 1 {
                    return Err("it waits for any of several things to go");
                }
                return Ok(lines);
            }
            Action::Back => "page.goBack()".to_owned(),
            Action::Forward => "page.goForward()".to_owned(),
            Action::Reload => "page.reload()".to_owned(),
            Action::Tabs { tab, close: true } => {
                let closed = tab.unwrap_or(step.tab);
                self.uses_tabs = true;
                let mut lines = vec![format!("await tabs[{closed}]?.close();")];
                // A session opens an empty tab in place of its last one.
                if !step.outcome.url.starts_with("http") {
                    lines.push(format!("tabs[{}] ??= await context.newPage();", step.outcome.tab));
                }
                return Ok(lines);
            }
            Action::Tabs { .. } => return Ok(Vec::new()),
            Action::Eval { script } => format!("page.evaluate({})", js_string(script)),
        };
        Ok(vec![format!("await {line};")])
    }

    /// The lines that type into a field or choose its value.
    fn fill(&mut self, step: &Step, action: &Action, element: &StoredElement) -> Translated {
        let (at, values) = (locator(element), &step.outcome.values);
        let mut lines = Vec::new();
        match (action, &values[..]) {
            (_, [_, ..]) if element.tag == "select" => {
                let options =
                    values.iter().map(|label| format!("{{ label: {} }}", js_string(label)));
                let options = options.collect::<Vec<_>>().join(", ");
                let force = if element.hidden { ", { force: true }" } else { "" };
                lines.push(format!("await {at}.selectOption([{options}]{force});"));
            }
            (_, [value]) => lines.push(format!("await {at}.fill({});", js_string(value))),
            (Action::Type { value, secret, append, .. }, _) if !element.hidden => {
                let text = match secret {
                    Some(name) => self.variable(&format!("secret_{name}")),
                    None => self.text(step, value.as_deref().unwrap_or_default()),
                };
                // Key by key, as in the session, because fields that suggest or format listen to keys.
                let start = if *append { "press(\"ControlOrMeta+End\")" } else { "clear()" };
                let is_keyed = value.as_ref().is_some_and(|text| {
                    step.input.is_none() && text.len() <= 200 && !text.contains(char::is_control)
                });
                if is_keyed {
                    lines.push(format!("await {at}.{start};"));
                    lines.push(format!("await {at}.pressSequentially({text});"));
                } else if *append {
                    lines.push(format!("await {at}.{start};"));
                    lines.push(format!("await page.keyboard.insertText({text});"));
                } else {
                    lines.push(format!("await {at}.fill({text});"));
                }
            }
            _ => {
                return Err(
                    "Playwright cannot set this widget in one step; click its parts instead",
                );
            }
        }
        if matches!(action, Action::Type { submit: true, .. }) {
            lines.push("await page.keyboard.press(\"Enter\");".to_owned());
        }
        Ok(lines)
    }

    /// An expression for an action's text.
    fn text(&mut self, step: &Step, text: &str) -> String {
        step.input.as_ref().map_or_else(|| js_string(text), |name| self.variable(name))
    }

    fn variable(&mut self, input: &str) -> String {
        let variable = input_variable(input);
        let call = format!("input({})", js_string(&variable));
        if !self.variables.contains(&variable) {
            self.variables.push(variable);
        }
        call
    }

    /// Whether a part of a URL may be another in the test's run.
    fn may_differ(&self, piece: &str) -> bool {
        holds_mask(piece) || (self.has_written && is_id(piece))
    }

    /// An expression that says whether `subject` is a path.
    fn path_test(&self, subject: &str, path: &str) -> String {
        if !path.split('/').any(|piece| self.may_differ(piece)) {
            return format!("{subject} === {}", js_string(path));
        }
        let pattern = |piece: &str| {
            if self.may_differ(piece) { "[^/]+".into() } else { regex::escape(piece) }
        };
        let pieces: Vec<String> = path.split('/').map(pattern).collect();
        format!("new RegExp({}).test({subject})", js_string(&format!("^{}$", pieces.join("/"))))
    }

    fn url_test(&self, recorded: &str) -> Option<String> {
        let url = Url::parse(recorded).ok().filter(|url| url.has_host())?;
        let mut tests = vec![self.path_test("url.pathname", url.path())];
        if let Some((route, _)) = hash_route(&url) {
            tests.push(self.path_test("url.hash.split(\"?\")[0]", &format!("#{route}")));
        }
        for (name, value) in url.query_pairs() {
            let name = js_string(&name);
            tests.push(if self.may_differ(&value) || looks_like_token(&value) {
                format!("url.searchParams.has({name})")
            } else {
                format!("url.searchParams.getAll({name}).includes({})", js_string(&value))
            });
        }
        Some(tests.join(" && "))
    }

    /// An expression that says whether `response` answers a recorded write.
    fn request_test(&self, request: &str) -> Option<String> {
        let (method, url) = request.split_once(' ').filter(|(method, _)| *method != "WS")?;
        let path = self.path_test("new URL(response.url()).pathname", Url::parse(url).ok()?.path());
        Some(format!("response.request().method() === {} && {path}", js_string(method)))
    }
}

/// An element's role and name if those identify it, else its selector.
fn locator(element: &StoredElement) -> String {
    match element.aria_role.as_ref().filter(|_| !element.is_masked() && !element.hidden) {
        Some(role) if element.icon_in_name => {
            let words: Vec<_> = element.name.split(' ').map(regex::escape).collect();
            let name = js_string(&format!("^{ICONS}{}{ICONS}$", words.join(ICONS)));
            format!("page.getByRole({}, {{ name: new RegExp({name}) }})", js_string(role))
        }
        Some(role) => {
            let (role, name) = (js_string(role), js_string(&element.name));
            format!("page.getByRole({role}, {{ name: {name}, exact: true }})")
        }
        None => by_selector(&element.locator.css),
    }
}

/// The check that a selector still leads into the recorded row.
fn row_check(element: &StoredElement) -> Option<String> {
    let (row, text) = (by_selector(element.row.as_ref()?), element.context.first()?);
    let is_by_selector = element.aria_role.is_none() || element.hidden;
    // Without the look-ahead, the row "Order 1" would also be found in "Order 12".
    let whole = js_string(&format!(r"{}(?!\d)", regex::escape(text)));
    (is_by_selector && !holds_mask(text)).then(|| {
        format!(
            "await expect({row}).toContainText(new RegExp({}, \"i\"), {{ useInnerText: true }});",
            whole.replace(' ', r"\\s+")
        )
    })
}

fn point_option(key: &str, element: &StoredElement) -> Option<String> {
    element.offset.map(|(x, y)| format!("{key}: {{ x: {x}, y: {y} }}"))
}

fn by_text(expression: &str) -> String {
    format!("page.getByText({expression})")
}

/// The check that something is visible, or with `gone` that nothing is.
fn shown(locator: &str, gone: bool, options: &str) -> String {
    let check = if gone { "toBeHidden" } else { "toBeVisible" };
    format!("await expect({locator}.filter({{ visible: true }}).first()).{check}({options});")
}

fn scroll(element: Option<&str>, down: Option<i32>, across: Option<i32>) -> Vec<String> {
    let (width, height) = VIEWPORT;
    let screen = (element.is_none() && across.is_none()).then_some(height as i32 * 9 / 10);
    let aim = match element {
        Some(at) if down.or(across).is_none() => {
            return vec![format!("await {at}.scrollIntoViewIfNeeded();")];
        }
        Some(at) => format!("await {at}.hover();"),
        None => format!("await page.mouse.move({}, {});", width / 2, height / 2),
    };
    let (across, down) = (across.unwrap_or(0), down.or(screen).unwrap_or(0));
    vec![aim, format!("await page.mouse.wheel({across}, {down});")]
}

/// A key or chord in Playwright's spelling.
fn key_name(typed: &str) -> Result<String, &'static str> {
    let name = |key: Key| match key {
        Key::Char(' ') => "Space".to_owned(),
        key => key.name(),
    };
    let keys = Key::parse_chord(typed).ok_or("that is no key")?;
    Ok(keys.into_iter().map(name).collect::<Vec<_>>().join("+"))
}
