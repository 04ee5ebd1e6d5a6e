//! An action as a tool: its name, its description and its arguments.

use serde_json::{Map, Value, json};

use super::inputs::{self, quoted};
use crate::model::{Action, ActionType, Input, SiteKey};
use crate::query::records::KnownRecords;
use crate::tools::{Effect, Parameter};

/// The file of an upload that has no field for it.
const FILE: &str = "file";

/// One action of a site, as every surface offers it.
pub struct SiteTool {
    pub(super) site: SiteKey,
    pub(super) action: Action,
    pub(super) arguments: Vec<Argument>,
}

pub(super) struct Argument {
    pub name: String,
    pub schema: Value,
    pub is_required: bool,
    pub target: Target,
}

/// What an argument is to `perform`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    /// Its argument of the same name.
    Same,
    /// One of its `values`.
    Field,
    /// Its `upload_file`, for the field of this name.
    FileField,
    /// Its `upload_file`, for the action's control.
    File,
}

impl SiteTool {
    pub(super) fn new(site: &SiteKey, action: &Action, records: &KnownRecords) -> Self {
        let mut arguments = Vec::from_iter(action.record.as_ref().map(|record| {
            let noun = quoted(&record.noun);
            let description =
                format!("The {noun}: its URL or path, its id, or its text in a list.");
            Argument { is_required: record.required, ..Argument::own("on", "string", &description) }
        }));
        arguments.extend(action.inputs.iter().map(|input| Argument::of(input, action, records)));
        for argument in extra_arguments(action) {
            if arguments.iter().all(|other| other.name != argument.name) {
                arguments.push(argument);
            }
        }
        Self { site: site.clone(), action: action.clone(), arguments }
    }

    pub fn name(&self) -> &str {
        self.action.id.as_str()
    }

    pub fn kind(&self) -> ActionType {
        self.action.kind
    }

    pub fn area(&self) -> &str {
        &self.action.area
    }

    pub fn effect(&self) -> Effect {
        match self.action.kind {
            _ if self.action.writes => Effect::Writes,
            ActionType::Download => Effect::Stores,
            _ => Effect::Looks,
        }
    }

    /// One line. Each text from the site is in quotes.
    pub fn description(&self) -> String {
        let Action { name, pattern, kind, writes, .. } = &self.action;
        let result = match kind {
            ActionType::List | ActionType::Search => " Gives the live rows in `data`.",
            ActionType::View => " Gives what the page shows in `data`.",
            ActionType::Download => " Gives the path of the saved `file`.",
            ActionType::Edit => " Fields that are left out keep their values.",
            _ => "",
        };
        let sending = if *writes { " Sends nothing unless `allow_submit` is true." } else { "" };
        format!("{} at {}.{result}{sending}", quoted(name), quoted(&pattern.to_string()))
    }

    /// The JSON Schema of the arguments.
    pub fn input_schema(&self) -> Value {
        let properties = self.arguments.iter().map(|it| (it.name.clone(), it.schema.clone()));
        let mut schema = json!({"type": "object", "properties": Map::from_iter(properties)});
        let required = self.arguments.iter().filter(|it| it.is_required);
        let required: Vec<_> = required.map(|it| &it.name).collect();
        if !required.is_empty() {
            schema["required"] = json!(required);
        }
        schema
    }

    /// The arguments, for surfaces that pass them one by one as text.
    pub fn parameters(&self) -> Vec<Parameter> {
        Parameter::all(&self.input_schema())
    }
}

impl Argument {
    fn own(name: &str, kind: &str, description: &str) -> Self {
        let schema = json!({"type": kind, "description": description});
        Self { name: name.to_owned(), schema, is_required: false, target: Target::Same }
    }

    fn of(Input { name, field }: &Input, action: &Action, records: &KnownRecords) -> Self {
        // The form of an edit is filled in already, and a list can be read without its search box.
        let can_be_required = !matches!(action.kind, ActionType::Edit | ActionType::List);
        Self {
            name: name.clone(),
            schema: inputs::schema(field, records),
            is_required: field.required && can_be_required,
            target: if field.kind == "file" { Target::FileField } else { Target::Field },
        }
    }
}

/// The arguments that an action has for its kind.
fn extra_arguments(action: &Action) -> Vec<Argument> {
    let count = |name, description| {
        let mut argument = Argument::own(name, "integer", description);
        argument.schema["minimum"] = json!(1);
        argument
    };
    let has_file_field = action.inputs.iter().any(|input| input.field.kind == "file");
    let mut arguments = match action.kind {
        ActionType::List | ActionType::Search => {
            vec![count("limit", "The most rows."), count("page", "Which page of rows, from 1.")]
        }
        ActionType::Upload if !has_file_field => {
            let file =
                Argument::own(FILE, "string", "A file in a folder that the operator allows.");
            vec![Argument { is_required: true, target: Target::File, ..file }]
        }
        ActionType::Download => {
            vec![Argument::own("out_dir", "string", "A folder that the operator allows.")]
        }
        _ => Vec::new(),
    };
    let is_in_row = action.record.as_ref().is_some_and(|record| record.in_row);
    if is_in_row && action.pattern.variables().next().is_some() {
        arguments.push(Argument::own(
            "start",
            "string",
            "The URL of the list that holds the record.",
        ));
    }
    if action.writes {
        arguments.extend([
            Argument::own("allow_submit", "boolean", "Send it."),
            Argument::own("dry_run", "boolean", "Only list the steps."),
            Argument::own("button", "string", "The button that confirms it, if the app asks."),
        ]);
    }
    arguments
}
