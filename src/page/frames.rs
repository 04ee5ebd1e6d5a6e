//! The frames from other origins that a tab reads.

use std::sync::{Arc, Mutex};

use url::Url;

use super::Ref;
use crate::browser::{Frame, lock};

/// The most frames from other origins that are read on one page, the outermost first.
pub(super) const MOST_FRAMES: usize = 20;

/// The document of a frame from another origin that is in scope.
#[derive(Clone)]
pub struct OpenFrame {
    /// The frame element, in the document around it.
    pub element: Ref,
    pub url: Url,
    pub(super) first_ref: u32,
    pub(super) handle: Arc<dyn Frame>,
}

pub(super) type Scope = Box<dyn Fn(&Url) -> bool + Send + Sync>;

/// What a tab knows of its frames.
#[derive(Default)]
pub(super) struct Frames {
    /// Says which frames are read. Without it none is.
    pub(super) scope: Option<Scope>,
    /// Those that were last found, each after the frame that holds it.
    pub(super) open: Mutex<Vec<OpenFrame>>,
    /// The frame that gets the calls that name no element.
    pub(super) selected: Arc<Mutex<Option<OpenFrame>>>,
}

/// While it lives, calls that name no element go to one frame.
pub(super) struct Selection(pub Arc<Mutex<Option<OpenFrame>>>, pub Option<OpenFrame>);

impl Drop for Selection {
    fn drop(&mut self) {
        *lock(&self.0) = self.1.take();
    }
}
