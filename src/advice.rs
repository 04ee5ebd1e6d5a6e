//! Errors that say what went wrong and what to do next, as two separate parts.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether this process's messages go to a tool's caller, and not to a person at the command line.
static SERVES_TOOLS: AtomicBool = AtomicBool::new(false);

/// The flags whose arguments have another name.
const RENAMED: [(&str, &str); 2] = [("file", "upload_file"), ("set", "values")];

/// Makes [`spell_flags`] name arguments, for the rest of this process.
pub fn address_tool_callers() {
    SERVES_TOOLS.store(true, Ordering::Relaxed);
}

/// A part of a message, with each flag as its reader gives it: `--allow-submit` for a person, and
/// `allow_submit` for a tool's caller. It takes only a literal, so it cannot alter a page's or a
/// user's text. A flag that only the operator can give does not go through it.
pub fn spell_flags(text: &'static str) -> String {
    if !SERVES_TOOLS.load(Ordering::Relaxed) {
        return text.to_owned();
    }
    let spell = |word: &str| {
        let Some(rest) = word.strip_prefix("--") else { return word.to_owned() };
        let flag = rest.trim_end_matches(|c: char| c.is_ascii_punctuation());
        let name = RENAMED.iter().find(|(own, _)| *own == flag).map_or(flag, |(_, name)| name);
        format!("`{}`{}", name.replace('-', "_"), &rest[flag.len()..])
    };
    text.split(' ').map(spell).collect::<Vec<_>>().join(" ")
}

/// The text of an error. Both parts start in lower case and have no full stop.
#[derive(Clone, Debug)]
pub struct Advice {
    pub cause: String,
    pub next_step: Option<String>,
}

/// An error that gives its [`Advice`].
pub trait Advise {
    fn advice(&self) -> Advice;
}

impl Advice {
    /// The next step as a sentence.
    pub fn hint(&self) -> Option<String> {
        let mut step = self.next_step.as_ref()?.chars();
        Some(format!("{}{}.", step.next()?.to_uppercase(), step.as_str()))
    }
}

impl Advise for Advice {
    fn advice(&self) -> Advice {
        self.clone()
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        self.next_step.iter().try_for_each(|step| write!(f, "; {step}"))
    }
}

/// An [`Advice`] from the arguments of `format!` for its cause and, after `;`, for its next step.
macro_rules! advice {
    ($($cause:expr),+ $(; $($step:expr),+)?) => {
        $crate::advice::Advice {
            cause: format!($($cause),+),
            next_step: None$(.or(Some(format!($($step),+))))?,
        }
    };
}

/// Implements [`Advise`] for an error by the arms of a `match`, and `Display` as both parts.
macro_rules! advise {
    ($error:ty { $($pattern:pat => $advice:expr),+ $(,)? }) => {
        impl $crate::advice::Advise for $error {
            fn advice(&self) -> $crate::advice::Advice {
                match self { $($pattern => $advice),+ }
            }
        }

        impl std::fmt::Display for $error {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $crate::advice::Advise::advice(self).fmt(f)
            }
        }
    };
}

pub(crate) use {advice, advise};
