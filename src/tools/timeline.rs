//! Listing, replaying and exporting a session's timeline, for the command line and the `session` tool.

use super::catalogue::perform::file_to_upload;
use super::output::write_file;
use super::{Context, Failure, FileArg};
use crate::live::timeline::{self, Format, ReplayOptions, Timeline, TimelineReport};
use crate::live::{Action, Client, Request};

/// The longest export that a tool's result holds, in bytes.
const LONGEST_DOCUMENT: usize = 64_000;

/// A timeline: that of a session, or a saved one.
pub struct TimelineSource<'a> {
    pub context: &'a Context,
    pub session: Option<&'a str>,
    pub file: Option<FileArg>,
    /// The number of the first step to use.
    pub from: Option<usize>,
}

impl TimelineSource<'_> {
    fn client(&self) -> Result<Client, Failure> {
        Ok(Client::new(&self.context.home, self.session)?)
    }

    fn read(&self, clear: bool) -> Result<Timeline, Failure> {
        Ok(match &self.file {
            Some(file) => Timeline::read(&self.context.access.admit(file)?)?,
            None => self.client()?.call(&Request::Timeline { clear })?,
        })
    }

    /// Lists the steps. With `clear`, the session then begins a new timeline.
    pub fn list(&self, clear: bool) -> Result<TimelineReport, Failure> {
        if clear && (self.file.is_some() || self.from.is_some()) {
            return Err(Failure::usage("only the whole timeline of a session can be cleared"));
        }
        let mut report = TimelineReport::listing(&self.read(clear)?, self.from)?;
        report.notes.extend(clear.then(|| "The timeline is empty now.".to_owned()));
        Ok(report)
    }

    /// Replays the steps. `input` gives the values that were not kept.
    pub fn replay(
        &self,
        allow_writes: bool,
        input: &dyn Fn(&str) -> Option<String>,
    ) -> Result<TimelineReport, Failure> {
        let mut timeline = self.read(false)?;
        // Without permission to write, no upload is run.
        if allow_writes {
            self.context.permit_writes()?;
            let steps = timeline.steps.iter_mut().filter(|step| Some(step.number) >= self.from);
            for step in steps {
                let Some(Action::Upload { files, .. }) = &mut step.action else { continue };
                for file in files {
                    *file = file_to_upload(self.context.access.admit(&file.clone().into())?)?;
                }
            }
        }
        let stop = &self.context.progress.stop;
        let options = ReplayOptions { from: self.from, allow_writes, input, stop };
        Ok(timeline::replay(&self.client()?, &timeline, &options)?)
    }

    /// Writes the steps to `out`, or without that into the result.
    pub fn export(
        &self,
        format: Format,
        partial: bool,
        out: Option<&FileArg>,
    ) -> Result<TimelineReport, Failure> {
        if format == Format::Har && self.file.is_some() {
            let failure = Failure::usage("a saved timeline has no network log");
            return Err(failure.hint("Export HAR from the running session."));
        }
        let out = out.map(|out| self.context.access.admit(out)).transpose()?;
        let exported =
            timeline::export(&self.client()?, &self.read(false)?, format, self.from, partial)?;
        let (omitted, cut, notes) = (exported.omitted, exported.cut, exported.notes);
        let mut report = TimelineReport { omitted, cut, notes, ..TimelineReport::ok() };
        match out {
            Some(out) => {
                write_file(&out, &exported.text)?;
                report.path = Some(out.display().to_string());
            }
            None if exported.text.len() > LONGEST_DOCUMENT && !self.context.access.is_trusted() => {
                let cause =
                    format!("the export has {} bytes, too many for a result", exported.text.len());
                return Err(Failure::usage(cause).hint("Name a file in out."));
            }
            None => report.document = Some(exported.text),
        }
        Ok(report.bounded())
    }
}
