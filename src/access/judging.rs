//! Telling whether what a profile got is the page that another profile saw.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::auth::is_login_state;
use crate::extract::leaves_route;
use crate::model::{Item, State, from_path};
use crate::page::without_numbers;
use crate::query::is_refusal;

/// The share of a page's own texts from which it counts as shown.
const SHOWN: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProbeResult {
    Opens,
    Refused,
    Unsure,
}

/// The texts that are on more than half of the kinds of page, and on at least two.
pub fn shared_texts(pages: &[(&State, &str)]) -> HashSet<String> {
    let mut patterns = HashMap::<String, HashSet<&str>>::new();
    for (page, pattern) in pages {
        for text in texts(page) {
            patterns.entry(text).or_default().insert(pattern);
        }
    }
    let all = pages.iter().map(|(_, pattern)| pattern).collect::<HashSet<_>>().len();
    patterns
        .into_iter()
        .filter(|(_, on)| on.len() > 1 && 2 * on.len() > all)
        .map(|it| it.0)
        .collect()
}

fn rows(page: &State) -> impl Iterator<Item = String> {
    page.collections.iter().flat_map(|list| &list.items).map(Item::line)
}

pub fn texts(page: &State) -> HashSet<String> {
    let own = page.controls.iter().filter(|control| !control.navigation).map(|it| &it.name);
    let fields = page.forms.iter().flat_map(|form| &form.fields).map(|field| &field.label);
    let all = page.headings.iter().chain(&page.text).chain(own).chain(fields).cloned();
    all.chain(rows(page))
        .map(|text| without_numbers(&text))
        .filter(|text| !text.is_empty())
        .collect()
}

/// The result and its reason for what came with no error status, in place of a `page` that has these
/// `own` texts. `home` is the profile's own start page.
pub fn judge(
    page: &State,
    own: &HashSet<String>,
    got: &State,
    home: Option<&State>,
) -> (ProbeResult, String) {
    let shown = texts(got);
    let share = |texts: &HashSet<String>| {
        texts.intersection(&shown).count() as f64 / texts.len().max(1) as f64
    };
    let is_shown = |text: String| {
        let text = without_numbers(&text);
        own.contains(&text) && shown.contains(&text)
    };
    let refused_request = got.failed_requests.iter().find(|request| {
        (request.ends_with(" 401") || request.ends_with(" 403"))
            && !page.failed_requests.contains(request)
    });
    let title = got.headings.last().unwrap_or(&got.title);
    let reason = if is_login_state(got) {
        "it asks for a login".to_owned()
    } else if rows(page).any(is_shown) || (share(own) >= SHOWN && page.main_form().is_some()) {
        return (ProbeResult::Opens, String::new());
    } else if is_refusal(got) {
        format!("it shows “{title}”, and says that there is no access or no such page")
    } else if let Some(request) = refused_request.filter(|_| share(own) < 1.0) {
        format!("its request fails: {request}")
    } else if share(own) >= SHOWN {
        return (ProbeResult::Opens, String::new());
    } else if leaves_route(&page.url, &got.url) {
        format!("it leads to {}", from_path(&got.url))
    } else if page.headings.iter().cloned().any(is_shown) {
        // Its list may be empty for this profile.
        return (ProbeResult::Opens, String::new());
    } else if home.is_some_and(|home| home.headings == got.headings && share(&texts(home)) >= SHOWN)
    {
        "it shows the start page".to_owned()
    } else {
        return (ProbeResult::Unsure, format!("it shows “{title}”, with little of the page"));
    };
    (ProbeResult::Refused, reason)
}
