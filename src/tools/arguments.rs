//! From a caller's object of arguments to a tool's own type.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Failure, Parameter};

/// The address of the original's browser bridge, which callers written for it still send.
const RETIRED: &str = "server";

/// Reads null as left out. An unknown name is refused, as ignoring it could drop a limit unseen.
pub fn read<A: DeserializeOwned>(given: Value, known: &[Parameter]) -> Result<A, Failure> {
    let Value::Object(mut given) = given else {
        return Err(Failure::usage("the arguments are not an object"));
    };
    given.retain(|_, value| !value.is_null());
    let is_unknown = |name: &&String| *name != RETIRED && known.iter().all(|it| it.name != **name);
    if let Some(name) = given.keys().find(is_unknown) {
        return Err(Failure::usage(format!("there is no argument called {name}")));
    }
    // Some callers have only one kind of number.
    for value in given.values_mut().filter(|value| value.is_f64()) {
        let whole = value.to_string().strip_suffix(".0").and_then(|digits| digits.parse().ok());
        *value = whole.unwrap_or_else(|| value.take());
    }
    serde_path_to_error::deserialize(Value::Object(given)).map_err(Failure::usage)
}
