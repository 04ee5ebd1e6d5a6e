//! A candidate's words, by where they stand.

use url::Url;

use super::gather::Candidate;
use super::goal::Goal;
use super::verb::{file_fields, own_verb, plain_name, title_parts};
use crate::lexicon::{Intent, url_words, words};
use crate::model::{Control, ControlKind, Form, Skip};
use crate::query::terms::{Fit, Term, weighted};

/// A text of more words than this is less about each of them.
const PROSE: usize = 9;

/// A form of more fields than this is about many things, and only one field counts, except
/// to search by.
const LONG_FORM: usize = 12;

/// A URL of more words than this lists a view's settings, and does not name it.
const LONG_URL: usize = 20;

/// Where a candidate can hold a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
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
    Heading,
    Aside,
}

impl Place {
    /// What a word there is worth, and what the place is called.
    pub fn describe(self) -> (f64, &'static str) {
        match self {
            Self::Name => (1.0, "its name"),
            Self::Title => (0.9, "the title of what it opens"),
            Self::Hint => (0.8, "its tooltip"),
            Self::Form => (0.78, "the title of its form"),
            Self::Context => (0.78, "its row or section"),
            Self::Url => (0.74, "the URL that it leads to"),
            Self::Button => (0.88, "the button of its form"),
            Self::Field => (0.68, "the form"),
            Self::Takes => (0.64, "the kinds of file that it takes"),
            Self::Page => (0.62, "the title or URL of its page"),
            Self::Heading => (0.55, "a heading of what it opens"),
            Self::Aside => (0.4, "a choice or a side form of what it opens"),
        }
    }
}

/// A candidate's words, a text at a time.
pub struct Texts<'g> {
    goal: &'g Goal,
    all: Vec<(Place, Vec<String>)>,
    /// Whether its name says what the goal does or wants, so that its page may say to what.
    is_tool: bool,
}

impl<'g> Texts<'g> {
    pub fn of(goal: &'g Goal, candidate: &Candidate<'_>) -> Self {
        let mut texts = Self { goal, all: Vec::new(), is_tool: false };
        if let Some(control) = candidate.control {
            texts.add(Place::Name, [plain_name(&control.name)]);
            texts.add(Place::Hint, &control.hint);
            let verb = own_verb(goal, &goal.lexicon.words(&control.name)).map(|verb| verb.intent);
            texts.is_tool = texts.holds(Place::Name) || (verb.is_some() && verb == goal.intent);
            // What stands around a link to its own page is the page's neighbours.
            if candidate.opens.is_none_or(|state| state.id != candidate.host.id) {
                texts.add(Place::Context, &control.context);
            }
            texts.add(Place::Url, narrows(control, &candidate.host.url));
            if control.kind == ControlKind::Download
                || control.outcome.skipped == Some(Skip::Download)
            {
                texts.add(Place::Field, ["attachment"]);
            }
            if texts.belongs_to_page(control, &candidate.host.url) {
                if candidate.clicks == Some(1) {
                    texts.add(Place::Page, ["home"]);
                }
                for page in [candidate.host].into_iter().chain(candidate.page) {
                    texts.add(
                        Place::Page,
                        [&page.title, &page.label].into_iter().chain(page.headings.first()),
                    );
                    texts.all.push((Place::Page, naming_words(goal, &page.url)));
                }
            }
        }
        // A dialog has the URL of its page, which says nothing about the dialog.
        let url =
            candidate.url().filter(|&url| candidate.control.is_none() || url != candidate.host.url);
        let place =
            |words: &[String]| if words.len() > LONG_URL { Place::Aside } else { Place::Url };
        texts.all.extend(url.map(url_words).map(|words| (place(&words), words)));
        if goal.intent == Some(Intent::Upload) {
            texts.add_kinds_taken(candidate);
        }
        if let Some(state) = candidate.opens {
            texts.add(Place::Title, title_parts(&state.title));
            texts.add(Place::Title, state.headings.first());
            // Words strewn over the headings of a long page say nothing, so only one heading counts.
            let headings = state.headings.iter().skip(1).map(|text| goal.lexicon.words(text));
            let heading = greatest(headings, |words| texts.share_in(words));
            texts.all.extend(heading.map(|words| (Place::Heading, words)));
            // Likewise only one form.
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
            self.add(Place::Takes, self.goal.terms.iter().filter(is_taken).map(|term| &term.word));
        }
    }

    /// Whether a control is about the page that it is on. A link does the same on every page,
    /// unless its URL names the page, or its name is only a verb and it is not in the navigation.
    fn belongs_to_page(&self, control: &Control, page: &str) -> bool {
        let Some(own) = control.href.as_deref().map(url_words) else { return true };
        let bare = self.subject(&self.goal.lexicon.words(&control.name)).is_empty();
        url_words(page).iter().all(|word| own.contains(word))
            || (!control.navigation && (bare || control.kind == ControlKind::Download))
    }

    fn share_in(&self, words: &[String]) -> f64 {
        weighted(&self.goal.terms, |_, term| f64::from(term.best(words).is_some()))
    }

    /// How much of the goal the texts hold, and how well.
    pub fn value(&self) -> f64 {
        let hits = self.hits();
        weighted(&self.goal.terms, |at, _| hits[at].as_ref().map_or(0.0, |hit| hit.value))
    }

    pub fn of_form(goal: &'g Goal, form: &Form) -> Self {
        let mut texts = Self { goal, all: Vec::new(), is_tool: false };
        texts.add_form(form);
        texts
    }

    fn add(&mut self, place: Place, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        self.all
            .extend(texts.into_iter().map(|text| (place, self.goal.lexicon.words(text.as_ref()))));
    }

    fn add_form(&mut self, form: &Form) {
        let [title, button, field] = match form.secondary {
            true => [Place::Aside, Place::Field, Place::Aside],
            false => [Place::Form, Place::Button, Place::Field],
        };
        self.add(title, [&form.title]);
        self.add(button, &form.submit_buttons);
        let fields = form.fields.iter().map(|one| {
            let mut texts = Self { all: Vec::new(), ..*self };
            texts.add(field, [&one.label, &one.placeholder]);
            texts.add(Place::Aside, one.options.iter().flatten());
            texts
        });
        let is_long = form.fields.len() > LONG_FORM && self.goal.intent != Some(Intent::Search);
        let fields: Vec<_> = match is_long {
            true => greatest(fields, Self::value).into_iter().collect(),
            false => fields.collect(),
        };
        self.all.extend(fields.into_iter().flat_map(|field| field.all));
    }

    fn worth(&self, place: Place) -> f64 {
        match place {
            Place::Page if self.is_tool => 0.78,
            // A setting is changed where its field is.
            Place::Field if self.goal.intent == Some(Intent::Edit) => 0.8,
            _ => place.describe().0,
        }
    }

    /// For each term, its best occurrence.
    pub fn hits(&self) -> Vec<Option<Hit<'_>>> {
        let hits = self.goal.terms.iter().map(|term| {
            let all = self.all.iter().filter_map(|(place, words)| {
                let (fit, word) = term.best(words)?;
                let focus = if words.len() > PROSE { 0.85 } else { 1.0 };
                let is_loose = fit == Fit::Synonym && !term.sense.is_usually(word);
                Some(Hit {
                    value: fit.value()
                        * self.worth(*place)
                        * focus
                        * if is_loose { 0.93 } else { 1.0 },
                    place: *place,
                    fit,
                    word,
                })
            });
            all.max_by(|a, b| a.value.total_cmp(&b.value))
        });
        hits.collect()
    }

    /// Whether a term is in what the candidate itself is called, or in its form's button.
    pub fn names(&self, term: &Term) -> bool {
        use Place::{Button, Form, Hint, Name, Title, Url};
        let own = |place| matches!(place, Name | Hint | Title | Form | Button | Url);
        self.all.iter().any(|(place, words)| {
            own(*place) && (words.len() <= PROSE || *place == Name) && term.best(words).is_some()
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

    fn is_asked(&self, word: &str) -> bool {
        self.goal.terms.iter().any(|term| term.fit(word).is_some())
    }

    /// The largest share of a text in this place that the goal accounts for.
    pub fn precision(&self, place: Place) -> f64 {
        let shares = self.all.iter().filter(|text| text.0 == place).map(|(_, words)| {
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
    pub fn is_about_goal(&self, bare_name: bool, has_verb: bool, verb_fit: f64) -> bool {
        let intent = self.goal.intent;
        let makes = matches!(intent, Some(Intent::Create | Intent::Delete | Intent::Upload));
        let acts = intent.is_some_and(|intent| intent != Intent::View) && verb_fit > 0.9;
        [
            (Place::Name, true),
            (Place::Hint, true),
            (Place::Title, true),
            (Place::Form, true),
            (Place::Url, !makes || bare_name || !has_verb),
            (Place::Button, true),
            (Place::Field, !makes),
            (Place::Takes, bare_name),
            (Place::Heading, !makes),
            (Place::Context, bare_name || (acts && !makes)),
            (Place::Page, acts && (bare_name || intent == Some(Intent::Download))),
        ]
        .into_iter()
        .any(|(place, counts)| counts && self.holds(place))
    }

    /// Whether a text in this place holds a term that says something.
    fn holds(&self, place: Place) -> bool {
        let only_fillers = self.goal.terms.iter().all(|term| term.filler);
        let terms = || self.goal.terms.iter().filter(|term| only_fillers || !term.filler);
        self.all
            .iter()
            .any(|(own, words)| *own == place && terms().any(|term| term.best(words).is_some()))
    }
}

/// The words of a page's URL. Its query mostly holds a view's settings, so that counts only if it is
/// short, and not by a synonym.
fn naming_words(goal: &Goal, url: &str) -> Vec<String> {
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
    match has(&["o", "sort", "sortby", "order", "orderby", "ordering", "asc", "desc"]) {
        true => Some("sort"),
        false => (!matches!(&*name, "p" | "page" | "id" | "do" | "action" | "format"))
            .then_some("filter"),
    }
}

/// Where and how a candidate holds a term.
pub struct Hit<'t> {
    pub value: f64,
    pub place: Place,
    pub fit: Fit,
    pub word: &'t str,
}

impl Hit<'_> {
    /// How far the term counts as held. A synonym among a form's choices is little evidence.
    pub fn credit(&self) -> f64 {
        match self.value {
            0.55.. => 1.0,
            0.38.. => 0.72,
            _ => 0.4,
        }
    }
}
