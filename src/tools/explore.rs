//! What the tools for people's own queries share.

use std::time::Duration;

use super::{Access, Exit, Failure, Status};
use crate::query::{ExploreError, Limits};

/// The longest that a tool's caller may ask for. The reference UTCP client gives up after 120 s.
const LONGEST_SECONDS: u64 = 100;

/// The largest result for a tool's caller, and for a person.
const CALLER_BYTES: usize = 8 << 20;
const PERSON_BYTES: usize = 256 << 20;

pub fn default_limit() -> usize {
    200
}

pub fn default_seconds() -> u64 {
    Limits::DEFAULT_SECONDS
}

impl Access {
    pub fn is_trusted(&self) -> bool {
        matches!(self, Self::Anywhere)
    }

    /// The limits of a query, as far as this caller may choose them.
    pub fn limits(&self, rows: usize, seconds: u64) -> Result<Limits, Failure> {
        let (longest, bytes) = if self.is_trusted() {
            (u32::MAX.into(), PERSON_BYTES)
        } else {
            (LONGEST_SECONDS, CALLER_BYTES)
        };
        if !(1..=longest).contains(&seconds) {
            return Err(Failure::usage(format!("a timeout of {seconds} s is out of range"))
                .hint(format!("Give 1 to {longest} seconds.")));
        }
        Ok(Limits { rows, bytes, time: Duration::from_secs(seconds) })
    }
}

impl From<ExploreError> for Failure {
    fn from(error: ExploreError) -> Self {
        let exit = if error.is_usage() { Exit::Usage } else { Exit::Failed };
        let status = match error {
            ExploreError::Empty => Status::InvalidArgs,
            ExploreError::UnknownName { .. } => Status::UnknownQuery,
            ExploreError::Syntax(_) => Status::SyntaxError,
            ExploreError::ReadOnly => Status::ReadOnly,
            ExploreError::Forbidden(_) => Status::Forbidden,
            ExploreError::Timeout(_) => Status::Timeout,
            ExploreError::Stopped => Status::Stopped,
            ExploreError::Memory(_) => Status::MemoryLimit,
            ExploreError::TooDeep => Status::TooDeep,
            ExploreError::Failed(_) => Status::QueryFailed,
            ExploreError::NoServer | ExploreError::InvalidUri(_) => Status::InvalidSetting,
            ExploreError::Unreachable { .. } => Status::Neo4jUnreachable,
            ExploreError::Unauthorized { .. } => Status::Neo4jUnauthorized,
            ExploreError::Server(_) => Status::Neo4jError,
            ExploreError::NotExported { .. } => Status::NotExported,
        };
        Self::from_advice(status, &error).exit(exit)
    }
}
