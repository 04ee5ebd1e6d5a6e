//! Reading server-sent events.

use std::time::Duration;

use reqwest::Response;
use tokio::time::timeout;

use crate::chat::reply::unfinished;
use crate::http::root_cause;
use crate::tools::Failure;

/// How long a model's server may send nothing.
const SILENCE: Duration = Duration::from_secs(180);

const STREAM_BYTES: usize = 16 << 20;

pub struct Events {
    response: Response,
    /// The bytes after the last whole line that was read.
    unread: Vec<u8>,
    received: usize,
}

impl Events {
    pub fn new(response: Response) -> Self {
        Self { response, unread: Vec::new(), received: 0 }
    }

    /// The data of the next whole event.
    pub async fn next(&mut self) -> Result<Option<String>, Failure> {
        let mut data = String::new();
        while let Some(line) = self.line().await? {
            if let Some(value) = line.strip_prefix("data:") {
                data.extend([value, "\n"]);
            } else if line.is_empty() && !data.trim().is_empty() {
                return Ok(Some(data.trim().to_owned()));
            }
        }
        Ok(None)
    }

    async fn line(&mut self) -> Result<Option<String>, Failure> {
        let mut searched = 0;
        loop {
            if let Some(at) = self.unread[searched..].iter().position(|&byte| byte == b'\n') {
                let line: Vec<_> = self.unread.drain(..=searched + at).collect();
                return Ok(Some(String::from_utf8_lossy(&line).trim_end().to_owned()));
            }
            searched = self.unread.len();
            let chunk = unless_silent(self.response.chunk()).await?.map_err(|error| {
                unfinished(format!("the model's server broke off: {}", root_cause(&error)))
            })?;
            let Some(chunk) = chunk else { return Ok(None) };
            self.received += chunk.len();
            if self.received > STREAM_BYTES {
                let limit = STREAM_BYTES >> 20;
                return Err(unfinished(format!("the model's server sent over {limit} MiB")));
            }
            self.unread.extend_from_slice(&chunk);
        }
    }
}

/// Waits for a model's server, but not for ever.
pub async fn unless_silent<T>(wait: impl Future<Output = T>) -> Result<T, Failure> {
    let silent =
        |_| unfinished(format!("the model's server was silent for {} s", SILENCE.as_secs()));
    timeout(SILENCE, wait).await.map_err(silent)
}
