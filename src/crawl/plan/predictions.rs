//! What like buttons have done, and so whether the next one needs a click.

use std::collections::HashMap;

use super::{Tier, Verdict};
use crate::crawl::job::Attempt;
use crate::extract::{Button, combine};
use crate::lexicon::{Cue, Phrase};
use crate::model::{Address, Control, ControlKind, Skip, Target, digest};
use crate::page::without_numbers;

/// How often a button of a template must open the same thing before that is predicted.
const EVIDENCE: usize = 3;

/// How often it must do nothing, try the same write or add the same to its page's URL.
const IDLE_EVIDENCE: usize = 2;

/// After this many clicks in a row that showed nothing new, like buttons are left alone.
const BARREN: usize = 3;

/// This many buttons of one shape on a page are its data, and not its tools.
const CROWD: usize = 16;

/// A button that waits to be tried.
#[derive(Clone)]
pub(super) struct Pending {
    pub attempt: Attempt,
    /// Equal for the buttons of one shape and name, on any page.
    pub key: u64,
    pub shape: u64,
    pub in_crowd: bool,
    pub is_tool: bool,
}

impl Pending {
    pub fn all(controls: &[Control], buttons: &[Button]) -> Vec<Self> {
        let mut sizes = HashMap::<u64, usize>::new();
        buttons.iter().for_each(|button| *sizes.entry(button.shape).or_default() += 1);
        let pending = |button: &Button| {
            let control = controls.get(button.index)?.clone();
            let key =
                combine([button.shape, digest([&control.role, &without_numbers(&control.name)])]);
            let in_crowd = sizes.get(&button.shape).is_some_and(|size| *size >= CROWD)
                && !control.role.starts_with("menuitem");
            Some(Self {
                attempt: Attempt { control, may_hover: button.may_hover },
                key,
                shape: button.shape,
                in_crowd,
                is_tool: button.is_tool && !leads_on(&controls[button.index]),
            })
        };
        buttons.iter().filter_map(pending).collect()
    }
}

struct Record {
    tries: usize,
    /// A hash of what the first try did.
    effect: u64,
    agree: bool,
    /// The first button, with its outcome.
    sample: Control,
    barren: usize,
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
    records: HashMap<u64, Record>,
    /// For each shape, how many of its buttons were tried, and how many in a row showed nothing new.
    shapes: HashMap<u64, (usize, usize)>,
    /// The keys of the records that have a suffix, in the order of their first tries.
    suffixed: Vec<u64>,
}

impl Predictions {
    /// What a button would do, if enough like it have agreed. `evidence` is how many that takes for
    /// site-wide navigation. On a `minor` state, which is not worth a click, one is enough.
    pub fn predict(
        &self,
        button: &Pending,
        evidence: usize,
        minor: bool,
        page: &str,
    ) -> Option<Control> {
        let (record, control) = (self.records.get(&button.key)?, &button.attempt.control);
        let needed = match (control.navigation, &record.sample.outcome.target) {
            _ if record.suffix.is_some() => IDLE_EVIDENCE,
            (true, _) | (_, None) if minor => 1,
            (true, _) => evidence,
            (false, Some(_)) => EVIDENCE,
            (false, None) => IDLE_EVIDENCE,
        };
        if !record.agree || record.tries < needed {
            return None;
        }
        let Control { kind, hover, mut href, mut outcome, name, hint, .. } = record.sample.clone();
        outcome.predicted = true;
        if let Some(suffix) = &record.suffix {
            href = Some(suffix.added_to(self.base_of(page))?);
        }
        if let (Some(Target::Address(address)), Some(href)) =
            (&mut outcome.target, href.as_deref().and_then(Address::parse))
        {
            *address = href;
        }
        let predicted = Control { kind, hover, href, outcome, ..control.clone() };
        Some(if control.unnamed { Control { name, hint, ..predicted } } else { predicted })
    }

    /// The URL that a page's tabs add to. On the page of one tab, that is still the record's.
    fn base_of<'u>(&self, page: &'u str) -> &'u str {
        let suffix = |key| self.records.get(key)?.suffix.as_ref();
        let mut suffixes = self.suffixed.iter().filter_map(suffix);
        suffixes.find_map(|suffix| suffix.taken_from(stem(page))).unwrap_or(stem(page))
    }

    /// How urgent a button is whose effect cannot be predicted. A `dull` state is a view within a
    /// view that showed no new text.
    pub fn judge(&self, button: &Pending, minor: bool, dull: bool) -> Verdict {
        let (tried, barren) = self.shapes.get(&button.shape).copied().unwrap_or_default();
        match self.records.get(&button.key) {
            _ if button.in_crowd && barren >= 2 * BARREN => Verdict::Leave(Skip::Folded),
            _ if button.is_tool && barren > BARREN => Verdict::Leave(Skip::Folded),
            _ if dull && !leads_on(&button.attempt.control) => Verdict::Leave(Skip::Folded),
            Some(record) if minor || (record.barren >= BARREN && !record.agree) => {
                Verdict::Leave(Skip::Folded)
            }
            Some(record) if record.tries < IDLE_EVIDENCE && record.barren == 0 => {
                Verdict::Go(Tier::Sample)
            }
            Some(_) => Verdict::Go(Tier::Content),
            None if minor => Verdict::Go(Tier::Variant),
            None if button.in_crowd && tried >= BARREN => Verdict::Go(Tier::Content),
            None if leads_on(&button.attempt.control) => Verdict::Go(Tier::Template),
            None => Verdict::Go(Tier::Sample),
        }
    }

    /// Whether the buttons like this one have each shown something of their own.
    pub fn keeps_giving(&self, button: &Pending) -> bool {
        self.records
            .get(&button.key)
            .is_some_and(|record| record.tries >= BARREN && record.barren == 0)
    }

    /// Takes in a try on the page at a URL. `shown` is equal for tries that revealed the same, and
    /// none if what was revealed cannot be another page's.
    pub fn learn(
        &mut self,
        button: &Pending,
        page: &str,
        after: &Control,
        shown: Option<u64>,
        fruitful: bool,
    ) {
        // A record's tab leads to a URL of its own, but by the same addition to the record's.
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
        if suffix.is_some() && !self.records.contains_key(&button.key) {
            self.suffixed.push(button.key);
        }
        let first =
            || Record { tries: 0, effect, agree: true, sample: after.clone(), barren: 0, suffix };
        let record = self.records.entry(button.key).or_insert_with(first);
        record.tries += 1;
        record.agree &= record.effect == effect && shown.is_some();
        record.barren = if fruitful { 0 } else { record.barren + 1 };
        let (tried, barren) = self.shapes.entry(button.shape).or_default();
        (*tried, *barren) = (*tried + 1, if fruitful { 0 } else { *barren + 1 });
    }
}

/// Whether a button is likely to open a form or another part of the app, and not to work the page.
fn leads_on(control: &Control) -> bool {
    let label = Phrase::new(&control.name);
    let is_entry = control.role.starts_with("menuitem") || control.kind == ControlKind::Tab;
    control.navigation || is_entry || label.commands(Cue::Opens)
}

/// A URL up to its query.
fn stem(url: &str) -> &str {
    url.split('?').next().unwrap_or(url).trim_end_matches('/')
}
