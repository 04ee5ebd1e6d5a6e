//! A tool's arguments one by one, read off its schema.

use serde_json::Value;

/// What an argument holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Switch,
    /// A whole number that is not negative.
    Count,
    Number,
    List,
    Map,
}

/// One argument of a tool.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    /// Its long flag: the name with dashes, unless the schema gives an `x-flag`.
    pub flag: String,
    pub description: String,
    pub kind: Kind,
    pub required: bool,
    pub default: Option<Value>,
}

impl Parameter {
    /// An optional text, of which only the name is known.
    pub fn text(name: &str) -> Self {
        let (name, flag, description) = (name.to_owned(), name.replace('_', "-"), String::new());
        Self { name, flag, description, kind: Kind::Text, required: false, default: None }
    }

    /// The properties of an object's schema, in their order.
    pub(super) fn all(schema: &Value) -> Vec<Self> {
        let one = |(name, property): (&String, &Value)| Self {
            name: name.clone(),
            flag: property["x-flag"].as_str().unwrap_or(name).replace('_', "-"),
            description: property["description"].as_str().unwrap_or_default().to_owned(),
            kind: kind(property),
            required: schema["required"]
                .as_array()
                .is_some_and(|all| all.iter().any(|n| n == name)),
            default: property.get("default").filter(|value| !value.is_null()).cloned(),
        };
        schema["properties"].as_object().into_iter().flatten().map(one).collect()
    }
}

fn kind(property: &Value) -> Kind {
    // An optional argument has two types, of which null is the second.
    match property["type"].as_str().or(property["type"][0].as_str()) {
        Some("boolean") => Kind::Switch,
        Some("integer") if property["minimum"] == 0 => Kind::Count,
        Some("integer" | "number") => Kind::Number,
        Some("array") => Kind::List,
        Some("object") => Kind::Map,
        _ => Kind::Text,
    }
}
