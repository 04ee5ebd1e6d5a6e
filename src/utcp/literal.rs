//! Lists and dictionaries, written in JSON or as Python prints them.

use std::str::Chars;

use serde_json::Value;

/// The value of a literal, if it is one.
pub fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().or_else(|| serde_json::from_str(&to_json(text)?).ok())
}

/// Converts a Python literal to JSON. They differ only in strings, `True`, `False` and `None`.
fn to_json(text: &str) -> Option<String> {
    let mut json = String::new();
    let mut rest = text;
    loop {
        let (bare, quoted) = rest.split_at(rest.find(['\'', '"']).unwrap_or(rest.len()));
        json += &bare.replace("True", "true").replace("False", "false").replace("None", "null");
        let mut chars = quoted.chars();
        let Some(quote) = chars.next() else { return Some(json) };
        json += &Value::from(string(&mut chars, quote)?).to_string();
        rest = chars.as_str();
    }
}

fn string(chars: &mut Chars<'_>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        text.push(match chars.next()? {
            c if c == quote => return Some(text),
            '\\' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'x' => code_point(chars, 2)?,
                'u' => code_point(chars, 4)?,
                'U' => code_point(chars, 8)?,
                c => c,
            },
            c => c,
        });
    }
}

fn code_point(chars: &mut Chars<'_>, digits: usize) -> Option<char> {
    char::from_u32(u32::from_str_radix(&chars.take(digits).collect::<String>(), 16).ok()?)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::parse;

    #[test]
    fn python_literals_become_json() {
        let printed =
            r#"{'a': ["it's", 'True \'"\\', '\n\xa0\u200b\U000e0001é'], 'b': [None, True]}"#;
        let expected =
            json!({"a": ["it's", "True '\"\\", "\n\u{a0}\u{200b}\u{e0001}é"], "b": [null, true]});
        assert_eq!(parse(printed), Some(expected));
    }

    #[test]
    fn broken_literals_are_none() {
        for text in ["['a", "['\\x", "['\\ud800']", "[a]", &"[".repeat(100_000)] {
            assert_eq!(parse(text), None);
        }
    }
}
