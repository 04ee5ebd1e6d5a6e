//! A state before it has an id, with the hashes by which the planner compares it to others.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use url::Url;

use super::FrameOutcome;
use crate::browser::Blocked;
use crate::lexicon::{Cue, Phrase};
use crate::model::{State, digest, hash_route};
use crate::page::{Observation, mask_volatile, without_numbers};

/// A state with less text than this, and no collection or form, is empty.
const LEAST_TEXT: usize = 200;

/// The most text and controls of a loading screen or an error screen.
const MOST_NOTICE_TEXT: usize = 1000;
const MOST_NOTICE_CONTROLS: usize = 5;

/// The size of a sample of words, and the most texts, and words of each, that it is drawn from.
const WORD_SAMPLE: usize = 64;
const MOST_SAMPLED: usize = 100;

#[derive(Default, Serialize, Deserialize)]
pub struct ExtractedState {
    pub state: State,
    /// The controls that are to be tried.
    pub buttons: Vec<Button>,
    #[serde(default)]
    pub trials: Vec<super::Trial>,
    /// How many of its controls were not even read.
    pub folded: usize,
    /// What the limits on a page left out of it.
    #[serde(default)]
    pub cuts: Vec<String>,
    #[serde(rename = "marks")]
    pub hashes: Hashes,
    /// The blocked requests that it was waiting for, if it stayed empty.
    #[serde(default)]
    pub missed: Vec<Blocked>,
    #[serde(default)]
    pub frames: Vec<FrameOutcome>,
}

/// A control whose effect only a click can tell.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Button {
    /// Its place among the state's controls.
    pub index: usize,
    /// A hash that is equal for controls in the same position of a template or of site-wide navigation.
    pub shape: u64,
    pub may_hover: bool,
    /// Whether it looks like a toolbar's: only an icon, and no sign of opening anything.
    pub is_tool: bool,
}

/// What a state says and how it is built, as hashes. Navigation is left out, because it differs
/// with history and unread counts while the state stays the same.
#[derive(Default, Serialize, Deserialize)]
pub struct Hashes {
    /// A hash that is equal for one state at two URLs, whatever its clocks show.
    pub fingerprint: u64,
    /// A hash that is equal even if the numbers outside the state's rows differ.
    pub likeness: u64,
    /// A hash that is equal even if any numbers differ, except those in the state's title.
    pub wording: u64,
    /// Its first heading or its title: as it is, and without numbers and dates.
    pub heading: (u64, u64),
    /// The distinct ways in which its boxes nest, sorted.
    pub features: Vec<u64>,
    /// The fields of its main form.
    pub fields: u64,
    /// Each block of text: as it is, without numbers and dates, and its length.
    pub blocks: Vec<(u64, u64, usize)>,
    /// The rows of each collection, the largest first. Short lists count as text.
    pub rows: Vec<Vec<u64>>,
    /// The smallest hashes of its words, sorted: a sample by which to tell how similar two texts are.
    #[serde(default)]
    pub words: Vec<u64>,
}

impl Hashes {
    pub fn features_of(seen: &Observation) -> Vec<u64> {
        let mut features: Vec<_> = seen.features.iter().map(|feature| digest([feature])).collect();
        features.sort_unstable();
        features
    }

    pub fn of(seen: &Observation) -> Self {
        let only_navigation =
            seen.blocks.iter().all(|block| block.navigation) && seen.long_lists().next().is_none();
        let texts = seen
            .blocks
            .iter()
            .filter(|block| !block.live && (only_navigation || !block.navigation));
        let blocks: Vec<_> = texts
            .map(|block| (exact(&block.text), timeless(&block.text), block.text.len()))
            .collect();
        let mut rows: Vec<Vec<_>> = seen
            .long_lists()
            .map(|rows| rows.items.iter().map(|item| exact(&item.line())).collect())
            .collect();

        let controls = seen
            .controls
            .iter()
            .map(|seen| &seen.control)
            .filter(|control| only_navigation || !control.navigation);
        let own_path = path_of(&seen.url);
        let controls = controls.map(|control| {
            let path = control.href.as_deref().map(path_of).filter(|path| *path != own_path);
            digest([without_numbers(&control.name), path.unwrap_or_default()])
        });
        let forms = || seen.forms.iter().filter(|form| !form.secondary);
        let labels = forms().flat_map(|form| &form.fields).map(|field| exact(&field.field.label));
        let parts = combine(controls.chain(labels));
        let frame: Vec<_> = rows.iter().flatten().copied().chain([parts]).collect();
        let row_words = seen.rows().map(|row| timeless(&row));
        let whole = |title, texts: &mut dyn Iterator<Item = u64>| {
            combine(frame.iter().copied().chain([title]).chain(texts))
        };

        let heading = seen.headings.first().unwrap_or(&seen.title);
        let fields = forms().take(1).flat_map(|form| &form.fields).map(|field| &field.field);
        let mut fields: Vec<_> = fields
            .map(|field| without_numbers(field.name.as_ref().unwrap_or(&field.label)))
            .collect();
        fields.sort();
        fields.dedup();
        rows.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
        Self {
            fingerprint: whole(exact(&seen.title), &mut blocks.iter().map(|block| block.0)),
            likeness: whole(timeless(&seen.title), &mut blocks.iter().map(|block| block.1)),
            wording: combine(
                [parts, exact(&seen.title)]
                    .into_iter()
                    .chain(blocks.iter().map(|block| block.1))
                    .chain(row_words),
            ),
            heading: (exact(heading), timeless(heading)),
            features: Self::features_of(seen),
            fields: digest(fields),
            blocks,
            rows,
            words: sample_words(seen),
        }
    }
}

fn sample_words(seen: &Observation) -> Vec<u64> {
    let mut hashes = BTreeSet::new();
    let texts = seen.blocks.iter().map(|block| block.text.clone()).chain(seen.rows());
    for text in texts.take(MOST_SAMPLED) {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        hashes.extend(words.take(MOST_SAMPLED).map(|word| digest([word])));
    }
    hashes.into_iter().take(WORD_SAMPLE).collect()
}

impl ExtractedState {
    /// Whether the state has no real content.
    pub fn is_empty(&self) -> bool {
        self.has_less_than(LEAST_TEXT)
    }

    /// Whether the state has no more than a loading screen or an error screen has.
    pub fn is_bare(&self) -> bool {
        self.has_less_than(MOST_NOTICE_TEXT) && self.state.controls.len() <= MOST_NOTICE_CONTROLS
    }

    /// Whether the state has no collection, no form and less text than this.
    fn has_less_than(&self, text: usize) -> bool {
        self.hashes.rows.is_empty()
            && self.hashes.blocks.iter().map(|block| block.2).sum::<usize>() < text
            && self.state.forms.iter().all(|form| form.secondary)
    }
}

/// Combines several hashes into one.
pub fn combine(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes
        .into_iter()
        .fold(0, |all, hash| (all ^ hash).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29))
}

fn exact(text: &str) -> u64 {
    digest([mask_volatile(text)])
}

/// A hash that is equal for texts that differ only in numbers, tokens and dates.
pub fn timeless(text: &str) -> u64 {
    // Only a short text can be mostly a date, and looking for dates is slow.
    let short = text.len() < 60;
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| {
        let is_date = || short && word.len() > 2 && Phrase::new(word).is(Cue::Date);
        !(word.is_empty() || word.contains(char::is_numeric) || is_date())
    });
    digest(words)
}

fn path_of(url: &str) -> String {
    let route = |url: Url| {
        let (hash, _) = hash_route(&url).unwrap_or_default();
        format!("{}{hash}", url.path().trim_end_matches('/'))
    };
    Url::parse(url).map(route).unwrap_or_default()
}
