//! Identifiers. They come from content, so an unchanged site gives the same ones on every crawl.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A hash of a list of texts that is the same on every platform and in every release.
pub fn digest<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> u64 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part.as_ref());
        hasher.update([0xff]); // Never part of UTF-8, so parts cannot run together.
    }
    let mut head = [0; 8];
    head.copy_from_slice(&hasher.finalize()[..8]);
    u64::from_be_bytes(head)
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub String);

        impl $name {
            /// The id of the thing that these texts describe.
            pub fn of<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> Self {
                Self(format!("{}{:016x}", $prefix, digest(parts)))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

id!(
    /// Names a state. An imported graph keeps its own ids, which can be any text.
    StateId, "s"
);
id!(
    /// Names a control together with its outcome.
    ControlId, "c"
);
id!(
    /// Names a structure that several states can share.
    TemplateId, "t"
);
