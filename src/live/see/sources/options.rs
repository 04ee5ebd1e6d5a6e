//! What a caller can ask about a page's files, and about the project that they come from.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::live::Target;
use crate::live::see::Portion;

#[derive(Clone, Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct SourcesQuery {
    /// The file to read: its id or a part of its URL, and perhaps :LINE or :LINE:COLUMN
    pub file: Option<String>,
    /// Only these lines of the file, as in 10-40
    #[arg(long, value_name = "FIRST-LAST")]
    pub lines: Option<String>,
    /// Show the lines that hold this text
    #[arg(long = "search", value_name = "TEXT")]
    pub query: Option<String>,
    /// Include the answers to the page's API requests
    #[arg(long)]
    pub answers: bool,
    /// Save the files in a new or empty folder, or in a new file whose name ends in .zip
    #[arg(long, value_name = "PATH", value_parser = absolute)]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub portion: Portion,
}

#[derive(Clone, Serialize, Deserialize, clap::Args)]
pub struct CodeQuery {
    /// The folder that holds the app's source
    #[arg(long, value_name = "DIR", value_parser = absolute)]
    pub project: PathBuf,
    /// The component, function or other symbol to find, in place of an element
    #[arg(long = "name", value_name = "NAME")]
    pub query: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub target: Target,
    #[command(flatten)]
    #[serde(flatten)]
    pub portion: Portion,
}

/// A session has another working folder than its caller.
fn absolute(path: &str) -> std::io::Result<PathBuf> {
    std::path::absolute(path)
}
