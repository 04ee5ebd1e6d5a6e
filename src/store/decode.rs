//! From quads back to model types.

use std::collections::BTreeMap;
use std::str::FromStr;

use oxigraph::model::{NamedNode, Term};
use serde::de::DeserializeOwned;

use super::encode::Head;
use super::read::ById;
use super::sparql::term_text;
use super::vocab::{self as v, Name, Node};
use super::{Bind, Graph, Row, StoreError, query_file};
use crate::model::{
    Address, Change, Collection, Constraints, Control, Field, Form, Item, Link, Locator, Outcome,
    State, StateId, Target, TemplateId,
};

/// The properties that a [`Head`] is decoded from.
const HEAD: [Name; 16] = [
    v::KIND,
    v::URL,
    v::LABEL,
    v::TITLE,
    v::WITHIN,
    v::TEMPLATE,
    v::LANGUAGE,
    v::HEADINGS,
    v::STATUS,
    v::ERROR,
    v::SENDS,
    v::NOTES,
    v::SCRIPT_ERRORS,
    v::FAILED_REQUESTS,
    v::FORM_ORDER,
    v::COLLECTION_ORDER,
];

/// The facts about one node.
#[derive(Default)]
struct NodeFacts(Vec<(NamedNode, Term)>);

impl NodeFacts {
    fn optional(&self, property: Name) -> Option<String> {
        self.0.iter().find(|(name, _)| *name == property).map(|(_, value)| term_text(value))
    }

    fn text(&self, property: Name) -> String {
        self.optional(property).unwrap_or_default()
    }

    fn parsed<T: FromStr>(&self, property: Name) -> Option<T> {
        self.optional(property)?.parse().ok()
    }

    fn flag(&self, property: Name) -> bool {
        self.parsed(property).unwrap_or(false)
    }

    fn typed<T: DeserializeOwned>(&self, property: Name) -> Option<T> {
        serde_json::from_value(self.optional(property)?.into()).ok()
    }

    fn lines(&self, property: Name) -> Vec<String> {
        self.optional(property).map(|literal| v::split_lines(&literal)).unwrap_or_default()
    }

    fn ids(&self, property: Name) -> Vec<String> {
        self.text(property).split_whitespace().map(str::to_owned).collect()
    }
}

fn facts_by_node(rows: &[Row]) -> BTreeMap<String, NodeFacts> {
    let mut nodes = BTreeMap::<String, NodeFacts>::new();
    for row in rows {
        if let (Some(Term::NamedNode(name)), Some(value)) =
            (row.0.get("property"), row.0.get("value"))
        {
            nodes.entry(row.text("node")).or_default().0.push((name.clone(), value.clone()));
        }
    }
    nodes
}

impl Graph {
    pub(super) fn decode_heads(&self, ids: &[&str]) -> Result<ById<Head>, StoreError> {
        let binds = [self.bind("node", Node::State, ids), Bind::names("property", &HEAD)];
        let nodes = facts_by_node(&self.select(query_file!("properties"), &binds)?);
        Ok(nodes.into_iter().map(|(id, facts)| (id.clone(), head(StateId(id), &facts))).collect())
    }

    pub(super) fn decode_controls(&self, ids: &[&str]) -> Result<ById<Control>, StoreError> {
        let binds = [self.bind("node", Node::Control, ids)];
        let found = facts_by_node(&self.select(query_file!("describe"), &binds)?);
        let targets = found.values().filter_map(|facts| facts.optional(v::TARGET));
        let urls = self.values(Node::Address, targets, v::URL)?;
        let controls = found.into_iter().map(|(id, facts)| {
            let target = facts.optional(v::TARGET).map(|id| {
                let address =
                    urls.get(&id).and_then(|url| serde_json::from_value(url.as_str().into()).ok());
                address.map_or(Target::State(StateId(id)), Target::Address)
            });
            (id, control(&facts, target))
        });
        Ok(controls.collect())
    }

    pub(super) fn decode_forms(&self, ids: &[&str]) -> Result<ById<Form>, StoreError> {
        self.wholes(Node::Form, v::FIELD, ids, form)
    }

    pub(super) fn decode_collections(&self, ids: &[&str]) -> Result<ById<Collection>, StoreError> {
        self.wholes(Node::Collection, v::ITEM, ids, collection)
    }

    /// Reads forms with their fields, or collections with their items.
    fn wholes<T>(
        &self,
        kind: Node,
        member: Name,
        ids: &[&str],
        build: fn(&NodeFacts, &[&NodeFacts]) -> T,
    ) -> Result<ById<T>, StoreError> {
        let wholes =
            facts_by_node(&self.select(query_file!("describe"), &[self.bind("node", kind, ids)])?);
        let binds = [self.bind("whole", kind, ids), Bind::names("member", &[member])];
        let members = facts_by_node(&self.select(query_file!("members"), &binds)?);
        let built = wholes.into_iter().map(|(id, facts)| {
            let own = facts.0.iter().filter(|(name, _)| *name == member);
            let mut own: Vec<_> =
                own.filter_map(|(_, node)| members.get(&term_text(node))).collect();
            own.sort_by_cached_key(|member| member.parsed::<usize>(v::POSITION));
            (id, build(&facts, &own))
        });
        Ok(built.collect())
    }

    /// The root and every visited or skipped address, as a change with no states.
    pub fn root_and_addresses(&self) -> Result<Change, StoreError> {
        let mut change = Change { root: self.root().cloned(), ..Change::default() };
        for facts in facts_by_node(&self.select(query_file!("addresses"), &[])?).values() {
            let Some(address) = facts.typed::<Address>(v::URL) else { continue };
            if let Some(state) = facts.optional(v::SHOWS) {
                change.addresses.push((address, StateId(state)));
            } else if let Some(reason) = facts.typed(v::SKIPPED) {
                change.unvisited.push((address, reason));
            }
        }
        change.addresses.sort();
        change.unvisited.sort();
        Ok(change)
    }
}

fn head(id: StateId, facts: &NodeFacts) -> Head {
    let state = State {
        id,
        kind: facts.typed(v::KIND).unwrap_or_default(),
        url: facts.text(v::URL),
        label: facts.text(v::LABEL),
        title: facts.text(v::TITLE),
        within: facts.optional(v::WITHIN).map(StateId),
        template: facts.optional(v::TEMPLATE).map(TemplateId),
        language: facts.optional(v::LANGUAGE),
        headings: facts.lines(v::HEADINGS),
        status: facts.parsed(v::STATUS),
        error: facts.optional(v::ERROR),
        sends: facts.lines(v::SENDS),
        notes: facts.lines(v::NOTES),
        script_errors: facts.lines(v::SCRIPT_ERRORS),
        failed_requests: facts.lines(v::FAILED_REQUESTS),
        ..State::default()
    };
    Head { state, forms: facts.ids(v::FORM_ORDER), collections: facts.ids(v::COLLECTION_ORDER) }
}

fn control(facts: &NodeFacts, target: Option<Target>) -> Control {
    Control {
        kind: facts.typed(v::KIND).unwrap_or_default(),
        role: facts.text(v::ROLE),
        tag: facts.text(v::TAG),
        name: facts.text(v::LABEL),
        unnamed: facts.flag(v::UNNAMED),
        hint: facts.optional(v::COMMENT),
        context: facts.lines(v::CONTEXT),
        navigation: facts.flag(v::NAVIGATION),
        inline: facts.flag(v::INLINE),
        hover: facts.flag(v::HOVER),
        gesture: facts.typed(v::GESTURE),
        times: facts.optional(v::TIMES).and_then(|times| times.parse().ok()),
        href: facts.optional(v::HREF),
        accept: facts.optional(v::ACCEPT),
        locator: Locator { test_id: facts.optional(v::TEST_ID), css: facts.text(v::SELECTOR) },
        outcome: Outcome {
            target,
            predicted: facts.flag(v::PREDICTED),
            skipped: facts.typed(v::SKIPPED),
            sends: facts.lines(v::SENDS),
            note: facts.optional(v::NOTES),
            wrote: facts.flag(v::WROTE),
        },
    }
}

fn form(facts: &NodeFacts, fields: &[&NodeFacts]) -> Form {
    let field = |facts: &&NodeFacts| Field {
        label: facts.text(v::LABEL),
        kind: facts.text(v::KIND),
        name: facts.optional(v::VALUE_NAME),
        required: facts.flag(v::VALUE_REQUIRED),
        options: facts.optional(v::OPTION_COUNT).map(|_| facts.lines(v::OPTIONS)),
        value: facts.optional(v::DEFAULT_VALUE),
        accept: facts.optional(v::ACCEPT),
        selector: facts.optional(v::SELECTOR),
        placeholder: facts.text(v::PLACEHOLDER),
        constraints: Constraints {
            pattern: facts.optional(v::VALUE_PATTERN),
            min: facts.optional(v::MIN_VALUE),
            max: facts.optional(v::MAX_VALUE),
            min_length: facts.parsed(v::MIN_LENGTH),
            max_length: facts.parsed(v::MAX_LENGTH),
            multiple: facts.flag(v::MULTIPLE_VALUES),
        },
    };
    Form {
        title: facts.text(v::TITLE),
        is_dialog: facts.flag(v::DIALOG),
        secondary: facts.flag(v::SECONDARY),
        fields: fields.iter().map(field).collect(),
        submit_buttons: facts.lines(v::SUBMIT_BUTTONS),
        submit_selector: facts.optional(v::SUBMIT_SELECTOR),
        method: facts.optional(v::HTTP_METHOD),
        target: facts.optional(v::FORM_TARGET),
    }
}

fn collection(facts: &NodeFacts, items: &[&NodeFacts]) -> Collection {
    let item = |facts: &&NodeFacts| Item {
        text: facts.text(v::TEXT),
        cells: facts.lines(v::CELLS),
        level: facts.parsed(v::LEVEL),
        links: std::iter::zip(facts.lines(v::LINK_TEXTS), facts.lines(v::LINKS))
            .map(|(text, href)| Link { text, href })
            .collect(),
    };
    Collection {
        kind: facts.text(v::KIND),
        title: facts.text(v::TITLE),
        columns: facts.lines(v::COLUMNS),
        count: facts.parsed(v::NUMBER_OF_ITEMS).unwrap_or_default(),
        items: items.iter().map(item).collect(),
        shape: facts.text(v::SHAPE),
        secondary: facts.flag(v::SECONDARY),
    }
}
