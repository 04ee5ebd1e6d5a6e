//! From a caller's object of arguments to a tool's own type.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Failure, Kind, Parameter};

/// Reads null as left out. An unknown name is refused, as ignoring it could drop a limit unseen.
pub fn read<A: DeserializeOwned>(given: Value, known: &[Parameter]) -> Result<A, Failure> {
    let Value::Object(mut given) = given else {
        return Err(Failure::usage("the arguments are not an object"));
    };
    given.retain(|_, value| !value.is_null());
    let is_unknown = |name: &&String| known.iter().all(|it| it.name != **name);
    if let Some(name) = given.keys().find(is_unknown) {
        return Err(Failure::usage(format!("there is no argument called {name}")));
    }
    // Some callers have only one kind of number.
    for value in given.values_mut().filter(|value| value.is_f64()) {
        let whole = value.to_string().strip_suffix(".0").and_then(|digits| digits.parse().ok());
        *value = whole.unwrap_or_else(|| value.take());
    }
    // Some callers can send a list or an object only as JSON text.
    for parameter in known.iter().filter(|it| matches!(it.kind, Kind::List | Kind::Map)) {
        if let Some(value) = given.get_mut(&parameter.name)
            && let Some(parsed) = value.as_str().and_then(|text| serde_json::from_str(text).ok())
            && fits(&parsed, parameter.kind)
        {
            *value = parsed;
        }
    }
    let given = Value::Object(given);
    serde_path_to_error::deserialize(&given).map_err(|error| {
        // Serde loses the path of a flattened field.
        let has_path = error.path().iter().next().is_some();
        let is_wrong = |it: &&Parameter| given.get(&it.name).is_some_and(|v| !fits(v, it.kind));
        match known.iter().find(is_wrong) {
            Some(wrong) if !has_path => Failure::usage(format!("{}: {error}", wrong.name)),
            _ => Failure::usage(error),
        }
    })
}

fn fits(value: &Value, kind: Kind) -> bool {
    match kind {
        Kind::Text => value.is_string(),
        Kind::Switch => value.is_boolean(),
        Kind::Count => value.is_u64(),
        Kind::Number => value.is_number(),
        Kind::List => value.is_array(),
        Kind::Map => value.is_object(),
    }
}
