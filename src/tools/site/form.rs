//! An action as a form that a person fills in. It has the arguments of the action's tool.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::tool::{Argument, SiteTool, Target};
use crate::model::{Action, Input};
use crate::query::ActionFilter;
use crate::query::records::{KnownRecords, RecordSet};
use crate::store::Graph;
use crate::tools::{Context, Failure, Status};

/// The most records or options that a field suggests.
const MOST_SUGGESTIONS: usize = 200;

/// The arguments that have no field. A [`Mode`] stands for two, and a download always goes to pwg's
/// own folder, from which the app can save it.
const LEFT_OUT: [&str; 3] = ["allow_submit", "dry_run", "out_dir"];

/// A filled-in form, and what to do with it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FilledForm {
    pub mode: Mode,
    values: Map<String, Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Lists the steps of sending, and opens no browser.
    DryRun,
    /// Reads, or fills in the fields and sends nothing.
    Run,
    Send,
}

/// A site's actions that are not secondary, whether or not the caller may run them.
pub fn list_actions(host: &str, context: &Context) -> Result<Value, Failure> {
    let graph = context.home.open(host)?;
    Ok(ActionFilter::default().apply(&graph)?.into_iter().map(summary).collect())
}

/// One action with its form's fields.
pub fn describe_form(host: &str, id: &str, context: &Context) -> Result<Value, Failure> {
    let (site, graph) = (context.home.find(host)?, context.home.open(host)?);
    let action = action_of(&graph, id)?;
    let tool = SiteTool::new(&site, action, &KnownRecords::of(&graph)?);
    let is_left_out = |it: &&Argument| it.target == Target::Same && LEFT_OUT.contains(&&*it.name);
    let asked = tool.arguments.iter().filter(|it| !is_left_out(it));
    let stored = RecordSet::load(&graph, action)?.map(|set| set.stored).unwrap_or_default();
    let records: Vec<_> = stored.iter().filter_map(|it| it.name()).take(MOST_SUGGESTIONS).collect();

    let mut form = summary(action);
    form["url"] = json!(action.pattern.to_string());
    form["fields"] = asked.map(|argument| field(argument, &action.inputs)).collect();
    form["records"] = json!(records);
    Ok(form)
}

/// Runs an action by `perform`, which checks the permission to write.
pub fn run_form(
    host: &str,
    id: &str,
    FilledForm { mode, values }: FilledForm,
    context: &Context,
) -> Result<Value, Failure> {
    let (site, graph) = (context.home.find(host)?, context.home.open(host)?);
    let tool = SiteTool::new(&site, action_of(&graph, id)?, &KnownRecords::default());
    drop(graph);
    let mut request = tool.request(&values)?;
    request["dry_run"] = json!(mode == Mode::DryRun);
    request["allow_submit"] = json!(tool.action.writes && mode != Mode::Run);
    SiteTool::perform()?.call(request, context)
}

fn action_of<'g>(graph: &'g Graph, id: &str) -> Result<&'g Action, Failure> {
    graph.action(id)?.ok_or_else(|| {
        Failure::new(Status::UnknownAction, format!("the latest crawl has no action “{id}”"))
            .hint("Choose another from the list.")
    })
}

fn summary(action: &Action) -> Value {
    let labels: Vec<_> = action.inputs.iter().map(|input| &input.field.label).collect();
    json!({
        "id": action.id,
        "name": action.name,
        "kind": action.kind,
        "area": action.area,
        "writes": action.writes,
        "on": action.record.as_ref().map(|record| &record.noun),
        "labels": labels,
    })
}

/// An argument, with what the page says of its field if it has one.
fn field(argument: &Argument, inputs: &[Input]) -> Value {
    let Argument { name, schema, is_required, target } = argument;
    let input = inputs.iter().find(|input| input.name == *name && *target != Target::Same);
    let on_page = input.map(|Input { field, .. }| {
        let options: Vec<_> = field.options.iter().flatten().take(MOST_SUGGESTIONS).collect();
        json!({
            "label": field.label,
            "kind": field.kind,
            "placeholder": field.placeholder,
            "options": options,
        })
    });
    json!({"name": name, "schema": schema, "required": is_required, "on_page": on_page})
}
