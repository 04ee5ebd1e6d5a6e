//! Actions as the quads of `graph:actions`.
//!
//! They share no property with other nodes, so a query about controls or fields finds no action.

use oxigraph::model::{Literal, NamedNode, NamedNodeRef, NamedOrBlankNode, NamedOrBlankNodeRef};
use oxigraph::model::{Quad, Term, TermRef};
use oxigraph::store::Store;

use super::encode::{number, quad, variant};
use super::vocab::{self as v, Name, Names, Node};
use super::{Graph, Parts, StoreError};
use crate::model::{Action, Input, State, Trigger};

const CLASSES: [Name; 2] = [v::ACTION_CLASS, v::INPUT_CLASS];

const PROPERTIES: [Name; 22] = [
    v::ACTION_ID,
    v::NAME,
    v::ACTION_KIND,
    v::AREA,
    v::URL_PATTERN,
    v::WRITES,
    v::SECONDARY_ACTION,
    v::REQUEST,
    v::RECORD_NOUN,
    v::RECORD_PATTERN,
    v::RECORD_REQUIRED,
    v::RECORD_LIST,
    v::OFFERED_ON,
    v::PERFORMED_ON,
    v::TRIGGER,
    v::BUTTON,
    v::INPUT,
    v::INPUT_POSITION,
    v::INPUT_LABEL,
    v::INPUT_KIND,
    v::INPUT_REQUIRED,
    v::INPUT_OPTIONS,
];

type Quads = Box<dyn Iterator<Item = Result<Quad, StoreError>>>;

impl Graph {
    /// Like `facts`, for `graph:actions`. Actions that are not stored are derived only when the
    /// pattern could match them.
    pub fn action_facts(
        &self,
        subject: Option<NamedOrBlankNodeRef>,
        property: Option<NamedNodeRef>,
        value: Option<TermRef>,
    ) -> Quads {
        let is_ours = |node: NamedOrBlankNodeRef| match node.into_owned() {
            NamedOrBlankNode::NamedNode(node) => {
                [Node::Action, Node::Input].iter().any(|&it| self.names.id_if(it, &node).is_some())
            }
            NamedOrBlankNode::BlankNode(_) => false,
        };
        let is_class = value.is_none_or(|value| CLASSES.iter().any(|&class| value == class.into()));
        let fits = |property| PROPERTIES.contains(&property) || (property == v::TYPE && is_class);
        if !(property.is_none_or(fits) && subject.is_none_or(is_ours)) {
            return Box::new(std::iter::empty());
        }
        match self.action_store() {
            Ok(store) => {
                let quads =
                    store.quads_for_pattern(subject, property, value, Some(v::ACTIONS.into()));
                Box::new(quads.map(|quad| Ok(quad?)))
            }
            Err(error) => Box::new(std::iter::once(Err(error))),
        }
    }

    /// The graph's own store if that has its actions, else one in memory.
    fn action_store(&self) -> Result<&Store, StoreError> {
        if self.derived_actions.get().is_none() {
            let mut derived = None;
            if !self.has_stored_actions()? {
                derived.insert(Store::new()?).extend(self.action_quads(self.actions()?)?)?;
            }
            self.derived_actions.get_or_init(|| derived);
        }
        Ok(self.derived_actions.get().and_then(Option::as_ref).unwrap_or(&self.store))
    }

    pub(super) fn action_quads(&self, actions: &[Action]) -> Result<Vec<Quad>, StoreError> {
        let states = self.states(actions.iter().map(|action| &action.state), Parts::FORMS)?;
        let mut quads = Vec::new();
        for action in actions {
            let node = self.names.node(Node::Action, &action.id);
            let mut facts = describe_action(&self.names, action, states.get(&action.state));
            for (position, input) in (1..).zip(&action.inputs) {
                let part = self.names.node(Node::Input, &format!("{}.{}", action.id, input.name));
                quads.extend(facts_of(&part, describe_input(input, position)));
                facts.push((v::INPUT, Some(part.into())));
            }
            quads.extend(facts_of(&node, facts));
        }
        Ok(quads)
    }
}

/// Properties with their values. One with no value is left out.
type Facts = Vec<(Name, Option<Term>)>;

fn facts_of(node: &NamedNode, facts: Facts) -> impl Iterator<Item = Quad> {
    facts.into_iter().filter_map(|(property, value)| Some(quad(v::ACTIONS, node, property, value?)))
}

fn text(text: &str) -> Option<Term> {
    (!text.is_empty()).then(|| Literal::from(text).into())
}

fn flag(set: bool) -> Option<Term> {
    set.then(|| Literal::from(true).into())
}

/// `state` is the one at which the action is carried out.
fn describe_action(names: &Names, action: &Action, state: Option<&State>) -> Facts {
    let node = |kind, id: &str| Some(Term::from(names.node(kind, id)));
    let (trigger, button) = match &action.trigger {
        Trigger::Read => (None, None),
        Trigger::Control(control) => (node(Node::Control, &control.id().0), None),
        Trigger::Form { position, button } => {
            let form = state.and_then(|state| state.forms.get(*position));
            (form.and_then(|form| node(Node::Form, &form.id())), button.as_deref())
        }
    };
    let mut facts = vec![
        (v::TYPE, Some(v::ACTION_CLASS.into())),
        (v::ACTION_ID, text(&action.id)),
        (v::NAME, text(&action.name)),
        (v::ACTION_KIND, Some(variant(action.kind).into())),
        (v::AREA, text(&action.area)),
        (v::URL_PATTERN, text(&action.pattern.to_string())),
        (v::WRITES, flag(action.writes)),
        (v::SECONDARY_ACTION, flag(action.secondary)),
        (v::REQUEST, action.request.as_deref().and_then(text)),
        (v::PERFORMED_ON, node(Node::State, &action.state.0)),
        (v::TRIGGER, trigger),
        (v::BUTTON, button.and_then(text)),
    ];
    facts.extend(action.states.iter().map(|id| (v::OFFERED_ON, node(Node::State, &id.0))));
    if let Some(record) = &action.record {
        facts.extend([
            (v::RECORD_NOUN, text(&record.noun)),
            (v::RECORD_PATTERN, record.pattern.as_ref().and_then(|it| text(&it.to_string()))),
            (v::RECORD_REQUIRED, flag(record.required)),
        ]);
        facts.extend(record.lists.iter().map(|id| (v::RECORD_LIST, node(Node::State, &id.0))));
    }
    facts
}

fn describe_input(Input { name, field }: &Input, position: usize) -> Facts {
    vec![
        (v::TYPE, Some(v::INPUT_CLASS.into())),
        (v::NAME, text(name)),
        (v::INPUT_POSITION, Some(number(position).into())),
        (v::INPUT_LABEL, text(&field.label)),
        (v::INPUT_KIND, text(&field.kind)),
        (v::INPUT_REQUIRED, flag(field.required)),
        (v::INPUT_OPTIONS, field.options.as_ref().and_then(|all| text(&v::join_lines(all)))),
    ]
}
