//! JSON in few lines: lists of texts are filled like a paragraph, and brackets get no line of their own.

use serde_json::Value;

const WIDTH: usize = 120;

/// An item of a list or an object, after its key if it has one.
type Part<'v> = (String, &'v Value);

pub fn lay_out(value: &Value) -> String {
    let mut text = String::new();
    write(value, 1, &mut text);
    text + "\n"
}

fn write(value: &Value, depth: usize, text: &mut String) {
    let Some((parts, [open, close])) = parts(value).filter(|_| !fits(text, &inline(value))) else {
        return text.push_str(&inline(value));
    };
    text.push(open);
    let mut after_break = false;
    for (index, (key, part)) in parts.into_iter().enumerate() {
        text.extend((index > 0).then_some(','));
        // Goals and states each begin a line, and so does what follows a part of several lines.
        let is_entry = depth <= 2 && (part.is_array() || part.is_object());
        // A list of texts that needs several lines anyway may begin on a line that is still short.
        let is_long_list = part[0].is_string() && !fits(&"  ".repeat(depth), &inline(part));
        let needed =
            if is_long_list { " ".repeat(WIDTH / 2) } else { format!(" {key}{}", inline(part)) };
        if is_entry || after_break || (index > 0 && !fits(text, &needed)) {
            text.push('\n');
            text.push_str(&"  ".repeat(depth));
        } else {
            text.extend((index > 0).then_some(' '));
        }
        let start = text.len();
        text.push_str(&key);
        write(part, depth + 1, text);
        after_break = text[start..].contains('\n');
    }
    text.push(close);
}

/// The parts of a list or an object, and its brackets.
fn parts(value: &Value) -> Option<(Vec<Part<'_>>, [char; 2])> {
    match value {
        Value::Array(items) => {
            Some((items.iter().map(|item| (String::new(), item)).collect(), ['[', ']']))
        }
        Value::Object(keys) => {
            let keyed =
                keys.iter().map(|(key, value)| (format!("{}: ", Value::from(&**key)), value));
            Some((keyed.collect(), ['{', '}']))
        }
        _ => None,
    }
}

fn inline(value: &Value) -> String {
    let Some((parts, [open, close])) = parts(value) else { return value.to_string() };
    let parts: Vec<_> = parts.into_iter().map(|(key, part)| key + &inline(part)).collect();
    format!("{open}{}{close}", parts.join(", "))
}

fn fits(text: &str, more: &str) -> bool {
    text.rsplit('\n').next().unwrap_or_default().chars().count() + more.chars().count() <= WIDTH
}
