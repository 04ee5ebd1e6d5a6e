//! The records of one action: which URLs are theirs, and reading them from lists.

use url::Url;

use super::{Record, is_number};
use crate::model::{Action, Collection, Control, Item, RecordType, State, UrlTemplate, Variables};
use crate::store::{Graph, Parts, StoreError};

/// How many stored lists are read, and how many of the states that offer the action.
const LISTS: usize = 12;
const STATES: usize = 200;

#[derive(Clone, Debug)]
pub struct RecordSet {
    pub site: Url,
    /// The pages on which the action is carried out.
    pub pattern: UrlTemplate,
    pub kind: RecordType,
    /// The records that the crawl saw.
    pub stored: Vec<Record>,
    /// The states that list them, the best first, without their contents.
    pub lists: Vec<State>,
    /// Patterns whose URLs fit a record's and are none, as `/issues/new` fits `/issues/{issue}`.
    narrower: Vec<UrlTemplate>,
}

impl RecordSet {
    /// None if the action takes no record.
    pub fn load(graph: &Graph, action: &Action) -> Result<Option<Self>, StoreError> {
        let (Some(kind), Ok(site)) = (&action.record, Url::parse(&graph.report().start)) else {
            return Ok(None);
        };
        let is_narrower = |other: &&UrlTemplate| {
            kind.pattern.iter().chain([&action.pattern]).any(|own| narrows(other, own))
        };
        let patterns = graph.actions()?.iter().map(|other| &other.pattern);
        let mut narrower: Vec<_> = patterns.filter(is_narrower).cloned().collect();
        narrower.sort();
        narrower.dedup();
        let (pattern, kind) = (action.pattern.clone(), kind.clone());
        let mut set = Self { site, pattern, kind, stored: Vec::new(), lists: Vec::new(), narrower };

        let mut ids = set.kind.lists.clone();
        if set.kind.in_row {
            ids.extend(action.states.iter().filter(|id| !set.kind.lists.contains(id)).cloned());
        }
        ids.truncate(LISTS);
        for list in graph.each_state(&ids, Parts { forms: false, ..Parts::ALL }) {
            let list = list?;
            let records = match set.list_page(&list.url) {
                _ if !set.kind.in_row => set.linked(&list.collections, &list.controls),
                Some(page) => {
                    let rows = list.collections.iter().flat_map(|rows| &rows.items);
                    rows.map(|row| set.row(row, &page, &list.controls)).collect()
                }
                None => continue,
            };
            Record::merge(&mut set.stored, records);
            let State { id, url, within, .. } = list;
            set.lists.push(State { id, url, within, ..State::default() });
        }
        if !set.kind.in_row {
            let pages = graph.states(action.states.iter().take(STATES), Parts::HEAD)?;
            let seen = pages.values().filter_map(|page| set.at(&page.url)).collect();
            Record::merge(&mut set.stored, seen);
        }
        Ok(Some(set))
    }

    /// The values of the record that a URL belongs to.
    pub fn values_at(&self, url: &Url) -> Option<Variables> {
        let own = (!self.kind.in_row).then_some(&self.pattern);
        let fit = |pattern: &UrlTemplate| pattern.captures(url, &self.site);
        let mut values = own.into_iter().chain(&self.kind.pattern).find_map(fit)?;
        if self.narrower.iter().any(|other| fit(other).is_some()) {
            return None;
        }
        values.retain(|name, _| self.variables().any(|own| own == name));
        (!values.is_empty()).then_some(values)
    }

    /// The names of the variables that identify a record. The last is its own.
    pub fn variables(&self) -> impl DoubleEndedIterator<Item = &str> {
        let own = if self.kind.in_row { self.kind.pattern.as_ref() } else { Some(&self.pattern) };
        own.into_iter().flat_map(UrlTemplate::variables)
    }

    /// A record's own id, without those of what it belongs to.
    pub fn id_of<'r>(&self, record: &'r Record) -> Option<&'r String> {
        record.values.get(self.variables().next_back()?)
    }

    /// The record with these values. None if they make no URL.
    pub fn with(&self, values: &Variables) -> Option<Record> {
        let known = self.stored.iter().find(|record| record.values == *values);
        known.cloned().or_else(|| self.unnamed(values.clone()))
    }

    /// The URL of a list whose rows have the action, without its sorts and filters.
    pub fn list_page(&self, url: &str) -> Option<Url> {
        let values = self.pattern.captures(&Url::parse(url).ok()?, &self.site)?;
        self.pattern.fill(&values, &self.site)
    }

    /// The records that a page links to.
    pub fn linked<'c>(
        &self,
        lists: &[Collection],
        controls: impl IntoIterator<Item = &'c Control>,
    ) -> Vec<Record> {
        let mut all = Vec::new();
        for (list, row) in lists.iter().flat_map(|it| it.items.iter().map(move |row| (it, row))) {
            let mut links = row.links.iter().enumerate();
            let Some((at, mut record)) =
                links.find_map(|(at, link)| Some((at, self.at(&link.href)?)))
            else {
                continue;
            };
            let text = &row.links[at].text;
            if at == 0 || !is_number(text) {
                record.names.insert(0, text.clone());
            }
            // A link that every row has, such as "Edit", names none of them.
            let has_it = |other: &Item| other.links.iter().any(|link| link.text == *text);
            if list.items.len() > 1 && list.items.iter().all(has_it) {
                record.names.splice(0..0, first_words(row).cloned());
            }
            (record.cells, record.line) = (row.cells.clone(), row.line());
            Record::merge(&mut all, vec![record]);
        }
        for control in controls {
            let Some(mut record) = control.href.as_ref().and_then(|url| self.at(url)) else {
                continue;
            };
            // A row's second link is often a count, such as that of its comments.
            if !is_number(&control.name) || all.iter().all(|known| !known.is_same(&record)) {
                record.names.insert(0, control.name.clone());
            }
            Record::merge(&mut all, vec![record]);
        }
        all
    }

    /// The record of a row that has the action, in the list at `page`. `controls` include the row's.
    pub fn row<'c>(
        &self,
        row: &Item,
        page: &Url,
        controls: impl IntoIterator<Item = &'c Control>,
    ) -> Record {
        let values = |href: &str| self.values_at(&Url::parse(href).ok()?);
        let (line, link) = (row.line(), row.links.first().and_then(|link| values(&link.href)));
        // A control's first context is its row's first words, which are all that names a card.
        let leads = controls.into_iter().filter_map(|control| control.context.first());
        let lead = leads.filter(|lead| line.starts_with(*lead)).max_by_key(|lead| lead.len());
        let first = row.cells.iter().find(|cell| !cell.is_empty()).or(lead);
        let title = row.links.first().map(|link| &link.text);
        let title =
            title.filter(|text| link.is_some() || first.is_none() || line.starts_with(*text));
        // A row may begin with its number, and have links such as "Edit" only in its last cell.
        let is_named = title.is_some_and(|text| {
            row.cells.iter().rev().skip(1).any(|cell| cell.contains(text.as_str()))
        });
        let words = first_words(row).filter(|words| !is_named && Some(*words) != first);
        Record {
            names: first.into_iter().chain(words).chain(title).cloned().collect(),
            values: link.unwrap_or_default(),
            page: Some(page.clone()),
            cells: row.cells.clone(),
            line,
        }
    }

    /// Whether the number that a list shows for a record is the one in its URL, as far as is known.
    /// "Order 1003" may be at `/orders/3`.
    pub fn numbers_are_ids(&self) -> bool {
        let listed = || self.stored.iter().filter(|record| record.name().is_some());
        let numbered = listed().filter(|record| record.numbers().next().is_some()).count();
        let shows_own = |record: &&Record| {
            self.id_of(record).is_some_and(|id| record.numbers().any(|own| own == id))
        };
        self.variables().next().is_some()
            && self.stored.iter().filter_map(|record| self.id_of(record)).all(|id| is_number(id))
            && (2 * numbered <= listed().count()
                || 2 * listed().filter(shows_own).count() > numbered)
    }

    fn at(&self, url: &str) -> Option<Record> {
        self.unnamed(self.values_at(&Url::parse(url).ok()?)?)
    }

    /// A record of which only the URL is known. A word in it, such as a user's name, names it.
    fn unnamed(&self, values: Variables) -> Option<Record> {
        let page = self.pattern.fill(&values, &self.site);
        let mut record = Record { values, page, ..Record::default() };
        record.names =
            self.id_of(&record).filter(|id| !is_number(id)).into_iter().cloned().collect();
        (record.page.is_some() || self.kind.in_row).then_some(record)
    }
}

/// A row's first cell with a letter in it. The last cell is left out, since it often holds the buttons.
fn first_words(row: &Item) -> Option<&String> {
    row.cells.split_last()?.1.iter().find(|cell| cell.contains(char::is_alphabetic))
}

/// Whether one pattern is another with fixed text in place of its last variable.
fn narrows(one: &UrlTemplate, other: &UrlTemplate) -> bool {
    let last = other.parts.iter().rposition(|part| part.variable().is_some());
    one.segments().count() == other.segments().count()
        && last.and_then(|at| one.parts.get(at)).is_some_and(|part| part.literal().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Link, PartValue};

    /// The records at `/orders/1`, `/orders/2` and so on, with these names.
    fn orders(names: &[&str]) -> RecordSet {
        let site = Url::parse("http://h/").unwrap();
        let mut pattern = UrlTemplate::of(&site.join("/orders/1").unwrap(), &site);
        pattern.parts[1].value = PartValue::Variable("order".into());
        let (kind, stored, lists, narrower) = Default::default();
        let mut set = RecordSet { site, pattern, kind, stored, lists, narrower };
        let row = |(id, name): (u32, &&str)| Item {
            text: (*name).into(),
            links: vec![Link { text: (*name).into(), href: format!("http://h/orders/{id}") }],
            ..Item::default()
        };
        let list =
            Collection { items: (1..).zip(names).map(row).collect(), ..Collection::default() };
        set.stored = set.linked(&[list], []);
        set
    }

    #[test]
    fn a_number_is_no_id_where_the_list_shows_other_numbers() {
        assert!(orders(&["Order 1", "Order 2"]).numbers_are_ids());
        assert!(orders(&["Rope", "Oars", "Chart 12"]).numbers_are_ids());
        let renumbered = orders(&["Order 1001", "Order 1002"]);
        assert!(!renumbered.numbers_are_ids());
        let (found, _) = Record::best(&renumbered.stored, "#1002");
        assert_eq!(renumbered.id_of(found[0]).unwrap(), "2");
        assert!(Record::best(&renumbered.stored, "2").0.is_empty());
    }

    #[test]
    fn a_code_shows_a_number() {
        assert!(orders(&["INV-0001", "INV-0002"]).numbers_are_ids());
        let swapped = orders(&["INV-0002", "INV-0003"]);
        assert!(!swapped.numbers_are_ids());
        let (found, _) = Record::best(&swapped.stored, "2");
        assert_eq!(swapped.id_of(found[0]).unwrap(), "1");
    }

    #[test]
    fn a_row_whose_only_links_are_its_buttons_is_named_by_its_first_words() {
        let set = orders(&[]);
        let row = |id: &str, name: &str| Item {
            cells: [id, name, "Bonn", "View Edit"].map(String::from).into(),
            links: vec![Link { text: "View".into(), href: format!("http://h/orders/{id}") }],
            ..Item::default()
        };
        let items = vec![row("1", "Ada"), row("2", "Grace")];
        assert_eq!(set.row(&items[1], &set.site, []).name(), Some("Grace"));
        let linked = set.linked(&[Collection { items, ..Collection::default() }], []);
        assert_eq!(linked[1].name(), Some("Grace"));
    }
}
