//! The one way to the terminal: results, warnings, notices, failures and progress.

use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;

use super::show::Shown;
use crate::tools::{Exit, Failure, Progress, ProgressHandle, ProgressKind, Status, abridge};

/// Writes to the user. Results go to stdout and all else to stderr.
///
/// Each call writes one line, in which no character can move the cursor or restyle the terminal,
/// so text from a page is safe to pass.
#[derive(Clone)]
pub struct Ui {
    json: bool,
    brief: bool,
    quiet: bool,
    bars: MultiProgress,
}

impl Ui {
    /// With `json`, a failure is printed as the result, and stderr is used only if it is a
    /// terminal, because some callers merge it into stdout. `quiet` drops notices and progress.
    pub fn new(json: bool, quiet: bool) -> Self {
        let target =
            if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        Self { json, brief: false, quiet, bars: MultiProgress::with_draw_target(target) }
    }

    /// With `brief`, JSON is printed without selectors, tours and nulls.
    pub fn brief(self, brief: bool) -> Self {
        Self { brief, ..self }
    }

    /// Prints a line of the result.
    pub fn line(&self, text: impl Display) -> Result<(), Failure> {
        self.write_result(&inert(&text.to_string()))
    }

    /// Prints lines of the result.
    pub fn lines<T: Display>(&self, lines: impl IntoIterator<Item = T>) -> Result<(), Failure> {
        lines.into_iter().try_for_each(|line| self.line(line))
    }

    /// Prints the result as JSON.
    pub fn json(&self, value: &impl Serialize) -> Result<(), Failure> {
        let text = if self.brief {
            serde_json::to_value(value).map(|mut value| {
                abridge(&mut value);
                format!("{value:#}")
            })
        } else {
            serde_json::to_string_pretty(value)
        };
        let text = text.map_err(|error| Failure::new(Status::InternalError, error))?;
        self.write_result(&inert_json(&text))
    }

    /// Prints a part of the result as one line of JSON.
    pub fn json_line(&self, value: &impl Serialize) -> Result<(), Failure> {
        let text = serde_json::to_string(value)
            .map_err(|error| Failure::new(Status::InternalError, error))?;
        self.write_result(&inert_json(&text))
    }

    /// Prints a document: byte for byte into a pipe or a file, and as inert lines on a terminal.
    /// The inner error of `write` is that of its output.
    pub fn document(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<io::Result<()>, Failure>,
    ) -> Result<(), Failure> {
        if io::stdout().is_terminal() {
            let mut bytes = Vec::new();
            write(&mut bytes)?.map_err(unprinted)?;
            return self.lines(String::from_utf8_lossy(&bytes).lines());
        }
        let mut out = io::BufWriter::new(io::stdout().lock());
        write(&mut out)?.and_then(|()| out.flush()).map_err(unprinted)
    }

    /// Prints a result in words, or as JSON if that was asked for. The exit is the same for both.
    pub fn answer<T: Serialize>(
        &self,
        result: &T,
        show: impl FnOnce(&T) -> Shown,
    ) -> Result<Exit, Failure> {
        let shown = show(result);
        if self.json {
            self.json(result)?;
            return Ok(shown.map_or_else(|failure| failure.exit, |reading| reading.exit));
        }
        let reading = shown?;
        reading.warnings.iter().for_each(|warning| self.warn(warning));
        self.lines(reading.lines)?;
        Ok(reading.exit)
    }

    /// Says what is going on.
    pub fn notice(&self, text: impl Display) {
        if !self.quiet {
            self.write_aside("", &text);
        }
    }

    /// Says that the result may not be what the user expects.
    pub fn warn(&self, text: impl Display) {
        self.write_aside("warning: ", &text);
    }

    /// Whether results are printed as JSON.
    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Shows an operation's progress, and lets Ctrl-C stop it. A progress bar goes away when the
    /// handle is dropped.
    pub fn progress_handle(&self) -> ProgressHandle {
        let (ui, bar) = (self.clone(), OnceLock::new());
        let show = move |Progress { message, kind, .. }| match kind {
            ProgressKind::Notice => ui.notice(message),
            ProgressKind::Warning => ui.warn(message),
            ProgressKind::Bar { done, total, is_milestone } => {
                let bar = bar.get_or_init(|| ui.new_bar());
                bar.set_length(total.max(1) as u64);
                bar.set_position(done as u64);
                bar.set_message(inert(&message));
                if is_milestone && bar.is_hidden() {
                    ui.notice(message);
                }
            }
        };
        ProgressHandle::attended(show).stopping_on_signal()
    }

    /// A bar on a terminal's stderr, which is cleared when it is dropped. Elsewhere it is hidden.
    fn new_bar(&self) -> ProgressBar {
        let template = "{elapsed:>4} [{bar:20}] {wide_msg}";
        let style = ProgressStyle::with_template(template)
            .map_or_else(|_| ProgressStyle::default_bar(), |style| style.progress_chars("=> "));
        self.bars.add(ProgressBar::new(1).with_style(style))
    }

    /// Reports a failure, and says how the program ends.
    pub(super) fn fail(&self, failure: &Failure) -> Exit {
        if failure.status == Status::ClosedPipe
            || (self.json && self.json(&failure.to_json()).is_ok())
        {
            return failure.exit;
        }
        self.write_aside("error: ", failure);
        if let Some(hint) = &failure.hint {
            self.write_aside("hint: ", hint);
        }
        failure.exit
    }

    fn write_result(&self, text: &str) -> Result<(), Failure> {
        self.bars.suspend(|| writeln!(io::stdout(), "{text}")).map_err(unprinted)
    }

    fn write_aside(&self, prefix: &str, text: &dyn Display) {
        if !self.json || io::stderr().is_terminal() {
            let text = inert(&text.to_string());
            // With stderr gone there is nowhere left to report to.
            let _ = self.bars.suspend(|| writeln!(io::stderr(), "{prefix}{text}"));
        }
    }
}

fn unprinted(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::new(Status::ClosedPipe, error).exit(Exit::Success),
        _ => Failure::new(Status::IoError, format!("cannot print the result: {error}")),
    }
}

/// Whether a terminal would obey a character instead of showing it. The two ranges override the
/// direction of the text that follows.
fn is_command(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A text in which no character can act on a terminal.
pub(super) fn inert(text: &str) -> String {
    let shown = |c: char| match c {
        c if !is_command(c) => c,
        c if c.is_whitespace() => ' ',
        _ => '\u{fffd}',
    };
    // Pages wrap names and numbers in these direction marks. Dropping them all is harmless.
    let is_direction_mark =
        |c: &char| matches!(c, '\u{202a}'..='\u{202c}' | '\u{2066}'..='\u{2069}');
    text.chars().filter(|c| !is_direction_mark(c)).map(shown).collect()
}

/// Escapes what JSON may leave bare. Such characters occur only inside strings.
fn inert_json(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c != '\n' && is_command(c) {
            let _ = write!(safe, "\\u{:04x}", u32::from(c)); // Writing to a string cannot fail.
        } else {
            safe.push(c);
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn escapes_and_line_breaks_are_neutralised() {
        assert_eq!(inert("a\x1b[2J\r\nb\u{9b}\u{202e}é"), "a\u{fffd}[2J  b\u{fffd}\u{fffd}é");
    }

    proptest! {
        #[test]
        fn json_keeps_its_value(text in "[\\x00-\\xa0\\u{2026}-\\u{2070}]{0,20}") {
            let printed = inert_json(&serde_json::to_string(&text).unwrap());
            prop_assert!(!printed.chars().any(is_command));
            prop_assert_eq!(serde_json::from_str::<String>(&printed).unwrap(), text);
        }
    }
}
