//! Recognising a login form, and filling it in.

use super::AuthError;
use super::config::Login;
use super::second_factor;
use crate::browser::{BrowserError, Key, Phase, explain};
use crate::http::answered;
use crate::interact::{self, Click, OnCover};
use crate::lexicon::{Cue, Phrase, url_says_sign_in};
use crate::model::url_contains;
use crate::page::{Gesture, Observation, ObservedControl, ObservedField, ObservedForm, Ref, Tab};

fn is_password(field: &&ObservedField) -> bool {
    field.field.kind == "password"
}

fn is_typed(field: &&ObservedField) -> bool {
    matches!(field.field.kind.as_str(), "text" | "email" | "tel")
}

fn buttons<'a>(
    form: &'a ObservedForm,
    seen: &'a Observation,
) -> impl Iterator<Item = &'a ObservedControl> {
    form.submits.iter().chain(&form.buttons).filter_map(|element| seen.control(*element))
}

fn says_sign_in(text: &str) -> bool {
    Phrase::new(text).mentions(Cue::SignIn)
}

/// Whether a page is mainly a form that asks for one password in order to sign in.
pub fn is_login_page(seen: &Observation) -> bool {
    let is_login = |form: &ObservedForm| {
        let asks = form.fields.iter().filter(is_password).count() == 1
            && form.fields.iter().filter(is_typed).count() <= 2;
        let titles = [&form.title, &seen.title].into_iter();
        let mut names = titles.chain(buttons(form, seen).map(|button| &button.control.name));
        asks && (names.any(|name| says_sign_in(name)) || url_says_sign_in(&seen.url))
    };
    seen.forms.iter().filter(|form| !form.secondary).take(2).any(is_login)
}

fn offers(seen: &Observation, cue: Cue) -> bool {
    seen.controls.iter().any(|one| Phrase::new(&one.control.name).is(cue))
}

/// Whether a page invites its reader to sign in, and not to sign out.
pub(super) fn offers_login(seen: &Observation) -> bool {
    offers(seen, Cue::SignIn) && !offers(seen, Cue::SignOut)
}

/// Whether a page is a login form for a reader who is signed out. Some apps show it to anyone.
pub(super) fn asks_to_sign_in(seen: &Observation) -> bool {
    is_login_page(seen) && !offers(seen, Cue::SignOut)
}

/// Fills in and sends a login form, in one step or with the password on a second screen. Gives
/// the URL that it ends on.
pub(super) async fn sign_in(
    tab: &mut Tab,
    login: &Login,
    password: &str,
) -> Result<String, AuthError> {
    let mut seen = open(tab, login.url.as_str()).await?;
    let phase = || Phase::SigningIn { secret: password.to_owned() };
    let mut username = login.username.as_deref();
    for _ in 0..2 {
        let has_password =
            |form: &&ObservedForm| form.fields.iter().any(|field| is_password(&field));
        let is_login = |form: &&ObservedForm| {
            buttons(form, &seen).any(|button| says_sign_in(&button.control.name))
        };
        let mut forms = seen.forms.iter().filter(has_password);
        let form = forms
            .clone()
            .find(is_login)
            .or(forms.next())
            .or(seen.forms.iter().find(|form| !form.secondary));
        let fields = || form.into_iter().flat_map(|form| &form.fields);
        let secret = fields().find(is_password).map(|field| field.element);
        let named = fields()
            .take_while(|field| !is_password(field))
            .filter(is_typed)
            .last()
            .map(|field| field.element);
        let secret = pick(tab, login, &login.pass_field, secret).await?;
        if let Some(name) = username.take() {
            let field = pick(tab, login, &login.user_field, named).await?;
            tab.fill(
                field.ok_or_else(|| {
                    login.failed("no field for the username was found; name it with userField")
                })?,
                name,
            )
            .await?;
        } else if secret.is_none() {
            break;
        }
        if let Some(field) = secret {
            tab.fill(field, password).await?;
        }
        let says_go = |button: &&ObservedControl| {
            let label = Phrase::new(&button.control.name);
            label.is(Cue::SignIn) || label.is(Cue::NextStep)
        };
        let own = form.and_then(|form| {
            buttons(form, &seen)
                .find(says_go)
                .map(|button| button.element)
                .or(form.submits.first().copied())
        });
        let button = pick(tab, login, &login.submit, own).await?;
        let click = Click { gesture: Gesture::Click, phase: phase(), on_cover: OnCover::Fail };
        if click.on(tab, &mut seen, |_| button).await?.is_err() {
            tab.press(Key::Enter, phase()).await?;
        }
        let before = std::mem::replace(&mut seen, tab.observe(0, false).await?);
        if secret.is_some() {
            return confirm(tab, login, password, &before, &seen).map(|()| seen.url);
        }
    }
    Err(login.failed("no password field was found; name it with passField"))
}

/// The element that the config names, else the one that was detected.
async fn pick(
    tab: &Tab,
    login: &Login,
    selector: &Option<String>,
    detected: Option<Ref>,
) -> Result<Option<Ref>, AuthError> {
    match selector.as_deref().filter(|selector| !selector.trim().is_empty()) {
        Some(selector) => match tab.select(selector).await {
            Err(error @ BrowserError::BadSelector(_)) => Err(login.failed(error.to_string())),
            found => Ok(found?),
        },
        None => Ok(detected),
    }
}

fn confirm(
    tab: &Tab,
    login: &Login,
    password: &str,
    before: &Observation,
    after: &Observation,
) -> Result<(), AuthError> {
    if second_factor::holds_up_login(after) {
        return Err(second_factor::error(&login.url, after));
    }
    let still_asks =
        after.forms.iter().any(|form| form.fields.iter().filter(is_password).count() == 1);
    let refused = tab.activity().error_status();
    let cause = match (&login.success_url, refused) {
        (Some(part), _) if url_contains(&after.url, part) && !is_login_page(after) => return Ok(()),
        _ if still_asks => "the page still asks for a password".to_owned(),
        (Some(part), _) => format!("the URL afterwards does not contain {part:?}"),
        (None, Some(status)) => answered(status),
        (None, _) => return Ok(()),
    };
    let is_new = |text: &&String| {
        !before.blocks.iter().any(|block| block.text == **text) && !text.contains(password)
    };
    let said =
        after.blocks.iter().map(|block| &block.text).find(is_new).filter(|text| text.len() < 300);
    Err(login.failed(said.map_or(cause.clone(), |said| format!("{cause}, and says “{said}”"))))
}

/// Loads a page that a crawl cannot do without.
pub(super) async fn open(tab: &mut Tab, url: &str) -> Result<Observation, AuthError> {
    let unreachable = |cause| AuthError::Unreachable { url: url.to_owned(), cause };
    let seen = interact::load(tab, url, 0).await;
    match (tab.activity().document(), seen) {
        // Some login pages come with 401 or 403.
        (_, Ok(seen)) if is_login_page(&seen) => Ok(seen),
        (Some(answer), _) if answer.status >= 400 => Err(unreachable(answered(answer.status))),
        (Some(answer), _) if !answer.is_html => {
            Err(unreachable("it is a file, not a page".to_owned()))
        }
        (_, seen) => seen.map_err(|error| unreachable(explain(&error))),
    }
}
