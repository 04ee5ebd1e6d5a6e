//! A tool as the surfaces see it: a name, a description, two schemas and a call from JSON to JSON.

use std::fmt;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::brief::BRIEF;
use super::{Context, Failure, Parameter, Status, arguments, brief, schema};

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
    /// Operations that no surface offers to a tool caller
    #[value(skip)]
    Operator,
}

impl Group {
    /// The groups of a short list of tools, which also leaves out the rare tools.
    pub const USUAL: [Self; 3] = [Self::Query, Self::Crawl, Self::Act];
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

/// The argument that chooses a profile.
const PROFILE: &str = "profile";

type Handler = dyn Fn(Value, &[Parameter], &Context) -> Result<Value, Failure> + Send + Sync;

/// An entry of the catalogue.
pub struct Tool {
    pub name: &'static str,
    pub group: Group,
    /// Another group that needs it.
    also_in: Option<Group>,
    pub effect: Effect,
    /// Whether a short list of tools leaves it out.
    pub is_rare: bool,
    /// Whether its result has a limit in bytes, and so is printed without indentation.
    pub is_one_line: bool,
    takes_profile: bool,
    takes_brief: bool,
    page: &'static str,
    input_schema: fn() -> Value,
    output_schema: fn() -> Value,
    handler: Box<Handler>,
    /// What its job does, if that differs from a call.
    job: Option<Box<Handler>>,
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
        let (input_schema, output_schema) = (schema::input::<A>, schema::output::<R>);
        let effect = match group {
            Group::Query => Effect::Reads,
            Group::Crawl => Effect::Stores,
            Group::Act | Group::Live | Group::Operator => Effect::Writes,
        };
        Self {
            name,
            group,
            also_in: None,
            effect,
            is_rare: false,
            is_one_line: false,
            page,
            input_schema,
            output_schema,
            handler: handler(name, run),
            job: None,
            takes_profile: true,
            takes_brief: false,
        }
    }

    /// Declares another effect than that of its group.
    pub(super) fn effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    pub(super) fn also_in(self, group: Group) -> Self {
        Self { also_in: Some(group), ..self }
    }

    /// Declares whether it works on a stored site, and so has the argument `profile`.
    pub(super) fn takes_profile(self, takes_profile: bool) -> Self {
        Self { takes_profile, ..self }
    }

    /// Declares whether its results can be long, and so it has the argument `brief`.
    pub(super) fn takes_brief(self, takes_brief: bool) -> Self {
        Self { takes_brief, ..self }
    }

    /// Declares the work that `run` hands to a job, with the same arguments.
    pub(super) fn job<A, R>(self, work: fn(A, &Context) -> Result<R, Failure>) -> Self
    where
        A: DeserializeOwned + 'static,
        R: Serialize + 'static,
    {
        Self { job: Some(handler(self.name, work)), ..self }
    }

    pub(super) fn one_line(self, is_one_line: bool) -> Self {
        Self { is_one_line, ..self }
    }

    pub(super) fn rare(self, is_rare: bool) -> Self {
        Self { is_rare, ..self }
    }

    /// Whether it comes with any of these groups.
    pub fn is_in(&self, groups: &[Group]) -> bool {
        groups.iter().any(|&group| group == self.group || Some(group) == self.also_in)
    }

    /// What the tool is for, with an example: its page, without the heading.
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
        let mut schema = (self.input_schema)();
        if self.takes_brief {
            let description = "Leave selectors, tours and nulls out of the result.";
            schema["properties"][BRIEF] =
                json!({"description": description, "type": "boolean", "default": false});
        }
        if self.takes_profile {
            let description = "Whose login and graph to use, such as admin.";
            schema["properties"][PROFILE] =
                json!({"description": description, "type": ["string", "null"]});
        }
        schema
    }

    /// The JSON Schema of the result, or of a failure in its place.
    pub fn output_schema(&self) -> Value {
        let mut schema = (self.output_schema)();
        if self.takes_brief {
            brief::allow_in(&mut schema);
        }
        schema
    }

    /// The arguments, for surfaces that pass them one by one as text.
    pub fn parameters(&self) -> Vec<Parameter> {
        Parameter::all(&self.input_schema())
    }

    /// Runs the tool on an object of arguments.
    pub fn call(&self, arguments: Value, context: &Context) -> Result<Value, Failure> {
        self.run(&self.handler, arguments, context)
    }

    /// Does the tool's work in a job's process.
    pub(super) fn call_as_job(
        &self,
        arguments: Value,
        context: &Context,
    ) -> Result<Value, Failure> {
        self.run(self.job.as_ref().unwrap_or(&self.handler), arguments, context)
    }

    /// The one place where `profile` and `brief` are read. A handler sees only that profile's context.
    fn run(
        &self,
        handler: &Handler,
        arguments: Value,
        context: &Context,
    ) -> Result<Value, Failure> {
        if self.group == Group::Operator && !context.access.is_trusted() {
            let message = format!("only the operator may run {}", self.name);
            return Err(Failure::new(Status::Forbidden, message));
        }
        let profile = Option::<&str>::deserialize(&arguments[PROFILE])
            .map_err(|error| Failure::usage(format!("{PROFILE}: {error}")))?;
        let context = context.in_profile(profile)?;
        let is_brief = Option::<bool>::deserialize(&arguments[BRIEF])
            .map_err(|error| Failure::usage(format!("{BRIEF}: {error}")))?;
        let mut done = handler(arguments, &self.parameters(), &context);
        if is_brief == Some(true) {
            match &mut done {
                Ok(result) => brief::abridge(result),
                Err(failure) => failure.abridge(),
            }
        }
        done.map_err(|failure| failure.in_profile(context.home.profile()))
    }
}

fn handler<A, R>(name: &'static str, run: fn(A, &Context) -> Result<R, Failure>) -> Box<Handler>
where
    A: DeserializeOwned + 'static,
    R: Serialize + 'static,
{
    Box::new(move |given, known, context| {
        let arguments = arguments::read(given, known).map_err(|failure| {
            let names: Vec<_> = known.iter().map(|it| it.name.as_str()).collect();
            failure.hint(format!("{name} takes: {}.", names.join(", ")))
        })?;
        serde_json::to_value(run(arguments, context)?)
            .map_err(|error| Failure::new(Status::InternalError, error))
    })
}
