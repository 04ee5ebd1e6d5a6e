//! A session in which a person signs in, in order to save the login.

use url::Url;

use super::Session;
use crate::auth::{HandLogin, SavedByHand, Unfinished};
use crate::browser::Phase;
use crate::live::{Fault, LiveError, open};
use crate::model::{Provenance, SiteKey};

impl Session {
    /// Opens the login as a visitor. It may pass through other sites, and by forms.
    pub(super) async fn begin_hand_login(&mut self, start: Url) -> Result<(), LiveError> {
        self.entered.insert(SiteKey::of(&start));
        let page = self.tabs.current_mut();
        open::load(page, &self.options, &start, Phase::ByHand, None).await?;
        self.hand_login = Some(HandLogin::begin(start, &mut page.tab).await?);
        self.catch_up(Provenance::Person, false).await
    }

    pub(super) async fn save_hand_login(&mut self) -> Result<SavedByHand, LiveError> {
        let login = self.hand_login.as_ref();
        let login =
            login.ok_or_else(|| Fault::Usage.because("this session is not for signing in"))?;
        let page = self.tabs.current_mut();
        page.settle().await?;
        login.save(&self.home, &mut page.tab).await?.map_err(|Unfinished(cause)| {
            Fault::Unusable
                .because(format!("you are not signed in yet: {cause}"))
                .hint("Nothing was saved. Finish signing in, then save again.")
        })
    }
}
