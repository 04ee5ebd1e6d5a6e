//! What the integration tests share.

mod sandbox;
mod server;
mod utcp;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use sandbox::{Output, Running, Sandbox};
pub use server::{Reply, Request, Server};
pub use utcp::UtcpClient;

/// A path in the checkout.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Polls until `probe` gives a value. The limit only keeps a broken test from hanging.
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(180);
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
