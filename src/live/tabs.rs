//! A session's browser and tabs: opening, switching and closing them, sharing them with a person,
//! and bringing them back after a crash.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::json;
use tokio::time::timeout;
use url::Url;

use super::lender::{Lender, no_shared_tab};
use super::notes::Notes;
use super::page::Page;
use super::screen::Screen;
use super::{Fault, LiveError, Options};
use crate::browser::{Cookie, Launch, Opened, Phase, Source, Tabs, Transfers};
use crate::model::Request;
use crate::page::{self, SharedSession, live_script};
use crate::secrets::Redactor;
use crate::store::Home;

/// The most tabs in a session. Further windows that pages open are closed.
const MOST_TABS: usize = 20;

/// The timeout for browser work between calls. A page does not respond while its dialog waits for a
/// person.
pub const BRIEFLY: Duration = Duration::from_secs(2);

/// A saved session that is in use.
pub struct SavedSession {
    pub shared: Arc<SharedSession>,
    /// The cookies of other logins. Sites on one host share their cookies, whatever their ports.
    pub foreign: Vec<Cookie>,
}

/// The tabs of a session, one of which is the current one.
pub struct TabSet {
    options: Options,
    /// Kept for a browser that is started again, so that it has the accounts for HTTP authentication.
    launch: Launch,
    browser: Tabs,
    current: Page,
    others: Vec<Page>,
    /// The number of the newest tab. None is used twice, as refs are numbered by it.
    last_number: usize,
    /// The cookies and storage to put back after a crash.
    saved_login: Option<page::Session>,
    /// The saved sessions that it has signed in with, which get the tokens that an app renews.
    pub saved_sessions: Vec<SavedSession>,
    /// Whether a call has taken control since the last [`Self::release`].
    is_controlled: bool,
    /// Whether the person has taken the current tab back, and no call has been told so yet.
    was_taken_back: bool,
    /// Where the browser saves downloads, if pwg has it save them.
    transfers: Option<Arc<Transfers>>,
    /// The writes of closed tabs that have not been taken yet.
    closed_writes: Vec<(Request, bool)>,
    notes: Notes,
    screen: Screen,
}

async fn start_browser(
    options: &Options,
    launch: &Launch,
    lender: Option<&Path>,
) -> Result<Tabs, LiveError> {
    let source = options.attach.as_deref().map(Source::Debugging).or(lender.map(Source::Extension));
    let script = live_script(options.skips_time(), options.traces_stacks());
    Ok(Tabs::start(launch, source.unwrap_or(Source::Own), script).await?)
}

impl TabSet {
    /// Starts or attaches to a browser and opens an empty tab, or takes the first shared one.
    pub async fn start(
        home: &Home,
        options: &Options,
        notes: Notes,
        screen: Screen,
    ) -> Result<Self, LiveError> {
        let launch = options.launch();
        let lender = options.extension.then(|| Lender::choose(home)).transpose()?;
        let mut browser = start_browser(options, &launch, lender.as_deref()).await?;
        let first = match lender {
            Some(_) => browser.next_opened().ok_or_else(no_shared_tab)?,
            None => browser.open().await?,
        };
        Ok(Self {
            options: options.clone(),
            current: Page::new(first, 1, 1, options),
            launch,
            browser,
            others: Vec::new(),
            last_number: 1,
            saved_login: None,
            saved_sessions: Vec::new(),
            is_controlled: true,
            was_taken_back: false,
            transfers: None,
            closed_writes: Vec::new(),
            notes,
            screen,
        })
    }

    fn new_page(&self, opened: Opened, number: usize) -> Page {
        let mut page = Page::new(opened, number, self.current.next_ref, &self.options);
        page.journal.hides_values = self.launch.guard.hides_paths.load(Ordering::SeqCst);
        page
    }

    /// Keeps every tab's later requests without their values, and logs them without their paths.
    pub fn hide_request_values(&mut self) {
        self.drain_journals();
        self.launch.guard.hides_paths.store(true, Ordering::SeqCst);
        self.all_mut().for_each(|page| page.journal.hides_values = true);
    }

    /// Has the browser save its downloads, from the next call on.
    pub fn save_downloads(&mut self, transfers: Arc<Transfers>) {
        self.transfers = Some(transfers);
    }

    /// The writes to the app since the last call, each with whether it was sent or stopped. A button
    /// may write and then close its own tab.
    pub fn take_app_writes(&mut self) -> Vec<(Request, bool)> {
        let mut writes = std::mem::take(&mut self.closed_writes);
        writes.extend(self.all().flat_map(|page| page.tab.activity().take_app_writes()));
        writes
    }

    /// Whether a tab has been closed since the session began.
    pub fn has_closed_any(&self) -> bool {
        self.all().count() < self.last_number
    }

    pub fn browser(&self) -> &Tabs {
        &self.browser
    }

    pub fn current(&self) -> &Page {
        &self.current
    }

    pub fn current_mut(&mut self) -> &mut Page {
        &mut self.current
    }

    pub fn all(&self) -> impl Iterator<Item = &Page> {
        std::iter::once(&self.current).chain(&self.others)
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Page> {
        std::iter::once(&mut self.current).chain(&mut self.others)
    }

    /// Whether the extension stands in for DevTools, as in Firefox. Input is then synthetic.
    pub fn lacks_devtools(&self) -> bool {
        self.browser.version().starts_with("Firefox")
    }

    /// A line for each tab, with a star before the current one.
    pub fn list(&self, redactor: &Redactor) -> Vec<String> {
        let mut pages: Vec<_> = self.all().collect();
        pages.sort_by_key(|page| page.number);
        let line = |page: &Page| {
            let star = if page.number == self.current.number { "*" } else { " " };
            format!("{star}{} {:?} {}", page.number, page.now.title, redactor.url(&page.now.url))
        };
        pages.into_iter().map(line).collect()
    }

    /// Takes in the tabs that pages or a person have opened, and makes the newest the current one.
    /// `record_presses` is called on the tab that was current, which is taken to be the opener.
    pub fn adopt_new(&mut self, mut record_presses: impl FnMut(&mut Page)) {
        while let Some(opened) = self.browser.next_opened() {
            let number = self.next_number();
            let mut page = self.new_page(opened, number);
            if self.others.len() + 1 >= MOST_TABS && !self.options.is_shared() {
                page.close();
                self.notes.push(format!("A new tab was closed, as {MOST_TABS} are open."));
                continue;
            }
            // Sharing a tab must not send an agent's next key to it.
            if self.options.extension {
                self.notes.push(format!("Tab {} is shared.", page.number));
                self.others.push(page);
                continue;
            }
            record_presses(&mut self.current);
            page.position.continue_from(&mut self.current.position);
            page.journal.last_use = self.current.journal.last_use;
            self.notes.push(format!("Tab {} opened, and is the current one.", page.number));
            self.others.push(std::mem::replace(&mut self.current, page));
        }
    }

    /// Brings every tab's journal up to date.
    pub fn drain_journals(&mut self) {
        self.all_mut().for_each(|page| page.journal.drain());
    }

    /// Forgets the tabs that have been closed, and says whether any is left.
    pub fn drop_closed(&mut self) -> bool {
        self.drain_journals();
        let closed = self.all().filter(|page| page.journal.is_closed);
        let writes: Vec<_> =
            closed.flat_map(|page| page.tab.activity().take_app_writes()).collect();
        self.closed_writes.extend(writes);
        self.others.retain(|page| !page.journal.is_closed);
        if self.current.journal.is_closed
            && let Some(last) = self.others.pop()
        {
            let closed = std::mem::replace(&mut self.current, last).number;
            self.was_taken_back = self.options.extension;
            let current = self.current.number;
            self.notes.push(format!("Tab {closed} closed, so tab {current} is the current one."));
        }
        !self.current.journal.is_closed
    }

    /// Opens an empty tab, and makes it the current one.
    pub async fn open(&mut self) -> Result<(), LiveError> {
        let (opened, number) = (self.browser.open().await?, self.next_number());
        let page = self.new_page(opened, number);
        self.others.push(std::mem::replace(&mut self.current, page));
        Ok(())
    }

    /// The number of a tab other than the current one in which a person has pressed something.
    pub fn pressed_elsewhere(&self) -> Option<usize> {
        self.others.iter().find(|page| !page.journal.presses.is_empty()).map(|page| page.number)
    }

    /// Makes a tab the current one, without telling the browser.
    pub fn make_current(&mut self, number: usize) {
        if let Some(page) = self.others.iter_mut().find(|page| page.number == number) {
            std::mem::swap(&mut self.current, page);
        }
    }

    /// Switches to a tab or closes it. With no number, it is the current one.
    pub async fn switch_or_close(
        &mut self,
        number: Option<usize>,
        close: bool,
    ) -> Result<(), LiveError> {
        let number = number.unwrap_or(self.current.number);
        match self.others.iter().position(|page| page.number == number) {
            None if number != self.current.number => {
                let error = Fault::NotFound.because(format!("there is no tab {number}"));
                return Err(error.hint("List the tabs to see their numbers."));
            }
            None if close => {
                if self.others.is_empty() {
                    self.open().await?;
                    self.make_current(number);
                }
                self.current.close();
                self.drop_closed();
                self.was_taken_back = false;
            }
            None => return Ok(()),
            Some(at) if close => self.others.remove(at).close(),
            Some(_) => self.make_current(number),
        }
        Ok(self.current.send("Page.bringToFront", json!({})).await.map(drop)?)
    }

    fn next_number(&mut self) -> usize {
        self.last_number += 1;
        self.last_number
    }

    /// Puts the current tab in a phase for a call, until [`Self::release`].
    pub async fn take_control(&mut self, phase: &Phase) -> Result<(), LiveError> {
        self.is_controlled = true;
        self.screen.follow(self.current.number, &self.current.cdp);
        // The browser may be a new one, and a download of `perform` forbids further ones.
        self.transfers.iter().for_each(|transfers| self.browser.save_downloads(transfers));
        self.current.tab.activity().begin(phase.clone());
        if self.options.is_shared() {
            self.current.seize(true, !matches!(phase, Phase::Writing)).await?;
        } else {
            // Write permission applies only to the tab used by this call.
            self.others.iter().for_each(|page| page.tab.activity().begin(Phase::Walking));
        }
        Ok(())
    }

    /// Puts every tab in a phase for a person's input. A login in a popup reports to its opener.
    pub async fn hand_over(&mut self, phase: Phase) {
        let was_guarded = !matches!(self.current.tab.activity().phase(), Phase::ByHand);
        self.all().for_each(|page| page.tab.activity().begin(phase.clone()));
        if !matches!(phase, Phase::ByHand) {
            self.current.tab.begin_input(&phase).await;
        } else if was_guarded {
            self.current.cdp.release_sockets().await;
        }
    }

    /// After a call: hands the tabs back to the person, if there is one, and saves the login.
    pub async fn release(&mut self) {
        if !std::mem::take(&mut self.is_controlled) {
            return;
        }
        self.browser.hold_popups(false);
        if self.options.is_shared() {
            for page in self.all() {
                page.tab.activity().begin(Phase::ByHand);
                let _ = timeout(BRIEFLY, page.seize(false, false)).await; // It may have been closed.
            }
        }
        self.save_login().await;
    }

    /// Stops writing to the saved sessions so far if a tab has signed out since the last call.
    pub fn drop_changed_logins(&mut self) {
        let take = |page: &&Page| {
            page.tab.activity().refreshes(|it| std::mem::take(&mut it.login_changed))
        };
        if self.all().filter(take).count() > 0 {
            self.saved_sessions.clear();
        }
    }

    /// Keeps the current tab's cookies and storage in memory, in case the browser crashes, and
    /// writes renewed tokens back to the saved sessions.
    pub async fn save_login(&mut self) {
        self.current.tab.activity().until_refreshed(BRIEFLY).await;
        if !self.options.is_attached()
            && let Ok(Ok(login)) = timeout(BRIEFLY, self.current.tab.session()).await
        {
            self.drop_changed_logins();
            let refreshed = self.current.tab.activity().refreshes(|it| it.sent > 0);
            for SavedSession { shared, foreign } in &self.saved_sessions {
                let mut own = login.clone();
                own.cookies.retain(|cookie| !foreign.iter().any(|other| other.is_same(cookie)));
                shared.renew(&shared.current(), &own, refreshed);
            }
            self.saved_login = Some(login);
        }
    }

    /// Makes sure that there is a browser, with a current tab that answers.
    pub async fn recover(&mut self) -> Result<(), LiveError> {
        let has_tab = self.drop_closed();
        if std::mem::take(&mut self.was_taken_back) && has_tab {
            let error = Fault::Forbidden.because("the tab that was in use is no longer shared");
            return Err(error.hint(format!("Tab {} is the current one now.", self.current.number)));
        }
        let crashed = self.current.tab.activity().has_crashed();
        // A page that waits for a person to answer its dialog has not hung.
        let hung = !self.current.tab.is_responsive() && !self.options.is_shared();
        let relaunches = !self.browser.is_alive();
        let (cause, reloads) = if relaunches {
            ("The browser crashed", true)
        } else if !has_tab {
            ("The last tab closed", false)
        } else if crashed {
            ("The tab crashed", true)
        } else if hung {
            ("The page hung", false)
        } else {
            return Ok(());
        };
        if self.options.extension {
            return Err(match has_tab && !relaunches {
                true => Fault::Browser.because("the shared tab has crashed"),
                false => no_shared_tab(),
            });
        }
        if relaunches {
            self.browser = start_browser(&self.options, &self.launch, None).await?;
            self.others.clear();
            self.transfers.iter().for_each(|transfers| transfers.abandon());
        }
        let opened = self.browser.open().await?;
        let fresh = self.new_page(opened, self.current.number);
        let mut lost = std::mem::replace(&mut self.current, fresh);
        lost.close();
        let login = self.saved_login.clone().unwrap_or_default();
        if relaunches {
            self.current.tab.set_login(&login).await?;
        }
        let url = Url::parse(&lost.now.url).ok().filter(|url| reloads && url.has_host());
        self.take_control(&Phase::Walking).await?;
        let outcome = match url {
            Some(url)
                if self.current.go(url.as_str(), Phase::Walking, Some(&login)).await.is_ok() =>
            {
                "loaded its page again in a new tab. What was typed is lost, and refs have changed"
            }
            _ => "opened an empty tab",
        };
        self.notes.push(format!("{cause}, so pwg {outcome}."));
        Ok(())
    }
}
