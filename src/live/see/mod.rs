//! Reading the page for a caller: its outline, what lies behind it, and pictures of it.

mod find;
mod fit;
mod inspect;
mod layout;
mod look;
mod paint;
mod picture;
mod rules;
mod spots;
mod traffic;
mod tree;
mod view;

pub(super) use self::fit::{Line, only_in, take};
pub use self::inspect::Inspected;
pub use self::look::{Look, Looked};
pub use self::picture::{Pictured, Shot};
pub(super) use self::spots::{Spot, Text, Viewport};
pub use self::view::{Portion, View};
pub(super) use crate::page::Bounds;
