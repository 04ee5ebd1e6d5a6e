//! What the integration tests share.

mod audit_app;
mod django;
mod neo4j;
mod processes;
mod sandbox;
mod server;
mod sockets;
mod utcp;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use audit_app::{APP_PASSWORD, AuditApp};
pub use django::Django;
pub use neo4j::Neo4j;
pub use processes::{Process, processes};
pub use sandbox::{Output, Running, Sandbox};
pub use server::{Reply, Request, Server};
pub use sockets::socket_server;
pub use utcp::UtcpClient;

/// A path in the checkout.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the build cache, which a part of `scripts/setup.sh` installs.
pub fn installed(part: &str, path: &str) -> PathBuf {
    let cache = std::env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
    let cache = cache.map_or_else(|| dirs::home_dir().unwrap().join(".cache"), PathBuf::from);
    let path = cache.join("pwg-build").join(part).join(path);
    assert!(path.exists(), "{} is missing: run `scripts/setup.sh {part}`", path.display());
    path
}

/// The Python of a part's virtual environment.
pub fn python(part: &str) -> PathBuf {
    installed(part, "bin/python")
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

/// A page of `fixtures/widgets`, or under `/lib/` a file of the libraries that they use.
pub fn widget_file(request: &Request) -> Option<Reply> {
    let Some(path) = request.path.strip_prefix("/lib/") else {
        return Reply::file(&repo("fixtures/widgets"), request);
    };
    let mut request = request.clone();
    request.path = path.to_owned();
    Reply::file(&installed("widgets", "node_modules"), &request)
}
