//! The operations that only the operator may run. They are in no list that a surface offers, and
//! [`Tool::call`] refuses them to any other caller.

pub mod cache;
pub mod export;
pub mod import;
pub mod login;
pub mod model;
pub mod secret;

use super::{Group, Tool};

pub(super) fn operations() -> [Tool; 6] {
    [
        Tool::new("cache", Group::Operator, "", cache::run),
        Tool::new("export", Group::Operator, "", export::run),
        Tool::new("import", Group::Operator, "", import::run),
        Tool::new("login", Group::Operator, "", login::run),
        Tool::new("model", Group::Operator, "", model::run).takes_profile(false),
        Tool::new("secret", Group::Operator, "", secret::run).takes_profile(false),
    ]
}
