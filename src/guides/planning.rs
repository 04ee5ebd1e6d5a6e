//! From an answer of the graph to instructions for a reader.

use std::collections::BTreeMap;

use super::instructions::{
    FormStep, Instructions, RecordChoice, Step, general_name, heading_of, row_of, unquoted,
};
use super::list::{Entry, capitalised};
use super::records::{SampleRecords, list_of};
use crate::lexicon::is_way_out;
use crate::model::{Collection, Control, Field, Outcome, State, StateId, from_path};
use crate::query::LoadedGraph;
use crate::query::records::KnownRecords;
use crate::replay::{Plan, ReplayError, RouteStep, start_url};
use crate::store::{Graph, StoreError};

/// The most headings and controls by which a route's end is known.
const MOST_SIGNS: usize = 6;

/// A field with more options than this is described without them.
const MOST_CHOICES: usize = 8;

pub struct Planner<'a> {
    pub graph: &'a Graph,
    samples: SampleRecords<'a>,
    known: KnownRecords,
    /// The links to records that stand in no list of such records, as in a feed.
    unsteady: Vec<(StateId, Control)>,
}

impl<'a> Planner<'a> {
    pub fn new(graph: &'a Graph, named: &'a BTreeMap<String, String>) -> Result<Self, ReplayError> {
        let loaded = LoadedGraph::of(graph)?;
        let samples = SampleRecords::of(&loaded, &start_url(graph)?, named);
        let mut unsteady = Vec::new();
        for state in loaded.states.values() {
            let is_loose = |one: &&Control| {
                samples.noun_of(one, state).is_some() && list_of(one, state).is_none()
            };
            unsteady.extend(
                state.controls.iter().filter(is_loose).map(|one| (state.id.clone(), one.clone())),
            );
        }
        Ok(Self { graph, samples, known: KnownRecords::of(graph)?, unsteady })
    }

    /// An article's title, where its writer gives none.
    pub fn title(&self, entry: &Entry) -> String {
        let action = entry.action.as_ref().and_then(|id| self.graph.action(id).ok()?);
        let name = action.map(|action| &action.name);
        capitalised(entry.goal.as_ref().or(name).unwrap_or(&entry.slug))
    }

    /// The steadiest route for a plan that uses none of the controls that `failed`.
    pub fn route(
        &self,
        plan: &Plan,
        failed: &[(StateId, Control)],
    ) -> Result<Option<Vec<RouteStep>>, StoreError> {
        let is_among = |all: &[(StateId, Control)], step: &RouteStep| {
            all.iter().any(|(state, control)| *state == step.from.id && *control == step.control)
        };
        let works = !plan.steps.iter().any(|step| is_among(failed, step));
        let Some(last) = plan.steps.last() else { return Ok(Some(Vec::new())) };
        if works && !plan.steps.iter().any(|step| is_among(&self.unsteady, step)) {
            return Ok(Some(plan.steps.clone()));
        }
        let (end, then) = match &last.to {
            Some(to) if !last.only_find => (&to.id, None),
            _ if is_among(failed, last) => return Ok(None),
            _ => (&last.from.id, Some(last)),
        };
        for avoid in [&[failed, &self.unsteady].concat(), failed] {
            if let Some(route) = RouteStep::between(self.graph, &plan.start.id, end, avoid)? {
                return Ok(Some(route.into_iter().chain(then.cloned()).collect()));
            }
        }
        Ok(works.then(|| plan.steps.clone()))
    }

    pub fn instructions(&self, plan: &Plan, route: &[RouteStep]) -> Instructions {
        let kind = plan.answer.action.as_ref().and_then(|action| action.record.as_ref());
        let mut row_noun = kind.filter(|kind| kind.in_row).map(|kind| &kind.noun);
        // The row is chosen on the last page of the route.
        let last_page = route.iter().rposition(|step| step.from.within.is_none()).unwrap_or(0);
        let mut steps = Vec::new();
        for (at, step @ RouteStep { from, control, .. }) in route.iter().enumerate() {
            let choice = |noun: &String, is_itself, list: Option<&Collection>| RecordChoice {
                noun: noun.clone(),
                is_itself,
                list: list.map(|it| it.shape.clone()).unwrap_or_default(),
            };
            let row = row_of(control, &from.collections).filter(|_| at >= last_page);
            let record = match (self.samples.noun_of(control, from), row) {
                (Some(noun), _) => Some(choice(noun, true, list_of(control, from))),
                _ if control.stands_for_row() => {
                    Some(choice(row_noun.take().unwrap_or(&"row".to_owned()), true, row))
                }
                (_, Some(_)) => row_noun.take().map(|noun| choice(noun, false, row)),
                _ => None,
            };
            steps.push(Step {
                name: name_of(control, from),
                under: telling_heading(control, from).filter(|_| record.is_none()),
                control: Control {
                    href: control.href.as_deref().map(from_path),
                    outcome: Outcome::default(),
                    ..control.clone()
                },
                record,
                only_find: step.only_find || control.outcome.wrote,
            });
        }
        let is_reached = steps.last().is_none_or(|last| !last.only_find);
        let form = self.form(plan).filter(|_| is_reached);
        let end = route.last().map_or(Some(&plan.start), |last| last.to.as_ref());
        let has_record = steps.iter().any(|step| step.record.is_some());
        let end = end.filter(|_| is_reached && form.is_none());
        Instructions {
            start: from_path(&plan.start.url),
            signs: end.map(|end| self.signs(end, has_record)).unwrap_or_default(),
            confirm: plan.confirming_button().map(general_name),
            steps,
            form,
        }
    }

    fn form(&self, plan: &Plan) -> Option<FormStep> {
        let form = plan.form()?;
        let buttons = match plan.stored_button() {
            Ok(button) => Vec::from_iter(button),
            Err(_) => {
                form.submit_buttons.iter().filter(|name| !is_way_out(name)).cloned().collect()
            }
        };
        let field = |field: &Field| Field {
            options: field.options.clone().filter(|options| {
                (2..=MOST_CHOICES).contains(&options.len())
                    && !options.contains(&field.label)
                    && !self.known.are_chosen_in(field)
            }),
            ..field.clone()
        };
        Some(FormStep {
            title: form.title.clone(),
            is_dialog: form.is_dialog,
            fields: form.fields.iter().map(field).collect(),
            buttons: buttons.iter().map(|name| general_name(name)).collect(),
            ..FormStep::default()
        })
    }

    /// A record's page has the record's own headings, so only its controls tell.
    fn signs(&self, end: &State, has_record: bool) -> Vec<String> {
        let is_own = |one: &&Control| {
            !(one.navigation || one.inline || one.unnamed)
                && row_of(one, &end.collections).is_none()
                && list_of(one, end).is_none()
                && self.samples.noun_of(one, end).is_none()
        };
        let headings = end.headings.iter().filter(|_| !has_record).take(MOST_SIGNS / 2);
        let names = headings.chain(end.controls.iter().filter(is_own).map(|one| &one.name));
        names.take(MOST_SIGNS).map(|name| general_name(name)).collect()
    }
}

/// What an article calls a control. A number stays if it tells the control from another, as in "Tier 2".
fn name_of(control: &Control, from: &State) -> String {
    let name = general_name(&control.name);
    let is_other_number = |other: &Control| {
        general_name(&other.name) == name
            && ![&name, &unquoted(&control.name)].contains(&&unquoted(&other.name))
    };
    if from.controls.iter().any(is_other_number) { unquoted(&control.name) } else { name }
}

/// The heading that tells a control from the others of its name, if it has any.
fn telling_heading(control: &Control, from: &State) -> Option<String> {
    let is_namesake = |other: &&Control| other.name == control.name && !other.navigation;
    let namesakes: Vec<_> = from.controls.iter().filter(is_namesake).collect();
    let is_rival = |other: &&Control| {
        *other != control && (other.href.is_none() || other.href != control.href)
    };
    heading_of(control, &namesakes, &from.headings)
        .filter(|_| !control.navigation && namesakes.iter().any(is_rival))
}
