//! Running async work from a command or a tool.

use super::{Failure, Status};

/// Runs async work to its end. Only commands that need a runtime pay for starting one.
pub fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Runtime::new().map_err(|error| {
        Failure::new(Status::InternalError, format!("cannot start worker threads: {error}"))
    })?;
    let result = runtime.block_on(work);
    // A blocking read that is still waiting, as on stdin, must not hold up the exit.
    runtime.shutdown_background();
    Ok(result)
}
