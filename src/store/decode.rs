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
    Address, Change, Collection, Control, Field, Form, Item, Locator, Outcome, State, StateId,
    Target, TemplateId,
};

/// What a [`Head`] is made from.
const HEAD: [Name; 14] = [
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
    v::FORM_ORDER,
    v::COLLECTION_ORDER,
];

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
    pub(super) fn decode_heads(&self, ids: &[&str]) -> Result<ById<Head>, StoreError> {
        let binds = [self.bind("node", Node::State, ids), Bind::names("property", &HEAD)];
        let records = records(&self.select(query_file!("properties"), &binds)?);
        Ok(records
            .into_iter()
            .map(|(id, record)| (id.clone(), head(StateId(id), &record)))
            .collect())
    }

    pub(super) fn decode_controls(&self, ids: &[&str]) -> Result<ById<Control>, StoreError> {
        let binds = [self.bind("node", Node::Control, ids)];
        let found = records(&self.select(query_file!("describe"), &binds)?);
        let targets = found.values().filter_map(|record| record.optional(v::TARGET));
        let urls = self.values(Node::Address, targets, v::URL)?;
        let controls = found.into_iter().map(|(id, record)| {
            let target = record.optional(v::TARGET).map(|id| {
                let address =
                    urls.get(&id).and_then(|url| serde_json::from_value(url.as_str().into()).ok());
                address.map_or(Target::State(StateId(id)), Target::Address)
            });
            (id, control(&record, target))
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
        build: fn(&Record, &[&Record]) -> T,
    ) -> Result<ById<T>, StoreError> {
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
    pub fn places(&self) -> Result<Change, StoreError> {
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
}

fn head(id: StateId, record: &Record) -> Head {
    let state = State {
        id,
        kind: record.typed(v::KIND).unwrap_or_default(),
        url: record.text(v::URL),
        label: record.text(v::LABEL),
        title: record.text(v::TITLE),
        within: record.optional(v::WITHIN).map(StateId),
        template: record.optional(v::TEMPLATE).map(TemplateId),
        language: record.optional(v::LANGUAGE),
        headings: record.lines(v::HEADINGS),
        status: record.parsed(v::STATUS),
        error: record.optional(v::ERROR),
        sends: record.lines(v::SENDS),
        notes: record.lines(v::NOTES),
        ..State::default()
    };
    Head { state, forms: record.ids(v::FORM_ORDER), collections: record.ids(v::COLLECTION_ORDER) }
}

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
