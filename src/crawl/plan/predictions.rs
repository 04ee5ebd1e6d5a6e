//! What similar buttons have done, which decides whether the next one needs a click.

use std::collections::HashMap;

use super::tier::{Decision, Tier};
use crate::crawl::job::Attempt;
use crate::extract::{Button, combine};
use crate::lexicon::{Cue, Phrase};
use crate::model::{Address, Control, ControlKind, Skip, Target, digest};
use crate::page::without_numbers;

/// How often a button of a template must open the same thing before that is predicted.
const EVIDENCE: usize = 3;

/// How often a button must do nothing, try the same write or add the same URL suffix before that is
/// predicted.
const IDLE_EVIDENCE: usize = 2;

/// After this many clicks in a row that showed nothing new, similar buttons are left alone.
const FRUITLESS: usize = 3;

/// This many buttons of one shape on a page belong to the rows of a list, and not to a toolbar.
const LONG_LIST: usize = 16;

/// A button that waits to be tried.
#[derive(Clone)]
pub(super) struct PendingButton {
    pub attempt: Attempt,
    /// Equal for the buttons of one shape and name, on any page.
    pub key: u64,
    pub shape: u64,
    pub in_long_list: bool,
    pub is_tool: bool,
    /// Whether it is a [`Trial`](crate::extract::Trial), which has rules of its own.
    pub is_trial: bool,
}

impl PendingButton {
    pub fn all(controls: &[Control], buttons: &[Button]) -> Vec<Self> {
        let mut sizes = HashMap::<u64, usize>::new();
        buttons.iter().for_each(|button| *sizes.entry(button.shape).or_default() += 1);
        let pending = |button: &Button| {
            let control = controls.get(button.index)?.clone();
            let key =
                combine([button.shape, digest([&control.role, &without_numbers(&control.name)])]);
            let in_long_list = sizes.get(&button.shape).is_some_and(|size| *size >= LONG_LIST)
                && !control.role.starts_with("menuitem");
            Some(Self {
                attempt: Attempt { control, may_hover: button.may_hover },
                key,
                shape: button.shape,
                in_long_list,
                is_tool: button.is_tool && !opens_something(&controls[button.index]),
                is_trial: false,
            })
        };
        buttons.iter().filter_map(pending).collect()
    }
}

struct ButtonHistory {
    tries: usize,
    /// A hash of what the first try did.
    effect: u64,
    agree: bool,
    /// The first button, with its outcome.
    sample: Control,
    fruitless: usize,
    /// What the first button added to its page's URL, if that is what it did.
    suffix: Option<Suffix>,
}

/// What a record's tab adds to the URL of the record.
struct Suffix {
    text: String,
    /// How many slashes that URL has. A page with more or fewer is of another kind.
    slashes: usize,
}

impl Suffix {
    fn between(base: &str, href: &str) -> Option<Self> {
        let text = href.strip_prefix(base).filter(|it| it.len() > 1 && it.starts_with('/'))?;
        Some(Self { text: text.to_owned(), slashes: base.matches('/').count() })
    }

    fn added_to(&self, base: &str) -> Option<String> {
        (base.matches('/').count() == self.slashes).then(|| format!("{base}{}", self.text))
    }

    fn taken_from<'u>(&self, url: &'u str) -> Option<&'u str> {
        url.strip_suffix(stem(&self.text)).filter(|base| base.matches('/').count() == self.slashes)
    }
}

#[derive(Default)]
pub(super) struct Predictions {
    histories: HashMap<u64, ButtonHistory>,
    /// For each shape, how many of its buttons were tried, and how many in a row showed nothing new.
    shapes: HashMap<u64, (usize, usize)>,
    /// The keys of the records that have a suffix, in the order of their first tries.
    suffixed: Vec<u64>,
}

impl Predictions {
    /// What a button would do, if enough similar buttons did the same. `evidence` is how many that takes for
    /// site-wide navigation. On a state that `adds_nothing`, one is enough.
    pub fn predict(
        &self,
        button: &PendingButton,
        evidence: usize,
        adds_nothing: bool,
        page: &str,
    ) -> Option<Control> {
        let (history, control) = (self.histories.get(&button.key)?, &button.attempt.control);
        let needed = match (control.navigation, &history.sample.outcome.target) {
            _ if history.suffix.is_some() => IDLE_EVIDENCE,
            (true, _) | (_, None) if adds_nothing => 1,
            (true, _) => evidence,
            (false, Some(_)) => EVIDENCE,
            (false, None) => IDLE_EVIDENCE,
        };
        if !history.agree || history.tries < needed {
            return None;
        }
        let Control { kind, hover, times, mut href, mut outcome, name, hint, .. } =
            history.sample.clone();
        outcome.predicted = true;
        if let Some(suffix) = &history.suffix {
            href = Some(suffix.added_to(self.base_of(page))?);
        }
        if let (Some(Target::Address(address)), Some(href)) =
            (&mut outcome.target, href.as_deref().and_then(Address::parse))
        {
            *address = href;
        }
        let predicted = Control { kind, hover, times, href, outcome, ..control.clone() };
        Some(if control.unnamed { Control { name, hint, ..predicted } } else { predicted })
    }

    /// The base URL to which a page's tabs add a suffix: the page's URL without any known suffix.
    fn base_of<'u>(&self, page: &'u str) -> &'u str {
        let suffix = |key| self.histories.get(key)?.suffix.as_ref();
        let mut suffixes = self.suffixed.iter().filter_map(suffix);
        suffixes.find_map(|suffix| suffix.taken_from(stem(page))).unwrap_or(stem(page))
    }

    /// How urgent a button is whose effect cannot be predicted. The flags describe its state.
    pub fn judge(
        &self,
        button: &PendingButton,
        adds_nothing: bool,
        is_nested_without_text: bool,
    ) -> Decision {
        let (tried, fruitless) = self.shapes.get(&button.shape).copied().unwrap_or_default();
        match self.histories.get(&button.key) {
            _ if button.in_long_list && fruitless >= 2 * FRUITLESS => Decision::Leave(Skip::Folded),
            _ if button.is_tool && fruitless > FRUITLESS => Decision::Leave(Skip::Folded),
            _ if is_nested_without_text && !opens_something(&button.attempt.control) => {
                Decision::Leave(Skip::Folded)
            }
            Some(history) if adds_nothing || (history.fruitless >= FRUITLESS && !history.agree) => {
                Decision::Leave(Skip::Folded)
            }
            Some(history) if history.tries < IDLE_EVIDENCE && history.fruitless == 0 => {
                Decision::Go(Tier::Sample)
            }
            Some(_) => Decision::Go(Tier::Content),
            None if adds_nothing => Decision::Go(Tier::Variant),
            None if button.in_long_list && tried >= FRUITLESS => Decision::Go(Tier::Content),
            None if opens_something(&button.attempt.control) => Decision::Go(Tier::Template),
            None => Decision::Go(Tier::Sample),
        }
    }

    /// Whether buttons similar to this one have each shown something new.
    pub fn is_fruitful(&self, button: &PendingButton) -> bool {
        self.histories
            .get(&button.key)
            .is_some_and(|history| history.tries >= FRUITLESS && history.fruitless == 0)
    }

    /// Records the result of trying a button on `page`. `shown` is a hash of what was revealed, or
    /// `None` if that cannot also appear on another page.
    pub fn learn(
        &mut self,
        button: &PendingButton,
        page: &str,
        after: &Control,
        shown: Option<u64>,
        fruitful: bool,
    ) {
        // A record's tab has its own URL: the record's URL plus a suffix that all records share.
        let href = after.href.as_deref();
        let suffix = href.and_then(|href| Suffix::between(self.base_of(page), href));
        let suffix = suffix.filter(|_| !after.navigation);
        let place = format!(
            "{:?} {:?} {:?}",
            after.kind,
            suffix.as_ref().map(|suffix| suffix.text.as_str()).or(href),
            after.outcome.skipped
        );
        let sends = without_numbers(&after.outcome.sends.join(" "));
        let effect = combine([digest([place, sends]), shown.unwrap_or_default()]);
        if suffix.is_some() && !self.histories.contains_key(&button.key) {
            self.suffixed.push(button.key);
        }
        let first = || ButtonHistory {
            tries: 0,
            effect,
            agree: true,
            sample: after.clone(),
            fruitless: 0,
            suffix,
        };
        let history = self.histories.entry(button.key).or_insert_with(first);
        history.tries += 1;
        history.agree &= history.effect == effect && shown.is_some();
        history.fruitless = if fruitful { 0 } else { history.fruitless + 1 };
        let (tried, fruitless) = self.shapes.entry(button.shape).or_default();
        (*tried, *fruitless) = (*tried + 1, if fruitful { 0 } else { *fruitless + 1 });
    }
}

/// Whether a button is likely to open a form or another part of the app, and not act on the page.
fn opens_something(control: &Control) -> bool {
    let label = Phrase::new(&control.name);
    let is_entry = control.role.starts_with("menuitem") || control.kind == ControlKind::Tab;
    control.navigation || is_entry || label.commands(Cue::Opens)
}

/// A URL up to its query.
fn stem(url: &str) -> &str {
    url.split('?').next().unwrap_or(url).trim_end_matches('/')
}
