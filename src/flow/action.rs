//! A step as it is run: with its variables put in, and each argument as its type.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::query::HowToParams;

/// The defaults come from `ops.json`.
#[derive(Debug, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub(super) enum StepAction {
    Goto {
        url: Option<String>,
        #[serde(flatten)]
        goal: GoalQuery,
    },
    Do(DoStep),
    Click {
        selector: Option<String>,
        text: Option<String>,
    },
    #[serde(alias = "select", alias = "check")]
    Fill {
        selector: Option<String>,
        label: Option<String>,
        value: Value,
    },
    Upload {
        selector: String,
        file: String,
    },
    Download(Download),
    Collect {
        into: String,
        kind: Option<String>,
        selector: Option<String>,
    },
    Wait {
        ms: Option<u64>,
        selector: Option<String>,
        text: Option<String>,
        timeout_ms: u64,
    },
    Set {
        var: String,
        value: Value,
    },
    Log {
        message: String,
    },
    ForEach {
        #[serde(rename = "match")]
        filter: Filter,
        #[serde(rename = "as")]
        name: String,
        max: usize,
    },
    Paginate {
        max_pages: usize,
        next: Option<String>,
    },
}

/// What to look up in the graph.
#[derive(Debug, Deserialize)]
pub(super) struct GoalQuery {
    goal: Option<String>,
    #[serde(rename = "match")]
    pattern: Option<String>,
    action: Option<String>,
    on: Option<String>,
    start: Option<String>,
    pub index: usize,
}

impl GoalQuery {
    pub fn params(&self) -> HowToParams {
        let (goal, pattern, start) = (self.goal.clone(), self.pattern.clone(), self.start.clone());
        let (action, on) = (self.action.clone(), self.on.clone());
        HowToParams { goal, pattern, action, on, start, live: true, ..HowToParams::default() }
    }
}

/// The arguments of `do`.
#[derive(Debug, Deserialize)]
pub(super) struct DoStep {
    #[serde(flatten)]
    pub goal: GoalQuery,
    #[serde(default)]
    pub set: Map<String, Value>,
    pub file: Option<String>,
    pub submit: bool,
}

#[derive(Debug, Deserialize)]
pub(super) struct Download {
    pub href: Option<String>,
    pub selector: Option<String>,
    pub name: Option<String>,
    pub dedupe: String,
}

/// Which controls `for_each` takes.
#[derive(Debug, Deserialize)]
pub(super) struct Filter {
    pub kind: Option<String>,
    pub label: Option<String>,
    pub selector: Option<String>,
    pub limit: Option<usize>,
}
