//! What a login has done so far.

use std::collections::HashSet;

use url::{Origin, Url};

use super::screen::Screen;
use crate::browser::PageRequest;
use crate::model::SiteKey;
use crate::page::ObservedControl;

/// The history that decides what a screen means, and keeps a step from being done twice.
#[derive(Default)]
pub struct Progress {
    /// The sites that the user has named: that of the start URL and that of the login page.
    own_sites: Vec<SiteKey>,
    /// The origins that have been sent the username. An app and its provider may each ask for it.
    pub named_at: HashSet<Origin>,
    /// The origin that has been sent the password.
    pub password_at: Option<Origin>,
    /// Whether a field for the username was sent empty, as the config has none.
    pub left_name_empty: bool,
    pub code_sent: bool,
    /// Whether the login's own password has answered an HTTP challenge.
    pub answered_challenge: bool,
    /// Whether an OAuth or OpenID request has been made.
    pub met_provider: bool,
    /// How many of the config's `click` texts have been clicked.
    pub config_clicks: usize,
    /// The page and the label of each control that has been clicked.
    clicked: HashSet<(String, String)>,
    /// Where the OAuth or OpenID requests that are still open will send the browser back to.
    return_urls: Vec<Url>,
}

impl Progress {
    pub fn new(own_sites: [SiteKey; 2]) -> Self {
        Self { own_sites: own_sites.into(), ..Self::default() }
    }

    /// Follows the pages that a window has asked for. It does no harm to give the same ones again.
    pub fn note_pages(&mut self, pages: &[PageRequest]) {
        let is_same = |a: &Url, b: &Url| a.origin() == b.origin() && a.path() == b.path();
        for PageRequest { url, .. } in pages {
            if let Some(at) = self.return_urls.iter().position(|back| is_same(back, url)) {
                self.return_urls.truncate(at);
            }
            let value = |name| url.query_pairs().find(|(key, _)| key == name).map(|(_, it)| it);
            let back = value("client_id").and(value("redirect_uri"));
            if let Some(back) = back.and_then(|back| Url::parse(&back).ok())
                && back.scheme().starts_with("http")
                && !self.return_urls.contains(&back)
            {
                self.return_urls.push(back);
                self.met_provider = true;
            }
        }
    }

    /// Where an identity provider has yet to send the browser back to.
    pub fn return_url(&self) -> Option<&Url> {
        self.return_urls.first()
    }

    /// Whether a screen is on a site that the user has not named.
    pub fn is_away(&self, screen: &Screen) -> bool {
        let site = SiteKey::of(&screen.url);
        let bare = |site: &SiteKey| site.as_str().trim_start_matches("www.").to_owned();
        self.own_sites.iter().all(|own| bare(own) != bare(&site))
    }

    pub fn note_click(&mut self, screen: &Screen, label: &str) {
        self.clicked.insert((screen.place().to_owned(), label.to_owned()));
    }

    pub fn has_clicked(&self, screen: &Screen, one: &ObservedControl) -> bool {
        self.clicked.contains(&(screen.place().to_owned(), one.control.name.clone()))
    }
}
