//! Calling a site's tool, which is a call of `perform`.

use serde_json::{Map, Value, json};

use super::SiteTool;
use super::tool::{Argument, Target};
use crate::tools::{Context, Failure, Status, find_tool};

/// The status of a write that was prepared and not sent.
const NOT_SENT: &str = "not_sent";

impl SiteTool {
    /// Runs the action with an object of arguments. The result is that of `perform`, made brief.
    pub fn call(&self, arguments: Value, context: &Context) -> Result<Value, Failure> {
        let Value::Object(mut given) = arguments else {
            return Err(Failure::usage("the arguments are not an object"));
        };
        given.retain(|_, value| !value.is_null());
        let request = self.request(&given).map_err(|failure| {
            let names: Vec<_> = self.arguments.iter().map(|it| it.name.as_str()).collect();
            let names = if names.is_empty() { "no arguments".to_owned() } else { names.join(", ") };
            failure.hint(format!("In the latest crawl, {} takes: {names}.", self.name()))
        })?;
        let is_set = |switch: &str| request[switch] == true;
        let is_held_back = self.action.writes && !is_set("allow_submit") && !is_set("dry_run");
        let mut result = Self::perform()?.call(request, context)?;
        let sent_nothing = result["sent"].as_array().is_none_or(Vec::is_empty);
        // A result has `data` if the form turned out to be a filter, which is sent without permission.
        if is_held_back && result["status"] == "ok" && sent_nothing && result["data"].is_null() {
            result["status"] = json!(NOT_SENT);
            result["hint"] =
                json!("Nothing was sent. To send it, call again with `allow_submit` set to true.");
        }
        Ok(result)
    }

    /// The JSON Schema of the result of every site's tool.
    pub fn output_schema() -> Result<Value, Failure> {
        Ok(Self::perform()?.output_schema())
    }

    pub(super) fn perform() -> Result<&'static crate::tools::Tool, Failure> {
        find_tool("perform").ok_or_else(|| Failure::new(Status::InternalError, "no perform tool"))
    }

    /// The arguments of `perform`.
    pub(super) fn request(&self, given: &Map<String, Value>) -> Result<Value, Failure> {
        let is_unknown = |name: &&String| self.arguments.iter().all(|it| it.name != **name);
        if let Some(name) = given.keys().find(is_unknown) {
            return Err(Failure::usage(format!("there is no argument called {name}")));
        }
        let mut request = json!({"host": self.site, "action": self.name(), "brief": true});
        // In the form's order, because one field may reveal or change the next.
        for argument in &self.arguments {
            let name = &argument.name;
            let value = given.get(name).filter(|value| *value != "");
            let Some(value) = value.map(|value| argument.read(value)).transpose()? else {
                // `perform` answers a missing record with the records to choose from.
                if argument.is_required && argument.target != Target::Same {
                    return Err(Failure::usage(format!("{name} is required")));
                }
                continue;
            };
            match argument.target {
                Target::Same => request[name] = value,
                Target::Field => request["values"][name] = value,
                Target::File | Target::FileField if request.get("upload_file").is_some() => {
                    return Err(Failure::usage(format!(
                        "{name} is a second file, and a call takes one"
                    )));
                }
                Target::File => request["upload_file"] = value,
                Target::FileField => {
                    (request["upload_file"], request["file_field"]) = (value, json!(name));
                }
            }
        }
        Ok(request)
    }
}

impl Argument {
    /// A value as this argument's type. Any type may also come as its JSON text. Options and
    /// constraints are left to the live page, which may have changed since the crawl.
    fn read(&self, given: &Value) -> Result<Value, Failure> {
        let parsed = given.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        let value = parsed.as_ref().unwrap_or(given);
        let (read, expected) = match self.schema["type"].as_str() {
            Some("boolean") => (value.as_bool().map(Value::from), "true or false"),
            Some("integer") => {
                let count = number(value).and_then(|text| text.parse::<u64>().ok());
                (count.filter(|&count| count > 0).map(Value::from), "a whole number, 1 or more")
            }
            // Text keeps its own digits, which a float might round.
            Some("number") => (number(value).and(text(given)), "a number"),
            Some("array") => match value {
                Value::Array(items) => (items.iter().map(text).collect(), "a list of texts"),
                _ => (text(given).map(|one| json!([one])), "a list of texts"),
            },
            _ => (text(given), "a text"),
        };
        read.ok_or_else(|| Failure::usage(format!("{} must be {expected}, not {given}", self.name)))
    }
}

/// A number as a person types it. Some callers write 5 as 5.0.
fn number(value: &Value) -> Option<String> {
    let digits = value.as_number()?.to_string();
    Some(digits.strip_suffix(".0").unwrap_or(&digits).to_owned())
}

fn text(value: &Value) -> Option<Value> {
    value.as_str().map(str::to_owned).or_else(|| number(value)).map(Value::from)
}
