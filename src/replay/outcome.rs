//! What a replay reports.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Data, PageSummary, Plan};
use crate::query::ActionKind;
use crate::query::records::{RecordChoice, RecordView};
use crate::secrets::Redactor;

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Loads a URL.
    Nav,
    Click,
    Fill,
    Select,
    Check,
    Upload,
    Download,
    Submit,
}

/// How a step went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StepStatus {
    Ok,
    /// It was not allowed or not needed, or a way round it was taken.
    Skipped,
    DryRun,
    Error,
    /// An earlier step failed.
    Aborted,
}

/// The way in which a control was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Matched {
    /// Its role, name and context, as they were stored.
    Exact,
    /// Where it links to.
    Href,
    TestId,
    /// Its name alone.
    Name,
    /// Its place in the page.
    Selector,
    /// It was not found, and the URL that it leads to was loaded.
    Url,
}

/// One step of a replay.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StepResult {
    /// The step in words. It never holds a value that was typed.
    pub line: String,
    pub role: Role,
    pub status: StepStatus,
    /// Why it was skipped or failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How its control was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched: Option<Matched>,
    /// The writes that the page tried and the guard stopped, as `POST /path`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<String>,
}

impl StepResult {
    pub(super) fn new(line: impl Into<String>, role: Role, status: StepStatus) -> Self {
        Self { line: line.into(), role, status, reason: None, matched: None, blocked: Vec::new() }
    }

    /// Whether it is a click that failed, and that another way made up for.
    pub fn is_detour(&self) -> bool {
        (self.role, self.status, self.matched) == (Role::Click, StepStatus::Skipped, None)
    }

    pub(super) fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }
}

/// A picture of the browser, with the control of the next step marked.
pub struct StepScreenshot {
    pub caption: String,
    /// The name that the marked control has on the live page.
    pub label: Option<String>,
    pub png: Vec<u8>,
}

/// Something that the app or the browser refused in a form.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ValidationError {
    /// The label of the field, where that can be told.
    pub field: Option<String>,
    pub message: String,
}

/// What was done for a goal.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Performed {
    /// `ok`, or `error` if a step failed.
    pub status: String,
    pub goal: String,
    /// The id of the action, if it is one of those that `list_actions` gives.
    pub action_id: Option<String>,
    /// The record that was named. Null if none was, or if only a live list can tell which it is.
    pub record: Option<RecordView>,
    /// The name of the answer's control.
    pub trigger: String,
    pub action_kind: ActionKind,
    /// The URL of the file, for a download whose URL is known.
    pub download_url: Option<String>,
    pub dry_run: bool,
    pub steps: Vec<StepResult>,
    /// Whether the browser was seen to be at the route's end.
    pub arrived: bool,
    /// Whether a URL was loaded in place of a click.
    pub url_fallback: bool,
    /// Whether the app had changed, and the graph was repaired.
    pub repaired: bool,
    /// Whether a form was sent or an action taken, and the app did not refuse it.
    pub submitted: bool,
    /// The writes that left the browser, as `POST /path`.
    pub sent: Vec<String>,
    pub validation_errors: Vec<ValidationError>,
    /// What else the app said after a write.
    pub messages: Vec<String>,
    /// Where the browser ended.
    pub url: Option<String>,
    /// What the page showed at the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<PageSummary>,
    /// The rows of a list or a search, or the fields of a record that was viewed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Data>,
    /// The file that was downloaded.
    pub file: Option<PathBuf>,
    /// Which step failed, and why.
    pub error: Option<String>,
    /// A picture of the page at that step.
    pub screenshot: Option<PathBuf>,
    pub warnings: Vec<String>,
}

impl Performed {
    pub(super) fn new(plan: &Plan, dry_run: bool) -> Self {
        // A replay looks for the record, and does not go to the sample.
        let for_documents = plan.record.as_ref().and_then(RecordChoice::sample_warning);
        let warnings = plan.warnings.iter().filter(|own| Some(*own) != for_documents.as_ref());
        Self {
            status: "ok".to_owned(),
            goal: plan.goal.clone(),
            action_id: plan.answer.action_id.clone(),
            record: plan.record.as_ref().and_then(|choice| Some(choice.record.as_ref()?.view())),
            trigger: plan.answer.trigger_label.clone(),
            action_kind: plan.answer.action_kind,
            download_url: plan.answer.download_url.clone(),
            dry_run,
            steps: Vec::new(),
            arrived: false,
            url_fallback: false,
            repaired: false,
            submitted: false,
            sent: Vec::new(),
            validation_errors: Vec::new(),
            messages: Vec::new(),
            url: None,
            page: None,
            data: None,
            file: None,
            error: None,
            screenshot: None,
            warnings: warnings.cloned().collect(),
        }
    }

    /// Takes passwords and registered secrets out of all that the page may have echoed.
    pub(super) fn redact(&mut self, redactor: &Redactor) {
        let mut labels = vec![&mut self.goal, &mut self.trigger];
        let mut messages = Vec::new();
        labels.extend(self.record.iter_mut().flat_map(|it| it.name.iter_mut().chain(&mut it.url)));
        labels.extend(self.download_url.iter_mut().chain(&mut self.sent).chain(&mut self.warnings));
        messages.extend(self.messages.iter_mut().chain(&mut self.url).chain(&mut self.error));
        for StepResult { line, reason, blocked, .. } in &mut self.steps {
            labels.extend(blocked.iter_mut().chain([line]));
            messages.extend(reason);
        }
        for ValidationError { field, message } in &mut self.validation_errors {
            labels.extend(field);
            messages.push(message);
        }
        labels.into_iter().for_each(|text| *text = redactor.text(text));
        let strict = redactor.strict();
        messages.into_iter().for_each(|text| *text = strict.text(text));
    }

    pub(super) fn fail(&mut self, error: &dyn std::fmt::Display) {
        (self.status, self.error) = ("error".to_owned(), Some(error.to_string()));
    }
}
