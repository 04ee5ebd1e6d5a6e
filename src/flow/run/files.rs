//! `download` and `upload`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Runner;
use super::navigation::root_of;
use super::outcome::{OpResult, StepOutcome};
use crate::browser::Phase;
use crate::flow::Status;
use crate::flow::action::Download;
use crate::flow::artifacts::{Artifacts, default_root};
use crate::flow::inputs::file_to_send;
use crate::interact::url_writes;
use crate::interact::{POLL, Writes};
use crate::page::{Downloaded, safe_file_name, split_extension};

/// How long a file input may take to appear.
const INPUT_TIME: Duration = Duration::from_secs(10);

impl Runner<'_> {
    pub(super) async fn download(&mut self, step: Download) -> OpResult {
        let staging = self.artifacts()?.staging().to_owned();
        let file = match (&step.href, &step.selector) {
            (Some(href), _) => {
                let url = self.absolute(href).await.map_err(StepOutcome::error)?;
                if url_writes(&url) {
                    self.need_to_write(&format!("{url} says that it changes something"))?;
                }
                self.replayer_at(&root_of(&url)).await?;
                let file = self.tab().await?.download_url(url.as_str(), &staging).await;
                file.map_err(|error| StepOutcome::from(error).with("href", href))?
            }
            (None, selector) => {
                let (page, element) =
                    self.element_at(selector.as_deref().unwrap_or_default()).await?;
                self.refuse_unfinished_form(&page, element).await?;
                self.unconfirmed = None;
                let phase = self.phase();
                let tab = self.tab().await?;
                tab.effects().await;
                let file = tab.download_by_click(element, phase, &staging).await;
                let blocked = tab.effects().await.blocked;
                if let (Ok(None), Some(first)) = (&file, blocked.first()) {
                    self.need_to_write(&format!("no file came, as {} was stopped", first.request))?;
                }
                file.map_err(|error| StepOutcome::from(error).with("selector", selector))?
            }
        };
        let none = || {
            StepOutcome::error("no file came")
                .with("href", &step.href)
                .with("selector", &step.selector)
        };
        let mut file = file.ok_or_else(none)?;
        if let Some(name) = step.name.filter(|name| !name.trim().is_empty()) {
            file.name = renamed(&name, &file.name);
        }
        self.store(&file, step.dedupe != "none")
    }

    /// Puts a file in the artifact store and in the record.
    pub(super) fn store(&mut self, file: &Downloaded, dedupe: bool) -> OpResult {
        let file = &file.masked(self.redactor());
        let artifact = self.artifacts()?.store(file, dedupe)?;
        let (stats, name) = (&mut self.record.stats, &file.name);
        let message = if artifact.status == Status::New {
            stats.artifacts_new += 1;
            let path = artifact.entry.path.clone().unwrap_or_default();
            format!("{name} ({} bytes) is at {}", file.size, path.display())
        } else {
            stats.artifacts_dupe += 1;
            format!("{name} was first seen {}", artifact.first_seen.as_deref().unwrap_or("earlier"))
        };
        let outcome = StepOutcome::new(artifact.status, message).with_all(&artifact);
        self.record.artifacts.push(artifact);
        Ok(outcome)
    }

    /// The run's part of the artifact store, which is made when it is first needed.
    pub(super) fn artifacts(&mut self) -> OpResult<&mut Artifacts> {
        let root = self.setup.artifacts_root.clone();
        let root = root.unwrap_or_else(|| default_root(self.setup.home));
        let open = self.artifacts.take().map_or_else(|| Artifacts::open(&root, &self.scope), Ok)?;
        Ok(self.artifacts.insert(open))
    }

    pub(super) fn file_to_send(&self, name: &str) -> OpResult<PathBuf> {
        file_to_send(name, self.setup.admit).map_err(StepOutcome::abort)
    }

    pub(super) async fn upload(&mut self, selector: &str, file: &str) -> OpResult {
        let file = self.file_to_send(file)?;
        let (tab, began) = (self.tab().await?, Instant::now());
        let input = loop {
            match tab.select(selector).await? {
                Some(input) => break input,
                None if began.elapsed() < INPUT_TIME => tokio::time::sleep(POLL).await,
                None => {
                    return Err(StepOutcome::abort(format!("no file input matches “{selector}”")));
                }
            }
        };
        tab.effects().await;
        let writes = Writes::watch(tab);
        let chosen = tab.choose_files(input, std::slice::from_ref(&file), Phase::Writing).await?;
        chosen.map_err(|why| StepOutcome::abort(format!("“{selector}” takes no file: {why}")))?;
        let fault = writes.finish(tab).await?.fault.map(|fault| fault.to_string());
        let sent = tab.effects().await.sent;
        self.unset.retain(|other| other != selector);
        self.unset.extend(fault.is_some().then(|| selector.to_owned()));
        let done = fault.map_or_else(
            || StepOutcome::ok(format!("chose {}", file.display())),
            StepOutcome::error,
        );
        Ok(done.with("selector", selector).with("file", file.to_string_lossy()).with("sent", sent))
    }
}

/// The name that a flow gives a file, with the site's extension if it has none of its own.
fn renamed(name: &str, sites: &str) -> String {
    let lacks = split_extension(name).1.is_empty();
    safe_file_name(&[name, if lacks { split_extension(sites).1 } else { "" }].concat())
}
