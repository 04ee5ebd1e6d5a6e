//! Telling from where a link led whether loading it was an action.

use url::Url;

use super::job::Link;
use super::url_parts::{UrlParts, looks_random};
use crate::extract::{Hashes, combine};
use crate::lexicon::{Cue, Phrase, query_verbs, url_says_sign_in};
use crate::model::Address;

/// Path names that are aliases of a site's front page.
const FRONT_PAGES: &[&str] = &["dashboard", "default", "home", "index", "main", "start", "welcome"];

/// What loading a link turned out to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LinkAction {
    /// The link says "new" or similar, and led to a record.
    Created,
    /// It led back to the page that it is on, or it says "new" and led to the list above it. A link
    /// that the user has no permission for may do the same.
    Redirected,
    /// It sorted the list of its page, and the page has kept that order.
    Reordered,
}

/// The rows of a page's largest list, as hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RowOrder {
    rows: u64,
    order: u64,
}

impl RowOrder {
    /// None if the page has no list.
    pub fn of(page: &Hashes) -> Option<Self> {
        let mut rows = page.rows.first()?.clone();
        let order = combine(rows.iter().copied());
        rows.sort_unstable();
        Some(Self { rows: combine(rows), order })
    }

    /// Whether it has the rows of another list, in another order.
    pub fn reorders(self, other: Self) -> bool {
        self.rows == other.rows && self.order != other.order
    }
}

/// Where loading a link led.
pub(super) struct Landing<'a> {
    pub asked: &'a Url,
    /// The URLs of the redirects on the way.
    pub redirects: Vec<&'a Url>,
    pub landed: &'a Url,
    /// Whether that page has a main form. `None` if it could not be read.
    pub has_form: Option<bool>,
}

/// Whether a label starts with a word such as "new", and names at most a kind of record.
pub(super) fn says_create(label: &Phrase) -> bool {
    label.length() <= 2 && label.commands(Cue::Create)
}

/// Whether a URL says plainly that it makes a record, as `/boards/new` and `?action=createBoard` do.
pub(super) fn url_creates(url: &Url) -> bool {
    create_segment(&UrlParts::of(&Address::of(url))).is_some()
        || query_verbs(url).any(|verb| says_create(&verb))
}

/// Whether a link may make a record. Mostly it leads to a form for one.
pub(super) fn may_create(link: &Link, url: &Url) -> bool {
    let last = UrlParts::of(&Address::of(url)).path.pop().unwrap_or_default();
    link.says_create || url_creates(url) || says_create(&words_of(&last))
}

impl Landing<'_> {
    /// The action that the link was, if any. `address` gives a URL's address in this crawl.
    pub fn action(&self, link: &Link, address: impl Fn(&Url) -> Address) -> Option<LinkAction> {
        let (asked, landed) = (address(self.asked), address(self.landed));
        if asked == landed || url_says_sign_in(self.landed.path()) {
            return None;
        }
        let (from, to) = (UrlParts::of(&asked), UrlParts::of(&landed));
        if self.has_form.is_some() && link.from.contains(&landed) {
            return (!self.is_alias(&from, &to, link)).then_some(LinkAction::Redirected);
        }
        let lacks_form = self.has_form == Some(false);
        // `/boards/new` has led to `/boards` or to something below it.
        if let Some(at) = create_segment(&from).filter(|at| *at > 1)
            && to.path.starts_with(&from.path[..at])
        {
            match to.path.get(at) {
                None if lacks_form => return Some(LinkAction::Redirected),
                Some(name)
                    if *name != from.path[at] && (lacks_form || is_number_or_random(name)) =>
                {
                    return Some(LinkAction::Created);
                }
                _ => {}
            }
        }
        let says_so =
            may_create(link, self.asked) || self.redirects.iter().any(|it| url_creates(it));
        let has_new_id = ids(&to).any(|id| ids(&from).all(|old| old != id));
        (says_so && has_new_id && !url_creates(self.landed)).then_some(LinkAction::Created)
    }

    /// Whether a URL that led back to its own page is only another name for that page: `/` or `/home`
    /// for the dashboard, `/login` for a user who is signed in, `?page=1` for the plain list, and the
    /// page's URL without its empty parameters.
    fn is_alias(&self, from: &UrlParts, to: &UrlParts, link: &Link) -> bool {
        let is_front_page = from.query.is_empty()
            && matches!(&from.path[..], [_, name]
                if words_of(name).words().all(|word| FRONT_PAGES.contains(&word)));
        is_front_page
            || (from.path == to.path
                && from.query == to.query
                && self.landed.query_pairs().count() > self.asked.query_pairs().count())
            || url_says_sign_in(self.asked.path())
            || (to.path.starts_with(&from.path) && (to.path != from.path || link.is_paging))
    }
}

/// The place in a path of the last segment that is a word such as `new`, among its last two.
fn create_segment(place: &UrlParts) -> Option<usize> {
    let mut last_two = (1..place.path.len()).rev().take(2);
    last_two.find(|at| words_of(&place.path[*at]).is(Cue::Create))
}

/// The words of a segment, without its extension.
fn words_of(segment: &str) -> Phrase {
    Phrase::from_identifier(segment.split('.').next().unwrap_or(segment))
}

/// Whether a URL part is an id. Stricter than the planner's test, which also accepts `step-1`.
fn is_number_or_random(part: &str) -> bool {
    part.bytes().all(|byte| byte.is_ascii_digit()) || looks_random(part)
}

fn ids(place: &UrlParts) -> impl Iterator<Item = &String> {
    let values = place.query.iter().filter(|(name, _)| name.to_lowercase().ends_with("id"));
    let parts = place.path.iter().skip(1).chain(values.map(|(_, value)| value));
    parts.filter(|part| is_number_or_random(part))
}

#[cfg(test)]
mod tests {
    use super::LinkAction::{Created, Redirected};
    use super::*;

    #[test]
    fn a_page_that_only_adds_an_empty_parameter_is_no_action() {
        let url = |query| Url::parse(&format!("http://h/people?{query}")).unwrap();
        let landed = &url("book=0&group=");
        let link = Link { from: vec![Address::of(landed)], ..Link::default() };
        for (asked, expected) in [("book=0", None), ("book=0&tidy", Some(Redirected))] {
            let landing = Landing {
                asked: &url(asked),
                redirects: Vec::new(),
                landed,
                has_form: Some(false),
            };
            assert_eq!(landing.action(&link, Address::of), expected, "{asked}");
        }
    }

    #[test]
    fn an_action_is_told_from_a_page_that_has_moved() {
        let url = |path| Url::parse("http://h/").unwrap().join(path).unwrap();
        for (label, asked, landed, has_form, expected) in [
            ("Board", "/boards/new", "/boards/7?edit=true", true, Some(Created)),
            ("Board", "/boards/new", "/boards/7/cards/new", true, Some(Created)),
            ("Board", "/boards/new", "/boards/untitled", false, Some(Created)),
            ("Tafel", "/tafeln/neu", "/tafeln/7", false, Some(Created)),
            ("New sketch", "/start", "/sketches/9f3ab2c", false, Some(Created)),
            ("Board", "/app?action=createBoard", "/app?board_id=7", false, Some(Created)),
            ("Board", "/boards/new", "/boards", false, Some(Redirected)),
            ("Shine", "/pots/1/shine", "/", false, Some(Redirected)),
            ("Refresh", "/refresh", "/", false, Some(Redirected)),
            ("New kiln", "/kilns/new", "/wizard/step-1", true, None),
            ("New kiln", "/kilns/new", "/kilns/new/1", true, None),
            ("New issue", "/new", "/projects/7/issues/new", true, None),
            ("New kiln", "/kilns/new", "/login?next_id=7", true, None),
            ("New York office", "/nyc", "/offices/12", false, None),
            ("New arrivals", "/new", "/products?sort=date", false, None),
            ("Features", "/forum/new-features", "/forum/features", false, None),
            ("Latest", "/latest", "/posts/7", false, None),
            ("Home", "/home", "/", false, None),
            ("Sign in", "/login", "/", false, None),
        ] {
            let says_create = says_create(&Phrase::new(label));
            let link = Link { from: vec![Address::of(&url("/"))], says_create, ..Link::default() };
            let (asked, landed, has_form) = (&url(asked), &url(landed), Some(has_form));
            let landing = Landing { asked, redirects: Vec::new(), landed, has_form };
            assert_eq!(landing.action(&link, Address::of), expected, "{asked} to {landed}");
        }
    }
}
