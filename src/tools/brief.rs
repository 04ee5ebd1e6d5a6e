//! Brief results: no selectors, tours or nulls.

use serde_json::{Value, json};

/// The argument that asks for a brief result.
pub const BRIEF: &str = "brief";

/// The keys that only a program which drives the browser itself has a use for.
const LEFT_OUT: [&str; 3] = ["tour", "selector", "submitSelector"];

/// The key of what was read from a page. The keys inside it are the page's, so all are kept.
const DATA: &str = "data";

/// Makes a result, or a part of one, brief.
pub fn abridge(result: &mut Value) {
    match result {
        Value::Object(keys) => {
            keys.retain(|key, value| !value.is_null() && !LEFT_OUT.contains(&key.as_str()));
            keys.iter_mut().filter(|(key, _)| *key != DATA).for_each(|(_, value)| abridge(value));
        }
        Value::Array(items) => items.iter_mut().for_each(abridge),
        _ => {}
    }
}

/// Changes a result's schema so that it does not require what [`abridge`] may leave out.
pub(super) fn allow_in(schema: &mut Value) {
    let properties = schema["properties"].as_object();
    let may_go = properties
        .into_iter()
        .flatten()
        .filter(|(key, property)| LEFT_OUT.contains(&key.as_str()) || is_nullable(property));
    let may_go: Vec<_> = may_go.map(|(key, _)| json!(key)).collect();
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|key| !may_go.contains(key));
    }
    match schema {
        Value::Object(keys) => keys.values_mut().for_each(allow_in),
        Value::Array(items) => items.iter_mut().for_each(allow_in),
        _ => {}
    }
}

fn is_nullable(schema: &Value) -> bool {
    let list = |key| schema[key].as_array().into_iter().flatten();
    schema["type"] == "null"
        || list("type").any(|name| name == "null")
        || list("anyOf").any(is_nullable)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pages_own_columns_are_kept() {
        let data = json!({"rows": [{"tour": "Alps", "selector": null}]});
        let mut result = json!({"url": null, "results": [{"tour": [], "clicks": 1}], "data": data});
        abridge(&mut result);
        assert_eq!(result, json!({"results": [{"clicks": 1}], "data": data}));
    }
}
