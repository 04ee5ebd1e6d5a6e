//! Taking turns at a token refresh, so that workers never spend one refresh token twice.
//!
//! Jobs run side by side with refreshes held. A job whose page tries one is done again, alone.

use std::sync::Mutex;

use tokio::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::browser::lock;

/// How the next jobs run.
#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    /// Side by side, with refreshes held.
    #[default]
    Held,
    /// One at a time, because the last one renewed the token.
    Alone,
    /// Side by side, because a refresh has never changed a credential.
    Free,
}

#[derive(Default)]
pub(super) struct Turns {
    jobs: RwLock<()>,
    mode: Mutex<Mode>,
}

/// Permission to run a job, until it is dropped.
pub(super) struct Turn<'a> {
    pub may_refresh: bool,
    _beside_others: Option<RwLockReadGuard<'a, ()>>,
    _alone: Option<RwLockWriteGuard<'a, ()>>,
}

/// What a job did with the login.
pub(super) struct TokenUse {
    pub loaded_page: bool,
    pub refreshed: bool,
    /// Whether the server granted or refused a refresh. Only that shows whether tokens rotate.
    pub decided: bool,
    /// Whether a credential changed.
    pub renewed: bool,
    /// Whether one has ever changed.
    pub rotates: bool,
}

impl Turns {
    /// Waits until no other job runs.
    pub async fn alone(&self) -> Turn<'_> {
        Turn { may_refresh: true, _beside_others: None, _alone: Some(self.jobs.write().await) }
    }

    /// Waits until a job may run.
    pub async fn next(&self) -> Turn<'_> {
        let beside_others = self.jobs.read().await;
        let mode = *lock(&self.mode);
        if mode == Mode::Alone {
            drop(beside_others);
            return self.alone().await;
        }
        Turn { may_refresh: mode == Mode::Free, _beside_others: Some(beside_others), _alone: None }
    }

    /// Decides from a job that is ending how the next ones run.
    pub fn learn(&self, used: TokenUse) {
        let mut mode = lock(&self.mode);
        if used.renewed {
            *mode = Mode::Alone;
        } else if used.refreshed && used.decided && !used.rotates {
            *mode = Mode::Free;
        } else if used.loaded_page && !used.refreshed && *mode == Mode::Alone {
            *mode = Mode::Held;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn jobs_refresh_side_by_side_only_once_the_server_has_left_a_token_unchanged() {
        let turns = Turns::default();
        for decided in [false, true] {
            let (renewed, rotates) = (false, false);
            turns.learn(TokenUse { loaded_page: true, refreshed: true, decided, renewed, rotates });
            assert_eq!(turns.next().await.may_refresh, decided);
        }
    }
}
