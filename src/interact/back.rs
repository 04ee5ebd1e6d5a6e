//! Undoing a click: the ways in which people close things and go back.

use crate::browser::{BrowserError, Key, Phase};
use crate::extract::closes;
use crate::page::{Gesture, ObservedControl, Ref, Tab};

/// One attempt to go back. The caller picks the order, and reads the page to see if it worked.
#[derive(Clone, Copy)]
pub enum WayBack {
    Escape,
    /// Clicking a Close button, or the toggle that opened a menu.
    Click(Ref),
    /// The browser's Back button.
    History,
}

impl WayBack {
    /// Makes the attempt. The pointer is moved off the page, where it could hold a menu open.
    pub async fn attempt(self, tab: &mut Tab, phase: Phase) -> Result<(), BrowserError> {
        match self {
            Self::Escape => {
                tab.point_away().await?;
                tab.press(Key::Escape, phase).await
            }
            Self::Click(element) => {
                // A click that reaches nothing is one more attempt that did not work.
                let _ = tab.act(element, Gesture::Click, phase).await?;
                tab.point_away().await
            }
            Self::History => tab.back().await,
        }
    }
}

/// Whether a control only closes something. "OK" does not count, as it may also confirm.
pub fn is_close_button(control: &ObservedControl) -> bool {
    closes(control) && !control.control.name.eq_ignore_ascii_case("ok")
}
