//! The one place that reads an argument as the reference client sends it: as Python prints it.

use serde_json::{Value, json};

use super::literal;
use crate::tools::{Failure, Kind, Parameter};

/// The value that a text stands for, or `None` if the caller left the argument out.
pub fn read_argument(parameter: &Parameter, text: &str) -> Result<Option<Value>, Failure> {
    let Parameter { name, kind, required, .. } = parameter;
    // A required text may really be the word "None".
    let is_blank = matches!(text, "None" | "") && !(*required && *kind == Kind::Text);
    if is_blank || text.strip_prefix("MISSING_ARG_") == Some(name) {
        return Ok(None);
    }
    let (value, expected) = match kind {
        Kind::Text => return Ok(Some(json!(text))),
        Kind::List => {
            let list = literal::parse(text).filter(Value::is_array);
            return Ok(Some(list.unwrap_or_else(|| json!([text]))));
        }
        Kind::Switch => (switch(text), "true or false"),
        Kind::Count => (number(text).filter(Value::is_u64), "a whole number, 0 or more"),
        Kind::Number => (number(text), "a number"),
        Kind::Map => (literal::parse(text).filter(Value::is_object), "an object"),
    };
    value.map(Some).ok_or_else(|| {
        Failure::usage(format!("{name} must be {expected}, not \"{text}\""))
            .hint(format!("Correct {name} and call again."))
    })
}

fn switch(text: &str) -> Option<Value> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "1" => Some(json!(true)),
        "false" | "0" => Some(json!(false)),
        _ => None,
    }
}

fn number(text: &str) -> Option<Value> {
    let text = text.trim();
    serde_json::from_str(text.strip_suffix(".0").unwrap_or(text)).ok().filter(Value::is_number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(kind: Kind, required: bool, text: &str) -> Result<Option<Value>, String> {
        let (name, flag, description) = ("a".to_owned(), String::new(), String::new());
        let parameter = Parameter { name, flag, description, kind, required, default: None };
        read_argument(&parameter, text).map_err(|failure| failure.message)
    }

    #[test]
    fn what_python_prints_is_read_by_kind() {
        for (kind, text, expected) in [
            (Kind::Switch, "True", json!(true)),
            (Kind::Switch, "false", json!(false)),
            (Kind::Count, "5.0", json!(5)),
            (Kind::Number, "0.5", json!(0.5)),
            (Kind::Text, "5.0", json!("5.0")),
            (Kind::Text, "MISSING_ARG_b", json!("MISSING_ARG_b")),
            (Kind::List, "['/a', '/b']", json!(["/a", "/b"])),
            (Kind::List, "[a-z]*", json!(["[a-z]*"])),
            (Kind::Map, "{'Name': 'Ada'}", json!({"Name": "Ada"})),
        ] {
            assert_eq!(read(kind, false, text), Ok(Some(expected)), "{text}");
        }
    }

    #[test]
    fn none_is_a_word_only_where_text_is_required() {
        assert_eq!(read(Kind::Text, false, "None"), Ok(None));
        assert_eq!(read(Kind::Text, true, "None"), Ok(Some(json!("None"))));
        assert_eq!(read(Kind::Text, true, "MISSING_ARG_a"), Ok(None));
    }

    #[test]
    fn a_wrong_value_is_refused_by_name() {
        assert!(read(Kind::Count, false, "-1").unwrap_err().starts_with("a must be a whole"));
        assert_eq!(read(Kind::Number, false, "nan"), Err("a must be a number, not \"nan\"".into()));
    }
}
