//! Read access to the current tab.

use serde_json::Value;

use crate::live::LiveError;
use crate::live::notes::Notes;
use crate::live::page::Page;
use crate::live::secrets::SessionSecrets;

/// All that is needed to read a tab for a caller. It cannot change the session.
#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    pub page: &'a Page,
    pub secrets: &'a SessionSecrets,
    pub notes: &'a Notes,
}

impl Viewer<'_> {
    /// The tab's URL, as a reply may give it.
    pub fn masked_url(self) -> String {
        self.secrets.redactor.url(&self.page.now.url)
    }

    /// Masks data that the page does not display, in which cookies can turn up too.
    pub async fn mask_data(self, value: &mut Value) -> Result<(), LiveError> {
        self.secrets.redactor_with(&self.page.cookies().await?).hidden_data(value);
        Ok(())
    }
}
