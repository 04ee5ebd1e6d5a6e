//! Session ids that servers write into URLs.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Names of parameters that always carry a session id.
const NAMES: &str = "aspsessionid[a-z]*|cfid|cftoken|jsessionid|oscsid|phpsessid|sessid|zenid";

/// Parameters whose names are also used for records. They count only with a value that looks random.
const AMBIGUOUS_IN_PATH: &str = "(?:sid|sessionid)=[a-z0-9._-]{15,}[a-z0-9]";
const AMBIGUOUS_IN_QUERY: &str = r"sid=[0-9a-f]{32}(?-u:\b)";

/// A parameter's value within any text, without the punctuation that may follow a URL. It may
/// have been masked already.
const VALUE: &str = r#"(?:\[[\w:-]+\]|[^\s/;?#&"'<>()\[\]\\“”]*[^\s/;?#&"'<>()\[\]\\“”.,:])"#;

#[expect(clippy::expect_used, reason = "the pattern is a constant, and the tests compile it")]
static SESSION_ID: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        // A path parameter, as Java servers write it.
        format!(";(?:(?:{NAMES})={VALUE}|{AMBIGUOUS_IN_PATH})"),
        // A percent-encoded path parameter, in a URL that is itself the value of a parameter.
        "%3B(?:jsessionid)%3D[a-z0-9._!-]+".to_owned(),
        // A query parameter.
        format!(r"(?<lead>[?&])(?:(?:{NAMES})={VALUE}|{AMBIGUOUS_IN_QUERY})(?<more>&)?"),
        // A path segment, as ASP.NET writes it for a browser without cookies.
        r"/\((?:[ASFX]\([a-z0-9_-]+\))+\)(?<slash>/)".to_owned(),
    ];
    Regex::new(&format!("(?i){}", forms.join("|"))).expect("a valid pattern")
});

/// A URL, or a text that holds URLs, with the session ids removed. Each URL stays usable.
pub fn without_session_ids(text: &str) -> Cow<'_, str> {
    let separator = |found: &Captures<'_>| {
        let kept = if found.name("more").is_some() { "lead" } else { "slash" };
        found.name(kept).map_or("", |kept| kept.as_str()).to_owned()
    };
    let mut text = Cow::Borrowed(text);
    // Two ids in a row share a separator, so one pass removes only the first.
    while let Cow::Owned(shorter) = SESSION_ID.replace_all(&text, separator) {
        text = Cow::Owned(shorter);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn session_ids_go_and_the_rest_of_a_url_stays() {
        for (text, expected) in [
            ("/a;JSESSIONID=F00.node1?b=2#c", "/a?b=2#c"),
            ("/a;v=1;jsessionid=F00/b", "/a;v=1/b"),
            ("POST /a;jsessionid=F00, then “/b;sid=0123456789abcdef”.", "POST /a, then “/b”."),
            ("/a?CFID=1&CFTOKEN=2&b=3", "/a?b=3"),
            ("/a?b=3&PHPSESSID=x9#c", "/a?b=3#c"),
            ("/in?next=%2Fa%3Bjsessionid%3DF00&b=3", "/in?next=%2Fa&b=3"),
            ("/app/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "/app/a.aspx"),
            ("/t.php?sid=0123456789abcdef0123456789abcdef", "/t.php"),
            ("/view;sid=12", "/view;sid=12"),
            ("/story?sid=12&sessionid=keynote", "/story?sid=12&sessionid=keynote"),
        ] {
            assert_eq!(without_session_ids(text), expected);
        }
    }
}
