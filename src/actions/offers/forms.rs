//! The offers of a state's forms: one for each button that sends one.

use std::collections::{BTreeSet, HashMap};

use super::{Means, Offer};
use crate::actions::patterns::likeness::{field_names, mostly_shared};
use crate::actions::patterns::{Patterns, SEARCH_NAMES};
use crate::actions::site::{Site, StateSummary};
use crate::actions::wording::{key, steady};
use crate::lexicon::{Cue, Intent, Phrase, words};
use crate::model::{Field, Form};

/// What makes a side form the same on several pages.
type Signature = (BTreeSet<String>, Vec<String>, Option<String>);

/// The side forms that belong to the whole site, such as the search box in its header.
pub struct SiteWide(BTreeSet<Signature>);

impl SiteWide {
    /// Those are the forms that several kinds of page send to one URL, or that most kinds have.
    pub fn find(site: &Site, patterns: &Patterns<'_>) -> Self {
        let mut places = HashMap::<_, BTreeSet<_>>::new();
        for page in site.pages() {
            for form in page.state.forms.iter().filter(|form| form.secondary) {
                places
                    .entry(signature(form))
                    .or_default()
                    .insert(patterns.of_state(&page.state.id));
            }
        }
        let all: BTreeSet<_> = site.pages().map(|page| patterns.of_state(&page.state.id)).collect();
        places.retain(|(.., target), places| {
            places.len() > 2 && (target.is_some() || 2 * places.len() > all.len())
        });
        Self(places.into_keys().collect())
    }

    pub fn has(&self, form: &Form) -> bool {
        form.secondary && self.0.contains(&signature(form))
    }
}

fn signature(form: &Form) -> Signature {
    (field_names(form), form.submit_buttons.clone(), form.target.clone())
}

/// The field of a form that takes the text to search for.
pub fn search_box(form: &Form) -> Option<&Field> {
    let says =
        |text: &str| words(text).first().is_some_and(|it| SEARCH_NAMES.contains(&it.as_str()));
    let mut typed = form.fields.iter().filter(|it| matches!(it.kind.as_str(), "text" | "search"));
    let named = typed.clone().find(|field| {
        field.kind == "search"
            || field.name.as_deref().is_some_and(says)
            || says(&field.placeholder)
    });
    // The page script takes a form for a side form if its typed fields are all search boxes.
    named.or_else(|| {
        typed.next().filter(|_| form.secondary && form.method.as_deref() == Some("GET"))
    })
}

pub fn offers<'s>(here: &Offer<'s>, site: &Site, everywhere: &SiteWide) -> Vec<Offer<'s>> {
    let list_search = list_search(here.at, everywhere).filter(|_| here.at.is_page());
    let mut offers = Vec::new();
    for (position, form) in here.at.state.forms.iter().enumerate() {
        let buttons = form.submit_buttons.iter().filter(|name| !is_way_out(name));
        let mut buttons: Vec<_> = buttons.map(|name| Some(name.as_str())).collect();
        if buttons.is_empty() {
            buttons.push(None);
        }
        for button in buttons {
            let writes = writes(form, button, site);
            let secondary = if writes {
                // A list's bulk form acts on the rows that are ticked, which no input can choose.
                let is_bulk = form.secondary && form.fields.iter().all(|it| it.options.is_some());
                let turns_page = button.is_some_and(|it| Phrase::new(it).is(Cue::Next))
                    && form.submit_buttons.len() > 2;
                is_bulk
                    || turns_page
                    || (button.is_none() && form.method.is_none() && !form.is_dialog)
            } else {
                let searches_list = list_search.is_some_and(|own| std::ptr::eq(own, form));
                let is_sent =
                    button.is_some() || (form.method.is_some() && search_box(form).is_some());
                !(searches_list || (is_sent && here.at.is_page()))
            };
            offers.push(Offer {
                means: Means::Form { position, form, button, writes },
                secondary,
                site_wide: everywhere.has(form),
                ..here.clone()
            });
        }
    }
    offers
}

/// The form that searches a state's own list.
pub fn list_search<'s>(at: &'s StateSummary, everywhere: &SiteWide) -> Option<&'s Form> {
    let searches = at.state.forms.iter().filter(|form| {
        let can_be_sent = form.method.as_deref() == Some("GET")
            || (form.method.is_none() && form.secondary && at.main_list().is_some());
        can_be_sent && search_box(form).is_some() && !everywhere.has(form)
    });
    searches.min_by_key(|form| form.method.is_none())
}

/// A button's label without what may change, unless only that tells it from another button of its
/// form, as in "Send (to me)" and "Send (to everyone)".
pub fn button_label(form: &Form, button: Option<&str>) -> String {
    let button = button.unwrap_or_default();
    let is_namesake = |other: &String| other != button && key(other) == key(button);
    if form.submit_buttons.iter().any(is_namesake) { button.to_owned() } else { steady(button) }
}

/// The title of an offer's form, if only that tells it from another form of its state. A title that
/// begins a row of a list names a record, and no section.
pub fn section(offer: &Offer<'_>) -> Option<String> {
    let Means::Form { form, writes: true, .. } = offer.means else { return None };
    let is_twin = |other: &&Form| {
        !std::ptr::eq(*other, form)
            && other.submit_buttons == form.submit_buttons
            && mostly_shared(&field_names(other), &field_names(form))
    };
    let mut twins = offer.at.state.forms.iter().filter(is_twin).peekable();
    twins.peek()?;
    let title = key(&form.title);
    let mut rows = offer.at.lists.iter().flat_map(|list| &list.rows);
    let is_section = !title.is_empty()
        && twins.all(|other| key(&other.title) != title)
        && !rows.any(|row| row.text.starts_with(&form.title));
    is_section.then(|| steady(&form.title))
}

/// Whether a button only leaves its form, as "Cancel" does. "Close issue" does more.
fn is_way_out(name: &str) -> bool {
    let phrase = Phrase::new(name);
    phrase.is(Cue::Close) && !phrase.is(Cue::Commit)
}

/// Whether sending a form by a button changes the site. A script may send a form whose method is GET.
fn writes(form: &Form, button: Option<&str>, site: &Site) -> bool {
    let intent = button.and_then(|button| site.wording.intent(button));
    let only_searches =
        intent == Some(Intent::Search) || (form.secondary && search_box(form).is_some());
    match form.method.as_deref() {
        Some("POST") => true,
        _ if only_searches || intent == Some(Intent::Download) => false,
        Some(_) => form.is_dialog || button.is_some_and(|button| says_it_writes(button, site)),
        None => !form.secondary,
    }
}

fn says_it_writes(button: &str, site: &Site) -> bool {
    let phrase = Phrase::new(button);
    phrase.commands(Cue::Destructive)
        || phrase.commands(Cue::Write)
        || matches!(
            site.wording.intent(button),
            Some(Intent::Create | Intent::Edit | Intent::Upload)
        )
}
