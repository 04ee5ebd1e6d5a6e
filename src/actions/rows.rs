//! A state's lists, as far as they tell which pages and controls belong to a record.

use url::Url;

use crate::model::{Collection, Control, Item, State, cut_to, main_list};

/// The most rows of a list that are looked at, and the most characters of each.
const MOST_ROWS: usize = 200;
const LONGEST_ROW: usize = 300;

pub struct List {
    /// Whether it is the list that its page is about.
    pub is_main: bool,
    /// Whether it is in a side bar.
    pub is_aside: bool,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub text: String,
    /// The link that names the row comes first.
    pub links: Vec<Url>,
    /// Whether the row is one link and nothing else, as an entry of a menu is.
    pub is_bare: bool,
}

impl List {
    pub fn all(state: &State) -> Vec<Self> {
        let main = main_list(&state.collections);
        let has_links = state.collections.iter().flat_map(|list| &list.items);
        let has_links = has_links.into_iter().any(|item| !item.links.is_empty());
        let unplaced = if has_links { &[][..] } else { &state.controls };
        let list = |list: &Collection| Self {
            is_main: main.is_some_and(|main| std::ptr::eq(main, list)),
            is_aside: list.secondary,
            columns: list.columns.clone(),
            rows: list.items.iter().take(MOST_ROWS).map(|item| Row::of(item, unplaced)).collect(),
        };
        state.collections.iter().map(list).collect()
    }

    /// The row that a control is in: the one that begins with its context. A row that is only a link
    /// is an entry of a menu, and no record.
    pub fn row_of(&self, control: &Control) -> Option<&Row> {
        let mut rows = self.rows.iter().filter(|row| !row.is_bare && !control.navigation);
        let context = control.context.first()?.trim_end_matches('…');
        let start: String = context.chars().take(40).collect();
        rows.find(|row| !start.is_empty() && row.text.starts_with(&start))
    }
}

impl Row {
    /// A store of format 1 has no links in its rows. There a row gets those of the `unplaced` controls
    /// whose names are in its text.
    fn of(item: &Item, unplaced: &[Control]) -> Self {
        let text = item.line();
        let mut guessed: Vec<_> = unplaced
            .iter()
            .filter(|control| !control.navigation && control.name.chars().nth(2).is_some())
            .filter(|control| text.starts_with(&control.name) || item.cells.contains(&control.name))
            .filter_map(|control| Some((&control.name, control.href.as_ref()?)))
            .collect();
        guessed.sort_by_key(|(name, _)| text.find(name.as_str()));
        let stored = item.links.iter().map(|link| (&link.text, &link.href));
        let links: Vec<_> = stored.chain(guessed).collect();
        Self {
            is_bare: links.first().is_some_and(|(name, _)| **name == text),
            links: links.iter().filter_map(|(_, href)| Url::parse(href).ok()).collect(),
            text: cut_to(&text, LONGEST_ROW),
        }
    }
}
