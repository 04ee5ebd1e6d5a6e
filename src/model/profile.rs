//! Profiles, which keep one site's crawls apart by who was signed in.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::SiteKey;

const DEFAULT: &str = "default";
const MAX_LENGTH: usize = 64;

/// The name of a profile, such as `admin`. It is safe to use as a file name.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String")]
#[schemars(inline, with = "String")]
pub struct Profile(String);

/// A text that cannot name a profile.
#[derive(Debug, thiserror::Error)]
#[error(
    "{0:?} is not a profile name; use up to {MAX_LENGTH} lower-case letters, digits, - and _, starting with a letter or a digit"
)]
pub struct InvalidProfile(String);

impl Profile {
    /// Whether this is the profile that is used when none is named.
    pub fn is_default(&self) -> bool {
        self.0 == DEFAULT
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self(DEFAULT.to_owned())
    }
}

impl FromStr for Profile {
    type Err = InvalidProfile;

    /// Capitals are refused, because some file systems would take `Admin` and `admin` for one folder.
    fn from_str(name: &str) -> Result<Self, InvalidProfile> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let is_valid = name.len() <= MAX_LENGTH
            && name.starts_with(is_plain)
            && name.chars().all(|c| is_plain(c) || c == '-' || c == '_');
        if is_valid { Ok(Self(name.to_owned())) } else { Err(InvalidProfile(name.to_owned())) }
    }
}

impl TryFrom<String> for Profile {
    type Error = InvalidProfile;

    fn try_from(name: String) -> Result<Self, InvalidProfile> {
        name.parse()
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A site as one profile sees it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// The site's host and port.
    pub key: SiteKey,
    /// The profile whose login, snapshots and records are meant.
    pub profile: Profile,
}

impl fmt::Display for Site {
    /// As in `shop.test` for the default profile, and `shop.test (profile admin)` for another.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, profile } = self;
        if profile.is_default() { key.fmt(f) } else { write!(f, "{key} (profile {profile})") }
    }
}

#[cfg(test)]
mod tests {
    use super::Profile;

    #[test]
    fn only_plain_names_are_profiles() {
        assert_eq!("default".parse::<Profile>().unwrap(), Profile::default());
        assert_eq!("clerk_2-b".parse::<Profile>().unwrap().as_str(), "clerk_2-b");
        for name in ["", "..", "a/b", "Admin", "-a", "a b", "é", &"a".repeat(65)] {
            assert!(name.parse::<Profile>().is_err(), "{name}");
            assert!(serde_json::from_value::<Profile>(name.into()).is_err(), "{name}");
        }
    }
}
