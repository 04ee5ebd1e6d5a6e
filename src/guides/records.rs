//! Telling the pages of sample records from an app's own pages, and what each record is called.

use std::collections::{BTreeMap, HashMap, HashSet};

use url::Url;

use crate::actions::{Wording, steady_key};
use crate::model::{ActionType, Address, Collection, Control, State};
use crate::query::LoadedGraph;

pub struct SampleRecords<'a> {
    /// The noun of the record at each address.
    nouns: HashMap<Address, String>,
    /// The writer's nouns, by the names of records.
    named: &'a BTreeMap<String, String>,
}

impl<'a> SampleRecords<'a> {
    /// A row's first link leads to a record if an action takes records at such URLs. A record that is
    /// alone of its kind has no URL pattern, but its list is named for something that can be created.
    pub fn of(graph: &LoadedGraph, site: &Url, named: &'a BTreeMap<String, String>) -> Self {
        let wording = Wording::new(graph.states.values().filter(|state| state.within.is_none()));
        let last_noun =
            |text: &str| steady_key(text).rsplit(' ').next().map(|it| wording.singular(it));
        let creating =
            graph.actions.iter().filter(|it| it.kind == ActionType::Create && !it.secondary);
        let created: HashSet<_> = creating.filter_map(|action| last_noun(&action.name)).collect();
        let kinds = graph.actions.iter().filter_map(|action| action.record.as_ref());
        let patterns: Vec<_> =
            kinds.filter_map(|kind| Some((kind.pattern.as_ref()?, kind))).collect();
        let mut nouns = HashMap::new();
        for state in graph.states.values() {
            for list in &state.collections {
                let is_plural = |noun: &String| !steady_key(&list.title).ends_with(noun.as_str());
                let by_title =
                    last_noun(&list.title).filter(|it| created.contains(it) && is_plural(it));
                let links = list.items.iter().filter_map(|row| row.links.first());
                for link in
                    links.filter(|link| !wording.is_command(&link.text) || link.text.contains(' '))
                {
                    let Ok(url) = Url::parse(&link.href) else { continue };
                    let fitting = patterns.iter().filter(|(pattern, kind)| {
                        kind.lists.contains(&state.id) && pattern.captures(&url, site).is_some()
                    });
                    let by_pattern = fitting.min_by_key(|(pattern, _)| pattern.variables().count());
                    // One pattern, such as `/{user}`, may be for several kinds of record.
                    match (by_title.as_ref().filter(|_| is_named_for(&url, &link.text)), by_pattern)
                    {
                        (Some(noun), _) => drop(nouns.insert(Address::of(&url), noun.clone())),
                        (None, Some((_, kind))) => {
                            nouns.entry(Address::of(&url)).or_insert_with(|| kind.noun.clone());
                        }
                        (None, None) => {}
                    }
                }
            }
        }
        Self { nouns, named }
    }

    /// What a control is called as a record, if it leads to one by the record's own name.
    pub fn noun_of(&self, control: &Control, from: &State) -> Option<&String> {
        let noun = || {
            let noun = self.nouns.get(&Address::parse(control.href.as_ref()?)?)?;
            let is_in_row =
                from.collections.iter().flat_map(|list| &list.items).any(|row| {
                    row.links.iter().any(|link| Some(&link.href) == control.href.as_ref())
                });
            let is_named =
                Url::parse(control.href.as_ref()?).is_ok_and(|it| is_named_for(&it, &control.name));
            ((is_in_row && !control.navigation) || is_named).then_some(noun)
        };
        self.named.get(&control.name).or_else(noun)
    }
}

/// Whether a link's text is the end of its path, as a record's name often is.
fn is_named_for(url: &Url, text: &str) -> bool {
    !text.is_empty() && url.path().trim_end_matches('/').ends_with(&format!("/{text}"))
}

/// The list of a state in which a link names a row. A feed also has such links, so the list with the
/// shortest such row is taken.
pub fn list_of<'s>(control: &Control, from: &'s State) -> Option<&'s Collection> {
    let rows =
        from.collections.iter().flat_map(|list| list.items.iter().map(move |row| (list, row)));
    let named =
        rows.filter(|(_, row)| row.links.first().map(|link| &link.href) == control.href.as_ref());
    named.filter(|_| control.href.is_some()).min_by_key(|(_, row)| row.line().len()).map(|it| it.0)
}
