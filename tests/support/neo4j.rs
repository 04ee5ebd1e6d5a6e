//! A real Neo4j.

use std::path::Path;
use std::process::{Command, Stdio};

use super::{Running, repo};

/// A server on a free loopback port. It ends with this value.
pub struct Neo4j {
    pub uri: String,
    _process: Running,
}

impl Neo4j {
    pub const PASSWORD: &str = "pass word/é";

    /// Serves the database in a folder, which is made if it is not there.
    pub fn start(folder: &Path) -> Self {
        let mut command = Command::new(repo("scripts/neo4j.sh"));
        command.arg(folder).arg("0").env("NEO4J_PASSWORD", Self::PASSWORD);
        let mut process =
            Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        Self { uri: process.read_line().trim().to_owned(), _process: process }
    }

    /// Connects as any other program would.
    pub fn client(&self) -> neo4rs::Graph {
        neo4rs::Graph::new(&self.uri, "neo4j", Self::PASSWORD).unwrap()
    }
}
