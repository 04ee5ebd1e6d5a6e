//! Reading the page for a caller: its outline, its requests, storage and styles, and pictures of it.

mod find;
mod fit;
mod inspect;
mod layout;
mod locate;
mod look;
mod paint;
mod picture;
mod rules;
mod spots;
mod traffic;
mod tree;
mod view;
mod viewer;

pub(super) use self::fit::{Line, only_in, take};
pub use self::inspect::Inspected;
pub(super) use self::locate::Element;
pub use self::look::{Look, Looked};
pub use self::picture::{Pictured, Shot};
pub(super) use self::spots::Viewport;
use self::spots::{Spot, Text};
pub use self::view::{Portion, View};
pub(super) use self::viewer::Viewer;
use crate::page::Bounds;
