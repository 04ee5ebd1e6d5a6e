//! Masking values whose names say that they are credentials: headers, keys and parameters.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::lexicon::{Phrase, pattern};

/// What stands in place of a value that has no name of its own.
pub const MASK: &str = "[masked]";

/// Words that mark a credential only as whole words: "author" and "passenger" do not.
const WORDS: &[&str] =
    &["auth", "cvc", "cvv", "otp", "pass", "pwd", "session", "sid", "sig", "signature"];

static PARTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i)passw|passphrase|secret|token|authoriz|authentication|cookie|credential|csrf|xsrf|jwt\
         |sess(ion)?.?(id|key)|(api|access|private|subscription).?key",
    )
});

/// `name=value` in a query or a form's body.
static PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(^|[?&#;])([^=?&#;/\s]+)=[^&#\s"\[\]]+"#));

/// The value of an Authorization header, where a page has logged it.
static SCHEME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(Bearer|Basic) [\w.~+/=-]*[\d=][\w.~+/=-]*"));

/// A field of a multipart body.
static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(; name="([^"]+)"\r\n\r\n)[^\r]+"#));

/// In code, a name and the quote that opens its string. The name is given the string, is compared
/// with it or falls back on it, or the two are the first arguments of a call.
static NAMED_STRINGS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let (name, quote) = (r"(?<name>[\w$-]+)", r#"\s*[br]?(?<quote>"""|'''|\\?["'`])"#);
    let (type_name, operator) =
        (r"(?: *: *&?(?:[sS]tring|str))?", r"(?::=?|[=!]=?=|=>?|\|\||\?\?)");
    let given = format!(r#"(?<choice>\? *["'])?{name}(?:\\?["']\]?)?{type_name}\s*{operator}"#);
    let passed = format!(r#"\(\s*["']{name}["'],"#);
    [given, passed].map(|start| pattern(&format!("(?-u:{start}{quote})")))
});

/// In code, the password of a URL's login.
static URL_PASSWORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"://[^\s/:@"'`]*:([^\s/@"'`]+)@"#));

/// In code, a parameter of a URL.
static URL_PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:[\w/][?&]([\w-]+)=([\w.~%+/-]{8,}))"));

/// The values of `fetch`'s `credentials` and of `typeof`, and the code between two strings.
static NO_CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    let words = "include|omit|same-origin|string|undefined|function|object|number";
    pattern(&format!(r"^({words}| *\+.*\+ *| *[),;.+].*[(){{}};,].*|)$"))
});

/// Whether a name says that its value is a credential.
pub fn names_credential(name: &str) -> bool {
    PARTS.is_match(name) || Phrase::from_identifier(name).words().any(|word| WORDS.contains(&word))
}

/// Masks the texts and numbers that are kept under a credential's name, at any depth.
pub fn mask_named(value: &mut Value) {
    match value {
        Value::Object(map) => map.iter_mut().for_each(|(name, value)| match value {
            Value::String(text) if text.is_empty() => {}
            Value::String(_) | Value::Number(_) | Value::Array(_) if names_credential(name) => {
                *value = MASK.into();
            }
            Value::Object(_) if PARTS.is_match(name) => *value = MASK.into(),
            _ => mask_named(value),
        }),
        Value::Array(items) => items.iter_mut().for_each(mask_named),
        Value::String(text) if text.starts_with(['{', '[']) => *text = mask_body(text),
        Value::String(text) if text.starts_with("http") => *text = mask_url(text),
        Value::String(text) => *text = SCHEME.replace_all(text, format!("$1 {MASK}")).into_owned(),
        _ => {}
    }
}

/// A URL without the values of the parameters that are credentials.
pub fn mask_url(url: &str) -> String {
    if !url.contains('=') {
        return url.to_owned();
    }
    let mask = |found: &Captures<'_>| {
        if names_credential(&found[2]) {
            format!("{}{}={MASK}", &found[1], &found[2])
        } else {
            found[0].to_owned()
        }
    };
    PARAMETER.replace_all(url, mask).into_owned()
}

/// A body of JSON or of a form, without its credentials.
pub fn mask_body(body: &str) -> String {
    if let Ok(mut value @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(body) {
        mask_named(&mut value);
        return value.to_string();
    }
    let mask = |found: &Captures<'_>| {
        if names_credential(&found[2]) {
            format!("{}{MASK}", &found[1])
        } else {
            found[0].to_owned()
        }
    };
    mask_url(&PART.replace_all(body, mask))
}

/// Where source code has credentials: strings under a credential's name, and the same in URLs.
pub(super) fn find_in_code<'a>(code: &'a str) -> Vec<Range<usize>> {
    let mut names = HashMap::new();
    let mut is_credential =
        |name: &'a str| *names.entry(name).or_insert_with(|| names_credential(name));
    let mut found: Vec<_> = SCHEME.find_iter(code).map(|it| it.range()).collect();
    found.extend(URL_PASSWORD.captures_iter(code).filter_map(|it| Some(it.get(1)?.range())));
    for parts in NAMED_STRINGS.iter().flat_map(|form| form.captures_iter(code)) {
        let (Some(name), Some(quote)) = (parts.name("name"), parts.name("quote")) else { continue };
        // In `hidden ? "password" : "text"` the first string is no name.
        if parts.name("choice").is_some() || !is_credential(name.as_str()) {
            continue;
        }
        let rest = &code[quote.end()..];
        let mut ends = rest.match_indices(quote.as_str()).map(|(at, _)| &rest[..at]);
        let value = ends.find(|value| !value.ends_with('\\')).unwrap_or_default();
        let spans_lines = matches!(quote.as_str(), "`" | r#"""""# | "'''");
        if (spans_lines || !value.contains('\n')) && !NO_CREDENTIAL.is_match(value) {
            found.push(quote.end()..quote.end() + value.len());
        }
    }
    for parts in URL_PARAMETER.captures_iter(code) {
        if parts.get(1).is_some_and(|name| is_credential(name.as_str())) {
            found.extend(parts.get(2).map(|value| value.range()));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn credentials_are_known_by_their_names() {
        let mut value = json!({
            "Authorization": "Bearer x", "X-Api-Key": "k", "author": "Ada", "passengers": 3,
            "stored": r#"{"user":{"accessToken":"t","name":"Ada"}}"#,
            "Referer": "https://a.test/?page=2&access_token=t#x",
        });
        mask_named(&mut value);
        let expected = json!({
            "Authorization": MASK, "X-Api-Key": MASK, "author": "Ada", "passengers": 3,
            "stored": r#"{"user":{"accessToken":"[masked]","name":"Ada"}}"#,
            "Referer": "https://a.test/?page=2&access_token=[masked]#x",
        });
        assert_eq!(value, expected);
        assert_eq!(mask_body("_csrf=a&user=ada&pwd=b"), "_csrf=[masked]&user=ada&pwd=[masked]");
    }
}
