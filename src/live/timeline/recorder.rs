//! Adding steps to a session's timeline, without their secrets.

use super::step::{MOST_STEPS, VERSION};
use super::{Outcome, Step, Timeline};
use crate::browser::Key;
use crate::live::notes::Notes;
use crate::live::{Action, Target};
use crate::model::without_session_ids;
use crate::secrets::{Redactor, holds_mask, names_credential};

/// The longest text or script that is kept, in bytes.
const LONGEST_TEXT: usize = 10_000;

/// The most requests that a step keeps in each of its lists.
const MOST_REQUESTS: usize = 20;

/// The most values that are remembered in order to mask them.
const MOST_WITHHELD: usize = 100;

/// Keeps the timeline of a session.
pub struct TimelineRecorder {
    steps: Vec<Step>,
    dropped: usize,
    /// The names and values of inputs. The values are kept only to mask them in what follows.
    withheld: Vec<(String, String)>,
    /// How many inputs have been named.
    inputs: usize,
    /// Whether something other than the last step has used the tabs since.
    pub is_displaced: bool,
    notes: Notes,
}

impl TimelineRecorder {
    pub fn new(notes: Notes) -> Self {
        let (steps, withheld) = (Vec::new(), Vec::new());
        Self { steps, dropped: 0, withheld, inputs: 0, is_displaced: false, notes }
    }

    /// The timeline, without the secrets that have become known since its steps were added.
    pub fn timeline(&mut self, redactor: &Redactor) -> Timeline {
        let mut steps = std::mem::take(&mut self.steps);
        steps.iter_mut().for_each(|step| self.remove_secrets(step, false, redactor));
        self.steps.clone_from(&steps);
        Timeline { pwg_timeline: VERSION, steps, dropped: self.dropped }
    }

    pub fn clear(&mut self) {
        (self.steps, self.dropped) = (Vec::new(), 0);
    }

    /// The URL at which the last step ended, unless that is a gap.
    pub fn last_url(&self) -> Option<&str> {
        self.steps.last().filter(|step| step.gap.is_none()).map(|step| &*step.outcome.url)
    }

    /// A redactor that also masks the values of inputs.
    pub fn redactor(&self, redactor: &Redactor) -> Redactor {
        let mut redactor = redactor.clone();
        self.withheld.iter().for_each(|(_, value)| redactor.add_credential(value));
        redactor
    }

    /// Masks an input's value from now on.
    pub fn withhold(&mut self, name: &str, value: &str) {
        if value.len() <= LONGEST_TEXT && self.withheld.iter().all(|(_, known)| known != value) {
            self.withheld.push((name.to_owned(), value.to_owned()));
            self.withheld.drain(..self.withheld.len().saturating_sub(MOST_WITHHELD));
        }
    }

    /// Adds a step. `is_private` says that its input went to a field for a password or the like.
    pub fn push(&mut self, mut step: Step, is_private: bool, redactor: &Redactor) {
        self.is_displaced = false;
        if let Some(action) = &mut step.action {
            action.target_mut().into_iter().for_each(|target| *target = Target::default());
            if let Action::Drag { to, .. } = action {
                to.clear();
            }
        }
        // A text that a wait follows may be a passing one, which another program would miss.
        if let (Some(Action::Wait { .. }), Some(last)) = (&step.action, self.steps.last_mut()) {
            last.outcome.text = None;
        }
        self.remove_secrets(&mut step, is_private, redactor);
        self.append(step);
    }

    /// Marks that something happened here that the timeline cannot repeat.
    pub fn push_gap(&mut self, what: &str) {
        self.is_displaced = true;
        if self.steps.last().is_none_or(|last| last.gap.as_deref() != Some(what)) {
            self.append(Step { gap: Some(what.to_owned()), ..Step::default() });
        }
    }

    /// Adds the writes that the page made after the last step had ended, as an autosave does.
    pub fn add_late_writes(&mut self, wrote: Vec<String>, blocked: Vec<String>) {
        let is_last = !self.is_displaced && self.dropped == 0;
        let Some(last) = self.steps.last_mut().filter(|_| is_last) else { return };
        let blocked = if last.only_loads(last.outcome.navigated) { Vec::new() } else { blocked };
        for (known, late) in
            [(&mut last.outcome.wrote, wrote), (&mut last.outcome.blocked, blocked)]
        {
            for request in late {
                if known.len() < MOST_REQUESTS && !known.contains(&request) {
                    known.push(request);
                }
            }
        }
    }

    fn append(&mut self, step: Step) {
        if self.steps.len() < MOST_STEPS {
            self.steps.push(Step { number: self.steps.len() + 1, ..step });
            return;
        }
        self.dropped += 1;
        if self.dropped == 1 {
            self.notes.push(format!(
                "The timeline is full at {MOST_STEPS} steps. Clear it to record further actions."
            ));
        }
    }

    /// Turns a secret text into an input, or the step into a gap if it can take none.
    fn remove_secrets(&mut self, step: &mut Step, is_private: bool, redactor: &Redactor) {
        let known = self.redactor(redactor);
        let is_secret = |text: &str| text.len() > LONGEST_TEXT || known.url(text) != text;
        let field = step.element.as_ref().map(|element| element.name.clone()).unwrap_or_default();
        let Some(action) = &mut step.action else { return };
        let gap = match &*action {
            Action::Press { key } if is_private && is_one_character(key) => {
                Some("a key in a password field")
            }
            Action::Eval { script } if is_secret(script) => {
                Some("a script that holds a secret or is too long")
            }
            _ => None,
        };
        if let Some(gap) = gap {
            *step = Step { number: step.number, gap: Some(gap.to_owned()), ..Step::default() };
            return;
        }
        let label = match action {
            Action::Open { url, .. } => {
                *url = without_session_ids(url).into_owned();
                "url"
            }
            Action::Wait { .. } => "text",
            _ => field.as_str(),
        };
        let is_credential =
            matches!(action, Action::Type { .. }) && (is_private || names_credential(&field));
        if let Some(text) = action.text_mut()
            && !text.is_empty()
            && (is_credential || is_secret(text))
        {
            // A URL is masked by its parts, and the page may show the rest of it.
            let masks_whole = is_credential || known.url(text) == *text;
            step.input = Some(self.name_input(label, &std::mem::take(text), masks_whole));
            step.outcome.values.clear();
        }
        let known = self.redactor(redactor);
        let is_clean = |text: &String| !holds_mask(text) && known.url(text) == *text;
        let Outcome { appeared, went, text, wrote, blocked, failed, .. } = &mut step.outcome;
        appeared.retain(is_clean);
        went.retain(is_clean);
        *text = text.take().filter(is_clean);
        [wrote, blocked, failed].into_iter().for_each(|list| list.truncate(MOST_REQUESTS));
        // If masking breaks the step's shape, the reply's own masking still applies.
        let _ = known.clean(step);
    }

    /// A name for an input that is made from its field's label. One value has one name.
    fn name_input(&mut self, label: &str, value: &str, withholds: bool) -> String {
        if let Some((name, _)) = self.withheld.iter().find(|(_, known)| known == value) {
            return name.clone();
        }
        let label = label.to_lowercase();
        let words = label.split(|c: char| !c.is_ascii_lowercase()).filter(|word| !word.is_empty());
        let mut name = words.take(4).collect::<Vec<_>>().join("_");
        // Flows have a variable called `run`.
        if name.is_empty() || name == "run" || name.len() > 40 {
            name = "value".to_owned();
        }
        self.inputs += 1;
        let in_use = self.steps.iter().filter_map(|step| step.input.as_ref());
        let is_taken =
            in_use.chain(self.withheld.iter().map(|(name, _)| name)).any(|it| *it == name);
        if is_taken || !withholds {
            name += &format!("_{}", self.inputs);
        }
        if withholds {
            self.withhold(&name, value);
        }
        name
    }
}

/// Whether a key, such as `a` or `Shift+a`, types a character.
fn is_one_character(key: &str) -> bool {
    let keys = Key::parse_chord(key).unwrap_or_default();
    matches!(keys[..], [Key::Char(_)] | [Key::Shift, Key::Char(_)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_timeline_keeps_its_start_and_says_what_it_lacks() {
        let (notes, redactor) = (Notes::default(), Redactor::default());
        let mut recorder = TimelineRecorder::new(notes.clone());
        for _ in 0..MOST_STEPS + 2 {
            recorder.push(
                Step { action: Some(Action::Reload), ..Step::default() },
                false,
                &redactor,
            );
        }
        let timeline = recorder.timeline(&redactor);
        assert_eq!((timeline.steps.len(), timeline.steps[0].number), (MOST_STEPS, 1));
        assert!(timeline.cut().unwrap().contains("lacks the 2 after"));
        assert_eq!(notes.take().len(), 1);
    }
}
