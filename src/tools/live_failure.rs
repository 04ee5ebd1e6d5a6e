//! The errors of live sessions and of secrets as failures.

use super::Failure;
use crate::live::{Fault, LiveError};
use crate::secrets::SecretError;

impl From<LiveError> for Failure {
    fn from(error: LiveError) -> Self {
        let status = error.fault.status();
        let failure = match (&error.hint, error.fault) {
            (None, Fault::Browser | Fault::Secret | Fault::Store | Fault::Unreachable) => {
                Self::from_advice(status, &error)
            }
            (None, _) => Self::new(status, &error),
            (Some(hint), _) => Self::new(status, &error).hint(hint),
        };
        if error.fault == Fault::Usage { failure.exit(super::Exit::Usage) } else { failure }
    }
}

impl From<SecretError> for Failure {
    fn from(error: SecretError) -> Self {
        LiveError::from(error).into()
    }
}
