//! Why a question about states failed.

use std::io;
use std::path::PathBuf;

use crate::model::StateId;
use crate::store::StoreError;

/// A failure to find, list or pin states.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error("no site has a graph")]
    NoSite,
    #[error("there are several sites, so the host must name one")]
    SeveralSites { hosts: Vec<String> },
    #[error("no state is called \"{name}\"")]
    NotFound { name: String, nearest: Vec<String> },
    #[error("{count} states are called \"{name}\"")]
    Ambiguous { name: String, count: usize, first: Vec<String> },
    #[error("the state {0} is pinned under that name")]
    NameTaken(StateId),
    #[error("cannot read {}: {cause}", .path.display())]
    UnreadablePins {
        path: PathBuf,
        #[source]
        cause: io::Error,
    },
    #[error(transparent)]
    UnwritablePins(StoreError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl StateError {
    /// What the user can do about it.
    pub fn hint(&self) -> Option<String> {
        Some(match self {
            Self::NoSite => "Crawl one, or browse it in a session.".to_owned(),
            Self::SeveralSites { hosts } => format!("The hosts are: {}.", hosts.join(", ")),
            Self::NotFound { nearest, .. } if nearest.is_empty() => {
                "List the states with `pwg states list`.".to_owned()
            }
            Self::NotFound { nearest, .. } => format!("The nearest are: {}.", nearest.join(", ")),
            Self::Ambiguous { first, .. } => format!("Give the id of one: {}.", first.join(", ")),
            Self::NameTaken(_) => "Remove that pin, or choose another name.".to_owned(),
            Self::UnreadablePins { .. } => {
                "Correct the file, or delete it and pin the states again.".to_owned()
            }
            Self::UnwritablePins(_) | Self::Store(_) => return None,
        })
    }
}
