//! A timeline as a flow.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use url::Url;

use super::Exported;
use crate::browser::Key;
use crate::flow::Flow;
use crate::live::timeline::{Step, StoredElement, can_be_loaded};
use crate::live::{Action, Fault, LiveError};
use crate::model::SiteKey;

/// How long the flow waits for a text that followed a step.
const CHECK_MS: u64 = 5000;

/// The flow's steps for one step of the timeline, or why there are none.
type Translated = Result<Vec<Value>, &'static str>;

#[derive(Default)]
struct Writer {
    inputs: Map<String, Value>,
    /// The sites that `goto` loads.
    sites: BTreeSet<String>,
    exported: Exported,
}

pub fn write(steps: &[Step]) -> Result<Exported, LiveError> {
    let (mut writer, mut written) = (Writer::default(), Vec::new());
    if let Some(first) = steps.first()
        && !matches!(first.action, None | Some(Action::Open { .. }))
    {
        written.extend(writer.goto(&first.page).map_err(|why| {
            Fault::Unusable.because(format!("a flow cannot begin at step {}: {why}", first.number))
        })?);
    }
    for step in steps {
        match writer.translate(step).or_else(|why| writer.by_address(step).ok_or(why)) {
            Ok(ops) => {
                written.extend(ops);
                if let Some(text) = step.outcome.text.as_ref().filter(|_| !step.was_blocked()) {
                    let text = writer.literal(text);
                    written.push(json!({ "op": "wait", "text": text, "timeout_ms": CHECK_MS }));
                }
            }
            Err(why) => {
                // A flow scrolls to each control by itself.
                let is_idle_scroll = matches!(step.action, Some(Action::Scroll { .. }))
                    && step.outcome.appeared.is_empty()
                    && !step.writes();
                let sentence = writer.exported.omit(step, why, !is_idle_scroll);
                written.push(json!({ "op": "log", "message": sentence.replace("${", "$ {") }));
            }
        }
    }
    let uploads = written.iter().any(|op| op["op"] == "upload");
    let submits = steps.iter().any(|step| step.writes() || step.outcome.signed_in);
    let mut document = json!({ "name": "recording" });
    if let (Some(site), 1) = (writer.sites.first(), writer.sites.len()) {
        document["host"] = site.as_str().into();
    }
    document["inputs"] = writer.inputs.into();
    document["capabilities"] = json!({ "allow_submit": submits, "allow_upload": uploads });
    document["steps"] = written.into();
    Flow::read(&document).map_err(|fault| {
        Fault::Unusable
            .because(format!("the timeline makes no valid flow: {fault}"))
            .hint("Export fewer steps, or another format.")
    })?;
    Ok(Exported { text: format!("{document:#}\n"), ..writer.exported })
}

impl Writer {
    fn translate(&mut self, step: &Step) -> Translated {
        let action = step.action.as_ref().ok_or("there is nothing to repeat")?;
        if step.element.as_ref().is_some_and(|element| element.in_foreign_frame) {
            return Err("a flow does not enter every frame from another origin");
        }
        let element = || step.element.as_ref().ok_or("a flow has no such step");
        Ok(match action {
            Action::Open { url, .. } if step.outcome.downloads > 0 && !step.outcome.navigated => {
                vec![json!({ "op": "download", "href": self.text(step, url) })]
            }
            Action::Open { url, .. } => {
                self.note_site(if step.input.is_some() { &step.outcome.url } else { url });
                vec![json!({ "op": "goto", "url": self.text(step, url) })]
            }
            Action::Click { right: false, double: false, .. } => {
                vec![self.click(step, element()?)?]
            }
            Action::Click { .. } => return Err("a flow clicks only once, with the left button"),
            Action::Type { append: true, .. } => return Err("a flow cannot add to a field's text"),
            Action::Type { value, secret, submit, .. } => {
                let value = match secret {
                    Some(name) => self.input(&format!("secret_{name}"), "A registered secret."),
                    None => self.text(step, value.as_deref().unwrap_or_default()),
                };
                let selector = self.selector(step, element()?);
                let mut ops = vec![json!({ "op": "fill", "selector": selector, "value": value })];
                if *submit {
                    ops.push(self.enter(step, element()?)?);
                }
                ops
            }
            Action::Press { key } if Key::parse_chord(key) == Some(vec![Key::Enter]) => {
                vec![self.enter(step, element()?)?]
            }
            Action::Select { value, .. } => {
                let value = self.text(step, value.as_deref().unwrap_or_default());
                let selector = self.selector(step, element()?);
                vec![json!({ "op": "select", "selector": selector, "value": value })]
            }
            Action::Check { off, .. } => {
                let selector = self.selector(step, element()?);
                vec![json!({ "op": "check", "selector": selector, "value": !off })]
            }
            Action::Upload { files, .. } => {
                let [file] = &files[..] else { return Err("a flow uploads one file at a time") };
                let name = format!("file_{}", step.number);
                let default = file.to_string_lossy();
                self.inputs.insert(name.clone(), json!({ "type": "file", "default": default }));
                let selector = self.selector(step, element()?);
                vec![
                    json!({ "op": "upload", "selector": selector, "file": format!("${{{name}}}") }),
                ]
            }
            Action::Wait { url: None, gone: false, text, selector, seconds } => {
                let ms = |usual: f64| (seconds.unwrap_or(usual) * 1000.0) as u64;
                let mut ops = Vec::new();
                if let Some(text) = text {
                    let text = self.text(step, text);
                    ops.push(json!({ "op": "wait", "text": text, "timeout_ms": ms(10.0) }));
                }
                if let Some(selector) = selector {
                    let selector = self.literal(selector);
                    ops.push(json!({ "op": "wait", "selector": selector, "timeout_ms": ms(10.0) }));
                }
                if ops.is_empty() {
                    ops.push(json!({ "op": "wait", "ms": ms(0.0) }));
                }
                ops
            }
            Action::Wait { .. } => {
                return Err("a flow waits only for a text or an element to show");
            }
            _ => return Err("a flow has no such step"),
        })
    }

    /// For a step that only led to another page: loading that page's URL.
    fn by_address(&mut self, step: &Step) -> Option<Vec<Value>> {
        let is_history = matches!(
            step.action.as_ref()?,
            Action::Back | Action::Forward | Action::Reload | Action::Tabs { .. }
        );
        let moved = is_history || step.outcome.url != step.page;
        if !moved || step.writes() || step.outcome.signed_in || step.outcome.downloads > 0 {
            return None;
        }
        let ops = self.goto(&step.outcome.url).ok()?;
        let (number, title) = (step.number, step.title());
        self.exported.notes.push(format!("Step {number} ({title}) loads the URL that it led to."));
        Some(ops)
    }

    fn goto(&mut self, url: &str) -> Translated {
        if !can_be_loaded(url) {
            return Err("its page's URL was not kept");
        }
        self.note_site(url);
        Ok(vec![json!({ "op": "goto", "url": self.literal(url) })])
    }

    fn note_site(&mut self, url: &str) {
        self.sites.extend(Url::parse(url).ok().map(|url| SiteKey::of(&url).to_string()));
    }

    fn click(&mut self, step: &Step, element: &StoredElement) -> Result<Value, &'static str> {
        if element.offset.is_some() {
            return Err("a flow cannot click at a point");
        }
        let is_named = matches!(element.aria_role.as_deref(), Some("link" | "button"))
            && element.namesakes == 0
            && !element.is_masked()
            // The controls that a flow knows by name do not include links within a page.
            && !element.href.as_ref().is_some_and(|href| href.contains('#'));
        Ok(if step.outcome.downloads > 0 {
            json!({ "op": "download", "selector": self.selector(step, element) })
        } else if is_named {
            json!({ "op": "click", "text": self.literal(&element.name) })
        } else {
            json!({ "op": "click", "selector": self.selector(step, element) })
        })
    }

    /// The click that does what Enter does on an element.
    fn enter(&mut self, step: &Step, element: &StoredElement) -> Result<Value, &'static str> {
        let op = if step.outcome.downloads > 0 { "download" } else { "click" };
        // Enter may also pick a suggestion or add a tag, and then the form must not be sent.
        let sent_form = step.outcome.url != step.page
            || step.outcome.navigated
            || step.outcome.signed_in
            || step.outcome.downloads > 0
            || step.writes();
        match &element.submit {
            _ if matches!(&*element.role, "link" | "button") => self.click(step, element),
            Some(button) if sent_form => Ok(json!({ "op": op, "selector": self.literal(button) })),
            _ => Err("a flow cannot press Enter"),
        }
    }

    fn selector(&mut self, step: &Step, element: &StoredElement) -> String {
        if element.row.is_some() && element.locator.css.contains(":nth-") {
            self.exported.notes.push(format!(
                "Step {} names {element} by its position, so the flow uses whichever row is there.",
                step.number
            ));
        }
        self.literal(&element.locator.css)
    }

    /// An action's text, or a reference to the input that stands for it.
    fn text(&mut self, step: &Step, text: &str) -> String {
        match &step.input {
            Some(name) => self.input(name, "It was secret or too long, so it was not recorded."),
            None => self.literal(text),
        }
    }

    fn input(&mut self, name: &str, description: &str) -> String {
        let input = json!({ "type": "string", "required": true, "description": description });
        self.inputs.insert(name.to_owned(), input);
        format!("${{{name}}}")
    }

    /// A text that stays a text. One that looks like a reference becomes an input's default.
    fn literal(&mut self, text: &str) -> String {
        if !text.contains("${") {
            return text.to_owned();
        }
        // The name of a recorded input has no capital.
        let name = format!("Text_{}", self.inputs.len() + 1);
        self.inputs.insert(name.clone(), json!({ "type": "string", "default": text }));
        format!("${{{name}}}")
    }
}
