//! A tool as the surfaces see it: a name, a description, two schemas and a call from JSON to JSON.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Context, Failure, Parameter, Status, arguments, schema};

/// Tools that an operator offers or withholds together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    /// Answers from stored graphs, with no browser
    Query,
    /// Starting, watching and stopping crawls
    Crawl,
    /// Replaying answers and running flows in a browser
    Act,
    /// Looking at and using a live browser session
    Live,
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The most that a call can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It reads stored data.
    Reads,
    /// It opens the site, and changes nothing.
    Looks,
    /// It opens the site, and changes only what pwg stores.
    Stores,
    /// It may change the site.
    Writes,
}

type Handler = dyn Fn(Value, &Context) -> Result<Value, Failure> + Send + Sync;

/// An entry of the catalogue.
pub struct Tool {
    pub name: &'static str,
    /// Its name for MCP clients, where the original had another.
    pub mcp_name: &'static str,
    pub group: Group,
    /// Another group that needs it.
    also_in: Option<Group>,
    pub effect: Effect,
    /// Whether a short list of tools leaves it out.
    pub is_rare: bool,
    page: &'static str,
    input_schema: fn() -> Value,
    output_schema: fn() -> Value,
    handler: Box<Handler>,
}

impl Tool {
    /// Takes the schemas from the types of `run`. `page` is the tool's page in `manual/`.
    pub(super) fn new<A, R>(
        name: &'static str,
        group: Group,
        page: &'static str,
        run: fn(A, &Context) -> Result<R, Failure>,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        R: Serialize + JsonSchema + 'static,
    {
        let handler = Box::new(move |given, context: &Context| {
            let known = Parameter::all(&schema::input::<A>());
            let arguments = arguments::read(given, &known).map_err(|failure| {
                let names = Vec::from_iter(known.iter().map(|it| it.name.as_str()));
                failure.hint(format!(
                    "{name} takes: {}. See `pwg call {name} --help`.",
                    names.join(", ")
                ))
            })?;
            serde_json::to_value(run(arguments, context)?)
                .map_err(|error| Failure::new(Status::InternalError, error))
        });
        let (input_schema, output_schema) = (schema::input::<A>, schema::output::<R>);
        let effect = match group {
            Group::Query => Effect::Reads,
            Group::Crawl => Effect::Stores,
            Group::Act | Group::Live => Effect::Writes,
        };
        Self {
            name,
            mcp_name: name,
            group,
            also_in: None,
            effect,
            is_rare: false,
            page,
            input_schema,
            output_schema,
            handler,
        }
    }

    /// Declares another effect than that of its group.
    pub(super) fn effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    pub(super) fn also_in(self, group: Group) -> Self {
        Self { also_in: Some(group), ..self }
    }

    pub(super) fn rare(self, is_rare: bool) -> Self {
        Self { is_rare, ..self }
    }

    /// Whether it comes with any of these groups.
    pub fn is_in(&self, groups: &[Group]) -> bool {
        groups.iter().any(|&group| group == self.group || Some(group) == self.also_in)
    }

    pub(super) fn mcp_name(self, mcp_name: &'static str) -> Self {
        Self { mcp_name, ..self }
    }

    /// What the tool is for, with an example: its page, less the heading.
    pub fn description(&self) -> &'static str {
        self.page.split_once('\n').map_or("", |(_, body)| body.trim())
    }

    /// The first line of the description.
    pub fn summary(&self) -> &'static str {
        self.description().lines().next().unwrap_or_default().trim_end_matches('.')
    }

    /// The description after its first line.
    pub fn details(&self) -> &'static str {
        self.description().split_once('\n').map_or("", |(_, rest)| rest.trim())
    }

    /// The JSON Schema of the arguments.
    pub fn input_schema(&self) -> Value {
        (self.input_schema)()
    }

    /// The JSON Schema of the result, or of a failure in its place.
    pub fn output_schema(&self) -> Value {
        (self.output_schema)()
    }

    /// The arguments, for surfaces that pass them one by one as text.
    pub fn parameters(&self) -> Vec<Parameter> {
        Parameter::all(&self.input_schema())
    }

    /// Runs the tool on an object of arguments.
    pub fn call(&self, arguments: Value, context: &Context) -> Result<Value, Failure> {
        (self.handler)(arguments, context)
    }
}
