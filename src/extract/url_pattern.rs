//! Patterns that pick URLs.

use std::fmt;
use std::str::FromStr;

use url::{Position, Url};
use wildmatch::WildMatchPattern;

use crate::lexicon::TextPattern;
use crate::model::spellings;

/// A glob such as `/docs/*`, or a regular expression that is searched for. Either is tried on the
/// whole URL and on its part from the path on, with its escapes and without.
#[derive(Clone)]
pub struct UrlPattern {
    text: String,
    glob: WildMatchPattern<'*', '\0'>,
    regex: Option<TextPattern>,
}

impl UrlPattern {
    /// The text that it was made from.
    pub fn text(&self) -> String {
        self.text.clone()
    }

    pub fn matches(&self, url: &Url) -> bool {
        [url.as_str(), &url[Position::BeforePath..]].into_iter().flat_map(spellings).any(|text| {
            self.glob.matches(&text)
                || self.regex.as_ref().is_some_and(|regex| regex.is_match(&text))
        })
    }
}

impl FromStr for UrlPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // As a regular expression, `/docs/*` would also find `/docsearch`.
        let is_glob = text.starts_with('*') || text.contains("/*");
        let regex = (!is_glob).then(|| TextPattern::new(text, false)).transpose();
        let regex =
            regex.map_err(|_| "it is neither a glob nor a regular expression".to_owned())?;
        Ok(Self { text: text.to_owned(), glob: WildMatchPattern::new(text), regex })
    }
}

impl fmt::Debug for UrlPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.glob.pattern().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_and_regular_expressions_both_work() {
        let picks = |pattern: &str, path: &str| {
            pattern
                .parse::<UrlPattern>()
                .unwrap()
                .matches(&Url::parse(&format!("http://h{path}")).unwrap())
        };
        assert!(picks("/docs/*", "/docs/a/b") && !picks("/docs/*", "/docsearch"));
        assert!(
            picks("*.php?id=*", "/a.php?id=3")
                && picks(r"^/a/\d+$", "/a/12")
                && picks("admin", "/x/admin/y")
        );
        assert!("(".parse::<UrlPattern>().is_err());
    }
}
