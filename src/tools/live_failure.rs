//! The errors of live sessions and of secrets as failures.

use super::{Failure, Status};
use crate::live::{Fault, LiveError};
use crate::query::StateError;
use crate::secrets::SecretError;

impl From<LiveError> for Failure {
    fn from(error: LiveError) -> Self {
        let status = match error.fault {
            Fault::Usage => Status::InvalidArgs,
            Fault::NoSession => Status::NoSession,
            Fault::Running => Status::SessionRunning,
            Fault::Forbidden => Status::Forbidden,
            Fault::NotFound => Status::NotFound,
            Fault::Ambiguous => Status::Ambiguous,
            Fault::Covered => Status::Covered,
            Fault::Unusable => Status::Unusable,
            Fault::Unreachable => Status::Unreachable,
            Fault::Timeout => Status::Timeout,
            Fault::Browser => Status::BrowserError,
            Fault::Secret => Status::SecretError,
            Fault::Store => Status::StoreError,
            Fault::Io => Status::IoError,
        };
        let mut failure = Self::new(status, error.message);
        failure.hint = error.hint;
        if error.fault == Fault::Usage { failure.exit(super::Exit::Usage) } else { failure }
    }
}

impl From<SecretError> for Failure {
    fn from(error: SecretError) -> Self {
        LiveError::from(error).into()
    }
}

impl From<StateError> for Failure {
    fn from(error: StateError) -> Self {
        LiveError::from(error).into()
    }
}
