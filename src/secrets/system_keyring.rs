//! The system keyring, with a time limit on every call. Nothing else uses the `keyring` crate.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Long enough for a person to answer a prompt that unlocks the keyring.
const TIME_LIMIT: Duration = Duration::from_secs(30);

/// The keyring gave no answer within the time limit.
#[derive(Debug, thiserror::Error)]
#[error("the system keyring did not answer within {} s", .0.as_secs())]
pub struct KeyringTimeout(Duration);

/// One password in the keyring. Calls block the thread.
pub struct KeyringEntry {
    service: String,
    account: String,
    time_limit: Duration,
}

impl KeyringEntry {
    pub fn new(service: &str, account: &str) -> Self {
        Self { service: service.to_owned(), account: account.to_owned(), time_limit: TIME_LIMIT }
    }

    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// The password. `None` if there is no keyring, or it refuses or has no such entry.
    pub fn get(self) -> Result<Option<String>, KeyringTimeout> {
        self.call(keyring::Entry::get_password)
    }

    /// As [`Self::get`], without blocking the runtime.
    pub async fn get_async(self) -> Result<Option<String>, KeyringTimeout> {
        tokio::task::spawn_blocking(|| self.get()).await.unwrap_or(Ok(None))
    }

    /// Stores a password, and says whether a keyring took it.
    pub fn set(self, password: &str) -> Result<bool, KeyringTimeout> {
        let password = password.to_owned();
        Ok(self.call(move |entry| entry.set_password(&password))?.is_some())
    }

    /// Removes the entry, if there is one.
    pub fn delete(self) -> Result<(), KeyringTimeout> {
        self.call(keyring::Entry::delete_credential).map(drop)
    }

    /// A keyring call cannot be cancelled, so it runs on a thread that is abandoned at the limit.
    fn call<T: Send + 'static>(
        self,
        operation: impl FnOnce(&keyring::Entry) -> keyring::Result<T> + Send + 'static,
    ) -> Result<Option<T>, KeyringTimeout> {
        let Self { service, account, time_limit } = self;
        let (sender, answer) = mpsc::channel();
        std::thread::spawn(move || {
            let result = keyring::Entry::new(&service, &account).and_then(|it| operation(&it));
            let _ = sender.send(result.ok()); // The caller may have stopped waiting.
        });
        match answer.recv_timeout(time_limit) {
            Err(RecvTimeoutError::Timeout) => Err(KeyringTimeout(time_limit)),
            answer => Ok(answer.ok().flatten()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_that_never_returns_ends_with_a_timeout() {
        let (_open, never) = mpsc::channel::<()>();
        let entry = KeyringEntry::new("pwg-test", "ada").with_time_limit(Duration::from_secs(1));
        let error = entry.call(move |_| Ok(never.recv())).unwrap_err();
        assert_eq!(error.to_string(), "the system keyring did not answer within 1 s");
    }
}
