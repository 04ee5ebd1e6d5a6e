//! Running async work from a command or a tool, and stopping it by a signal.

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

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

/// A token that SIGINT or SIGTERM cancels. It must be called inside a runtime.
pub fn stop_on_signal() -> CancellationToken {
    let stop = CancellationToken::new();
    cancel_on_signal(&stop);
    stop
}

pub(super) fn cancel_on_signal(stop: &CancellationToken) {
    for mut signal in
        [SignalKind::interrupt(), SignalKind::terminate()].into_iter().flat_map(signal)
    {
        let stop = stop.clone();
        tokio::spawn(async move {
            signal.recv().await;
            stop.cancel();
        });
    }
}
