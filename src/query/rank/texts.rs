//! A candidate's texts, grouped by where they appear.

use url::Url;

use super::candidate::Candidate;
use super::goal::ParsedGoal;
use super::verb::{file_fields, own_verb};
use crate::lexicon::{Convention, Intent, plain_name, url_words, words};
use crate::model::{Control, ControlKind, Form, Skip};
use crate::query::terms::{Fit, Term, weighted};

/// A text of more words than this is prose, and not a label.
const PROSE: usize = 9;

/// A form of more fields than this is about many things, and only one field counts, except
/// to search by.
const LONG_FORM: usize = 12;

/// A URL of more words than this lists a view's settings, and does not name it.
const LONG_URL: usize = 20;

/// Where a text of a candidate appears.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Location {
    Name,
    Hint,
    Title,
    Form,
    Context,
    Url,
    Button,
    Field,
    Takes,
    Page,
    Site,
    Heading,
    Aside,
}

impl Location {
    /// How far the location is from the candidate's name, the feature for the words that are found
    /// there, and the location's name in explanations.
    pub fn describe(self) -> (u8, &'static str, &'static str) {
        match self {
            Self::Name => (0, "words_in_name", "its name"),
            Self::Title => (1, "words_in_title", "the title of what it opens"),
            Self::Button => (1, "words_in_button", "the button of its form"),
            Self::Hint => (2, "words_in_tooltip", "its tooltip"),
            Self::Form => (2, "words_in_form_title", "the title of its form"),
            Self::Context => (2, "words_in_context", "its row or section"),
            Self::Url => (3, "words_in_url", "the URL that it leads to"),
            Self::Field => (4, "words_in_fields", "the form"),
            Self::Takes => (4, "words_in_file_types", "the kinds of file that it takes"),
            Self::Page => (4, "words_in_page", "the title or URL of its page"),
            Self::Site => (4, "words_in_site_name", "the name of the site"),
            Self::Heading => (5, "words_in_headings", "a heading of what it opens"),
            Self::Aside => (7, "words_in_side_forms", "a choice or a side form of what it opens"),
        }
    }
}

/// The words of each of a candidate's texts.
pub struct Texts<'g> {
    goal: &'g ParsedGoal,
    all: Vec<(Location, Vec<String>)>,
    /// Whether the control's name has the goal's verb or one of its terms. The title of its page
    /// then weighs more, as it may name the object.
    names_goal: bool,
}

impl<'g> Texts<'g> {
    pub fn of(goal: &'g ParsedGoal, candidate: &Candidate<'_>) -> Self {
        let mut texts = Self { goal, all: Vec::new(), names_goal: false };
        if let Some(control) = candidate.control {
            texts.add(Location::Name, [plain_name(&control.name)]);
            texts.add(Location::Hint, &control.hint);
            let verb = own_verb(goal, &goal.lexicon.words(&control.name)).map(|verb| verb.intent);
            texts.names_goal =
                texts.holds(Location::Name) || (verb.is_some() && verb == goal.intent);
            // The context of a link to its own page names other pages, so it is left out.
            if candidate.opens.is_none_or(|state| state.id != candidate.host.id) {
                texts.add(Location::Context, &control.context);
            }
            texts.add(Location::Url, narrows(control, &candidate.host.url));
            if control.kind == ControlKind::Download
                || control.outcome.skipped == Some(Skip::Download)
            {
                texts.add(Location::Field, ["attachment"]);
            }
            if texts.belongs_to_page(control, &candidate.host.url) {
                if candidate.clicks == Some(1) {
                    texts.add(Location::Page, ["home"]);
                }
                for page in [candidate.host].into_iter().chain(candidate.page) {
                    let (title, site) = goal.split_title(&page.title);
                    texts.add(Location::Site, site);
                    texts.add(
                        Location::Page,
                        [&title.join(" "), &page.label].into_iter().chain(page.headings.first()),
                    );
                    texts.all.push((Location::Page, naming_words(goal, &page.url)));
                }
            }
        }
        // A dialog has the URL of its page, which says nothing about the dialog.
        let url =
            candidate.url().filter(|&url| candidate.control.is_none() || url != candidate.host.url);
        let location =
            |words: &[String]| if words.len() > LONG_URL { Location::Aside } else { Location::Url };
        texts.all.extend(url.map(url_words).map(|words| (location(&words), words)));
        if goal.intent == Some(Intent::Upload) {
            texts.add_kinds_taken(candidate);
        }
        if let Some(state) = candidate.opens {
            let (title, site) = goal.split_title(&state.title);
            texts.add(Location::Site, site);
            texts.add(Location::Title, title);
            texts.add(Location::Title, state.headings.first());
            // Words scattered over the headings of a long page mean little, so only the best
            // heading counts.
            let headings = state.headings.iter().skip(1).map(|text| goal.lexicon.words(text));
            let heading = greatest(headings, |words| texts.share_in(words));
            texts.all.extend(heading.map(|words| (Location::Heading, words)));
            // Only the best form counts, for the same reason.
            let forms = state.forms.iter().map(|form| Self::of_form(goal, form));
            texts.all.extend(greatest(forms, Self::value).into_iter().flat_map(|form| form.all));
        }
        texts
    }

    /// Adds the goal's words for what an upload accepts. A plain "Upload file" takes images too.
    fn add_kinds_taken(&mut self, candidate: &Candidate<'_>) {
        let Some(control) = candidate.control else { return };
        let fields = candidate.opens.into_iter().flat_map(|state| file_fields(&state.forms));
        let own = (control.kind == ControlKind::Upload).then_some(&control.accept);
        let name = self.goal.lexicon.words(&control.name);
        let takes_any = name.len() > 1 && self.subject(&name).is_empty();
        for accept in fields.map(|field| &field.accept).chain(own) {
            let kinds = accept.as_deref().or(takes_any.then_some("image attachment"));
            let kinds = words(kinds.unwrap_or_default());
            let is_taken = |term: &&Term| {
                let mut synonyms = term.sense.synonyms.iter().copied();
                kinds.contains(&term.word)
                    || synonyms.any(|own| matches!(own, [one] if kinds.contains(one)))
            };
            self.add(
                Location::Takes,
                self.goal.terms.iter().filter(is_taken).map(|term| &term.word),
            );
        }
    }

    /// Whether a control is about the page that it is on. A link does the same on every page,
    /// unless its URL names the page, or its name is only a verb and it is not in the navigation. So
    /// does a menu of the navigation.
    fn belongs_to_page(&self, control: &Control, page: &str) -> bool {
        let is_main_menu = control.navigation && control.kind == ControlKind::Menu;
        let Some(own) = control.href.as_deref().map(url_words) else { return !is_main_menu };
        let bare = self.subject(&self.goal.lexicon.words(&control.name)).is_empty();
        url_words(page).iter().all(|word| own.contains(word))
            || (!control.navigation && (bare || control.kind == ControlKind::Download))
    }

    /// The share of the goal that the texts in a location hold together, by any fit.
    pub fn share_at(&self, location: Location) -> f64 {
        let texts = || self.all.iter().filter(|text| text.0 == location);
        weighted(&self.goal.terms, |_, term| {
            f64::from(texts().any(|text| term.best(&text.1).is_some()))
        })
    }

    fn share_in(&self, words: &[String]) -> f64 {
        weighted(&self.goal.terms, |_, term| f64::from(term.best(words).is_some()))
    }

    /// How much of the goal the texts hold, and how well.
    pub fn value(&self) -> f64 {
        let hits = self.hits();
        weighted(&self.goal.terms, |at, _| hits[at].as_ref().map_or(0.0, Hit::closeness))
    }

    pub fn of_form(goal: &'g ParsedGoal, form: &Form) -> Self {
        let mut texts = Self { goal, all: Vec::new(), names_goal: false };
        texts.add_form(form);
        texts
    }

    fn add(&mut self, location: Location, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        self.all.extend(
            texts.into_iter().map(|text| (location, self.goal.lexicon.words(text.as_ref()))),
        );
    }

    fn add_form(&mut self, form: &Form) {
        let [title, button, field] = if form.secondary {
            [Location::Aside, Location::Field, Location::Aside]
        } else {
            [Location::Form, Location::Button, Location::Field]
        };
        self.add(title, [&form.title]);
        self.add(button, &form.submit_buttons);
        let fields = form.fields.iter().map(|one| {
            let mut texts = Self { all: Vec::new(), ..*self };
            texts.add(field, [&one.label, &one.placeholder]);
            texts.add(Location::Aside, one.options.iter().flatten());
            texts
        });
        let is_long = form.fields.len() > LONG_FORM && self.goal.intent != Some(Intent::Search);
        let fields: Vec<_> = if is_long {
            greatest(fields, Self::value).into_iter().collect()
        } else {
            fields.collect()
        };
        self.all.extend(fields.into_iter().flat_map(|field| field.all));
    }

    fn distance(&self, location: Location) -> u8 {
        let like = match location {
            Location::Page if self.names_goal => Location::Context,
            // A setting is changed in its field.
            Location::Field if self.goal.intent == Some(Intent::Edit) => Location::Form,
            _ => location,
        };
        like.describe().0
    }

    /// For each term, its best occurrence.
    pub fn hits(&self) -> Vec<Option<Hit<'_>>> {
        let hits = self.goal.terms.iter().enumerate().map(|(at, term)| {
            // The site's name can say where a goal is meant, but is not the object of its verb.
            let counts = |location| location != Location::Site || !self.goal.object.contains(&at);
            let texts = self.all.iter().filter(|(location, _)| counts(*location));
            let all = texts.filter_map(|(location, words)| {
                let (fit, word) = term.best(words)?;
                let by_fit = match fit {
                    Fit::Exact | Fit::Inflected => 0,
                    Fit::Part | Fit::Typo | Fit::Synonym => 2,
                    Fit::Near => 4,
                };
                let distance = self.distance(*location) + by_fit + u8::from(words.len() > PROSE);
                Some(Hit { distance, location: *location, fit, word })
            });
            all.min_by_key(|hit| (hit.distance, hit.fit, !term.sense.is_usually(hit.word)))
        });
        hits.collect()
    }

    /// Whether a term is in a text that names the candidate: its name, tooltip, URL, or the title
    /// or button of what it opens.
    pub fn names(&self, term: &Term) -> bool {
        use Location::{Button, Form, Hint, Name, Title, Url};
        let own = |location| matches!(location, Name | Hint | Title | Form | Button | Url);
        self.all.iter().any(|(location, words)| {
            own(*location)
                && (words.len() <= PROSE || *location == Name)
                && term.best(words).is_some()
        })
    }

    /// The words of a text that say what it is about.
    pub fn subject<'w>(&self, words: &'w [String]) -> Vec<&'w String> {
        let lexicon = &self.goal.lexicon;
        let verb = own_verb(self.goal, words).map_or(0..0, |verb| verb.at);
        let telling = |(at, word): &(usize, &String)| {
            let slight = word.len() < 2 || lexicon.is_stop(word) || lexicon.is_filler(word);
            !verb.contains(at) && (!slight || self.is_asked(word))
        };
        words.iter().enumerate().filter(telling).map(|(_, word)| word).collect()
    }

    /// Whether a word matches one of the goal's terms.
    pub fn is_asked(&self, word: &str) -> bool {
        self.goal.terms.iter().any(|term| term.fit(word).is_some())
    }

    /// The largest share of a text in this location that the goal accounts for.
    pub fn precision(&self, location: Location) -> f64 {
        let shares = self.all.iter().filter(|text| text.0 == location).map(|(_, words)| {
            let subject = self.subject(words);
            subject
                .iter()
                .filter(|word| self.goal.terms.iter().any(|t| t.covers(words, word)))
                .count() as f64
                / subject.len().max(1) as f64
        });
        shares.fold(0.0, f64::max)
    }

    /// Whether the candidate is about the goal, and does not only stand near its words. "Delete
    /// account" on the page "Roles" deletes no role, and a form with the field "Team" creates no team.
    pub fn is_about_goal(&self, bare_name: bool, has_verb: bool, states_verb: bool) -> bool {
        let intent = self.goal.intent;
        let makes = matches!(intent, Some(Intent::Create | Intent::Delete | Intent::Upload));
        let acts = intent.is_some_and(|intent| intent != Intent::View) && states_verb;
        [
            (Location::Name, true),
            (Location::Hint, true),
            (Location::Title, true),
            (Location::Form, true),
            (Location::Url, !makes || bare_name || !has_verb),
            (Location::Button, true),
            (Location::Field, !makes),
            (Location::Takes, bare_name),
            (Location::Heading, !makes),
            (Location::Context, bare_name || (acts && !makes)),
            (Location::Page, acts && (bare_name || intent == Some(Intent::Download))),
        ]
        .into_iter()
        .any(|(location, counts)| counts && self.holds(location))
    }

    /// Whether a text in this location has a term that is not a filler. Fillers count if the goal
    /// has nothing else.
    fn holds(&self, location: Location) -> bool {
        let only_fillers = self.goal.terms.iter().all(|term| term.filler);
        let terms = || self.goal.terms.iter().filter(|term| only_fillers || !term.filler);
        self.all
            .iter()
            .any(|(own, words)| *own == location && terms().any(|term| term.best(words).is_some()))
    }
}

/// The words of a page's URL. Its query mostly holds a view's settings, so that counts only if it is
/// short, and not by a synonym.
fn naming_words(goal: &ParsedGoal, url: &str) -> Vec<String> {
    let all = url_words(url);
    let path = url_words(url.split_once('?').map_or(url, |(path, _)| path));
    let is_short = all.len() <= LONG_URL;
    let is_loose = |word: &str| goal.terms.iter().any(|term| term.fit(word) == Some(Fit::Synonym));
    all.into_iter().filter(|word| path.contains(word) || (is_short && !is_loose(word))).collect()
}

/// The first of the items that have the highest value.
pub fn greatest<T>(items: impl Iterator<Item = T>, value: impl Fn(&T) -> f64) -> Option<T> {
    items.map(|item| (value(&item), item)).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, item)| item)
}

/// "sort" or "filter", for a link to its own page with one parameter more.
pub fn narrows(control: &Control, page: &str) -> Option<&'static str> {
    let (to, from) = (Url::parse(control.href.as_ref()?).ok()?, Url::parse(page).ok()?);
    let mut added = to.query_pairs().filter(|pair| from.query_pairs().all(|old| old != *pair));
    let (name, _) = added.next().filter(|_| to.path() == from.path())?;
    let has = |names: &[&str]| words(&name).iter().any(|word| names.contains(&word.as_str()));
    if has(&["sort", "sortby", "order", "orderby", "ordering", "asc", "desc"])
        || words(&name).iter().any(|word| Convention::SortParameter.has(word))
    {
        return Some("sort");
    }
    let picks_page = matches!(&*name, "p" | "page" | "id" | "action" | "format");
    (!(picks_page || Convention::CommandParameter.has(&name))).then_some("filter")
}

/// Where and how a candidate holds a term.
pub struct Hit<'t> {
    /// 0 for the very word in the name. It grows for a looser word and for a place further out.
    pub distance: u8,
    pub location: Location,
    pub fit: Fit,
    pub word: &'t str,
}

impl Hit<'_> {
    /// From 1 for the very word in the name, to 0 for the greatest distance.
    pub fn closeness(&self) -> f64 {
        1.0 - f64::from(self.distance) / 12.0
    }

    /// How far the term counts as held. A synonym among a form's choices is little evidence.
    pub fn credit(&self) -> f64 {
        match self.distance {
            ..=5 => 1.0,
            6..=7 => 0.72,
            _ => 0.4,
        }
    }
}
