//! From quads back to model types.

use std::collections::{BTreeMap, HashMap};
use std::str::FromStr;

use oxigraph::model::{NamedNode, Term};
use serde::de::DeserializeOwned;

use super::sparql::term_text;
use super::vocab::{self as v, Name, Node};
use super::{Bind, Graph, Row, StoreError, query_file};
use crate::model::{
    Address, Change, Collection, Control, ControlId, Field, Form, Item, Locator, Outcome, Skip,
    State, StateId, Target, TemplateId,
};

/// How much of a state to read, beyond its URL, titles and headings.
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    pub controls: bool,
    pub forms: bool,
    /// Its text and collections.
    pub content: bool,
}

impl Parts {
    pub const HEAD: Self = Self { controls: false, forms: false, content: false };
    pub const CONTROLS: Self = Self { controls: true, ..Self::HEAD };
    pub const FORMS: Self = Self { forms: true, ..Self::HEAD };
    pub const CONTENT: Self = Self { content: true, ..Self::HEAD };
    pub const ALL: Self = Self { controls: true, forms: true, content: true };

    fn properties(self) -> Vec<Name> {
        let mut all = vec![v::KIND, v::URL, v::LABEL, v::TITLE, v::WITHIN, v::HEADINGS];
        all.extend([v::STATUS, v::ERROR]);
        if self.controls {
            all.extend([v::CONTROL_ORDER, v::TEMPLATE, v::LANGUAGE, v::SENDS, v::NOTES]);
        }
        if self.forms {
            all.push(v::FORM_ORDER);
        }
        if self.content {
            all.extend([v::TEXT, v::COLLECTION_ORDER]);
        }
        all
    }
}

/// A control, with the state that it is known to lead to.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub control: Control,
    pub leads_to: Option<StateId>,
    /// Why the address that it points at was not visited.
    pub unvisited: Option<Skip>,
}

/// The facts about one node.
#[derive(Default)]
struct Record(Vec<(NamedNode, Term)>);

impl Record {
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

    /// The members that a list of ids names, in its order.
    fn pick<T: Clone>(&self, property: Name, all: &HashMap<String, T>) -> Vec<T> {
        self.ids(property).iter().filter_map(|id| all.get(id).cloned()).collect()
    }
}

fn records(rows: &[Row]) -> BTreeMap<String, Record> {
    let mut records = BTreeMap::<String, Record>::new();
    for row in rows {
        if let (Some(Term::NamedNode(name)), Some(value)) =
            (row.0.get("property"), row.0.get("value"))
        {
            records.entry(row.text("node")).or_default().0.push((name.clone(), value.clone()));
        }
    }
    records
}

impl Graph {
    /// The ids of all states, sorted.
    pub fn state_ids(&self) -> Result<Vec<StateId>, StoreError> {
        let rows = self.select(query_file!("states"), &[])?;
        let mut ids: Vec<_> = rows.iter().map(|row| StateId(row.text("state"))).collect();
        ids.sort();
        Ok(ids)
    }

    /// Reads those of these states that exist.
    pub fn states<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a StateId>,
        parts: Parts,
    ) -> Result<BTreeMap<StateId, State>, StoreError> {
        let binds =
            [self.bind("node", Node::State, ids), Bind::names("property", &parts.properties())];
        let records = records(&self.select(query_file!("properties"), &binds)?);
        let members =
            |order| records.values().flat_map(|record| record.ids(order)).collect::<Vec<_>>();
        let control_ids: Vec<_> = members(v::CONTROL_ORDER).into_iter().map(ControlId).collect();
        let controls = self.controls(&control_ids)?.into_iter();
        let controls = controls.map(|(id, resolved)| (id.0, resolved.control)).collect();
        let forms = self.wholes(Node::Form, v::FIELD, &members(v::FORM_ORDER), form)?;
        let collections =
            self.wholes(Node::Collection, v::ITEM, &members(v::COLLECTION_ORDER), collection)?;
        let states = records.into_iter().map(|(id, record)| {
            let state = State {
                id: StateId(id),
                kind: record.typed(v::KIND).unwrap_or_default(),
                url: record.text(v::URL),
                label: record.text(v::LABEL),
                title: record.text(v::TITLE),
                within: record.optional(v::WITHIN).map(StateId),
                template: record.optional(v::TEMPLATE).map(TemplateId),
                language: record.optional(v::LANGUAGE),
                headings: record.lines(v::HEADINGS),
                text: record.lines(v::TEXT),
                controls: record.pick(v::CONTROL_ORDER, &controls),
                forms: record.pick(v::FORM_ORDER, &forms),
                collections: record.pick(v::COLLECTION_ORDER, &collections),
                status: record.parsed(v::STATUS),
                error: record.optional(v::ERROR),
                sends: record.lines(v::SENDS),
                notes: record.lines(v::NOTES),
            };
            (state.id.clone(), state)
        });
        Ok(states.collect())
    }

    /// Reads those of these controls that exist.
    pub fn controls<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a ControlId>,
    ) -> Result<BTreeMap<ControlId, Resolved>, StoreError> {
        let binds = [self.bind("node", Node::Control, ids)];
        let found = records(&self.select(query_file!("describe"), &binds)?);
        let targets = found.values().filter_map(|record| record.optional(v::TARGET));
        let binds = [
            self.bind("node", Node::Address, targets),
            Bind::names("property", &[v::URL, v::SKIPPED]),
        ];
        let addresses = records(&self.select(query_file!("properties"), &binds)?);
        let controls = found.into_iter().map(|(id, record)| {
            let target = record.optional(v::TARGET).map(|id| {
                let address = addresses.get(&id).and_then(|address| address.typed(v::URL));
                address.map_or(Target::State(StateId(id)), Target::Address)
            });
            let leads_to = record.optional(v::LEADS_TO).map(StateId);
            let unvisited =
                record.optional(v::TARGET).and_then(|id| addresses.get(&id)?.typed(v::SKIPPED));
            (ControlId(id), Resolved { control: control(&record, target), leads_to, unvisited })
        });
        Ok(controls.collect())
    }

    /// Reads forms with their fields, or collections with their items.
    fn wholes<T>(
        &self,
        kind: Node,
        member: Name,
        ids: &[String],
        build: fn(&Record, &[&Record]) -> T,
    ) -> Result<HashMap<String, T>, StoreError> {
        let wholes =
            records(&self.select(query_file!("describe"), &[self.bind("node", kind, ids)])?);
        let binds = [self.bind("whole", kind, ids), Bind::names("member", &[member])];
        let members = records(&self.select(query_file!("members"), &binds)?);
        let built = wholes.into_iter().map(|(id, record)| {
            let own = record.0.iter().filter(|(name, _)| *name == member);
            let mut own: Vec<_> =
                own.filter_map(|(_, node)| members.get(&term_text(node))).collect();
            own.sort_by_cached_key(|member| member.parsed::<usize>(v::POSITION));
            (id, build(&record, &own))
        });
        Ok(built.collect())
    }

    /// The root and what is known of each address: all of the graph but its states.
    pub(super) fn places(&self) -> Result<Change, StoreError> {
        let mut change = Change { root: self.root().cloned(), ..Change::default() };
        for record in records(&self.select(query_file!("addresses"), &[])?).values() {
            let Some(address) = record.typed::<Address>(v::URL) else { continue };
            if let Some(state) = record.optional(v::SHOWS) {
                change.addresses.push((address, StateId(state)));
            } else if let Some(reason) = record.typed(v::SKIPPED) {
                change.unvisited.push((address, reason));
            }
        }
        change.addresses.sort();
        change.unvisited.sort();
        Ok(change)
    }

    /// The whole graph, as the one change that would make it. States and addresses are sorted.
    pub fn contents(&self) -> Result<Change, StoreError> {
        let mut change = self.places()?;
        for ids in self.state_ids()?.chunks(BATCH) {
            change.states.extend(self.states(ids, Parts::ALL)?.into_values());
        }
        Ok(change)
    }
}

/// How many states are read at once where all are wanted.
pub(super) const BATCH: usize = 32;

fn control(record: &Record, target: Option<Target>) -> Control {
    Control {
        kind: record.typed(v::KIND).unwrap_or_default(),
        role: record.text(v::ROLE),
        tag: record.text(v::TAG),
        name: record.text(v::LABEL),
        unnamed: record.flag(v::UNNAMED),
        hint: record.optional(v::COMMENT),
        context: record.lines(v::CONTEXT),
        navigation: record.flag(v::NAVIGATION),
        inline: record.flag(v::INLINE),
        hover: record.flag(v::HOVER),
        href: record.optional(v::HREF),
        accept: record.optional(v::ACCEPT),
        locator: Locator { test_id: record.optional(v::TEST_ID), css: record.text(v::SELECTOR) },
        outcome: Outcome {
            target,
            predicted: record.flag(v::PREDICTED),
            skipped: record.typed(v::SKIPPED),
            sends: record.lines(v::SENDS),
            note: record.optional(v::NOTES),
            wrote: record.flag(v::WROTE),
        },
    }
}

fn form(record: &Record, fields: &[&Record]) -> Form {
    let field = |record: &&Record| Field {
        label: record.text(v::LABEL),
        kind: record.text(v::KIND),
        name: record.optional(v::VALUE_NAME),
        required: record.flag(v::VALUE_REQUIRED),
        options: record.optional(v::OPTION_COUNT).map(|_| record.lines(v::OPTIONS)),
        value: record.optional(v::DEFAULT_VALUE),
        accept: record.optional(v::ACCEPT),
        selector: record.optional(v::SELECTOR),
        placeholder: record.text(v::PLACEHOLDER),
    };
    Form {
        title: record.text(v::TITLE),
        is_dialog: record.flag(v::DIALOG),
        secondary: record.flag(v::SECONDARY),
        fields: fields.iter().map(field).collect(),
        submit_buttons: record.lines(v::SUBMIT_BUTTONS),
        submit_selector: record.optional(v::SUBMIT_SELECTOR),
        method: record.optional(v::HTTP_METHOD),
    }
}

fn collection(record: &Record, items: &[&Record]) -> Collection {
    let item = |record: &&Record| Item {
        text: record.text(v::TEXT),
        cells: record.lines(v::CELLS),
        level: record.parsed(v::LEVEL),
    };
    Collection {
        kind: record.text(v::KIND),
        title: record.text(v::TITLE),
        columns: record.lines(v::COLUMNS),
        count: record.parsed(v::NUMBER_OF_ITEMS).unwrap_or_default(),
        items: items.iter().map(item).collect(),
    }
}
