//! One screen of a login, as a person sees it.

use std::collections::HashMap;

use url::Url;

use crate::auth::config::Login;
use crate::browser::BrowserError;
use crate::interact;
use crate::lexicon::{Cue, Phrase};
use crate::page::{LoginField, Observation, ObservedControl, PageMessage, Ref, Tab};

/// How many of a page's headings may name what it is for.
const HEADINGS: usize = 3;

/// A page without the fields that a person cannot see.
pub struct Screen {
    pub url: Url,
    pub page: Observation,
    pub messages: Vec<PageMessage>,
    /// The visible elements that the config's selectors find.
    pub user_field: Option<Ref>,
    pub pass_field: Option<Ref>,
    pub submit: Option<Ref>,
    fields: HashMap<Ref, LoginField>,
}

impl Screen {
    /// Reads what a tab shows. `None` if it is between two pages, or shows the browser's error page.
    pub async fn read(tab: &mut Tab, login: &Login) -> Result<Option<Self>, BrowserError> {
        let documents = tab.activity().documents();
        match Self::try_read(tab, login).await {
            Err(BrowserError::Replaced | BrowserError::Script(_)) => Ok(None),
            Ok(_) if tab.activity().documents() != documents => Ok(None),
            read => read,
        }
    }

    async fn try_read(tab: &mut Tab, login: &Login) -> Result<Option<Self>, BrowserError> {
        let mut page = interact::observe(tab, 0).await?;
        let Ok(url) = Url::parse(&page.url) else { return Ok(None) };
        let mut named = [None; 3];
        for (found, selector) in
            named.iter_mut().zip([&login.user_field, &login.pass_field, &login.submit])
        {
            if let Some(selector) = selector {
                *found = tab.select(selector).await?;
            }
        }
        let all: Vec<_> =
            page.fields().map(|one| one.element).chain(named.into_iter().flatten()).collect();
        let states = tab.login_fields(&all).await?;
        let fields: HashMap<_, _> = all.into_iter().zip(states).collect();
        // A row of boxes for a code may only draw what an invisible field holds.
        let is_usable = |element: &Ref| {
            fields.get(element).is_some_and(|field| {
                field.visible || field.autocomplete.iter().any(|word| word == "one-time-code")
            })
        };
        page.forms.iter_mut().for_each(|form| form.fields.retain(|one| is_usable(&one.element)));
        page.forms.retain(|form| !form.fields.is_empty());
        page.forms.sort_by_key(|form| !form.is_dialog);
        let [user_field, pass_field, submit] = named.map(|found| found.filter(is_usable));
        let messages = tab.messages(None).await?;
        Ok(Some(Self { url, page, messages, user_field, pass_field, submit, fields }))
    }

    /// The URL without its query, which can hold a ticket for the half-finished login.
    pub fn place(&self) -> &str {
        self.page.url.split(['?', '#', ';']).next().unwrap_or_default()
    }

    pub fn field(&self, element: Ref) -> LoginField {
        self.fields.get(&element).cloned().unwrap_or_default()
    }

    /// Whether a field's `autocomplete` attribute has this word.
    pub fn completes(&self, element: Ref, word: &str) -> bool {
        self.field(element).autocomplete.iter().any(|own| own == word)
    }

    /// The texts that say what the screen is for, the most telling first.
    pub fn titles(&self) -> impl Iterator<Item = &String> {
        let dialog = self.page.dialog().map(|dialog| &dialog.title);
        dialog.into_iter().chain(self.page.headings.iter().take(HEADINGS)).chain([&self.page.title])
    }

    pub fn is_titled(&self, cue: Cue) -> bool {
        self.titles().any(|title| Phrase::new(title).mentions(cue))
    }

    /// Whether its titles or its text outside the navigation mention a cue.
    pub fn says(&self, cue: Cue) -> bool {
        let mut blocks = self.page.blocks.iter().filter(|block| !block.navigation);
        self.is_titled(cue) || blocks.any(|block| Phrase::new(&block.text).mentions(cue))
    }

    /// The path of its URL and the route in its fragment, as words.
    pub fn path(&self) -> Phrase {
        let route = self.url.fragment().and_then(|route| route.split('?').next());
        Phrase::from_identifier(&format!("{} {}", self.url.path(), route.unwrap_or_default()))
    }

    /// The controls that can be used, with their labels: first those of an open dialog, and last
    /// those of the navigation.
    pub fn controls(&self) -> Vec<(&ObservedControl, Phrase)> {
        let dialog = self.page.dialog().map(|dialog| dialog.element);
        let mut usable: Vec<_> = self.page.controls.iter().filter(|one| !one.disabled).collect();
        usable.sort_by_key(|one| (dialog.is_none() || one.layer != dialog, one.control.navigation));
        usable.into_iter().map(|one| (one, Phrase::new(&one.control.name))).collect()
    }
}
