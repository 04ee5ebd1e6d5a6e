//! One login in several windows. When an app renews its token in one, the others get the new one.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::time::timeout;

use super::{Session, Tab, Timeouts};
use crate::browser::{Browser, BrowserError, Window, lock};

/// How long the answer to a token refresh is waited for, and then the page's storage.
const REFRESH_WAIT: Duration = Duration::from_secs(8);

/// Where renewed credentials are kept for later runs.
pub trait SessionStore: Send + Sync {
    fn save_renewed(&self, session: &Session);

    /// What the user should know, if saving has failed.
    fn warning(&self) -> Option<String>;
}

/// The newest session of a login.
pub struct SharedSession {
    current: Mutex<Arc<Session>>,
    has_refresh_token: bool,
    renewals: AtomicUsize,
    pub store: Option<Arc<dyn SessionStore>>,
}

impl SharedSession {
    pub fn new(session: Session, store: Option<Arc<dyn SessionStore>>) -> Arc<Self> {
        let has_refresh_token = !session.refresh_tokens().is_empty();
        let current = Mutex::new(Arc::new(session));
        Arc::new(Self { current, has_refresh_token, renewals: AtomicUsize::new(0), store })
    }

    pub fn current(&self) -> Arc<Session> {
        lock(&self.current).clone()
    }

    /// Takes and saves the credentials that have changed in a window, which began with `base` and
    /// has `now`. `refreshed` says that it has sent a token refresh. Returns the new session, if any.
    pub fn renew(
        &self,
        base: &Arc<Session>,
        now: &Session,
        refreshed: bool,
    ) -> Option<Arc<Session>> {
        let mut current = lock(&self.current);
        // A window that has missed a renewal holds older tokens than the shared session.
        if !Arc::ptr_eq(&current, base) || !(refreshed || self.has_refresh_token) {
            return None;
        }
        let renewed = base.renewed(now)?;
        // Many apps change a cookie with every answer, and accept the earlier ones too.
        if !refreshed && renewed.refresh_tokens() == base.refresh_tokens() {
            return None;
        }
        tracing::info!("the app has renewed its token");
        if let Some(store) = &self.store {
            store.save_renewed(&renewed);
        }
        *current = Arc::new(renewed);
        self.renewals.fetch_add(1, Ordering::SeqCst);
        Some(current.clone())
    }

    /// How often its credentials have changed.
    pub fn renewals(&self) -> usize {
        self.renewals.load(Ordering::SeqCst)
    }
}

/// A window that uses a shared session.
struct Member {
    shared: Arc<SharedSession>,
    window: Arc<dyn Window>,
    /// The version of the session whose credentials the window has.
    base: Mutex<Arc<Session>>,
}

impl Member {
    fn may_have_renewed(&self) -> bool {
        let (sent, login_changed) =
            self.window.activity().refreshes(|it| (it.sent, it.login_changed));
        // What an isolated window has stored must not outlive it.
        let is_isolated = self.window.activity().is_isolated();
        (sent > 0 || self.shared.has_refresh_token) && !login_changed && !is_isolated
    }

    /// Passes the credentials that the app has renewed in this window to the shared session.
    async fn share_renewal(&self) {
        if !self.may_have_renewed() {
            return;
        }
        let activity = self.window.activity();
        activity.until_refreshed(REFRESH_WAIT).await;
        let reading = async {
            if activity.has_crashed() { None } else { Session::read(&*self.window).await.ok() }
        };
        let now = match timeout(REFRESH_WAIT, reading).await {
            Ok(Some(now)) => now,
            // A page that cannot be read still has its cookies.
            _ => match timeout(REFRESH_WAIT, self.window.cookies()).await {
                Ok(Ok(cookies)) => Session { cookies, ..Session::default() },
                _ => return,
            },
        };
        let mut base = lock(&self.base);
        if let Some(renewed) = self.shared.renew(&base, &now, activity.refreshes(|it| it.sent > 0))
        {
            *base = renewed;
        }
    }
}

/// A tab's place in a shared session. Dropping it, as an interrupted run does, first waits for a
/// token that is on its way: the old one has been spent, and the login would be lost.
pub(super) struct Membership(Arc<Member>);

impl Drop for Membership {
    fn drop(&mut self) {
        let member = self.0.clone();
        member.window.activity().refreshes(|it| it.held = true);
        if member.may_have_renewed()
            && let Ok(runtime) = Handle::try_current()
            && runtime.runtime_flavor() == RuntimeFlavor::MultiThread
        {
            let (running, ended) = mpsc::channel::<()>();
            tokio::task::block_in_place(|| {
                runtime.spawn(async move {
                    member.share_renewal().await;
                    drop((member, running));
                });
                let _ = ended.recv_timeout(REFRESH_WAIT * 3); // Nothing is sent: the channel closes.
            });
        }
    }
}

impl Tab {
    /// Opens a window whose visits start from a shared session.
    pub async fn open_shared(
        browser: &dyn Browser,
        shared: &Arc<SharedSession>,
        timeouts: Timeouts,
    ) -> Result<Self, BrowserError> {
        let base = shared.current();
        let mut tab = Self::open(browser, Some(base.clone()), timeouts).await?;
        let member =
            Member { shared: shared.clone(), window: tab.window.clone(), base: base.into() };
        tab.membership = Some(Membership(Arc::new(member)));
        Ok(tab)
    }

    /// Shares and saves the credentials that the app has renewed in this window, if any.
    pub async fn share_renewal(&self) {
        if let Some(Membership(member)) = &self.membership {
            member.share_renewal().await;
        }
    }

    /// Blocks the window's token refreshes and shares its last one, so that others may use the login.
    pub async fn hold_refreshes(&self) {
        self.activity().refreshes(|it| it.held = true);
        self.share_renewal().await;
    }

    /// Brings the window and its shared session up to date with each other. Returns false if only
    /// a new window can start from the newest session.
    pub async fn catch_up(&mut self) -> bool {
        let Some(member) = self.membership.as_ref().map(|it| it.0.clone()) else { return true };
        member.share_renewal().await;
        let (base, newest) = (lock(&member.base).clone(), member.shared.current());
        if !Arc::ptr_eq(&base, &newest) {
            self.loaded.clear(); // The page may hold a token in memory too.
            let changed = newest.cookies.iter().filter(|cookie| !base.cookies.contains(cookie));
            let changed: Vec<_> = changed.cloned().collect();
            let is_set = self.watched(self.window.set_cookies(&changed)).await.is_ok();
            if !is_set || base.storage != newest.storage {
                return false;
            }
            *lock(&member.base) = newest.clone();
        }
        match &mut self.session {
            // The window's script would put the old storage back for the next visit.
            Some(session) if session.storage != newest.storage => return false,
            Some(session) => *session = newest,
            None => {}
        }
        true
    }
}
