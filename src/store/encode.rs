//! Encodes model types as quads. Fields with default values are left out.

use std::time::SystemTime;

use oxigraph::model::vocab::xsd;
use oxigraph::model::{Literal, NamedNode, Quad, Term};
use serde::{Deserialize, Serialize};

use super::vocab::{self as v, Name, Names, Node};
use crate::model::{Address, Collection, Control, Form, State, Target, variant_name};

pub fn quad(graph: Name, subject: &NamedNode, property: Name, value: impl Into<Term>) -> Quad {
    Quad::new(subject.clone(), property, value, graph)
}

pub fn number(value: usize) -> Literal {
    Literal::from(value as u64)
}

pub fn time(at: SystemTime) -> Literal {
    Literal::new_typed_literal(humantime::format_rfc3339_seconds(at).to_string(), xsd::DATE_TIME)
}

/// The name of an enum's variant, as serde spells it.
pub fn variant(value: impl Serialize) -> Literal {
    Literal::from(variant_name(value))
}

/// The literal that keeps the order of a state's controls, forms or collections.
pub fn order(ids: &[String]) -> Literal {
    Literal::from(ids.join(" "))
}

/// Collects the crawled facts about one node.
struct Facts<'a> {
    node: NamedNode,
    out: &'a mut Vec<Quad>,
}

impl Facts<'_> {
    fn put(&mut self, property: Name, value: impl Into<Term>) -> &mut Self {
        self.out.push(quad(v::CRAWL, &self.node, property, value));
        self
    }

    fn maybe(&mut self, property: Name, value: Option<impl Into<Term>>) -> &mut Self {
        match value {
            Some(value) => self.put(property, value),
            None => self,
        }
    }

    /// Adds the JSON literal that holds the whole node, for quick reading.
    fn pack(&mut self, whole: &impl Serialize) -> &mut Self {
        let json = serde_json::to_string(whole).unwrap_or_default();
        self.out.push(quad(v::DERIVED, &self.node, v::PACKED, Literal::from(json)));
        self
    }

    fn optional(&mut self, property: Name, text: &Option<String>) -> &mut Self {
        self.maybe(property, text.as_deref().map(Literal::from))
    }

    fn text(&mut self, property: Name, text: &str) -> &mut Self {
        self.maybe(property, (!text.is_empty()).then(|| Literal::from(text)))
    }

    fn flag(&mut self, property: Name, set: bool) -> &mut Self {
        self.maybe(property, set.then(|| Literal::from(true)))
    }

    fn lines(&mut self, property: Name, entries: &[String]) -> &mut Self {
        self.maybe(property, (!entries.is_empty()).then(|| Literal::from(v::join_lines(entries))))
    }
}

/// The ids of a state's controls, forms and collections, in order.
pub struct Members {
    pub controls: Vec<String>,
    pub forms: Vec<String>,
    pub collections: Vec<String>,
}

impl Members {
    pub fn of(state: &State) -> Self {
        Self {
            controls: state.controls.iter().map(|control| control.id().0).collect(),
            forms: state.forms.iter().map(Form::id).collect(),
            collections: state.collections.iter().map(Collection::id).collect(),
        }
    }
}

/// A state less its text and controls, with the ids of its forms and collections in their place.
#[derive(Serialize, Deserialize)]
pub struct Head {
    pub state: State,
    pub forms: Vec<String>,
    pub collections: Vec<String>,
}

impl Head {
    fn of(state: &State, members: &Members) -> Self {
        let state = State {
            id: state.id.clone(),
            url: state.url.clone(),
            label: state.label.clone(),
            title: state.title.clone(),
            within: state.within.clone(),
            template: state.template.clone(),
            language: state.language.clone(),
            headings: state.headings.clone(),
            text: Vec::new(),
            controls: Vec::new(),
            forms: Vec::new(),
            collections: Vec::new(),
            error: state.error.clone(),
            sends: state.sends.clone(),
            notes: state.notes.clone(),
            script_errors: state.script_errors.clone(),
            failed_requests: state.failed_requests.clone(),
            ..*state
        };
        Self { state, forms: members.forms.clone(), collections: members.collections.clone() }
    }
}

impl Names {
    pub fn address(&self, address: &Address) -> NamedNode {
        self.node(Node::Address, &address.id())
    }

    pub fn target(&self, target: &Target) -> NamedNode {
        match target {
            Target::Address(address) => self.address(address),
            Target::State(state) => self.node(Node::State, &state.0),
        }
    }

    pub fn put_address(&self, address: &Address, out: &mut Vec<Quad>) {
        Facts { node: self.address(address), out }
            .put(v::TYPE, v::ADDRESS_CLASS)
            .text(v::URL, address.as_str());
    }

    pub fn put_state(&self, state: &State, members: &Members, out: &mut Vec<Quad>) {
        let mut facts = Facts { node: self.node(Node::State, &state.id.0), out };
        facts
            .pack(&Head::of(state, members))
            .put(v::TYPE, v::STATE_CLASS)
            .put(v::KIND, variant(state.kind))
            .text(v::URL, &state.url)
            .text(v::LABEL, &state.label)
            .text(v::TITLE, &state.title)
            .maybe(v::WITHIN, state.within.as_ref().map(|id| self.node(Node::State, &id.0)))
            .maybe(v::TEMPLATE, state.template.as_ref().map(|id| self.node(Node::Template, &id.0)))
            .optional(v::LANGUAGE, &state.language)
            .lines(v::HEADINGS, &state.headings)
            .lines(v::TEXT, &state.text)
            .maybe(v::STATUS, state.status.map(Literal::from))
            .optional(v::ERROR, &state.error)
            .lines(v::SENDS, &state.sends)
            .lines(v::NOTES, &state.notes)
            .lines(v::SCRIPT_ERRORS, &state.script_errors)
            .lines(v::FAILED_REQUESTS, &state.failed_requests);
        for (kind, member, sequence, ids) in [
            (Node::Control, v::CONTROL, v::CONTROL_ORDER, &members.controls),
            (Node::Form, v::FORM, v::FORM_ORDER, &members.forms),
            (Node::Collection, v::COLLECTION, v::COLLECTION_ORDER, &members.collections),
        ] {
            facts.maybe(sequence, (!ids.is_empty()).then(|| order(ids)));
            for id in ids {
                facts.put(member, self.node(kind, id));
            }
        }
    }

    pub fn put_control(&self, id: &str, control: &Control, out: &mut Vec<Quad>) {
        let outcome = &control.outcome;
        let target = outcome.target.as_ref().map(|target| self.target(target));
        Facts { node: self.node(Node::Control, id), out }
            .pack(control)
            .put(v::TYPE, v::CONTROL_CLASS)
            .put(v::KIND, variant(control.kind))
            .text(v::ROLE, &control.role)
            .text(v::TAG, &control.tag)
            .text(v::LABEL, &control.name)
            .flag(v::UNNAMED, control.unnamed)
            .optional(v::COMMENT, &control.hint)
            .lines(v::CONTEXT, &control.context)
            .flag(v::NAVIGATION, control.navigation)
            .flag(v::INLINE, control.inline)
            .flag(v::HOVER, control.hover)
            .maybe(v::GESTURE, control.gesture.map(variant))
            .maybe(v::TIMES, control.times.map(|times| Literal::from(i64::from(times))))
            .optional(v::HREF, &control.href)
            .optional(v::ACCEPT, &control.accept)
            .optional(v::TEST_ID, &control.locator.test_id)
            .text(v::SELECTOR, &control.locator.css)
            .maybe(v::TARGET, target)
            .flag(v::PREDICTED, outcome.predicted)
            .flag(v::WROTE, outcome.wrote)
            .maybe(v::SKIPPED, outcome.skipped.map(variant))
            .lines(v::SENDS, &outcome.sends)
            .optional(v::NOTES, &outcome.note);
    }

    pub fn put_form(&self, id: &str, form: &Form, out: &mut Vec<Quad>) {
        let form_node = self.node(Node::Form, id);
        Facts { node: form_node.clone(), out }
            .pack(form)
            .put(v::TYPE, v::FORM_CLASS)
            .text(v::TITLE, &form.title)
            .flag(v::DIALOG, form.is_dialog)
            .flag(v::SECONDARY, form.secondary)
            .lines(v::SUBMIT_BUTTONS, &form.submit_buttons)
            .optional(v::SUBMIT_SELECTOR, &form.submit_selector)
            .optional(v::HTTP_METHOD, &form.method)
            .optional(v::FORM_TARGET, &form.target);
        for (position, field) in (1..).zip(&form.fields) {
            let node = self.node(Node::Field, &format!("{id}.{position}"));
            out.push(quad(v::CRAWL, &form_node, v::FIELD, node.clone()));
            let constraints = &field.constraints;
            Facts { node, out }
                .put(v::TYPE, v::FIELD_CLASS)
                .put(v::POSITION, number(position))
                .text(v::LABEL, &field.label)
                .text(v::KIND, &field.kind)
                .optional(v::VALUE_NAME, &field.name)
                .flag(v::VALUE_REQUIRED, field.required)
                .maybe(v::OPTION_COUNT, field.options.as_ref().map(|all| number(all.len())))
                .lines(v::OPTIONS, field.options.as_deref().unwrap_or_default())
                .optional(v::DEFAULT_VALUE, &field.value)
                .optional(v::ACCEPT, &field.accept)
                .optional(v::SELECTOR, &field.selector)
                .text(v::PLACEHOLDER, &field.placeholder)
                .optional(v::VALUE_PATTERN, &constraints.pattern)
                .optional(v::MIN_VALUE, &constraints.min)
                .optional(v::MAX_VALUE, &constraints.max)
                .maybe(v::MIN_LENGTH, constraints.min_length.map(Literal::from))
                .maybe(v::MAX_LENGTH, constraints.max_length.map(Literal::from))
                .flag(v::MULTIPLE_VALUES, constraints.multiple);
        }
    }

    pub fn put_collection(&self, id: &str, collection: &Collection, out: &mut Vec<Quad>) {
        let collection_node = self.node(Node::Collection, id);
        Facts { node: collection_node.clone(), out }
            .pack(collection)
            .put(v::TYPE, v::COLLECTION_CLASS)
            .text(v::KIND, &collection.kind)
            .text(v::TITLE, &collection.title)
            .lines(v::COLUMNS, &collection.columns)
            .text(v::SHAPE, &collection.shape)
            .flag(v::SECONDARY, collection.secondary)
            .put(v::NUMBER_OF_ITEMS, number(collection.count));
        for (position, item) in (1..).zip(&collection.items) {
            let node = self.node(Node::Item, &format!("{id}.{position}"));
            out.push(quad(v::CRAWL, &collection_node, v::ITEM, node.clone()));
            let links = item.links.iter().map(|link| (link.href.clone(), link.text.clone()));
            let (hrefs, texts): (Vec<_>, Vec<_>) = links.unzip();
            Facts { node, out }
                .put(v::POSITION, number(position))
                .text(v::TEXT, &item.text)
                .lines(v::CELLS, &item.cells)
                .lines(v::LINKS, &hrefs)
                .lines(v::LINK_TEXTS, &texts)
                .maybe(v::LEVEL, item.level.map(Literal::from));
        }
    }
}
