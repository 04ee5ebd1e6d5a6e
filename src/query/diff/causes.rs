//! Telling causes from their consequences, and putting both in order.

use std::collections::BTreeMap;

use super::change::{Difference, How, Thing};
use super::findings::Finding;
use super::outline::{Outline, StateOutline, page_of, paths_overlap, segments};
use crate::model::Outcome;

/// The differences, with each cause followed by its consequences. Then the routes that may differ
/// only because a crawl stopped early.
pub fn explain(
    mut found: Vec<Finding>,
    old: &Outline,
    new: &Outline,
) -> (Vec<Difference>, Vec<String>) {
    add_notes(&mut found, new);
    let search = Search { found: &found, old, new };
    let direct: Vec<_> = found.iter().map(|one| search.cause_of(one)).collect();
    let mut groups =
        BTreeMap::<Difference, (Vec<String>, BTreeMap<Difference, Vec<String>>)>::new();
    let mut not_compared = Vec::new();
    for (at, finding) in found.iter().enumerate() {
        // In a circle of causes, the first is taken for the cause of the others.
        let chain: Vec<_> =
            std::iter::successors(Some(at), |&at| direct[at]).take(found.len() + 1).collect();
        let last = chain[chain.len() - 1];
        let circle = chain.iter().skip_while(|&&at| at != last);
        let root = circle.min().copied().unwrap_or(last);
        if is_cut_route(&found[root], old, new) {
            not_compared.push(format!("the route to {}", finding.name));
            continue;
        }
        let (places, consequences) = groups.entry(unplaced(&found[root])).or_default();
        let places =
            if root == at { places } else { consequences.entry(unplaced(finding)).or_default() };
        places.extend(place(finding));
        for action in affected_actions(finding, old, new) {
            consequences.entry(unplaced(&action)).or_default().extend(place(&action));
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(cause, (_, consequences))| {
        let is_loss = |one: &Difference| one.rank() <= 2;
        (cause.rank(), std::cmp::Reverse(consequences.keys().filter(|one| is_loss(one)).count()))
    });
    let placed = |(one, mut at): (Difference, Vec<String>)| {
        at.dedup();
        Difference { at, ..one }
    };
    let mut changes = Vec::new();
    for (cause, (places, consequences)) in groups {
        let caused_by = Some(changes.len());
        changes.push(placed((cause, places)));
        changes.extend(consequences.into_iter().map(|one| Difference { caused_by, ..placed(one) }));
    }
    (changes, not_compared)
}

fn unplaced(finding: &Finding) -> Difference {
    let Finding { thing, how, name, detail, .. } = finding.clone();
    Difference { thing, change: how, name, detail, at: Vec::new(), caused_by: None }
}

/// A state and its route are named by their place already.
fn place(finding: &Finding) -> Option<String> {
    (!matches!(finding.thing, Thing::State | Thing::Route)).then(|| finding.state.clone())
}

/// Says what the opener of a dialog, menu or tab that has gone does now.
fn add_notes(found: &mut [Finding], new: &Outline) {
    for finding in found.iter_mut().filter(|one| one.is(Thing::State, How::Removed)) {
        let Some((page, opener)) = finding.state.split_once(StateOutline::OPENS) else { continue };
        let on_page = new.states.iter().filter(|state| state.page() == page);
        if let Some(note) = on_page.filter_map(|state| state.idle_buttons.get(opener)).max() {
            let is_error =
                |it: &&String| it.starts_with(Outcome::THREW) || it.starts_with(Outcome::FAILED);
            let note = note
                .as_ref()
                .filter(|it| !is_error(it))
                .map(|note| format!(": {note}"))
                .unwrap_or_default();
            finding.detail = format!("“{opener}” no longer opens it{note}");
        }
    }
}

/// Whether a route with no known cause may pass through a state that one crawl did not reach.
fn is_cut_route(finding: &Finding, old: &Outline, new: &Outline) -> bool {
    let (is_old_cut, is_new_cut) = (old.stopped.is_some(), new.stopped.is_some());
    finding.thing == Thing::Route
        && match finding.how {
            How::Longer | How::Broke => is_new_cut,
            How::Shorter | How::Added => is_old_cut,
            _ => is_old_cut || is_new_cut,
        }
}

/// What a finding means for the actions that it affects. A control's new name or place changes none.
fn affected_actions(finding: &Finding, old: &Outline, new: &Outline) -> Vec<Finding> {
    let effect = |name: &String| {
        let how = match (finding.thing, finding.how) {
            (Thing::Field, _) | (_, How::Changed) => How::Changed,
            (_, How::Removed) if !new.has_action(name) => How::Removed,
            (_, How::Added) if !old.has_action(name) => How::Added,
            _ => return None,
        };
        Some(Finding::new(Thing::Action, how, name, &finding.state))
    };
    finding.actions.iter().filter_map(effect).collect()
}

struct Search<'a> {
    found: &'a [Finding],
    old: &'a Outline,
    new: &'a Outline,
}

impl Search<'_> {
    fn find(&self, fits: impl Fn(&Finding) -> bool) -> Option<usize> {
        self.found.iter().position(fits)
    }

    /// The finding that says this of a state itself.
    fn state(&self, at: &str, how: How) -> Option<usize> {
        self.find(|one| one.is(Thing::State, how) && one.state == at)
    }

    /// The finding that a state or its page now fails, or has a new error.
    fn fault(&self, at: &str) -> Option<usize> {
        let error = |thing| {
            self.find(|one| one.is(thing, How::Added) && [at, page_of(at)].contains(&&*one.state))
        };
        let broke = self.state(page_of(at), How::Broke);
        broke.or_else(|| error(Thing::FailedRequest)).or_else(|| error(Thing::ScriptError))
    }

    /// The failure that explains why a state has lost something, or the repair that explains a gain.
    fn failure_or_repair(&self, at: &str, how: How) -> Option<usize> {
        match how {
            How::Added => self.state(page_of(at), How::Changed),
            _ => self.fault(at),
        }
    }

    fn renamed_control(&self, name: &str) -> Option<usize> {
        self.find(|one| one.is(Thing::Control, How::Renamed) && one.name == name)
    }

    fn cause_of(&self, finding: &Finding) -> Option<usize> {
        let Finding { thing, how, state, link, .. } = finding;
        match (thing, how) {
            (Thing::ScriptError, How::Added) => {
                self.find(|one| one.is(Thing::FailedRequest, How::Added) && one.state == *state)
            }
            (Thing::ScriptError | Thing::FailedRequest, How::Removed) => {
                self.state(state, How::Broke)
            }
            (Thing::State, How::Broke | How::Changed) | (Thing::FailedRequest, _) => None,
            (Thing::State, How::Removed | How::Added) => self.cause_of_state(finding),
            (Thing::State | Thing::Form, How::Renamed) => {
                self.renamed_control(link).or_else(|| self.fault(state))
            }
            (Thing::Route, _) if state.is_empty() => self.cause_of_goal(finding),
            (Thing::Route, _) => self.cause_of_route(finding),
            (Thing::Control, How::Removed | How::Added) => {
                self.failure_or_repair(state, *how).or_else(|| self.state(link, *how))
            }
            (Thing::Control, How::Changed) => self.state(link, How::Moved),
            (Thing::Form, How::Changed) => self.state(state, How::Moved),
            (_, How::Removed | How::Added) => self.failure_or_repair(state, *how),
            _ => None,
        }
    }

    /// A state comes and goes with its page or opener, with a page above it, or with all that led to it.
    fn cause_of_state(&self, Finding { state: at, how, .. }: &Finding) -> Option<usize> {
        let outline = if *how == How::Added { self.new } else { self.old };
        let state = outline.state(at)?;
        let of_parent = |from: &StateOutline| {
            let is_nearer = from.clicks.is_some() && from.clicks < state.clicks;
            self.state(&from.at, *how).filter(|_| is_nearer)
        };
        if let Some(opener) = state.opener() {
            let of_opener = |one: &Finding| {
                one.thing == Thing::Control
                    && one.name == opener
                    && page_of(&one.state) == state.page()
            };
            let page = self
                .state(state.page(), *how)
                .or_else(|| self.failure_or_repair(state.page(), *how));
            let ways = || outline.ways_to(state).find_map(|(from, _)| of_parent(from));
            return page.or_else(|| self.find(of_opener)).or_else(ways);
        }
        let is_above = |one: &Finding| {
            let length = segments(&one.state).count();
            one.is(Thing::State, *how)
                && length < segments(at).count()
                && segments(at).take(length).eq(segments(&one.state))
        };
        let mut ways = outline.ways_to(state).map(|(from, _)| from);
        let lost = self.state(at, How::Broke).or_else(|| self.find(is_above));
        lost.or_else(|| {
            ways.find_map(|from| self.failure_or_repair(&from.at, *how).or_else(|| of_parent(from)))
        })
    }

    /// A route changes with a control that leads to its end, or with the route to the step before.
    fn cause_of_route(
        &self,
        Finding { name: was_at, state: at, how, .. }: &Finding,
    ) -> Option<usize> {
        let is_gain = matches!(how, How::Shorter | How::Added);
        let (outline, end) = if is_gain { (self.new, at) } else { (self.old, was_at) };
        let state = outline.state(end)?;
        let leads_there = |one: &Finding| {
            let fits =
                state.opener().map_or([was_at, at].contains(&&one.link), |it| one.name == it);
            one.thing == Thing::Control && one.how != How::Renamed && fits
        };
        let page = outline.state(state.page()).filter(|page| page.at != state.at);
        let ways = outline.ways_to(state).map(|(from, _)| from).chain(page);
        let mut nearer = ways.filter(|from| from.clicks.is_some() && from.clicks < state.clicks);
        self.find(leads_there).or_else(|| {
            nearer.find_map(|from| {
                self.find(|one| {
                    one.state == from.at && matches!(one.thing, Thing::State | Thing::Route)
                })
            })
        })
    }

    /// A goal's route changes with one of its controls, or with the state where it ends.
    fn cause_of_goal(&self, finding: &Finding) -> Option<usize> {
        let goals =
            [self.old, self.new].map(|it| it.goals.iter().find(|it| it.goal == finding.name));
        let goals = || goals.iter().flatten();
        let steps = goals().flat_map(|goal| goal.route.iter().flatten());
        let of_step =
            |step: &String| self.find(|one| one.thing == Thing::Control && one.name == *step);
        let of_end = |end: &String| {
            self.find(|one| {
                one.thing == Thing::State
                    && one.how != How::Renamed
                    && paths_overlap(&one.name, end)
            })
        };
        steps
            .filter_map(of_step)
            .next()
            .or_else(|| goals().flat_map(|it| &it.ends).find_map(of_end))
    }
}
