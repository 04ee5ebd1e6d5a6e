//! A session's tabs: opening, switching and closing them, and bringing them back after a crash.

use serde_json::json;
use url::Url;

use super::page::Page;
use super::session::Session;
use super::{Fault, LiveError};
use crate::auth::{AuthError, SiteSettings, sign_in_tab};
use crate::browser::{BrowserError, Phase, explain};
use crate::model::{SiteKey, hide_login, parse_typed_url};

/// Further windows that pages open are closed.
const MOST_TABS: usize = 20;

impl Session {
    /// Takes in the tabs that pages or a person have opened, and makes the newest the current one.
    pub(super) fn take_new_tabs(&mut self) {
        while let Some(opened) = self.browser.next_opened() {
            let mut page = Page::new(opened, self.next_tab(), self.page.next_ref);
            if self.others.len() + 1 >= MOST_TABS && !self.options.is_shared() {
                page.close();
                self.notes.push(format!("A new tab was closed, as {MOST_TABS} are open."));
                continue;
            }
            // The press that opened it leads to its page.
            self.page.journal.drain();
            self.take_presses(self.bystander());
            page.trail.used = self.page.trail.used.take();
            self.notes.push(format!("Tab {} opened, and is the current one.", page.number));
            self.others.push(std::mem::replace(&mut self.page, page));
        }
    }

    /// Forgets the tabs that have been closed, and says whether any is left.
    pub(super) fn drop_closed_tabs(&mut self) -> bool {
        self.others.iter_mut().chain([&mut self.page]).for_each(|page| page.journal.drain());
        self.others.retain(|page| !page.journal.is_closed);
        if self.page.journal.is_closed
            && let Some(last) = self.others.pop()
        {
            let closed = std::mem::replace(&mut self.page, last).number;
            let current = self.page.number;
            self.notes.push(format!("Tab {closed} closed, so tab {current} is the current one."));
        }
        !self.page.journal.is_closed
    }

    pub(super) async fn open_tab(&mut self) -> Result<(), LiveError> {
        let page = Page::new(self.browser.open().await?, self.next_tab(), self.page.next_ref);
        self.others.push(std::mem::replace(&mut self.page, page));
        Ok(())
    }

    /// Switches to a tab or closes it.
    pub(super) async fn use_tab(
        &mut self,
        number: Option<usize>,
        close: bool,
    ) -> Result<(), LiveError> {
        let number = number.unwrap_or(self.page.number);
        let at = self.others.iter().position(|page| page.number == number);
        match at {
            None if number != self.page.number => {
                let error = Fault::NotFound.because(format!("there is no tab {number}"));
                return Err(error.hint("List the tabs to see their numbers."));
            }
            None if close => {
                if self.others.is_empty() {
                    self.open_tab().await?;
                    std::mem::swap(&mut self.page, &mut self.others[0]);
                }
                self.page.close();
                self.drop_closed_tabs();
            }
            None => return Ok(()),
            Some(at) if close => self.others.remove(at).close(),
            Some(at) => std::mem::swap(&mut self.page, &mut self.others[at]),
        }
        Ok(self.page.send("Page.bringToFront", json!({})).await.map(drop)?)
    }

    /// A line for each tab, with a star before the current one.
    pub(super) fn list_tabs(&self) -> Vec<String> {
        let mut pages = Vec::from_iter(self.others.iter().chain([&self.page]));
        pages.sort_by_key(|page| page.number);
        let line = |page: &Page| {
            let star = if page.number == self.page.number { "*" } else { " " };
            format!("{star}{} {:?} {}", page.number, page.now.title, self.masks.url(&page.now.url))
        };
        pages.into_iter().map(line).collect()
    }

    fn next_tab(&mut self) -> usize {
        self.last_tab += 1;
        self.last_tab
    }

    /// Makes sure that there is a browser, with a current tab that answers.
    pub(super) async fn revive(&mut self) -> Result<(), LiveError> {
        self.take_new_tabs();
        let has_tab = self.drop_closed_tabs();
        let crashed = self.page.tab.activity().has_crashed();
        // A page that waits for a person to answer its dialog has not hung.
        let hung = !self.page.tab.is_responsive() && !self.options.is_shared();
        let (cause, reloads) = match (self.browser.is_alive(), has_tab) {
            (false, _) => ("The browser crashed", true),
            (true, false) => ("The last tab closed", false),
            _ if crashed => ("The tab crashed", true),
            _ if hung => ("The page hung", false),
            _ => return Ok(()),
        };
        let relaunched = !self.browser.is_alive();
        if relaunched {
            self.browser = Self::launch(&self.options).await?;
            self.others.clear();
        }
        let fresh = Page::new(self.browser.open().await?, self.page.number, self.page.next_ref);
        let mut lost = std::mem::replace(&mut self.page, fresh);
        lost.close();
        let kept = self.keepsake.clone().unwrap_or_default();
        if relaunched {
            self.page.tab.set_cookies(&kept).await?;
        }
        let url = Url::parse(&lost.now.url).ok().filter(|url| reloads && url.has_host());
        self.drive(&Phase::Walking).await?;
        let outcome = match url {
            Some(url) if self.page.go(url.as_str(), Phase::Walking, Some(&kept)).await.is_ok() => {
                "loaded its page again in a new tab. What was typed is lost, and refs have changed"
            }
            _ => "opened an empty tab",
        };
        self.notes.push(format!("{cause}, so pwg {outcome}."));
        Ok(())
    }

    /// Goes to a URL, or to a path on the current site.
    pub(super) async fn open(
        &mut self,
        typed: &str,
        new_tab: bool,
        phase: Phase,
    ) -> Result<(), LiveError> {
        let base =
            Url::parse(&self.page.now.url).ok().filter(|_| typed.starts_with(['/', '?', '#']));
        let joined = base.and_then(|base| base.join(typed).ok());
        let url = parse_typed_url(joined.as_ref().map_or(typed, Url::as_str)).map_err(|cause| {
            Fault::Usage
                .because(format!("\"{}\" is no web URL: {cause}", hide_login(typed)))
                .hint("Give an http or https URL.")
        })?;
        if new_tab {
            self.open_tab().await?;
            self.drive(&phase).await?;
        }
        let saved = self.enter(&url).await?;
        match self.page.go(url.as_str(), phase, saved.as_ref()).await {
            Err(error @ BrowserError::Navigation(_)) => {
                let effects = self.page.tab.activity().take_effects();
                Err(if effects.blocked.is_empty() && error.to_string().contains("ERR_ABORTED") {
                    Fault::Unreachable
                        .because(format!("{url} is a file or an empty answer, not a page"))
                } else if effects.blocked.is_empty() {
                    Fault::Unreachable.because(format!("{url} did not load: {}", explain(&error)))
                } else {
                    self.guarded("its URL says that it changes something or signs out")
                })
            }
            loaded => Ok(loaded?),
        }
    }

    /// On the first visit to a site, signs in as a crawl would. It gives a saved login whose web
    /// storage the next page should start from.
    pub(super) async fn enter(
        &mut self,
        url: &Url,
    ) -> Result<Option<crate::page::Session>, LiveError> {
        let site = SiteKey::of(url);
        self.memory.admit(&site);
        if self.entered.contains(&site) || self.options.attach.is_some() {
            return Ok(None);
        }
        let mut settings = SiteSettings::new(url.clone());
        settings.access.login_config.clone_from(&self.options.login_config);
        settings.access.no_session = self.options.no_session;
        let signed_in = sign_in_tab(&self.home, settings, &mut self.page.tab).await;
        self.lose_track();
        let saved = match signed_in {
            // In a session, its user can enter the code.
            Err(AuthError::SecondFactor { asked_at, .. }) => {
                self.notes.push(format!(
                    "The session is not signed in yet: {asked_at} asks for a second factor."
                ));
                None
            }
            Err(error) if self.options.login_config.is_none() => {
                self.notes.push(format!("The session did not sign in: {error}."));
                None
            }
            saved => saved?,
        };
        self.entered.insert(site);
        Ok(saved)
    }

    /// The refusal of something that would write.
    pub(super) fn guarded(&self, why: &str) -> LiveError {
        Fault::Forbidden
            .because(format!("the guard stops this, as {why}"))
            .hint(self.write_advice())
    }

    pub(super) fn write_advice(&self) -> &'static str {
        match self.options.allow_writes {
            true => "To let a call write, set its allow_writes.",
            false => "To write, start the session with --allow-writes.",
        }
    }
}
