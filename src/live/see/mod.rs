//! Reading the page for a caller: its outline, its requests, storage and styles, and pictures of it.

mod boxes;
mod canvas;
mod changes;
mod click;
mod find;
mod fit;
mod frames;
mod frameworks;
mod handlers;
mod inspect;
mod layout;
mod locate;
mod look;
mod ocr;
mod paint;
mod picture;
mod project;
mod rules;
mod sources;
mod traffic;
mod tree;
mod view;
mod viewer;
mod why;

pub(super) use self::boxes::Viewport;
use self::boxes::{ElementBox, TextRun};
pub(super) use self::fit::{Line, only_in, take};
pub(super) use self::frames::with_frames;
pub use self::inspect::Inspected;
pub(super) use self::locate::Element;
pub use self::look::{Look, Looked};
pub use self::picture::{Pictured, Shot};
pub(super) use self::sources::SourceCache;
pub use self::view::{Portion, View};
pub(super) use self::viewer::Viewer;
use crate::page::Bounds;
