//! From the states of a site to its actions. `docs/actions.md` describes the rules.
//!
//! [`site`] keeps what is needed of each state, and [`patterns`] finds the parts of URLs that name a
//! record. [`offers`] lists what each state lets a user do, and [`fold`] groups the offers that are
//! the same. Each group then gets its [`records`], its [`names`] and its [`ids`], which are
//! those of an [`earlier`] crawl where it had the same action.

mod areas;
mod earlier;
mod fold;
mod ids;
mod inputs;
mod lookup;
mod names;
mod offers;
mod patterns;
mod records;
mod rows;
mod site;
mod subjects;
mod wording;

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use self::fold::Group;
use self::ids::Draft;
pub use self::lookup::{ActionsByState, Arrival};
pub use self::offers::forms::search_box;
use self::patterns::Patterns;
use self::records::Records;
use self::site::{Site, StateSummary};
use self::subjects::Subjects;
pub use self::wording::{Wording, key as steady_key, steady};
use crate::model::{Action, ActionType, Change, State};

/// Takes a site's states one at a time, and gives its actions.
pub struct Deriver {
    /// The site's root and addresses.
    outline: Change,
    states: Vec<StateSummary>,
}

impl Deriver {
    /// `outline` has the root and the addresses.
    pub fn new(outline: Change) -> Self {
        Self { outline, states: Vec::new() }
    }

    pub fn add(&mut self, state: State) {
        if state.error.is_none() && state.status.is_none() {
            self.states.extend(StateSummary::of(state));
        }
    }

    /// The actions, sorted by area. One that is among `earlier` keeps its id.
    pub fn finish(self, earlier: &[Action]) -> Vec<Action> {
        let Some(site) = Site::new(self.outline, self.states) else { return Vec::new() };
        let patterns = Patterns::find(&site);
        let records = Records::new(&site, &patterns, Subjects::new(&site, &patterns));
        let groups = fold::fold(offers::all(&site, &patterns), &records, &patterns);
        let drafts = groups.iter().map(|group| draft(group, &site, &patterns, &records));
        let mut actions = ids::assign(drafts.collect(), earlier);
        areas::assign(&mut actions, patterns.of_state(&site.root));
        actions.sort_by(|a, b| (&a.area, a.kind, &a.id).cmp(&(&b.area, b.kind, &b.id)));
        actions
    }
}

fn draft(group: &Group<'_>, site: &Site, patterns: &Patterns, records: &Records<'_>) -> Draft {
    let offer = group.sample();
    let mut record = records.of(group);
    let naming = names::name(group, record.as_ref(), site, patterns, &records.subjects);
    if let Some(record) = &mut record {
        record.required |= naming.kind == ActionType::Delete;
    }
    let states: BTreeSet<_> = group.offers.iter().map(|offer| &offer.at.state.id).collect();
    let action = Action {
        id: naming.id,
        name: naming.name,
        kind: naming.kind,
        area: String::new(),
        pattern: patterns.to_reach(offer.page, record.is_some()),
        state: offer.at.state.id.clone(),
        states: states.into_iter().cloned().collect(),
        trigger: offer.trigger(),
        inputs: inputs::of(offer.form(), naming.kind),
        record,
        writes: offer.writes(),
        request: offer.request(patterns),
        secondary: group.is_secondary(patterns),
    };
    Draft { action, qualifiers: naming.qualifiers }
}
