//! Checking a document's steps: their arguments, variables, capabilities and number.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::document::Capabilities;
use super::error::{Invalid, misspelt, offer};
use super::ops::{Argument, Kind, MOST_LEVELS, MOST_STEPS, OPS, Op, Stage, read_arguments};
use super::variables::{is_path, references_in};

/// A valid step, whose strings may still refer to variables.
#[derive(Debug)]
pub(super) struct Step {
    pub op: &'static Op,
    /// Its place in the document.
    pub path: String,
    /// The arguments that its op knows, with defaults filled in.
    pub arguments: Map<String, Value>,
    pub body: Vec<Step>,
}

impl Step {
    /// An argument that is a text.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.arguments.get(name)?.as_str()
    }

    /// The goal, pattern or action id, if the step looks one up in a graph.
    pub fn goal(&self) -> Option<&str> {
        let asks = matches!(&*self.op.op, "goto" | "do") && self.text("url").is_none();
        self.text("goal").or(self.text("match")).or(self.text("action")).filter(|_| asks)
    }
}

/// Reads steps in order, and knows what is in scope at each.
pub(super) struct StepReader {
    declared: Capabilities,
    names: Vec<String>,
    count: usize,
    pub warnings: Vec<String>,
}

impl StepReader {
    pub fn new(declared: Capabilities, inputs: &[&str]) -> Self {
        let names = inputs.iter().chain(&["run"]).map(|&name| name.to_owned()).collect();
        Self { declared, names, count: 0, warnings: Vec::new() }
    }

    /// Reads the list of steps at `path`.
    pub fn block(&mut self, steps: &Value, path: &str, level: usize) -> Result<Vec<Step>, Invalid> {
        let Some(steps) = steps.as_array().filter(|steps| !steps.is_empty()) else {
            let (owner, key) = path.rsplit_once('.').unwrap_or((path, path));
            return Err(Invalid::at(
                owner,
                format!("\"{key}\" must be a list of at least one step"),
            ));
        };
        let read = |(at, step)| self.step(step, format!("{path}[{at}]"), level);
        steps.iter().enumerate().map(read).collect()
    }

    fn step(&mut self, written: &Value, path: String, level: usize) -> Result<Step, Invalid> {
        let (op, arguments) =
            self.check(written, &path, level).map_err(|error| Invalid::at(&path, error))?;
        let mut step = Step { op, path, arguments, body: Vec::new() };
        let outer = self.names.len();
        let made = ["var", "into", "as"].into_iter().filter_map(|name| step.text(name));
        self.names.extend(made.map(str::to_owned));
        if op.arguments.iter().any(|argument| argument.kind == Kind::Steps) {
            self.names.push(if op.op == "paginate" { "page" } else { "index" }.to_owned());
            step.body = self.block(&written["body"], &format!("{}.body", step.path), level + 1)?;
            self.names.truncate(outer);
        }
        Ok(step)
    }

    fn check(
        &mut self,
        written: &Value,
        path: &str,
        level: usize,
    ) -> Result<(&'static Op, Map<String, Value>), String> {
        self.count += 1;
        if self.count > MOST_STEPS {
            return Err(format!("a flow has at most {MOST_STEPS} steps"));
        }
        if level > MOST_LEVELS {
            return Err(format!("steps nest at most {MOST_LEVELS} levels deep"));
        }
        let (Some(given), Some(name)) = (written.as_object(), written["op"].as_str()) else {
            return Err("a step must be an object with an \"op\"".to_owned());
        };
        let op = OPS.iter().find(|op| op.op == name).ok_or_else(|| {
            let known: Vec<_> = OPS.iter().map(|op| op.op.as_str()).collect();
            format!("there is no op \"{name}\"; {}", offer(name, &known))
        })?;
        let arguments = op.read(given, Stage::Written)?;
        let typos = typos(&op.arguments, given);
        if let Some(lack) = op.lacks(&arguments) {
            let typo = typos.first().map(|typo| format!(" ({typo})")).unwrap_or_default();
            return Err(format!("{name} needs {lack}{typo}"));
        }
        self.warnings.extend(typos.iter().map(|typo| format!("{path}: {typo}")));
        self.check_references(&arguments)?;
        if name != "log" {
            self.check_literal_placeholders(&arguments, path)?;
        }
        let submits = arguments.get("submit").is_some_and(|submit| submit != false);
        let undeclared = if submits && !self.declared.allow_submit {
            "allow_submit"
        } else if name == "upload" && !self.declared.allow_upload {
            "allow_upload"
        } else {
            return Ok((op, arguments));
        };
        Err(format!("this step writes, so \"capabilities\" must declare \"{undeclared}\": true"))
    }

    fn check_references(&self, arguments: &Map<String, Value>) -> Result<(), String> {
        let known: Vec<_> = self.names.iter().map(String::as_str).collect();
        let references = arguments.values().flat_map(references_in).filter(|it| is_path(it));
        let mut roots = references.filter_map(|reference| reference.split('.').next());
        match roots.find(|root| !known.contains(root)) {
            Some(root) => Err(format!("${{{root}}} is no variable here; {}", offer(root, &known))),
            None => Ok(()),
        }
    }

    /// Checks each `${…}` that is no reference, and would reach the site as it is written. One that
    /// misspells a variable only in case, spaces or punctuation is refused. Any other may be meant as text, and gets a warning.
    fn check_literal_placeholders(
        &mut self,
        arguments: &Map<String, Value>,
        path: &str,
    ) -> Result<(), String> {
        let known: Vec<_> = self.names.iter().map(String::as_str).collect();
        let all = arguments.values().flat_map(references_in);
        let literal: Vec<_> = all.filter(|it| !is_path(it) && !known.contains(it)).collect();
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let names: HashMap<_, _> = known.iter().map(|name| (letters(name), name)).collect();
        for text in &literal {
            if let Some(name) = names.get(&letters(text)) {
                return Err(format!("${{{text}}} is no variable here; did you mean \"{name}\"?"));
            }
        }
        // No placeholder can hold a brace, so such a name is looked for in the step's JSON.
        let mut braced = known.iter().filter(|name| name.contains(['{', '}'])).peekable();
        if braced.peek().is_some() {
            let written = Value::from(arguments.clone()).to_string();
            if let Some(name) = braced.find(|name| written.contains(&format!("${{{name}}}"))) {
                return Err(format!(
                    "\"{name}\" cannot be referred to; give it a name without braces"
                ));
            }
        }
        if let Some(text) = literal.first() {
            self.warnings.push(format!("{path}: ${{{text}}} is no variable, so it stays as text"));
        }
        Ok(())
    }
}

impl Op {
    /// The op's arguments among `given`. An empty text for a control, page or goal is dropped.
    pub fn read(
        &self,
        given: &Map<String, Value>,
        stage: Stage,
    ) -> Result<Map<String, Value>, String> {
        let mut arguments = read_arguments(&self.arguments, given, stage)?;
        arguments.retain(|name, value| value != "" || !self.one_of.contains(name));
        Ok(arguments)
    }

    /// What is missing from these arguments, in words.
    pub fn lacks(&self, arguments: &Map<String, Value>) -> Option<String> {
        let mut needed =
            self.arguments.iter().filter(|one| one.required && one.kind != Kind::Steps);
        if let Some(missing) = needed.find(|one| !arguments.contains_key(&one.name)) {
            return Some(format!("\"{}\"", missing.name));
        }
        let given = |name: &String| arguments.contains_key(name);
        let lacks = !self.one_of.is_empty() && !self.one_of.iter().any(given);
        lacks.then(|| format!("\"{}\"", self.one_of.join("\" or \"")))
    }
}

/// Warnings for misspelt arguments, and for misspelt fields of those that are objects.
fn typos(known: &[Argument], given: &Map<String, Value>) -> Vec<String> {
    let names: Vec<_> = known.iter().map(|one| one.name.as_str()).chain(["op"]).collect();
    let inner = known.iter().filter(|one| one.kind == Kind::Object);
    let inner =
        inner.filter_map(|one| Some(typos(&one.fields, given.get(&one.name)?.as_object()?)));
    misspelt(given, &names).into_iter().chain(inner.flatten()).collect()
}
