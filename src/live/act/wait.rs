//! Waiting for a sign on the page, or for some time.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::browser::BrowserError;
use crate::live::session::Session;
use crate::live::{Fault, LiveError};

/// How often `wait` looks.
const POLL: Duration = Duration::from_millis(50);

/// How long `wait` waits for a sign unless told otherwise, in seconds.
const USUAL_WAIT: f64 = 10.0;
const LONGEST_WAIT: f64 = 90.0;

impl Session {
    pub(super) async fn wait(
        &mut self,
        sign: Option<Value>,
        gone: bool,
        seconds: Option<f64>,
    ) -> Result<(), LiveError> {
        let limit = seconds.unwrap_or(if sign.is_some() { USUAL_WAIT } else { 0.0 });
        if !(0.0..=LONGEST_WAIT).contains(&limit) {
            return Err(
                Fault::Usage.because(format!("a wait takes from 0 to {LONGEST_WAIT} seconds"))
            );
        }
        let deadline = Instant::now() + Duration::from_secs_f64(limit);
        let Some(sign) = sign else {
            tokio::time::sleep_until(deadline.into()).await;
            return Ok(());
        };
        loop {
            self.page.journal.drain();
            match self.page.tab.call::<bool>("showsSign", &sign).await {
                Ok(shown) if shown != gone => return Ok(()),
                Ok(_) | Err(BrowserError::Replaced) if Instant::now() < deadline => {
                    tokio::time::sleep(POLL).await
                }
                Ok(_) => {
                    return Err(Fault::Timeout
                        .because(format!("that did not happen within {limit} s"))
                        .hint("Look at the page, or wait longer."));
                }
                Err(BrowserError::Script(_)) if !sign["selector"].is_null() => {
                    return Err(
                        Fault::Usage.because(format!("{} is not a CSS selector", sign["selector"]))
                    );
                }
                Err(error) => return Err(error.into()),
            }
        }
    }
}
