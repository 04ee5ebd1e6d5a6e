//! Finding the words of a path that name a record.
//!
//! A word does if a list links to it beside others whose pages are alike, or if it is one of many such
//! siblings.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use url::Url;

use super::{Path, RecordSegments, path};
use crate::actions::patterns::is_id;
use crate::actions::patterns::likeness::{alike, conflict};
use crate::actions::rows::List;
use crate::actions::site::StateSummary;
use crate::lexicon::words;

/// More siblings than this are records even if no list says so.
const FEW: usize = 8;

/// The only row of a list is a record if no more pages than this are below it. Else it is where the
/// user works, such as their one project.
const FEW_BELOW: usize = 3;

/// How many of the pages below a segment are compared with those below its siblings.
const COMPARED: usize = 30;

/// What the first part of a record's name is called, as in `/{owner}/{project}`.
const OWNER: &str = "owner";

impl<'s> RecordSegments<'s> {
    pub(super) fn mark_all(&mut self) {
        let site = self.site;
        for summary in site.states() {
            let path = path(&summary.url, site);
            summary.lists.iter().for_each(|list| self.mark_rows(list, &path));
            self.mark_articles(summary);
        }
        self.mark_crowds();
        self.mark_titled();
        self.follow_links();
        self.mark_similar();
    }

    /// Notes that a path ends with a record, which the page at `listed_at` links to.
    fn mark(&mut self, path: &[String], listed_at: &[String]) {
        let Some((last, folder)) = path.split_last().filter(|(last, _)| !is_id(last)) else {
            return;
        };
        let wording = &self.site.wording;
        let plural = |path: &[String]| {
            let noun = path.last().filter(|it| !self.is_record(path) && words(it).len() == 1)?;
            Some(wording.singular(noun)).filter(|one| one != noun && one.is_ascii())
        };
        let by_extension = last.rsplit_once('.').and_then(|(_, extension)| match extension {
            "htm" | "html" => Some("page".to_owned()),
            _ => extension.chars().all(|c| c.is_ascii_alphabetic()).then(|| "file".to_owned()),
        });
        let noun = plural(folder)
            .or(by_extension)
            .or_else(|| plural(listed_at))
            .or_else(|| self.noun(path));
        self.records.entry(path.to_vec()).or_default().extend(noun);
    }

    /// The pages at and below a path, by the rest of their paths, in which ids are left blank.
    fn below(&self, path: &[String]) -> BTreeMap<Vec<&str>, &'s StateSummary> {
        let pages = self.pages.range(path.to_vec()..).take_while(|(own, _)| own.starts_with(path));
        let rest = pages.take(COMPARED).map(|(own, page)| {
            let rest = own[path.len()..].iter().map(|it| if is_id(it) { "" } else { it.as_str() });
            (rest.collect(), *page)
        });
        rest.collect()
    }

    /// Whether the pages below some paths agree: none conflict, and a third or more are alike. None if
    /// fewer than two of the paths were visited.
    fn agree(&self, paths: &BTreeSet<Path>) -> Option<bool> {
        let trees = paths.iter().map(|path| self.below(path)).filter(|tree| !tree.is_empty());
        let trees: Vec<_> = trees.take(FEW).collect();
        let mut pairs = Vec::new();
        for (index, tree) in trees.iter().enumerate() {
            for other in &trees[..index] {
                pairs.extend(tree.iter().filter_map(|(at, one)| Some((*one, *other.get(at)?))));
            }
        }
        let similar = pairs.iter().filter(|(one, other)| alike(one, other)).count();
        let conflicts = pairs.iter().any(|(one, other)| conflict(one, other));
        (trees.len() > 1).then_some(!conflicts && similar > 0 && 3 * similar >= pairs.len())
    }

    /// Whether paths name records by an owner at one position and a name after it. That takes records
    /// of several owners which have pages of their own, as projects do, and which agree.
    fn are_owned(&self, paths: &BTreeSet<Path>, owner: usize) -> bool {
        let with_pages = paths.iter().filter(|path| self.below(path).len() > 1);
        let by_owner: BTreeMap<_, _> =
            with_pages.map(|path| (&path[owner], path.clone())).collect();
        paths.iter().flat_map(|path| path.last()).all(|name| !is_id(name))
            && self.agree(&by_owner.into_values().collect()) == Some(true)
    }

    fn mark_rows(&mut self, list: &List, listed_at: &[String]) {
        let links = list.rows.iter().filter_map(|row| row.links.first());
        let own = links.filter(|url| url.origin() == self.site.start.origin());
        let mut by_length = BTreeMap::<_, BTreeSet<_>>::new();
        for path in own.map(|url| path(url, self.site)) {
            by_length.entry(path.len()).or_default().insert(path);
        }
        let is_bare = list.rows.iter().all(|row| row.is_bare);
        for paths in by_length.into_values() {
            match paths.first() {
                // The sections of a page can pass for rows, but their links are of different kinds.
                _ if 3 * paths.len() < 2 * list.rows.len() && paths.len() <= FEW_BELOW => {}
                Some(only) if list.rows.len() == 1 && !is_bare && !list.is_aside => {
                    self.mark_only_row(only, listed_at)
                }
                _ => self.mark_differences(&paths, is_bare, listed_at),
            }
        }
    }

    fn mark_only_row(&mut self, path: &Path, listed_at: &[String]) {
        let is_in_menu = self.pages.get(path).is_some_and(|page| self.site.is_in_menu(page));
        let is_verb = path.last().is_some_and(|last| self.site.wording.intent(last).is_some());
        let is_plural = path.last().is_some_and(|last| self.site.wording.singular(last) != *last);
        let is_list =
            is_plural && self.pages.get(path).is_some_and(|page| page.main_list().is_some());
        if path.len() > self.shared + 1
            && !(is_in_menu || is_verb || is_list)
            && self.below(path).len() <= FEW_BELOW
        {
            self.mark(path, listed_at);
        }
    }

    /// Marks the words in which paths of one length differ. `is_bare` says that their links may be a
    /// menu.
    fn mark_differences(&mut self, paths: &BTreeSet<Path>, is_bare: bool, listed_at: &[String]) {
        let Some(first) = paths.first() else { return };
        let differs = |at: &usize| paths.iter().any(|path| path[*at] != first[*at]);
        let has_words = |at: &usize| paths.iter().any(|path| !is_id(&path[*at]));
        let positions: Vec<_> = (0..first.len()).filter(differs).filter(has_words).collect();
        let (Some(&start), Some(&end)) = (positions.first(), positions.last()) else { return };
        let heads: BTreeSet<Path> = paths.iter().map(|path| path[..=end].to_vec()).collect();
        if start < end && !self.are_owned(&heads, start) {
            let folders = by_folder(paths.iter().cloned());
            let smaller = folders.values().filter(|folder| folder.len() < paths.len());
            return smaller.for_each(|folder| self.mark_differences(folder, is_bare, listed_at));
        }
        let in_menu =
            |path: &&Path| self.pages.get(*path).is_some_and(|it| self.site.is_in_menu(it));
        let is_top = is_bare && start <= self.shared;
        let is_menu = (is_top && start < end)
            || (heads.len() <= FEW && (is_top || heads.iter().all(|path| in_menu(&path))));
        // The crawl may have visited only a sample of the rows.
        let only_last = positions.len() == 1
            && end + 1 == first.len()
            && heads.len() > FEW_BELOW
            && !heads.iter().any(|path| in_menu(&path));
        // A feed links to several kinds of record, as in `/issues/1` and `/pulls/2`.
        let is_feed = positions.len() < end + 1 - start
            || first[end + 1..].iter().any(|segment| self.site.wording.intent(segment).is_none());
        if is_menu || is_feed || !self.agree(&heads).unwrap_or(only_last) {
            return;
        }
        for path in heads {
            self.mark(&path, listed_at);
            for length in start + 1..=end {
                self.records.entry(path[..length].to_vec()).or_default().push(OWNER.to_owned());
            }
        }
    }

    /// Takes the links in a page's running text that go to one folder as a list of articles.
    fn mark_articles(&mut self, summary: &StateSummary) {
        let links = summary.state.controls.iter().filter(|control| control.inline);
        let pages = links.filter_map(|control| self.site.leads_to(control));
        let articles = pages.filter(|page| page.state.main_form().is_none());
        let folders = by_folder(articles.map(|page| path(&page.url, self.site)));
        folders.values().for_each(|paths| self.mark_differences(paths, true, &[]));
    }

    /// Marks the pages of a folder that has many, if they have no form and no menu leads to them.
    fn mark_crowds(&mut self) {
        let is_article = |page: &StateSummary| {
            let asks = page.state.main_form().is_some_and(|form| !form.submit_buttons.is_empty());
            !asks && !self.site.is_in_menu(page)
        };
        let is_leaf = |path: &Path| self.below(path).len() == 1;
        let articles = self.pages.iter().filter(|(path, page)| is_article(page) && is_leaf(path));
        for paths in by_folder(articles.map(|(path, _)| path.clone())).into_values() {
            let mut templates = HashMap::<_, usize>::new();
            for page in paths.iter().filter_map(|path| self.pages.get(path)) {
                *templates.entry(&page.state.template).or_default() += 1;
            }
            if templates.values().any(|&count| count > FEW) {
                paths.iter().for_each(|path| self.mark(path, &[]));
            }
        }
    }

    /// Marks the pages of a folder if they all agree, and each has its segment in its title.
    fn mark_titled(&mut self) {
        let is_verb =
            |path: &Path| path.last().is_some_and(|it| self.site.wording.intent(it).is_some());
        let paths = self.pages.keys().filter(|path| path.len() > self.shared + 1 && !is_verb(path));
        for paths in by_folder(paths.cloned()).into_values() {
            let is_titled = |path: &Path| {
                let (page, own) = (self.pages[path], words(&path[path.len() - 1]));
                let title = words(&format!("{} {}", page.state.title, page.heading()));
                own.iter().all(|word| title.contains(word)) && !self.site.is_in_menu(page)
            };
            if paths.iter().all(is_titled) && self.agree(&paths) == Some(true) {
                paths.iter().for_each(|path| self.mark(path, &[]));
            }
        }
    }

    /// A record's page, and its row, link to other pages of the same record, as `/files/a.txt` does to
    /// `/edit/a.txt`.
    fn follow_links(&mut self) {
        let site = self.site;
        let mut pairs = Vec::new();
        for summary in site.states() {
            let links = summary.state.controls.iter().filter(|control| !control.navigation);
            let links = links.filter(|control| !control.inline);
            let urls = links.filter_map(|control| Url::parse(control.href.as_ref()?).ok());
            pairs.push((path(&summary.url, site), urls.map(|url| path(&url, site)).collect()));
            for row in summary.lists.iter().flat_map(|list| &list.rows) {
                let paths: Vec<_> = row.links.iter().map(|url| path(url, site)).collect();
                pairs.extend(paths.first().cloned().map(|first| (first, paths)));
            }
        }
        let known = self.records.clone();
        for (from, targets) in pairs {
            let named = (1..=from.len()).map(|length| &from[..length]);
            for record in named.filter(|record| known.contains_key(*record)) {
                for target in &targets {
                    let at = target.iter().position(|segment| Some(segment) == record.last());
                    if let Some(at) = at.filter(|&at| at >= self.shared) {
                        self.records
                            .entry(target[..=at].to_vec())
                            .or_insert_with(|| known[record].clone());
                    }
                }
            }
        }
    }

    /// Marks a page that no list links to, if its siblings are records and one of them is alike.
    fn mark_similar(&mut self) {
        let mut siblings = HashMap::<_, Vec<_>>::new();
        for (path, page) in self.pages.iter().filter(|(path, _)| self.is_record(path)) {
            let known = siblings.entry(self.place(&path[..path.len() - 1])).or_default();
            if known.iter().all(|(_, other): &(_, &StateSummary)| !alike(page, other)) {
                known.push((path, *page));
            }
        }
        let mut similar = Vec::new();
        for (path, page) in &self.pages {
            let Some((last, folder)) = path.split_last() else { continue };
            let is_verb = self.site.wording.intent(last).is_some();
            if self.is_record(path) || is_verb || path.len() <= self.shared {
                continue;
            }
            let mut known = siblings.get(&self.place(folder)).into_iter().flatten();
            let twin =
                known.find(|(other, twin)| self.records.contains_key(*other) && alike(page, twin));
            similar.extend(twin.map(|(other, _)| (path.clone(), self.records[*other].clone())));
        }
        self.records.extend(similar);
    }
}

fn by_folder(paths: impl Iterator<Item = Path>) -> BTreeMap<Path, BTreeSet<Path>> {
    let mut folders = BTreeMap::<_, BTreeSet<_>>::new();
    for path in paths.filter(|path| !path.is_empty()) {
        folders.entry(path[..path.len() - 1].to_vec()).or_default().insert(path);
    }
    folders
}
