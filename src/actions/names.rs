//! The name and the kind of an action, from the site's own labels.

use std::collections::BTreeSet;

use super::fold::Group;
use super::offers::forms::{button_label, section};
use super::offers::{Effect, Means, Offer};
use super::patterns::{ANY_RECORD, Patterns};
use super::site::Site;
use super::subjects::{SHORT_TITLE, Subjects};
use super::wording::{Wording, steady};
use crate::lexicon::{Cue, Intent, Phrase, fold};
use crate::model::{ActionType, Form, RecordType, UrlTemplate};

pub struct Naming {
    pub name: String,
    pub kind: ActionType,
    /// The id, unless another action wants it too.
    pub id: String,
    /// Words that can tell it from such an action, the most telling first.
    pub qualifiers: Vec<String>,
}

pub fn name(
    group: &Group<'_>,
    record: Option<&RecordType>,
    site: &Site,
    patterns: &Patterns<'_>,
    subjects: &Subjects<'_>,
) -> Naming {
    let offer = group.sample();
    let namer = Namer { group, offer, record, site, patterns, subjects, wording: &site.wording };
    let (name, kind) = match offer.means {
        Means::List { .. } => (format!("List {}", namer.list()), ActionType::List),
        Means::View => (format!("View {}", namer.view()), ActionType::View),
        Means::Form { writes: false, button, .. } => namer.reading_form(button),
        Means::Form { form, button, .. } => namer.form(form, button),
        Means::Control { control, effect, ref target } => {
            namer.control(&steady(&control.name), effect, target.as_ref())
        }
    };
    let name = section(offer).map_or(name.clone(), |section| format!("{name}: {section}"));
    Naming { id: namer.id(&name, kind), qualifiers: namer.qualifiers(), name, kind }
}

struct Namer<'n, 's> {
    group: &'n Group<'s>,
    offer: &'n Offer<'s>,
    record: Option<&'n RecordType>,
    site: &'n Site,
    patterns: &'n Patterns<'s>,
    subjects: &'n Subjects<'s>,
    wording: &'n Wording,
}

impl Namer<'_, '_> {
    fn subject(&self) -> String {
        self.subjects.subject(self.offer.pattern)
    }

    /// What the action is done to: its record, else what its page is about.
    fn object(&self) -> String {
        self.record.map_or_else(|| self.subject(), |record| record.noun.clone())
    }

    /// The page, as "issue", "book history" or "Labels".
    fn page(&self) -> String {
        let pattern = self.offer.pattern;
        let Some(record) = self.record else { return self.subject() };
        let is_own_page =
            pattern.parts.iter().all(|part| part.parameter.is_none() || part.variable().is_some())
                && (pattern.parts.last().is_some_and(|part| part.variable().is_some())
                    || self.patterns.is_linked_from_rows(pattern));
        let subject = self.subject();
        if is_own_page {
            record.noun.clone()
        } else if record.noun == ANY_RECORD || self.wording.share_a_word(&record.noun, &subject) {
            subject
        } else {
            format!("{} {subject}", record.noun)
        }
    }

    /// What a page lists. The start page has no name, and is known by its records.
    fn list(&self) -> String {
        let page = self.offer.page;
        let rows =
            page.main_list().filter(|_| page.state.id == self.site.root).map(|list| &list.rows);
        let linked =
            rows.into_iter().flatten().map(|row| Some(self.patterns.of_url(row.links.first()?)));
        let mut linked: BTreeSet<_> = linked.collect();
        let pattern = linked.pop_first().flatten().filter(|_| linked.is_empty());
        let noun = pattern.and_then(|pattern| self.subjects.noun(&pattern));
        noun.map_or_else(|| self.page(), |noun| self.wording.plural(&noun))
    }

    fn view(&self) -> String {
        match self.offer.opener.map(|opener| steady(&opener.control.name)) {
            Some(_) if self.offer.in_row => self.object(),
            Some(opener) if !opener.is_empty() => opener,
            _ => self.page(),
        }
    }

    fn reading_form(&self, button: Option<&str>) -> (String, ActionType) {
        let label = steady(button.unwrap_or_default());
        let place = if self.offer.site_wide { "site".to_owned() } else { self.list() };
        match self.wording.intent(&label) {
            Some(Intent::Download) => (self.with_object(&label), ActionType::Download),
            _ => (format!("Search {place}"), ActionType::Search),
        }
    }

    fn form(&self, form: &Form, button: Option<&str>) -> (String, ActionType) {
        let (wording, label) = (self.wording, button_label(form, button));
        let purpose = self.purpose(form);
        let takes_only_files = form.fields.iter().all(|field| field.kind == "file");
        let of_form = purpose.as_deref().and_then(|purpose| self.kind(purpose));
        let only_confirms = purpose.is_some()
            && self.kind(&label).is_none()
            && Phrase::new(&label).commands(Cue::Commit);
        if !wording.only_sends(&label) && !only_confirms {
            // "Publish release" creates one on the page "New release", and "Close issue" is a command.
            let creates = of_form.filter(|kind| *kind == ActionType::Create);
            let kind = match self.kind(&label) {
                Some(ActionType::Edit) if Phrase::new(&label).commands(Cue::Commit) => {
                    creates.or(Some(ActionType::Edit))
                }
                kind => kind.or(creates),
            };
            return (self.with_object(&label), kind.unwrap_or_default());
        }
        let is_verb = label.split(' ').count() == 1
            && self.kind(&label).is_some_and(|it| it != ActionType::Edit);
        let name = match purpose {
            Some(purpose) => self.with_object(&purpose),
            None if is_verb => format!("{label} {}", self.form_subject(form)),
            None if self.kind(&label).is_none() && !label.is_empty() => {
                format!("Submit {}", self.form_subject(form))
            }
            None => format!("Edit {}", self.form_subject(form)),
        };
        let kind = self.kind(&name).or(takes_only_files.then_some(ActionType::Upload));
        let first = form.submit_buttons.iter().find(|it| wording.only_sends(it));
        let is_first = first.is_none_or(|first| Some(first.as_str()) == button);
        (if is_first { name } else { format!("{name}: {label}") }, kind.unwrap_or_default())
    }

    /// The label of what opens a form, or a title of it, that says what it does.
    fn purpose(&self, form: &Form) -> Option<String> {
        let (at, wording) = (self.offer.at, self.wording);
        let opener = self.offer.opener.map(|opener| opener.control.name.as_str());
        let is_main = at.state.main_form().is_some_and(|main| std::ptr::eq(main, form));
        let titles = [wording.title(&at.state.title), at.heading(), &at.state.label];
        let titles = titles.into_iter().filter(|_| is_main || !at.is_page());
        let texts = opener.into_iter().chain([form.title.as_str()]).chain(titles).map(steady);
        let mut commands: Vec<_> = texts.filter(|text| wording.is_command(text)).collect();
        // The title of a record's page is the record's name, which may read like a command.
        if self.record.is_some() && at.is_page() {
            commands.retain(|text| wording.intent(text).is_some() && self.is_on_every_page(text));
        }
        commands
            .into_iter()
            .min_by_key(|text| (wording.lacks_object(text), text.split(' ').count()))
    }

    fn is_on_every_page(&self, text: &str) -> bool {
        self.group.offers.iter().filter(|offer| offer.pattern == self.offer.pattern).all(|offer| {
            let (state, form) = (&offer.at.state, offer.form());
            let texts = [&state.title, offer.at.heading(), &state.label];
            texts
                .into_iter()
                .chain(form.map(|form| form.title.as_str()))
                .any(|own| own.contains(text))
        })
    }

    /// What a form is about, where no label says what it does.
    fn form_subject(&self, form: &Form) -> String {
        let several = self.offer.at.state.forms.iter().filter(|form| !form.secondary).count() > 1;
        let opener = self.offer.opener.map(|opener| steady(&opener.control.name));
        let field = form.fields.first().filter(|_| several && form.fields.len() == 1);
        let title = Some(steady(&form.title)).filter(|_| several && self.record.is_none());
        let own = opener.or(field.map(|field| steady(&field.label))).or(title);
        let is_short = |text: &String| !text.is_empty() && text.split(' ').count() <= SHORT_TITLE;
        own.filter(is_short).unwrap_or_else(|| self.page())
    }

    fn control(
        &self,
        label: &str,
        effect: Effect,
        target: Option<&UrlTemplate>,
    ) -> (String, ActionType) {
        let named = |verb: &str, kind| match self.kind(label) {
            Some(own) if own == kind => (self.with_object(label), kind),
            _ if label.is_empty() || self.names_differ() => {
                (format!("{verb} {}", self.object()), kind)
            }
            _ => (format!("{verb} {label}"), kind),
        };
        match effect {
            Effect::Downloads => named("Download", ActionType::Download),
            Effect::Uploads => named("Upload", ActionType::Upload),
            Effect::Navigates => {
                let noun = target.and_then(|target| target.variables().next_back());
                let what =
                    noun.filter(|_| label.is_empty() || self.names_differ()).unwrap_or(label);
                (format!("Open {what}"), ActionType::View)
            }
            Effect::Writes | Effect::Unknown => {
                let confirms =
                    self.wording.only_sends(label).then_some(self.offer.opener).flatten();
                let label =
                    confirms.map_or(label.to_owned(), |opener| steady(&opener.control.name));
                (self.with_object(&label), self.kind(&label).unwrap_or_default())
            }
        }
    }

    /// Whether its controls are named for their records.
    fn names_differ(&self) -> bool {
        let names = self.group.offers.iter().filter_map(|offer| match offer.means {
            Means::Control { control, .. } => Some(steady(&control.name)),
            _ => None,
        });
        names.collect::<BTreeSet<_>>().len() > 1
    }

    fn with_object(&self, label: &str) -> String {
        let is_site_wide = self.offer.site_wide || self.offer.page.state.id == self.site.root;
        if self.wording.lacks_object(label) && (self.record.is_some() || !is_site_wide) {
            format!("{label} {}", self.object()).trim().to_owned()
        } else {
            label.to_owned()
        }
    }

    fn kind(&self, text: &str) -> Option<ActionType> {
        match self.wording.intent(text) {
            _ if Phrase::new(text).commands(Cue::Destructive) => Some(ActionType::Delete),
            Some(Intent::Create | Intent::SignUp) => Some(ActionType::Create),
            Some(Intent::Edit) => Some(ActionType::Edit),
            Some(Intent::Delete) => Some(ActionType::Delete),
            Some(Intent::Upload) => Some(ActionType::Upload),
            Some(Intent::Download) => Some(ActionType::Download),
            Some(Intent::View | Intent::Search | Intent::SignIn | Intent::SignOut) | None => None,
        }
    }

    /// The name in snake case. A name in another script gives way to the kind and the words of the URL.
    fn id(&self, name: &str, kind: ActionType) -> String {
        let mut words = self.wording.id_words(name);
        if self.wording.says_new(name) && !words.is_empty() {
            words[0] = "create".to_owned();
        } else if kind == ActionType::Create && words.len() > 2 && self.wording.says_new(&words[1])
        {
            words.remove(1);
        }
        let is_latin = |c: char| !c.is_alphabetic() || fold(&c.to_string()).is_ascii();
        if words.is_empty() || !name.chars().all(is_latin) {
            let mut nouns = self.url_words();
            nouns.truncate(2);
            words = std::iter::once(crate::model::variant_name(kind))
                .chain(nouns.into_iter().rev())
                .collect();
        }
        words.dedup();
        words.join("_")
    }

    /// The words of the page's URL, the last first, each segment's in snake case.
    fn url_words(&self) -> Vec<String> {
        let parts = self.offer.pattern.parts.iter().rev();
        let texts = parts.filter_map(|part| part.literal().or(part.variable()));
        let texts = texts.map(|text| {
            self.wording.telling_words(text.split('.').next().unwrap_or(text)).join("_")
        });
        texts.filter(|text| !text.is_empty()).collect()
    }

    fn qualifiers(&self) -> Vec<String> {
        let offer = self.offer;
        let opener = offer.opener.into_iter().map(|it| &it.control.name);
        let mut texts: Vec<&String> =
            offer.form().map(|form| &form.title).into_iter().chain(opener).collect();
        let has_several = offer.at.state.forms.iter().filter(|form| !form.secondary).count() > 1;
        if self.record.is_some() && !has_several {
            texts.clear(); // They may name the sample.
        }
        match offer.means {
            Means::Control { control, .. } => {
                texts.extend(control.context.first().filter(|_| self.record.is_none()))
            }
            Means::Form { form, .. } => texts.extend(form.fields.iter().map(|field| &field.label)),
            Means::List { .. } | Means::View => {}
        }
        let local = texts.into_iter().flat_map(|text| self.wording.telling_words(&steady(text)));
        self.url_words().into_iter().chain(local).collect()
    }
}
