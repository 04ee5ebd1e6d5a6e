//! Judging one site's graph: its goals, its duplicates, and its golden snapshot.

use std::collections::HashSet;

use super::goal::{AuditGoal, Verb};
use super::outcome::{Golden, Scored, SiteOutcome};
use super::score::{GoalVerdict, ask, judge};
use super::{Audit, AuditError, AuditedSite};
use crate::model::{Address, Form, Item, State, digest};
use crate::query::{GoalRoute, Granularity, LoadedGraph, Outline, RouteEnd, compare};
use crate::store::Graph;

impl Audit {
    pub(super) fn assess(
        &self,
        site: &AuditedSite,
        graph: &Graph,
        outcome: &mut SiteOutcome,
    ) -> Result<(), AuditError> {
        let loaded = LoadedGraph::of(graph)?;
        outcome.crawl = Some(graph.report().clone());
        outcome.duplicates = duplicates(&loaded);
        let golden = match (!site.sealed && site.golden.exists())
            .then(|| Outline::read(&site.golden))
            .transpose()
        {
            Err(_) if self.update => None,
            golden => golden?,
        };
        let mut outline = loaded.outline(Granularity::Template);
        for goal in &site.goals {
            let reply = ask(graph, goal)?;
            let (verdict, faults) = judge(&goal.expect, &reply);
            let (in_graph, mut route) = look_up(&loaded, goal);
            let before = golden.iter().flat_map(|old| &old.goals).find(|old| old.goal == goal.text);
            route.right = before.map(|before| before.right.clone()).unwrap_or_default();
            let was_right = route.right.iter().any(|ranking| ranking == self.ranking());
            route.right.retain(|ranking| ranking != self.ranking());
            route.right.extend((verdict == GoalVerdict::Right).then(|| self.ranking().to_owned()));
            route.right.sort();
            outline.goals.push(route);

            let regressed = was_right && verdict != GoalVerdict::Right && !self.update;
            if regressed {
                let (text, now) = (&goal.text, verdict.name());
                outcome.regressions.push(format!("“{text}” was right and is now {now}"));
            }
            let scored = Scored { goal: goal.clone(), verdict, faults, regressed, in_graph, reply };
            outcome.add(scored);
        }
        if site.sealed {
            return Ok(()); // A golden snapshot would show which goals are right.
        }
        outcome.changes = golden.iter().flat_map(|golden| compare(golden, &outline)).collect();
        outcome.golden = match golden {
            _ if self.update => {
                let written = std::fs::write(&site.golden, outline.to_golden());
                written.map_err(AuditError::at(&site.golden))?;
                Golden::Updated
            }
            None => Golden::None,
            Some(_) if outcome.changes.is_empty() => Golden::Same,
            Some(_) => {
                outcome.regressions.push("it differs from its golden snapshot".to_owned());
                Golden::Differs
            }
        };
        Ok(())
    }
}

/// Whether the graph has what a goal expects, by URL, label and text, and the shortest route there.
fn look_up(loaded: &LoadedGraph, goal: &AuditGoal) -> (Option<bool>, GoalRoute) {
    let expect = &goal.expect;
    if !expect.names_a_place() {
        return (None, GoalRoute { goal: goal.text.clone(), ..GoalRoute::default() });
    }
    let fits = |end: &RouteEnd<'_>| {
        let label = match (end.control, goal.verb) {
            (Some(control), Verb::Howto) => &control.name,
            (Some(_), Verb::FindContent) => return false,
            (None, _) => &end.state.label,
        };
        expect.fits_label(label)
            && expect.fits_url(&end.state.url, end.url)
            && expect.fits_text(end.state)
    };
    let (found, route) = loaded.search(&goal.text, fits);
    (Some(found), route)
}

/// How many pages have the address of another, or show just what another shows.
fn duplicates(loaded: &LoadedGraph) -> usize {
    let (mut addresses, mut contents) = (HashSet::new(), HashSet::new());
    let pages = loaded.states.values().filter(|state| state.within.is_none());
    let repeats = pages.filter(|page| {
        let at_known = Address::parse(&page.url).is_some_and(|address| !addresses.insert(address));
        let shows_known = content(page).is_some_and(|content| !contents.insert(content));
        at_known || shows_known
    });
    repeats.count()
}

/// A hash of what a page shows, or `None` if nothing of the page was read.
fn content(page: &State) -> Option<u64> {
    let names: Vec<_> = page.controls.iter().map(|control| &control.name).collect();
    // The targets of links and forms often hold the page's own URL, so they are left out.
    let rows: Vec<_> =
        page.collections.iter().flat_map(|list| &list.items).map(Item::line).collect();
    let forms: Vec<_> =
        page.forms.iter().map(|form| Form { target: None, ..form.clone() }).collect();
    let shown = (&page.title, &page.headings, &page.text, &rows, forms, names);
    let is_read = page.error.is_none() && !(page.text.is_empty() && rows.is_empty());
    is_read.then(|| digest(serde_json::to_string(&shown)))
}
