//! An app that the audit starts, and ends again.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::Child;
use url::Url;

use super::shell::{last_lines, site_command};
use super::{AuditError, AuditedSite};
use crate::http;

/// How long an app may take to answer. Its command may have to seed it first.
const START_TIMEOUT: Duration = Duration::from_secs(300);

/// How long it may take to end before it is killed.
const GRACE: Duration = Duration::from_secs(5);

const FETCH_TIMEOUT: Duration = Duration::from_secs(30);
pub const MAX_BODY_BYTES: usize = 1 << 30;
const POLL: Duration = Duration::from_millis(100);

/// A running app. Dropping it ends its whole process group.
pub struct Server {
    child: Child,
    group: Option<Pid>,
}

/// The site's preferred port if it is free, else any. Ids, and so ranking ties, depend on it.
pub fn free_port(preferred: Option<u16>) -> Result<u16, AuditError> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr();
    let address = bind(preferred.unwrap_or(0)).or_else(|_| bind(0));
    address
        .map(|at| at.port())
        .map_err(|error| AuditError::Step(format!("no port is free: {error}")))
}

impl Server {
    /// Runs a site's `serve` command, and waits until `url` answers.
    pub async fn start(
        site: &AuditedSite,
        line: &str,
        url: &Url,
        log: &Path,
    ) -> Result<Self, AuditError> {
        let file = File::create(log).map_err(AuditError::at(log))?;
        let mut command = site_command(site, line);
        command.env("PORT", url.port_or_known_default().unwrap_or_default().to_string());
        command.stdin(Stdio::null()).stdout(file.try_clone().map_err(AuditError::at(log))?);
        let child = command.stderr(file).process_group(0).spawn();
        let child = child.map_err(AuditError::at(&site.folder))?;
        let group = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let mut server = Self { child, group };

        let began = Instant::now();
        while let Err(error) = fetch(url).await {
            let fault = match server.child.try_wait() {
                Ok(Some(status)) => format!("ended ({status})"),
                _ if began.elapsed() > START_TIMEOUT => {
                    format!("did not answer at {url} ({})", http::root_cause(&error))
                }
                _ => {
                    tokio::time::sleep(POLL).await;
                    continue;
                }
            };
            let said = last_lines(&std::fs::read(log).unwrap_or_default());
            return Err(AuditError::Step(format!("its server {fault}: {said}")));
        }
        Ok(server)
    }

    fn signal(&self, signal: Signal) {
        // The only failure is that the group has ended already.
        let _ = self.group.map(|group| kill_process_group(group, signal));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.signal(Signal::TERM);
        let began = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && began.elapsed() < GRACE {
            std::thread::sleep(POLL);
        }
        self.signal(Signal::KILL);
    }
}

/// The status and body of the answer to a GET. No redirect is followed, and reading stops once
/// the body is over [`MAX_BODY_BYTES`].
pub async fn fetch(url: &Url) -> reqwest::Result<(u16, Vec<u8>)> {
    let response = http::direct()?.get(url.clone()).timeout(FETCH_TIMEOUT).send().await?;
    Ok((response.status().as_u16(), http::read_body(response, MAX_BODY_BYTES + 1).await?))
}
