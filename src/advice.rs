//! Errors that say what went wrong and what to do next, as two separate parts.

use std::fmt;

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
