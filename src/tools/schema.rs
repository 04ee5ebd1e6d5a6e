//! JSON Schemas of the tools' types, with everything inlined so that they hold no `$` keyword.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, ReplaceBoolSchemas};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

/// The schema of a tool's arguments.
pub fn input<T: JsonSchema>() -> Value {
    generate::<T>(SchemaSettings::draft2020_12().for_deserialize())
}

/// The schema of a tool's result. A failure comes in its place, so no key is promised.
pub fn output<T: JsonSchema>() -> Value {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().for_serialize());
    if let Some(top) = schema.as_object_mut() {
        top.shift_remove("required");
    }
    let text = |description| json!({"type": "string", "description": description});
    let failed = text("The kind of failure, such as invalid_args, when there is an error.");
    let properties = &mut schema["properties"];
    properties["status"] = match properties["status"].take() {
        Value::Null => failed,
        own => json!({"type": "string", "anyOf": [own, failed]}),
    };
    for (key, description) in [("error", "Why the call failed."), ("hint", "What to do next.")] {
        // A result that has the key itself may have null in it.
        let own = properties[key]["type"].take();
        properties[key] = text(description);
        if own.is_array() {
            properties[key]["type"] = own;
        }
    }
    schema
}

/// Gives each optional argument one type, as some hosts reject `["string", "null"]`. An argument
/// that is null is still accepted, as if it were left out.
pub fn remove_nulls(schema: &mut Value) {
    match schema {
        Value::Object(keys) => {
            keys.retain(|key, value| !(key == "default" && value.is_null()));
            if let Some(Value::Array(types)) = keys.get_mut("type") {
                types.retain(|name| name != "null");
                if let [only] = &types[..] {
                    keys["type"] = only.clone();
                }
            }
            keys.values_mut().for_each(remove_nulls);
        }
        // The choices of an `enum` or an `anyOf`.
        Value::Array(choices) => {
            choices.retain(|choice| !choice.is_null() && choice["type"] != "null");
            choices.iter_mut().for_each(remove_nulls);
        }
        _ => {}
    }
}

fn generate<T: JsonSchema>(mut settings: SchemaSettings) -> Value {
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    // The reference UTCP client cannot read `true` as a schema.
    let mut no_booleans = ReplaceBoolSchemas::default();
    no_booleans.skip_additional_properties = true;
    let settings = settings.with_transform(no_booleans).with_transform(RecursiveTransform(tidy));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    for rust_only in ["title", "description"] {
        schema.remove(rust_only);
    }
    schema.ensure_object().entry("properties").or_insert_with(|| json!({}));
    schema.to_value()
}

/// Drops what comes from Rust and tells a caller nothing: number widths and line wrapping.
fn tidy(schema: &mut Schema) {
    let is_width = |format: &str| format.contains("int") || matches!(format, "float" | "double");
    if schema.get("format").and_then(Value::as_str).is_some_and(is_width) {
        schema.remove("format");
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
