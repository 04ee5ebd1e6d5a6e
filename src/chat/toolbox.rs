//! The tools that a chat may use. Each only reads the graph of the chat's own site.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Map, Value, json};

use super::conversation::{Part, Route};
use super::reply::{Reply, unfinished};
use crate::model::cut_to;
use crate::tools::{Context, Failure, ProgressHandle, Status, Tool, abridge, find_tool};

/// The tools, each with all the arguments that it may be given. None names a file or a site.
const OFFERED: [(&str, &[&str]); 8] = [
    ("howto", &["goal", "match", "action", "on", "start", "via", "avoid"]),
    ("find_content", &["text"]),
    ("list_actions", &["words", "kind", "area", "all", "page"]),
    ("list_forms", &[]),
    ("list_content", &[]),
    ("graph_summary", &[]),
    ("flow_schema", &[]),
    ("propose_flow", &["doc", "note"]),
];

/// How often a model may be asked for one reply.
pub const MOST_ROUNDS: usize = 10;
const MOST_CALLS: usize = 30;
const RESULT_CHARS: usize = 24_000;

/// How many of the views that hold a text are given a route to walk.
const ROUTED_VIEWS: usize = 6;

/// A tool as a model is told of it.
pub struct Offer {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Value,
}

/// What a model is told of its call.
pub struct Outcome {
    pub text: String,
    pub is_error: bool,
}

/// The tools of one reply. What they find is added to it.
#[derive(Clone)]
pub struct Toolbox {
    context: Context,
    host: String,
    calls: Arc<AtomicUsize>,
    pub reply: Reply,
}

pub fn offers() -> Vec<Offer> {
    let offer = |(name, _): &(&str, _)| {
        let (tool, arguments) = offered(name).ok()?;
        let mut schema = tool.input_schema();
        let mut properties = schema["properties"].as_object().cloned().unwrap_or_default();
        properties.retain(|name, _| arguments.contains(&name.as_str()));
        schema["properties"] = properties.into();
        // The example names a host.
        let description = tool.description().split("\n\nExample:").next()?;
        Some(Offer { name: tool.name, description, schema })
    };
    OFFERED.iter().filter_map(offer).collect()
}

pub fn offered(name: &str) -> Result<(&'static Tool, &'static [&'static str]), Failure> {
    let entry = OFFERED.iter().find(|(own, _)| *own == name);
    entry.and_then(|&(name, arguments)| Some((find_tool(name)?, arguments))).ok_or_else(|| {
        let names = OFFERED.map(|(name, _)| name).join(", ");
        Failure::new(Status::Forbidden, "a chat has no such tool")
            .hint(format!("It can only look things up, with: {names}."))
    })
}

pub fn out_of_rounds() -> Failure {
    unfinished(format!("the model was still looking things up after {MOST_ROUNDS} rounds"))
        .hint("Ask a narrower question.")
}

impl Toolbox {
    pub fn new(context: &Context, host: &str) -> Self {
        let reply = Reply::new(context.progress.clone());
        let context = Context { progress: ProgressHandle::default(), ..context.clone() };
        Self { context, host: host.to_owned(), calls: Arc::default(), reply }
    }

    /// Runs a model's call, whose arguments are JSON text, and adds it and its finds to the reply.
    pub async fn call(&self, name: &str, arguments: &str) -> Outcome {
        let arguments = Some(arguments.trim()).filter(|text| !text.is_empty()).unwrap_or("{}");
        let arguments: Value = serde_json::from_str(arguments).unwrap_or_default();
        let done = if self.calls.fetch_add(1, Ordering::Relaxed) < MOST_CALLS {
            let done = self.look_up(name, arguments.clone()).await;
            self.reply.add(lookup(name, &arguments, done.as_ref().err()));
            done
        } else {
            let spent = format!("one reply may look up only {MOST_CALLS} things");
            self.reply.add(Part::Note { text: format!("The model was told that {spent}.") });
            Err(unfinished(spent).hint("Answer with what you have."))
        };
        let is_error = done.is_err();
        let result = match done {
            Ok((result, part)) => {
                part.into_iter().for_each(|part| self.reply.add(part));
                result
            }
            Err(failure) => failure.to_json(),
        };
        Outcome { text: for_model(result), is_error }
    }

    /// A tool's result, and the part that shows it to the user, if there is one.
    pub async fn look_up(
        &self,
        name: &str,
        arguments: Value,
    ) -> Result<(Value, Option<Part>), Failure> {
        let (own, name) = (self.clone(), name.to_owned());
        let work = move || {
            let result = own.run(&name, &arguments)?;
            let part = match name.as_str() {
                "howto" => routes_part(&result, &arguments),
                "find_content" => own.places_part(&result),
                "propose_flow" => Some(flow_part(&result)),
                _ => None,
            };
            Ok((result, part))
        };
        tokio::task::spawn_blocking(work).await.map_err(unfinished)?
    }

    fn run(&self, name: &str, arguments: &Value) -> Result<Value, Failure> {
        let (tool, allowed) = offered(name)?;
        let given = arguments.as_object();
        let given = given.ok_or_else(|| Failure::usage("the arguments are not a JSON object"))?;
        let is_refused = |(name, value): &(&String, &Value)| {
            !allowed.contains(&name.as_str()) && !value.is_null()
        };
        if let Some((other, _)) = given.iter().find(is_refused) {
            let message = format!("a chat may not give the argument {}", cut_to(other, 40));
            return Err(Failure::new(Status::Forbidden, message)
                .hint("The site is fixed. Give only the arguments in the tool's schema."));
        }
        self.run_on_site(tool, given.clone())
    }

    fn run_on_site(&self, tool: &Tool, mut given: Map<String, Value>) -> Result<Value, Failure> {
        if tool.parameters().iter().any(|parameter| parameter.name == "host") {
            given.insert("host".into(), self.host.clone().into());
        }
        tool.call(given.into(), &self.context)
    }

    fn places_part(&self, found: &Value) -> Option<Part> {
        let views = found["views"].as_array().filter(|views| !views.is_empty())?;
        let routes = views.iter().take(ROUTED_VIEWS).filter_map(|view| self.route_to(view));
        Some(Part::Places { found: found.clone(), routes: routes.collect() })
    }

    /// The answer that ends at a view, by the control that leads there.
    fn route_to(&self, view: &Value) -> Option<Route> {
        let pattern = format!("^{}$", regex::escape(view["view_label"].as_str()?));
        let given = json!({"match": pattern, "all": true}).as_object()?.clone();
        let found = self.run_on_site(find_tool("howto")?, given).ok()?;
        let mut all = routes(&found["results"], &json!({"match": pattern}));
        let same_steps = all.iter().position(|it| it.answer["steps"] == view["steps"]);
        let same_end = || all.iter().position(|it| it.answer["opens_at"] == view["view_url"]);
        let at = same_steps.or_else(same_end)?;
        Some(all.swap_remove(at))
    }
}

/// The record of a model's call.
pub fn lookup(tool: &str, arguments: &Value, failure: Option<&Failure>) -> Part {
    let mut texts = arguments.as_object().into_iter().flatten().map(|(_, value)| value.as_str());
    Part::Lookup {
        tool: cut_to(tool, 60),
        subject: texts.find_map(|text| Some(cut_to(text?, 120))),
        error: failure.map(|failure| cut_to(&failure.message, 300)),
        is_refused: failure.is_some_and(|failure| failure.status == Status::Forbidden),
    }
}

fn routes(answers: &Value, arguments: &Value) -> Vec<Route> {
    let route = |(index, answer): (usize, &Value)| {
        let mut asked = arguments.clone();
        abridge(&mut asked);
        asked["index"] = index.into();
        Route { answer: answer.clone(), asked }
    };
    answers.as_array().into_iter().flatten().enumerate().map(route).collect()
}

fn routes_part(found: &Value, arguments: &Value) -> Option<Part> {
    let sure = routes(&found["results"], arguments);
    let is_sure = !sure.is_empty();
    let routes = if is_sure { sure } else { routes(&found["low_confidence"], arguments) };
    (!routes.is_empty()).then_some(Part::Routes { is_sure, routes })
}

fn flow_part(proposal: &Value) -> Part {
    let declares = |capability: &str| proposal["capabilities"][capability] == true;
    Part::Flow {
        document: format!("{:#}", proposal["doc"]),
        may_write: declares("allow_submit") || declares("allow_upload"),
        warnings: serde_json::from_value(proposal["warnings"].clone()).unwrap_or_default(),
    }
}

/// A result without the model's own document, and no longer than the limit.
fn for_model(mut result: Value) -> String {
    if let Some(keys) = result.as_object_mut() {
        keys.retain(|key, _| key != "doc");
    }
    abridge(&mut result);
    let text = result.to_string();
    if text.chars().count() <= RESULT_CHARS {
        return text;
    }
    format!("{}\nThe result is cut here. Ask for less.", cut_to(&text, RESULT_CHARS))
}
