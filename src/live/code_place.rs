//! A place in a script or a style sheet.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use serde_json::Value;

use crate::lexicon::pattern;

/// A line of an error's `stack`.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^ +at (?:async )?(?:(.+) \()?([a-z-]+://\S+):([0-9]+):([0-9]+)\)?$")
});

/// A place in a file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct CodePlace {
    pub url: String,
    pub line: u32,
    pub column: u32,
    pub function: Option<String>,
}

impl CodePlace {
    /// The place of one of CDP's call frames. A script without a URL, such as pwg's own, has none.
    pub fn of_frame(frame: &Value) -> Option<Self> {
        let name = |key: &str| frame[key].as_str().filter(|it| !it.is_empty()).map(str::to_owned);
        let number = |key: &str| (frame[key].as_u64().unwrap_or(0) as u32).saturating_add(1);
        Some(Self {
            url: name("url")?,
            line: number("lineNumber"),
            column: number("columnNumber"),
            function: name("functionName"),
        })
    }

    /// The places in the text of an error's stack, the innermost first.
    pub fn in_stack(stack: &str) -> Vec<Self> {
        let place = |found: regex::Captures<'_>| {
            let function = found.get(1).and_then(|name| name.as_str().rsplit(['.', ' ']).next());
            Some(Self {
                url: found[2].to_owned(),
                line: found[3].parse().ok()?,
                column: found[4].parse().ok()?,
                function: function.map(str::to_owned),
            })
        };
        FRAME.captures_iter(stack).filter_map(place).collect()
    }
}

impl fmt::Display for CodePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { url, line, column, function } = self;
        match function {
            Some(function) => write!(f, "{function} ({url}:{line}:{column})"),
            None => write!(f, "{url}:{line}:{column}"),
        }
    }
}
