//! Judging one site's graph: its goals, its duplicates, and its golden snapshot.

use std::collections::HashSet;

use super::goal::{AuditGoal, Verb};
use super::outcome::{Golden, Scored, SiteOutcome};
use super::queries::check_queries;
use super::score::{GoalVerdict, ask, judge, reasons};
use super::{Audit, AuditError, AuditedSite};
use crate::model::{Address, Form, Item, State, digest, first_few};
use crate::query::{
    Comparison, Difference, GoalRoute, Granularity, LoadedGraph, Outline, RouteEnd, Thing,
    compare_with_golden,
};
use crate::store::Graph;

impl Audit {
    pub(super) fn assess(
        &self,
        site: &AuditedSite,
        graph: Graph,
        outcome: &mut SiteOutcome,
    ) -> Result<(), AuditError> {
        let loaded = LoadedGraph::of(&graph)?;
        outcome.crawl = Some(graph.report().clone());
        outcome.duplicates = duplicates(&loaded);
        let golden = match (!site.sealed && site.golden.exists())
            .then(|| Outline::read(&site.golden))
            .transpose()
        {
            Err(_) if self.update => None,
            golden => golden?,
        };
        let mut goals = Vec::new();
        for goal in &site.goals {
            let before = golden.iter().flat_map(|old| &old.goals).find(|old| old.goal == goal.text);
            let (scored, route) = self.score(goal, &graph, &loaded, before)?;
            goals.push(route);
            outcome.add(scored);
        }
        if site.sealed {
            return Ok(()); // A golden snapshot would show which goals are right.
        }
        let outline = |detail| Outline {
            goals: goals.clone(),
            ..loaded.outline(Granularity::Template, detail)
        };
        if let Some(golden) = &golden {
            if let Some(cause) = loaded.warning_for(golden).filter(|_| !self.update) {
                return Err(AuditError::Step(cause));
            }
            let Comparison { changes, not_compared } =
                compare_with_golden(golden, &outline(golden.detail));
            (outcome.changes, outcome.not_compared) = (changes, not_compared);
        }
        let known = golden.as_ref().map(|golden| &golden.rows);
        let (rows, failed_queries) = check_queries(&site.queries, graph, known, self.update);
        outcome.golden = match &golden {
            _ if self.update => {
                let text = Outline { rows, ..outline(loaded.detail()) }.to_golden();
                std::fs::write(&site.golden, text).map_err(AuditError::at(&site.golden))?;
                Golden::Updated
            }
            None => Golden::None,
            Some(_) if !outcome.changes.is_empty() => Golden::Differs,
            Some(golden) if golden.stopped.is_some() || loaded.is_cut() => Golden::Partial,
            Some(_) => Golden::Same,
        };
        if outcome.golden == Golden::Differs {
            outcome.regressions.push(worst_change(&outcome.changes));
        }
        for scored in outcome.goals.iter_mut().filter(|scored| scored.regressed) {
            let before =
                golden.iter().flat_map(|old| &old.goals).find(|it| it.goal == scored.goal.text);
            scored.reasons.extend(before.and_then(|route| failed_step(route, &outcome.changes)));
            if scored.reasons.is_empty() && scored.in_graph == Some(false) && loaded.is_cut() {
                scored
                    .reasons
                    .push("the crawl stopped early, and may not have reached it".to_owned());
            }
            let (text, now) = (&scored.goal.text, scored.verdict.name());
            let reasons = if scored.reasons.is_empty() { "" } else { ": " }.to_owned()
                + &scored.reasons.join("; ");
            outcome.regressions.push(format!("“{text}” was right and is now {now}{reasons}"));
        }
        outcome.regressions.extend(failed_queries);
        Ok(())
    }

    /// A goal's verdict, and its entry in a golden snapshot in place of the one `before`.
    fn score(
        &self,
        goal: &AuditGoal,
        graph: &Graph,
        loaded: &LoadedGraph,
        before: Option<&GoalRoute>,
    ) -> Result<(Scored, GoalRoute), AuditError> {
        let reply = ask(graph, goal)?;
        let (verdict, faults) = judge(&goal.expect, &reply);
        let (in_graph, mut route) = look_up(loaded, goal);
        route.right = before.map(|before| before.right.clone()).unwrap_or_default();
        let was_right = route.right.iter().any(|ranking| ranking == self.ranking());
        route.right.retain(|ranking| ranking != self.ranking());
        route.right.extend((verdict == GoalVerdict::Right).then(|| self.ranking().to_owned()));
        route.right.sort();
        let regressed = was_right && verdict != GoalVerdict::Right && !self.update;
        let reasons = reasons(&goal.expect, &reply);
        Ok((
            Scored { goal: goal.clone(), verdict, faults, reasons, regressed, in_graph, reply },
            route,
        ))
    }
}

/// The regression of a site that differs from its golden snapshot.
fn worst_change(changes: &[Difference]) -> String {
    let causes = changes.iter().filter(|change| change.caused_by.is_none());
    let causes: Vec<_> = causes.map(ToString::to_string).collect();
    format!("it differs from its golden snapshot: {}", first_few(&causes, 1))
}

/// The step of a goal's earlier route that no longer works, and why.
fn failed_step(before: &GoalRoute, changes: &[Difference]) -> Option<String> {
    let route = changes.iter().find(|it| it.thing == Thing::Route && it.name == before.goal)?;
    let cause = changes.get(route.caused_by?)?;
    let group = changes.iter().filter(|it| *it == cause || it.caused_by == route.caused_by);
    let is_changed =
        |name: &String| group.clone().any(|it| it.thing == Thing::Control && it.name == *name);
    let steps = before.route.as_ref()?;
    let at = steps.iter().position(is_changed).or(steps.len().checked_sub(1))?;
    Some(format!("step {}, “{}”, fails ({cause})", at + 1, steps[at]))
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
