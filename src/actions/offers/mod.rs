//! What each state lets a user do, before repeats are folded.

mod controls;
pub mod forms;

use std::collections::{HashMap, HashSet};

use url::Url;

use super::patterns::Patterns;
use super::patterns::likeness::field_names;
use super::site::{Placed, Site, StateSummary};
use super::wording::key;
use crate::model::{Control, ControlKind, Form, Skip, StateKind, Trigger, UrlTemplate};

/// The most clicks from a page to a dialog, menu, tab or panel that are traced back.
const DEEPEST_VIEW: usize = 20;

/// A control on this many kinds of page is part of their header.
pub const HEADER_PAGES: usize = 3;

/// One thing that one state offers.
#[derive(Clone)]
pub struct Offer<'s> {
    pub at: &'s StateSummary,
    /// The page of that state, and its pattern.
    pub page: &'s StateSummary,
    pub pattern: &'s UrlTemplate,
    /// The control that opens the state, if that is no page.
    pub opener: Option<Placed<'s>>,
    pub means: Means<'s>,
    /// Whether its control, or one on the way from the page, is in a row of a list.
    pub in_row: bool,
    /// Whether it is the same on every page that has it, as a menu is.
    pub site_wide: bool,
    pub secondary: bool,
}

/// How an offer is taken up.
#[derive(Clone)]
pub enum Means<'s> {
    /// Looking at a list, with the form that searches it.
    List {
        search: Option<&'s Form>,
    },
    /// Looking at anything else.
    View,
    Form {
        position: usize,
        form: &'s Form,
        button: Option<&'s str>,
        writes: bool,
    },
    /// `target` is the pattern of the URL that the control points at.
    Control {
        control: &'s Control,
        effect: Effect,
        target: Option<UrlTemplate>,
    },
}

/// What using a control does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Writes,
    Downloads,
    Uploads,
    /// It leads to a page that the crawl did not visit.
    Navigates,
    /// It was not tried, or changed nothing that the crawl could see.
    Unknown,
}

pub fn all<'s>(site: &'s Site, patterns: &'s Patterns<'s>) -> Vec<Offer<'s>> {
    let everywhere = forms::SiteWide::find(site, patterns);
    let mut offers = Vec::new();
    // A confirmation is a part of the action of the button that opens it.
    let is_confirmation = |at| site.openers(at).any(|it| it.control.opens_confirmation());
    for at in site.states().filter(|at| !is_confirmation(*at)) {
        let page = site.page_of(at);
        let Some(pattern) = patterns.of_state(&page.state.id) else { continue };
        let way = way_to(at, site);
        let here = Offer {
            at,
            page,
            pattern,
            opener: way.first().copied(),
            means: Means::View,
            in_row: way.iter().any(|click| is_in_row(*click, site)),
            site_wide: way.last().is_some_and(|click| click.control.navigation),
            secondary: false,
        };
        let forms = forms::offers(&here, site, &everywhere);
        let mut found: Vec<_> = look(&here, &forms, &everywhere, patterns).into_iter().collect();
        found.extend(controls::offers(&here, &forms, site, patterns));
        found.extend(forms);
        if patterns.is_filtered(page) {
            // What is done to a filtered list would be done to the filter that the crawl came across.
            found.retain(|offer| offer.in_row || !offer.writes() || offer.site_wide);
            found.iter_mut().for_each(|offer| offer.secondary = true);
        }
        offers.extend(found);
    }
    demote_untried_openers(&mut offers);
    take_headers_out_of_rows(&mut offers);
    offers
}

/// The header of a page can pass for the first row of a list. It is known by being the only such
/// row, on several kinds of page.
fn take_headers_out_of_rows(offers: &mut [Offer<'_>]) {
    let place = |offer: &Offer<'_>| match offer.means {
        Means::Control { control, .. } => {
            Some((control.name.clone(), control.href.clone(), control.context.first().cloned()))
        }
        _ => None,
    };
    let mut patterns = HashMap::<_, HashSet<_>>::new();
    let mut counts = HashMap::<_, usize>::new();
    for offer in offers.iter().filter(|offer| offer.in_row) {
        let Some(place) = place(offer) else { continue };
        *counts.entry((offer.at.state.id.clone(), place.0.clone())).or_default() += 1;
        patterns.entry(place).or_default().insert(offer.pattern);
    }
    for offer in offers.iter_mut().filter(|offer| offer.in_row) {
        let Some(place) = place(offer) else { continue };
        let is_alone = counts[&(offer.at.state.id.clone(), place.0.clone())] == 1;
        offer.in_row = !is_alone || patterns[&place].len() < HEADER_PAGES;
    }
}

/// A button that was not tried on one record's page is no action of its own if it opens a form on
/// another's.
fn demote_untried_openers(offers: &mut [Offer<'_>]) {
    let openers = offers.iter().filter_map(|it| Some((it.pattern, key(&it.opener?.control.name))));
    let openers: HashSet<_> = openers.collect();
    for offer in offers {
        if let Means::Control { control, effect: Effect::Unknown, .. } = offer.means {
            offer.secondary |= openers.contains(&(offer.pattern, key(&control.name)));
        }
    }
}

/// The offer to look at a state. One that is only a form to fill in has none.
fn look<'s>(
    here: &Offer<'s>,
    forms: &[Offer<'s>],
    everywhere: &forms::SiteWide,
    patterns: &Patterns<'s>,
) -> Option<Offer<'s>> {
    // A form that each row of a list has is not what the page is for.
    let is_repeated = |form: &Form| {
        let same =
            here.at.state.forms.iter().filter(|other| field_names(other) == field_names(form));
        here.at.main_list().is_some() && same.count() > 1
    };
    let asks = forms
        .iter()
        .any(|offer| offer.writes() && !offer.secondary && !offer.form().is_some_and(is_repeated));
    if !here.at.is_page() {
        let secondary = here.at.state.kind != StateKind::Tab || here.in_row;
        return (!asks).then(|| Offer { secondary, ..here.clone() });
    }
    let search = forms::list_search(here.at, everywhere);
    let names_record = here.pattern.parts.last().is_some_and(|part| part.variable().is_some());
    let lists_records = here.at.main_list().is_some_and(|list| {
        let is_record =
            |url: &Url| patterns.of_url(url).variables().count() > here.pattern.variables().count();
        let links_records = list.rows.iter().filter_map(|row| row.links.first()).any(is_record);
        links_records
            || (!asks && (!list.columns.is_empty() || list.rows.iter().any(|row| !row.is_bare)))
    });
    if !names_record && (lists_records || (search.is_some() && !asks)) {
        return Some(Offer { means: Means::List { search }, ..here.clone() });
    }
    let shows_record = names_record || patterns.is_linked_from_rows(here.pattern);
    (!asks || shows_record).then(|| here.clone())
}

/// The clicks from its page to a dialog, menu, tab or panel, the last first.
fn way_to<'s>(mut at: &'s StateSummary, site: &'s Site) -> Vec<Placed<'s>> {
    let (page, mut way) = (&site.page_of(at).state.id, Vec::new());
    while !at.is_page() && way.len() < DEEPEST_VIEW {
        let on_page = site.openers(at).filter(|it| site.page_of(it.host).state.id == *page);
        let Some(opener) = on_page.min_by_key(|it| (it.host.depth, it.control.outcome.predicted))
        else {
            break;
        };
        way.push(opener);
        at = opener.host;
    }
    way
}

/// Whether a control is in a row of a list, or is one of several with its name that open the same.
fn is_in_row(Placed { host, control }: Placed<'_>, site: &Site) -> bool {
    if control.stands_for_row() {
        return true;
    }
    let name = key(&control.name);
    let is_namesake =
        |other: &Control| other.context != control.context && key(&other.name) == name;
    let opens_same = |other: &Control| {
        other.href.is_none()
            && other.outcome.target.is_some()
            && other.outcome.target == control.outcome.target
    };
    let mut lists = host.lists.iter().chain(&site.page_of(host).lists);
    if !lists.any(|list| list.row_of(control).is_some()) {
        let mut others = host.state.controls.iter();
        return !control.navigation && others.any(|other| opens_same(other) && is_namesake(other));
    }
    // A list of settings has a row "Archive this project" with the button "Archive".
    let describes_it = site.wording.share_a_word(&name, &control.context[0]);
    !describes_it || host.state.controls.iter().any(is_namesake)
}

impl<'s> Offer<'s> {
    pub fn trigger(&self) -> Trigger {
        match &self.means {
            Means::List { .. } | Means::View => Trigger::Read,
            Means::Form { position, button, .. } => {
                Trigger::Form { position: *position, button: button.map(str::to_owned) }
            }
            Means::Control { control, .. } => Trigger::Control(Box::new((*control).clone())),
        }
    }

    /// The form whose fields are its inputs.
    pub fn form(&self) -> Option<&'s Form> {
        match self.means {
            Means::List { search } => search,
            Means::Form { form, .. } => Some(form),
            Means::View | Means::Control { .. } => None,
        }
    }

    /// Whether it changes the site, or may.
    pub fn writes(&self) -> bool {
        match self.means {
            Means::List { .. } | Means::View => false,
            Means::Form { writes, .. } => writes,
            Means::Control { effect, .. } => {
                !matches!(effect, Effect::Downloads | Effect::Navigates)
            }
        }
    }

    /// The pattern of the URL that it writes to, if that is known and has another path than its page.
    pub fn destination(&self, patterns: &Patterns<'_>) -> Option<UrlTemplate> {
        let place = match &self.means {
            Means::Form { form, writes: true, .. } => form.target.clone(),
            Means::Control { control, .. } if self.writes() => {
                let sent = control.outcome.sends.first().cloned().map(crate::model::Request::from);
                sent.map(|sent| sent.place).or_else(|| control.href.clone())
            }
            _ => None,
        };
        let url = self.page.url.join(&place?).ok()?;
        (url.path() != self.page.url.path()).then(|| patterns.of_url(&url))
    }

    /// The request that it sends, with variables in place of the sample's ids.
    pub fn request(&self, patterns: &Patterns<'_>) -> Option<String> {
        match &self.means {
            Means::List { .. } | Means::View => None,
            Means::Form { form, .. } => {
                // A script sends a form that writes and has the method GET, to a URL of its own.
                let method = form.method.as_deref().filter(|it| *it == "POST" || !self.writes())?;
                let target = form.target.as_deref().and_then(|url| Url::parse(url).ok());
                let target = target.map(|url| patterns.of_url(&url));
                Some(format!("{method} {}", target.as_ref().unwrap_or(self.pattern)))
            }
            Means::Control { control, target, .. } => match control.outcome.sends.first() {
                Some(sent) => {
                    let sent = crate::model::Request::from(sent.clone());
                    let url = self.page.url.join(&sent.place).ok()?;
                    Some(format!("{} {}", sent.method, patterns.of_url(&url)))
                }
                None => {
                    let is_plain = control.kind != ControlKind::Button
                        && control.outcome.skipped != Some(Skip::Write);
                    target.as_ref().filter(|_| is_plain).map(|target| format!("GET {target}"))
                }
            },
        }
    }
}
