//! Keeping secrets out of what pwg stores and prints.
//!
//! The [`Vault`] holds what the user has registered. Its [`Redactor`] also learns the passwords
//! that are typed, and is the one masker of what is stored, of results and of screenshots.

mod credentials;
mod known;
mod patterns;
mod redactor;
mod system_keyring;
mod vault;

pub use self::credentials::{MASK, mask_body, mask_named, mask_url, names_credential};
pub use self::patterns::Pattern;
pub use self::redactor::{Redactor, holds_mask};
pub use self::system_keyring::{KeyringEntry, KeyringTimeout};
pub use self::vault::{SecretError, Vault};
