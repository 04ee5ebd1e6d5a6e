//! A route as a Playwright test.

use url::Url;

use crate::lexicon::fold;
use crate::model::{Control, Field, Form, Gesture, State};
use crate::query::ActionKind;
use crate::replay::Plan;

/// The lines by which a test starts signed in. Without the file, the user's Playwright configuration applies.
pub const USE_SESSION: &str = r#"import { existsSync } from "node:fs";

// To sign in, run `pwg login --export storage-state.json URL` in the folder where you run Playwright.
if (existsSync("storage-state.json")) test.use({ storageState: "storage-state.json" });
"#;

/// Scrolls a list's own scroll box, else its page, to the end.
const SCROLL_TO_END: &str = "evaluate((box) => { for (box.scrollIntoView(false); box; box = box.parentElement) { box.scrollTop = box.scrollHeight; if (box.scrollTop) break; } })";

/// A test that makes a plan's clicks, all in one tab, and checks where each leads. Steps that would
/// write are commented out.
pub fn playwright_test(plan: &Plan) -> String {
    let (start, steps) = plan.shown_route();
    let mut body = vec![format!("await page.goto({});", string(&start))];
    let row = row_locator(plan);
    let skipped = plan.steps.len() - steps.len();
    let row_click = plan.record.as_ref().and_then(|choice| choice.route.row_click);
    let mut around: Vec<&State> = Vec::new();
    for (at, step) in (skipped..).zip(&steps) {
        if step.from.within.is_none() {
            around.clear();
        }
        around.push(&step.from);
        let control = match row.as_ref().filter(|_| row_click == Some(at)) {
            Some(row) if step.control.gesture() == Gesture::Select => {
                format!("{row}.getByRole(\"checkbox\").first()")
            }
            Some(row) => by_name(row, &step.control.role, &step.control.name),
            None => locator(&step.control, &around),
        };
        let action = action(&step.control);
        match (step.only_find, plan.answer.action_kind) {
            (false, _) if step.control.times.is_some() => {
                let next = steps.get(at - skipped + 1).map(|next| &next.control);
                let around = [&around[..], step.to.as_ref().as_slice()].concat();
                let next =
                    next.map(|next| match row.as_ref().filter(|_| row_click == Some(at + 1)) {
                        Some(row) => row.clone(),
                        None => locator(next, &around),
                    });
                body.extend(load_rows(&format!("await {control}.{action};"), next));
            }
            (false, _) if !step.writes() => {
                if step.control.href.is_some() && matches!(&*step.control.tag, "a" | "area") {
                    body.push(format!(
                        "await {control}.evaluate((link) => link.removeAttribute(\"target\"));"
                    ));
                }
                body.push(format!("await {control}.{action};"));
                body.extend(step.to.as_ref().and_then(|to| arrival(to, &around)));
            }
            (true, ActionKind::Download) => body.extend([
                "const download = page.waitForEvent(\"download\");".to_owned(),
                format!("await {control}.{action};"),
                "expect(await (await download).failure()).toBeNull();".to_owned(),
            ]),
            _ => body.extend([
                expect_shown(&control, &step.control),
                format!("// await {control}.{action};"),
            ]),
        }
    }
    body.extend(plan.confirming_button().map(|name| {
        format!("// await {}.last().click(); // Confirms.", by_name("page", "button", name))
    }));
    if let Some(stored) = plan.form() {
        let row = row.filter(|_| row_click.is_none());
        body.extend(form(stored, row.as_deref()));
        body.extend(submit(plan, stored, row.as_deref()));
    }
    format!(
        "import {{ expect, test }} from \"@playwright/test\";\n{}\ntest({}, async ({{ page }}) => {{\n  {}\n}});\n",
        if plan.signed_in { USE_SESSION } else { "" },
        string(&plan.goal),
        body.join("\n  ")
    )
}

/// The call that uses a control.
fn action(control: &Control) -> String {
    match control.gesture() {
        // Playwright cannot aim at the area of an image map, which has no box.
        Gesture::Click if control.tag == "area" => "dispatchEvent(\"click\")".to_owned(),
        Gesture::Click | Gesture::Expand | Gesture::Select => "click()".to_owned(),
        Gesture::Hover => "hover()".to_owned(),
        Gesture::RightClick => "click({ button: \"right\" })".to_owned(),
        Gesture::Choose => format!("selectOption({{ label: {} }})", string(&control.name)),
        Gesture::Scroll => SCROLL_TO_END.to_owned(),
    }
}

/// The lines that load more rows, until the element with the locator `wanted` is among them.
fn load_rows(load: &str, wanted: Option<String>) -> Vec<String> {
    let Some(wanted) = wanted else { return vec![load.to_owned()] };
    vec![
        "await expect(async () => {".to_owned(),
        format!("  if (!(await {wanted}.isVisible())) {load}"),
        format!("  await expect({wanted}).toBeVisible({{ timeout: 1000 }});"),
        "}).toPass({ intervals: [0] });".to_owned(),
    ]
}

fn expect_shown(locator: &str, control: &Control) -> String {
    let check = if control.tag == "area" { "toBeAttached" } else { "toBeVisible" };
    format!("await expect({locator}).{check}();")
}

/// The check that a state is shown.
fn arrival(state: &State, around: &[&State]) -> Option<String> {
    if state.within.is_some() {
        let around = [around, &[state]].concat();
        let first = state.controls.iter().find(|control| !control.unnamed)?;
        return Some(expect_shown(&locator(first, &around), first));
    }
    let url = Url::parse(&state.url).ok()?;
    let mut test = format!("url.pathname === {}", string(url.path()));
    if let Some((route, _)) = crate::model::hash_route(&url) {
        test += &format!(" && url.hash.startsWith({})", string(&format!("#{route}")));
    }
    for (name, value) in url.query_pairs() {
        test +=
            &format!(" && url.searchParams.getAll({}).includes({})", string(&name), string(&value));
    }
    Some(format!("await expect(page).toHaveURL((url) => {test});"))
}

/// The locator of the named record's row, for an action that is carried out in it.
fn row_locator(plan: &Plan) -> Option<String> {
    let record = plan.record.as_ref().filter(|choice| choice.set.kind.in_row)?.record.as_ref()?;
    let has = match record.names.first() {
        Some(name) => format!("has: page.getByText({}, {{ exact: true }})", string(name)),
        None => format!("hasText: {}", string(&record.line)),
    };
    Some(format!(
        "page.locator(\"tr, li, article, [role=row], [class*=item], [class*=card]\").filter({{ {has} }})"
    ))
}

fn by_name(scope: &str, role: &str, name: &str) -> String {
    match role {
        "" | "generic" => format!("{scope}.getByText({}, {{ exact: true }})", string(name)),
        _ => format!(
            "{scope}.getByRole({}, {{ name: {}, exact: true }})",
            string(role),
            string(name)
        ),
    }
}

/// The comment that sends a form, by the button that a run would press.
fn submit(plan: &Plan, form: &Form, row: Option<&str>) -> Option<String> {
    let name = match plan.stored_button() {
        Ok(name) => name?,
        Err(_) => {
            return Some(format!(
                "// Send the form by one of {}.",
                string(&form.submit_buttons.join(", "))
            ));
        }
    };
    let is_only = form.submit_buttons.len() == 1 && row.is_none();
    let button = match form.submit_selector.as_ref().filter(|_| is_only) {
        Some(css) => by_selector(css),
        None => by_name(row.unwrap_or("page"), "button", &name),
    };
    Some(format!("// await {button}.click(); // Sends the form."))
}

/// The lines that check and fill a form's fields. `row` is the locator of the row that holds it.
fn form(form: &Form, row: Option<&str>) -> Vec<String> {
    let place = |field: &Field| match row {
        Some(row) => Some(format!("{row}.getByLabel({})", string(&field.label))),
        None => field.selector.as_deref().map(by_selector),
    };
    let fields = || form.fields.iter().filter_map(|field| Some((field, place(field)?)));
    let required = fields().any(|(field, _)| field.required);
    let checked = fields().filter(|(field, _)| field.required == required);
    let mut lines: Vec<_> = checked
        .map(|(field, at)| format!("await expect({at}, {}).toBeAttached();", string(&field.label)))
        .collect();
    lines.extend(
        fields().map(|(field, at)| {
            format!("// await {at}.{}; // {}", input(field), string(&field.label))
        }),
    );
    lines
}

fn input(field: &Field) -> &'static str {
    match field.kind.as_str() {
        "select" => "selectOption(\"\")",
        "checkbox" | "toggle" | "radio" | "radiogroup" => "check()",
        "file" => "setInputFiles(\"\")",
        "dropdown" => "click()",
        _ => "fill(\"\")",
    }
}

/// A control's locator: its role and name if they are unique in view, else its selector.
fn locator(control: &Control, around: &[&State]) -> String {
    let name = fold(&control.name);
    let rivals =
        around.iter().flat_map(|state| &state.controls).filter(|other| other.role == control.role);
    let rivals: Vec<_> =
        rivals.map(|other| fold(&other.name)).filter(|other| other.contains(&name)).collect();
    let css = &control.locator.css;
    let is_unique = !control.unnamed
        && !matches!(control.role.as_str(), "" | "generic")
        && control.gesture.is_none()
        && control.tag != "area"
        && !control.name.ends_with('…')
        && !css.contains(" >>> ")
        && rivals.iter().filter(|other| **other == name).count() <= 1;
    match (is_unique, css.is_empty()) {
        (true, _) => {
            let exact = if rivals.len() > 1 { ", exact: true" } else { "" };
            format!(
                "page.getByRole({}, {{ name: {}{exact} }})",
                string(&control.role),
                string(&control.name)
            )
        }
        (false, false) => by_selector(css),
        (false, true) => format!("page.getByText({}, {{ exact: true }})", string(&control.name)),
    }
}

/// Playwright looks into shadow roots by itself, and into frames when it is told to.
pub fn by_selector(css: &str) -> String {
    let mut code = "page".to_owned();
    let mut outer = "";
    for part in css.split(" >>> ") {
        let tag =
            outer.rsplit(' ').next().unwrap_or_default().split(':').next().unwrap_or_default();
        if matches!(tag, "iframe" | "frame") || (!outer.is_empty() && part.starts_with("body")) {
            code += ".contentFrame()";
        }
        code += &format!(".locator({})", string(&part.replace(":host", ":scope")));
        outer = part;
    }
    code
}

/// A JavaScript string that cannot end a line, and so is safe in a comment too.
pub fn string(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace('\u{2028}', "\\u2028")
        .replace('\u{2029}', "\\u2029")
}
