//! What a login needs of a page beyond an observation.

use serde::Deserialize;

use super::{Ref, Tab};
use crate::browser::BrowserError;

/// The state of a field. The default is that of one which has gone.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct LoginField {
    /// Whether a person can see it, which a decoy or a trap for robots fails.
    pub visible: bool,
    /// The words of its `autocomplete` attribute.
    pub autocomplete: Vec<String>,
    /// Whether it is disabled, or shows a value that cannot be changed.
    pub locked: bool,
    pub filled: bool,
    pub focused: bool,
}

impl Tab {
    /// The state of each of these fields, in their order.
    pub async fn login_fields(&self, fields: &[Ref]) -> Result<Vec<LoginField>, BrowserError> {
        self.call("readLoginFields", &fields).await
    }

    /// Lets the page's sockets send again after input has stopped them, as a login may go over one.
    pub async fn release_sockets(&self) {
        self.window.release_sockets().await;
    }
}
