//! A flow document, read and checked.

use std::io;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use url::Url;
use wildmatch::WildMatch;

use super::error::{Invalid, misspelt, offer};
use super::inputs::{Admit, Inputs};
use super::ops::{as_switch, brief};
use super::steps::{Step, StepReader};
use crate::model::SiteKey;
use crate::text_file;

/// What a flow may do besides reading. Each is in force only if it is declared and granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Capabilities {
    /// Sending forms, and whatever else a click or a field writes.
    pub allow_submit: bool,
    /// Choosing files to send.
    pub allow_upload: bool,
    /// Fetching files.
    pub allow_download: bool,
}

impl Default for Capabilities {
    fn default() -> Self {
        Self { allow_submit: false, allow_upload: false, allow_download: true }
    }
}

impl Capabilities {
    fn read(declared: &Map<String, Value>) -> Result<Self, Invalid> {
        let mut read = Self::default();
        for (name, value) in declared {
            let fault = |error| Invalid::at(format!("capabilities.{name}"), error);
            let switch = match name.as_str() {
                "allow_submit" => &mut read.allow_submit,
                "allow_upload" => &mut read.allow_upload,
                "allow_download" => &mut read.allow_download,
                _ if text_file::json::is_comment(name) => continue,
                _ => {
                    let offered = offer(name, &["allow_submit", "allow_upload", "allow_download"]);
                    return Err(fault(format!("there is no such capability; {offered}")));
                }
            };
            *switch = as_switch(value)
                .ok_or_else(|| fault(format!("it must be true or false, not {}", brief(value))))?;
        }
        Ok(read)
    }
}

/// A valid flow.
#[derive(Debug)]
pub struct Flow {
    pub name: String,
    /// The host, or a glob of the hosts, that `goto` may load.
    pub host: Option<String>,
    /// The capabilities that the document declares.
    pub capabilities: Capabilities,
    pub(super) inputs: Inputs,
    pub(super) steps: Vec<Step>,
    /// Warnings about parts that are valid but likely to be mistakes.
    pub(super) warnings: Vec<String>,
}

/// Reads the JSON in a file, or on stdin for `-`, however an editor saved it.
pub fn read_document(file: &Path) -> Result<Value, Invalid> {
    let read = match file.to_str() {
        Some("-") => text_file::read_from(io::stdin()),
        _ => text_file::read(file),
    };
    let name = file.display();
    let text = read.map_err(|cause| Invalid::at("", format!("cannot read {name}: {cause}")))?;
    text_file::json::parse(&text)
        .map_err(|cause| Invalid::at("", format!("{name} is not valid JSON: {cause}")))
}

impl Flow {
    /// Checks a document.
    pub fn read(document: &Value) -> Result<Self, Invalid> {
        let Some(top) = document.as_object() else {
            return Err(Invalid::at("", "a flow must be an object with \"name\" and \"steps\""));
        };
        let text = |key| match &document[key] {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
            other => Err(Invalid::at(key, format!("it must be a text, not {}", brief(other)))),
        };
        let object = |key| match &document[key] {
            Value::Null => Ok(Map::new()),
            Value::Object(fields) => Ok(fields.clone()),
            other => Err(Invalid::at(key, format!("it must be an object, not {}", brief(other)))),
        };
        let name = text("name")?.ok_or_else(|| Invalid::at("name", "a flow needs a \"name\""))?;
        let host = text("host")?;
        let mut warnings = misspelt(top, &["name", "host", "inputs", "capabilities", "steps"]);
        let inputs = Inputs::read(&object("inputs")?, &mut warnings)?;
        let capabilities = Capabilities::read(&object("capabilities")?)?;
        let mut reader = StepReader::new(capabilities, &inputs.names());
        let steps = reader.block(&document["steps"], "steps", 1)?;
        warnings.extend(reader.warnings);
        Ok(Self { name, host, capabilities, inputs, steps, warnings })
    }

    /// The JSON Schema of its inputs.
    pub fn input_schema(&self) -> Value {
        self.inputs.schema()
    }

    /// Checks values for its inputs.
    pub fn check_inputs(
        &self,
        given: &Map<String, Value>,
        admit: Admit<'_>,
    ) -> Result<(), Invalid> {
        self.inputs.bind(given, admit, &mut Vec::new()).map(drop)
    }

    /// Whether a step needs a graph.
    pub fn has_goals(&self) -> bool {
        self.all_steps().into_iter().any(|step| step.goal().is_some())
    }

    /// Every step, in the order of the document.
    pub(super) fn all_steps(&self) -> Vec<&Step> {
        fn within(steps: &[Step]) -> Vec<&Step> {
            steps.iter().flat_map(|step| [vec![step], within(&step.body)].concat()).collect()
        }
        within(&self.steps)
    }

    /// Whether `goto` may load a URL. The port counts only if `host` names one.
    pub(super) fn admits(&self, url: &Url) -> bool {
        self.host.as_ref().is_none_or(|host| {
            let plain = SiteKey::parse(host).map_or(host.to_lowercase(), |key| key.to_string());
            let (glob, site) = (WildMatch::new(&plain), SiteKey::of(url));
            glob.matches(site.host()) || glob.matches(site.as_str())
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(steps: Value) -> Result<Flow, Invalid> {
        Flow::read(&json!({"name": "trial", "host": "*.example.test", "steps": steps}))
    }

    #[test]
    fn a_fault_is_reported_at_its_step() {
        let fault = read(json!([{"op": "paginate", "body": [{"op": "clik"}]}])).unwrap_err();
        assert_eq!(fault.path, "steps[0].body[0]");
        assert!(fault.error.contains("did you mean \"click\""), "{fault}");
        assert!(read(json!([{"op": "click"}])).unwrap_err().error.contains("click needs"));
    }

    #[test]
    fn a_loop_variable_is_known_only_in_its_loop() {
        let log = json!({"op": "log", "message": "${page}"});
        assert!(read(json!([{"op": "paginate", "body": [log]}])).is_ok());
        let after = read(json!([{"op": "paginate", "body": [log]}, log]));
        assert_eq!(after.unwrap_err().path, "steps[1]");
    }

    #[test]
    fn a_step_that_writes_needs_its_capability_declared() {
        let fault = read(json!([{"op": "do", "goal": "add a kiln", "submit": true}])).unwrap_err();
        assert!(fault.error.contains("allow_submit"), "{fault}");
    }

    #[test]
    fn a_host_glob_admits_any_port_and_no_other_host() {
        let flow = read(json!([{"op": "log", "message": "hello"}])).unwrap();
        let admits = |url| flow.admits(&Url::parse(url).unwrap());
        assert!(admits("http://app.example.test:8000/"));
        assert!(!admits("http://app.example.test.other.test/"));
    }
}
