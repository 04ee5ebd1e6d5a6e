//! Keeping secrets out of what pwg stores and prints.
//!
//! The [`Vault`] holds what the user has registered. Its [`Redactor`] is applied to each change
//! before the store takes it, and to each reply before it leaves a live session.

mod credentials;
mod patterns;
mod redactor;
mod system_keyring;
mod vault;

pub use self::credentials::{MASK, mask_body, mask_named, mask_url, names_credential};
pub use self::patterns::Pattern;
pub use self::redactor::Redactor;
pub use self::system_keyring::{KeyringEntry, KeyringTimeout};
pub use self::vault::{SecretError, Vault};
