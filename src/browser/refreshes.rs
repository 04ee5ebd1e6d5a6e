//! The token refreshes of one window.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

/// How long a page is given to store the token that a refresh has brought.
const STORE_TIME: Duration = Duration::from_millis(100);

/// Whether a window may refresh its token, and what came of its attempts.
#[derive(Default)]
pub struct Refreshes {
    /// Whether refreshes are blocked, because another window may be using the same token.
    pub held: bool,
    /// Whether one was blocked for that reason. The page may then show anything.
    pub was_blocked: bool,
    /// How many were sent.
    pub sent: usize,
    /// How many answers from their URLs have granted or refused something.
    pub decided: usize,
    /// How many said that the server is busy or broken. One URL may serve other requests too, as with GraphQL.
    pub undecided: usize,
    /// Whether the window has signed in or out, so that its tokens may be another user's.
    pub login_changed: bool,
    /// The URLs that they were sent to, without their queries.
    endpoints: HashSet<String>,
    /// The URL of each unanswered request, by id. The browser may report one before it is judged.
    unanswered: HashMap<String, String>,
    /// When one was last sent or answered.
    last_event: Option<Instant>,
}

impl Refreshes {
    /// Notes a refresh that the guard would pass, and says whether it may be sent.
    pub(super) fn admit(&mut self, url: &str) -> bool {
        if self.held {
            self.was_blocked = true;
        } else {
            self.sent += 1;
            self.endpoints.insert(endpoint(url));
            self.last_event = Some(Instant::now());
        }
        !self.held
    }

    pub(super) fn request_began(&mut self, id: &str, url: &str) {
        self.unanswered.insert(id.to_owned(), endpoint(url));
    }

    pub(super) fn request_answered(&mut self, url: &str, status: u16) {
        if self.endpoints.contains(&endpoint(url)) {
            let is_decision = status != 429 && status < 500;
            *if is_decision { &mut self.decided } else { &mut self.undecided } += 1;
        }
    }

    pub(super) fn request_ended(&mut self, id: &str) {
        if self.unanswered.remove(id).is_some_and(|url| self.endpoints.contains(&url)) {
            self.last_event = Some(Instant::now());
        }
    }

    /// Stops waiting for the requests so far.
    pub fn forget_requests(&mut self) {
        self.unanswered.clear();
    }

    /// Whether a new token may be on its way to the page's storage.
    pub fn is_running(&self) -> bool {
        self.last_event.is_some_and(|time| time.elapsed() < STORE_TIME)
            || self.unanswered.values().any(|url| self.endpoints.contains(url))
    }
}

fn endpoint(url: &str) -> String {
    url.split(['?', '#']).next().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_or_broken_server_decides_nothing() {
        for (status, decided) in [(200, 1), (401, 1), (429, 0), (503, 0)] {
            let mut refreshes = Refreshes::default();
            refreshes.admit("http://h/auth/refresh?at=1");
            refreshes.request_answered("http://h/orders", 200);
            refreshes.request_answered("http://h/auth/refresh?at=1", status);
            assert_eq!(
                (refreshes.decided, refreshes.undecided),
                (decided, 1 - decided),
                "{status}"
            );
        }
    }
}
