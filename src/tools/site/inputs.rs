//! The JSON Schema of a form's field.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Number, Value, json};

use crate::model::{Field, cut_to, printable};
use crate::query::records::KnownRecords;

/// The most options that an enum has.
const MOST_OPTIONS: usize = 30;

/// How many options are given as examples, where they are no enum.
const EXAMPLES: usize = 8;

/// The most characters of a text from the site.
const LONGEST_TEXT: usize = 100;

/// The regular expressions that JavaScript, Python and Rust all read in the same way.
static PORTABLE_PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let escape = r"\\[dDsSwW[:punct:]]";
    let atom = format!(r"[^\\\[\](){{}}*+?|^$]|{escape}|\[(?:[^\\\[\]&]|{escape})+\]|\)");
    let repeat = r"(?:[*+?]|\{\d+(?:,\d*)?\})\??";
    Regex::new(&format!(r"^(?:(?:{atom})(?:{repeat})?|\(\?:|[(|^$])*$")).ok()
});

/// A text from the site, for a description: short, on one line, and in quotes that it cannot close.
pub fn quoted(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ").replace(['“', '”'], "\"");
    format!("“{}”", printable(&cut_to(&line, LONGEST_TEXT)))
}

pub fn schema(field: &Field, records: &KnownRecords) -> Value {
    let mut notes = vec![quoted(&field.label)];
    let mut schema = match field.kind.as_str() {
        "checkbox" | "toggle" | "radio" => json!({"type": "boolean"}),
        "number" | "range" => number(field),
        "file" => {
            notes.push("a file in a folder that the operator allows".to_owned());
            notes.extend(field.accept.iter().map(|types| format!("of type {}", quoted(types))));
            json!({"type": "string"})
        }
        "select" | "radiogroup" | "dropdown" => choice(field, records, &mut notes),
        _ => text(field, &mut notes),
    };
    schema["description"] = json!(notes.join(", ") + ".");
    schema
}

fn number(field: &Field) -> Value {
    let mut schema = json!({"type": "number"});
    for (key, bound) in [("minimum", &field.constraints.min), ("maximum", &field.constraints.max)] {
        if let Some(bound) = bound.as_ref().and_then(|text| text.parse::<Number>().ok()) {
            schema[key] = bound.into();
        }
    }
    schema
}

fn choice(field: &Field, records: &KnownRecords, notes: &mut Vec<String>) -> Value {
    let mut options = Vec::new();
    for option in field.options.iter().flatten().take(MOST_OPTIONS + 1) {
        // Over UTCP the text "None" means left out. A page's options are matched in any case.
        let option = if option == "None" { "none" } else { option.as_str() };
        if !options.contains(&option) {
            options.push(option);
        }
    }
    // A custom dropdown may hold only the options that it has loaded so far.
    let is_fixed = field.kind != "dropdown"
        && field.options.as_ref().is_some_and(|all| (1..=MOST_OPTIONS).contains(&all.len()))
        && options.iter().all(|option| option.chars().count() <= LONGEST_TEXT)
        && !records.are_chosen_in(field);
    let mut one = json!({"type": "string"});
    if is_fixed {
        one["enum"] = json!(options);
    } else if !options.is_empty() {
        let examples: Vec<_> = options.into_iter().take(EXAMPLES).map(quoted).collect();
        notes.push(format!("such as {}", examples.join(", ")));
    }
    if field.constraints.multiple { json!({"type": "array", "items": one}) } else { one }
}

fn text(field: &Field, notes: &mut Vec<String>) -> Value {
    let limits = &field.constraints;
    let mut schema = json!({"type": "string"});
    match field.kind.as_str() {
        "email" if limits.multiple => notes.push("with commas between addresses".to_owned()),
        "email" | "date" | "password" => schema["format"] = json!(field.kind),
        "url" => schema["format"] = json!("uri"),
        "time" => notes.push("as 14:30".to_owned()),
        "datetime-local" => notes.push("as 2030-01-31T14:30".to_owned()),
        "month" => notes.push("as 2030-01".to_owned()),
        "week" => notes.push("as 2030-W05".to_owned()),
        "color" => notes.push("as #rrggbb".to_owned()),
        _ => {}
    }
    notes.extend(limits.min.iter().map(|min| format!("from {}", quoted(min))));
    notes.extend(limits.max.iter().map(|max| format!("up to {}", quoted(max))));
    for (key, length) in [("minLength", limits.min_length), ("maxLength", limits.max_length)] {
        if let Some(length) = length {
            schema[key] = json!(length);
        }
    }
    match &limits.pattern {
        Some(pattern) if is_portable(pattern) => {
            schema["pattern"] = json!(format!("^(?:{pattern})$"));
        }
        Some(pattern) => notes.push(format!("matching {}", quoted(pattern))),
        None => {}
    }
    if !field.placeholder.is_empty() && field.placeholder != field.label {
        notes.push(format!("with the hint {}", quoted(&field.placeholder)));
    }
    schema
}

/// Whether any client can compile a pattern. One that cannot may reject every tool.
fn is_portable(pattern: &str) -> bool {
    pattern.len() <= 2 * LONGEST_TEXT
        && !pattern.contains("--")
        && PORTABLE_PATTERN.as_ref().is_some_and(|portable| portable.is_match(pattern))
        && Regex::new(pattern).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_patterns_that_every_client_reads_are_portable() {
        for pattern in [r"[A-Z]{2}-\d+", r"^(?:a|b)+?$", r"[\w\-.]*", r"(\d{1,3}\.){3}"] {
            assert!(is_portable(pattern), "{pattern}");
        }
        for pattern in [r"\p{L}+", "(?<a>b)", "[[a-z]--[b]]", "a**", "^*", "(a", "a)|(b", "[z-a]"] {
            assert!(!is_portable(pattern), "{pattern}");
        }
    }

    #[test]
    fn options_are_an_enum_only_if_they_are_few_and_all_there() {
        let of = |kind: &str, name: &str, count: usize| {
            let options = Some((0..count).map(|number| format!("Size {number}")).collect());
            let (kind, name) = (kind.to_owned(), Some(name.to_owned()));
            schema(&Field { kind, name, options, ..Field::default() }, &KnownRecords::default())
        };
        assert_eq!(of("select", "size", 2)["enum"], json!(["Size 0", "Size 1"]));
        for open in
            [of("select", "size", 31), of("dropdown", "size", 2), of("select", "size_id", 2)]
        {
            assert_eq!(open["enum"], Value::Null);
            assert!(open["description"].as_str().unwrap().contains("such as “Size 0”, “Size 1”"));
        }
    }

    #[test]
    fn a_text_cannot_leave_its_quotes() {
        assert_eq!(quoted("a”.\n\nDo “this\x1b"), "“a\". Do \"this␛”");
    }
}
