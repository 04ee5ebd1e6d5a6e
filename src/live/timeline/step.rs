//! A timeline and its steps, as they are kept and saved.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::StoredElement;
use crate::lexicon::pattern;
use crate::live::{Action, Fault, LiveError};
use crate::model::{cut_to, first_few};
use crate::secrets::{Redactor, holds_mask};
use crate::text_file;

/// The version of the saved format.
pub(super) const VERSION: u32 = 1;

/// The most steps in a timeline.
pub(super) const MOST_STEPS: usize = 500;

/// The longest URL that is kept of a page, in characters.
const LONGEST_URL: usize = 2000;

/// The actions of a session, in order.
#[derive(Clone, Serialize, Deserialize)]
pub struct Timeline {
    /// The version of the format.
    pub pwg_timeline: u32,
    pub steps: Vec<Step>,
    /// How many later actions were not kept because the timeline was full.
    #[serde(default)]
    pub dropped: usize,
}

/// One action, and what followed it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    /// Its place in the timeline, from 1.
    pub number: usize,
    /// When it began, in RFC 3339.
    pub time: String,
    pub ms: u64,
    /// The number and the URL of the tab that it began in.
    pub tab: usize,
    pub page: String,
    /// The action, without the ref, text, selector or point that named its element.
    #[serde(rename = "do")]
    pub action: Option<Action>,
    /// In place of an action: what happened here that could not be recorded.
    pub gap: Option<String>,
    pub element: Option<StoredElement>,
    /// Where a drag ended.
    pub drop_on: Option<StoredElement>,
    /// The input that supplies the action's text or URL, which was secret or too long to keep.
    pub input: Option<String>,
    pub outcome: Outcome,
}

/// What followed an action.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// The number and the URL of the tab that was current afterwards.
    pub tab: usize,
    pub url: String,
    /// Whether another document was shown.
    pub navigated: bool,
    /// A few parts of the outline that were new, and a few that had gone.
    pub appeared: Vec<String>,
    pub went: Vec<String>,
    /// A new text that other programs can find in the page too.
    pub text: Option<String>,
    /// What a native select, or a date, range or colour field, held.
    pub values: Vec<String>,
    /// The writes to the app that were sent, and those that the guard stopped, as `METHOD URL`.
    pub wrote: Vec<String>,
    pub blocked: Vec<String>,
    /// The app's requests for pages and data that failed, each with its status.
    pub failed: Vec<String>,
    /// The error message that the page showed after a write.
    pub error: Option<String>,
    /// Whether a dialog of the browser was accepted.
    pub confirmed: bool,
    /// Whether the link said that it changes something.
    pub risky_link: bool,
    /// Whether it sent a login that the guard lets through.
    pub signed_in: bool,
    /// How many downloads began.
    pub downloads: usize,
}

/// The environment variable that holds an input's value.
pub fn input_variable(name: &str) -> String {
    format!("PWG_INPUT_{}", name.to_uppercase().replace('-', "_"))
}

/// A page's URL as a step keeps it.
pub fn recorded_url(url: &str, redactor: &Redactor) -> String {
    cut_to(&redactor.url(url), LONGEST_URL)
}

/// Whether a recorded URL is a whole web URL, with nothing masked or cut.
pub fn can_be_loaded(url: &str) -> bool {
    url.starts_with("http") && !holds_mask(url) && !url.ends_with('…')
}

/// The path of the first key of a file that was not read, as `.steps[0].name`.
/// Serde cannot refuse such keys in an action, whose fields are flattened.
fn unknown_key(written: &Value, read: &Value) -> Option<String> {
    match written {
        Value::Object(fields) => fields.iter().find_map(|(key, value)| match read.get(key) {
            Some(known) => Some(format!(".{key}{}", unknown_key(value, known)?)),
            None => (!text_file::json::is_comment(key)).then(|| format!(".{}", cut_to(key, 80))),
        }),
        Value::Array(items) => (items.iter().enumerate())
            .find_map(|(at, item)| Some(format!("[{at}]{}", unknown_key(item, &read[at])?))),
        _ => None,
    }
}

impl Timeline {
    /// Reads and checks a saved timeline.
    pub fn read(path: &Path) -> Result<Self, LiveError> {
        let read = || {
            let text = text_file::read(path).map_err(|error| error.to_string())?;
            let timeline: Self = text_file::json::parse(&text)?;
            let written = text_file::json::parse(&text)?;
            timeline.check(&written).map(|()| timeline)
        };
        read().map_err(|cause: String| {
            Fault::Usage
                .because(format!("{} cannot be read as a timeline: {cause}", path.display()))
                .hint("Save one with `pwg session export --format timeline`.")
        })
    }

    fn check(&self, written: &Value) -> Result<(), String> {
        if self.pwg_timeline != VERSION {
            return Err(format!("it has version {}, and pwg reads {VERSION}", self.pwg_timeline));
        }
        if let Some(path) = unknown_key(written, &json!(self)) {
            return Err(format!("{} is an unknown key", path.trim_start_matches('.')));
        }
        if self.steps.len() > MOST_STEPS {
            return Err(format!("it has more than {MOST_STEPS} steps"));
        }
        let mut last = 0;
        for (at, step) in self.steps.iter().enumerate() {
            if step.number <= std::mem::replace(&mut last, step.number) {
                return Err(format!("steps[{at}] needs a higher \"number\" than the one before"));
            }
            step.check().map_err(|fault| format!("step {} {fault}", step.number))?;
        }
        Ok(())
    }

    /// The steps from the one with this number on. There is at least one.
    pub fn steps_from(&self, from: Option<usize>) -> Result<&[Step], LiveError> {
        let Some(last) = self.steps.last() else {
            return Err(Fault::NotFound
                .because("the timeline has no steps")
                .hint("Open a page and use it first."));
        };
        let Some(from) = from else { return Ok(&self.steps) };
        let at = self.steps.iter().position(|step| step.number == from).ok_or_else(|| {
            Fault::Usage.because(format!("there is no step {from}; the last is {}", last.number))
        })?;
        Ok(&self.steps[at..])
    }

    /// A sentence that says that the timeline was cut, if it was.
    pub fn cut(&self) -> Option<String> {
        (self.dropped > 0).then(|| {
            let dropped = self.dropped;
            format!(
                "The timeline was full at {MOST_STEPS} steps, and lacks the {dropped} after them."
            )
        })
    }
}

impl Step {
    fn check(&self) -> Result<(), &'static str> {
        let Some(mut action) = self.action.clone() else {
            return self.gap.as_ref().map(drop).ok_or("has no \"do\"");
        };
        let is_name = |name: &String| pattern("^[a-z][a-z0-9_]*$").is_match(name);
        let (is_scroll, is_drag) =
            (matches!(action, Action::Scroll { .. }), matches!(action, Action::Drag { .. }));
        let ways = action.target_mut().map(|target| target.ways());
        if ways.is_some_and(|ways| ways > 0) {
            Err("must name its element in \"element\", not in \"do\"")
        } else if ways.is_some() && self.element.is_none() && !is_scroll {
            Err("has no \"element\"")
        } else if matches!(
            action,
            Action::Type { value: None, secret: None, .. } | Action::Select { value: None, .. }
        ) {
            Err("has no \"value\" in its \"do\"")
        } else if is_drag && self.drop_on.is_none() {
            Err("has no \"drop_on\"")
        } else if !self.input.iter().all(is_name) {
            Err("needs an \"input\" of lower-case letters, digits and _")
        } else if self.input.is_some() && action.text_mut().is_none() {
            Err("has an \"input\", but its action takes no text")
        } else if self.outcome.url.is_empty() {
            Err("has no \"url\" in its \"outcome\", so it cannot be verified")
        } else {
            Ok(())
        }
    }

    /// Why it needs permission to write, if it does.
    pub fn write_reason(&self) -> Option<String> {
        let Outcome { wrote, blocked, confirmed, risky_link, .. } = &self.outcome;
        let listed = |requests: &[String]| self.relative(&first_few(requests, 3));
        if !wrote.is_empty() {
            Some(format!("sends {}", listed(wrote)))
        } else if !blocked.is_empty() {
            Some(format!("would send {}", listed(blocked)))
        } else if matches!(self.action, Some(Action::Upload { .. })) {
            Some("gives the page a file".to_owned())
        } else if *confirmed {
            Some("accepts a dialog".to_owned())
        } else {
            risky_link.then(|| "follows a link that changes something".to_owned())
        }
    }

    pub fn writes(&self) -> bool {
        self.write_reason().is_some()
    }

    /// Whether the guard stopped it when it was recorded, so that its real outcome is unknown.
    pub fn was_blocked(&self) -> bool {
        !self.outcome.blocked.is_empty()
    }

    /// Whether it only loads a page, given whether it has `navigated`. The writes that the guard
    /// stops then are that page's own.
    pub fn only_loads(&self, navigated: bool) -> bool {
        let is_link = self.element.as_ref().is_some_and(|element| element.href.is_some());
        match self.action {
            Some(Action::Open { .. } | Action::Back | Action::Forward | Action::Reload) => true,
            _ => is_link && navigated,
        }
    }

    /// A text with the URLs of the step's own site as paths.
    pub fn relative(&self, text: &str) -> String {
        match url::Url::parse(&self.page) {
            Ok(page) if page.has_host() => {
                text.replace(&(page.origin().ascii_serialization() + "/"), "/")
            }
            _ => text.to_owned(),
        }
    }

    /// What it does, in a few words.
    pub fn title(&self) -> String {
        let Some(action) = &self.action else {
            return format!(
                "not recorded: {}",
                cut_to(self.gap.as_deref().unwrap_or_default(), 200)
            );
        };
        let element = self.element.as_ref().map_or("the page".to_owned(), ToString::to_string);
        let quoted = |text: &str| format!("{:?}", cut_to(text, 80));
        let input = self.input.as_ref().map(|name| format!("the input {name}"));
        let given = |text: &Option<String>| {
            input.clone().unwrap_or_else(|| quoted(text.as_deref().unwrap_or_default()))
        };
        match action {
            Action::Open { url, new_tab } => {
                let place = if *new_tab { " in a new tab" } else { "" };
                format!("open {}{place}", input.clone().unwrap_or_else(|| cut_to(url, 200)))
            }
            Action::Click { right: true, .. } => format!("right-click {element}"),
            Action::Click { double: true, .. } => format!("double-click {element}"),
            Action::Click { .. } => format!("click {element}"),
            Action::Type { value, secret, submit, .. } => {
                let text =
                    secret.as_ref().map_or(given(value), |name| format!("the secret {name}"));
                format!("type {text} into {element}{}", if *submit { ", then Enter" } else { "" })
            }
            Action::Press { key } => format!("press {}", cut_to(key, 40)),
            Action::Hover { .. } => format!("hover over {element}"),
            Action::Scroll { .. } => format!("scroll {element}"),
            Action::Drag { .. } => {
                let goal = self.drop_on.as_ref().map(ToString::to_string).unwrap_or_default();
                format!("drag {element} to {goal}")
            }
            Action::Select { value, .. } => format!("select {} in {element}", given(value)),
            Action::Check { off: true, .. } => format!("uncheck {element}"),
            Action::Check { .. } => format!("check {element}"),
            Action::Upload { files, .. } => {
                let names: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
                format!("upload {} to {element}", cut_to(&first_few(&names, 3), 300))
            }
            Action::Wait { text: None, selector: None, url: None, seconds, .. } => {
                format!("wait {} s", seconds.unwrap_or_default())
            }
            Action::Wait { text, selector, url, gone, .. } => {
                let awaited = given(&text.clone().or(selector.clone()).or(url.clone()));
                format!("wait for {awaited}{}", if *gone { " to go" } else { "" })
            }
            Action::Back => "go back".to_owned(),
            Action::Forward => "go forward".to_owned(),
            Action::Reload => "reload".to_owned(),
            Action::Tabs { tab, close } => {
                let verb = if *close { "close" } else { "switch to" };
                format!("{verb} tab {}", tab.unwrap_or(self.tab))
            }
            Action::Eval { script } => format!("run the script {}", quoted(script)),
        }
    }

    /// Its number, what it does, and where that led.
    pub fn line(&self) -> String {
        let mut line = format!("{}. {}", self.number, self.title());
        let is_named =
            matches!(&self.action, Some(Action::Open { url, .. }) if *url == self.outcome.url);
        if self.action.is_some() && self.outcome.url != self.page && !is_named {
            line += &format!(" → {}", cut_to(&self.relative(&self.outcome.url), 200));
        }
        if self.outcome.downloads > 0 {
            line += " (downloads)";
        }
        line + &self.write_reason().map(|why| format!(" ({why})")).unwrap_or_default()
    }
}
