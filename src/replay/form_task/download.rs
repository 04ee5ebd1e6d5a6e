//! Fetching the file that an answer ends in.

use std::path::Path;

use super::FormTask;
use crate::browser::{Blocked, BrowserError};
use crate::page::{Downloaded, Ref};
use crate::replay::plan::RouteStep;
use crate::replay::task::no_submit;
use crate::replay::{Matched, ReplayError, Role};

impl FormTask<'_, '_> {
    /// Clicks the answer's control, and if that brings no file, fetches the file's URL.
    pub(super) async fn download(&mut self, step: &RouteStep) -> Result<(), ReplayError> {
        let Some(folder) = &self.task.out_dir else {
            self.skip(step, Role::Download, "no download was asked for");
            return Ok(());
        };
        let (element, mut matched) = self.trigger(step)?.unzip();
        let mut file = match element {
            Some(element) => {
                self.walker.tab.download_by_click(element, self.task.phase(), folder).await
            }
            None => Ok(None),
        };
        // The stored URL would ignore any field that was set, so it is used only if none was.
        // For a named record, it is the sample's file.
        let stored = self.done.download_url.as_ref().filter(|_| self.own_walk().is_none());
        let live = element.and_then(|it| self.walker.seen.control(it)?.control.href.clone());
        let url = stored.cloned().or(live.filter(|_| self.own_walk().is_some()));
        self.done.download_url.clone_from(&url);
        if let (Ok(None), Some(url), None) = (&file, &url, self.filled) {
            (file, matched) = (self.walker.tab.download_url(url, folder).await, Some(Matched::Url));
        }
        let kept = self.keep(self.line(step), file, folder).await;
        self.last_step(|step| step.matched = matched);
        kept
    }

    /// Sends a form whose answer is a file.
    pub(super) async fn export(
        &mut self,
        line: String,
        button: Ref,
        folder: &Path,
    ) -> Result<(), ReplayError> {
        let file = self.walker.tab.download_by_click(button, self.task.phase(), folder).await;
        self.keep(line, file, folder).await?;
        self.done.submitted = true;
        Ok(self.walker.look().await?)
    }

    async fn keep(
        &mut self,
        line: String,
        file: Result<Option<Downloaded>, BrowserError>,
        folder: &Path,
    ) -> Result<(), ReplayError> {
        let effects = self.walker.tab.effects().await;
        let stopped = Blocked::names(&effects.blocked).join(", ");
        let none = match (stopped.is_empty(), effects.sent.is_empty()) {
            (false, _) => {
                format!("no file came, as it is fetched by a write ({stopped}), so {}", no_submit())
            }
            (true, false) => "the request was sent, but no file came".to_owned(),
            (true, true) => "no file came".to_owned(),
        };
        self.done.sent.extend(effects.sent_names());
        let file = file.map_err(|error| error.to_string()).and_then(|file| file.ok_or(none));
        let moved = file.and_then(|file| {
            file.masked(&self.walker.tab.redactor)
                .move_into(folder)
                .map_err(|cause| format!("cannot write in {}: {cause}", folder.display()))
        });
        self.done.file = moved.clone().ok();
        self.walker.conclude(line, Role::Download, moved.map(drop))
    }
}
