//! The operations of the web app's Logins view. They are never offered as tools, and no result or
//! failure holds a secret. Their messages name the fields of the view's forms.

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::operator::secret::{self, Op};
use super::{Context, Failure, Status};
use crate::auth::{
    self, Account, AuthError, LoginKind, NewLogin, SiteSettings, note_start, start_address,
};
use crate::crawl::CrawlError;
use crate::model::{SiteKey, parse_url_with_login, refuse_login};
use crate::store::Home;
use crate::text_file;

/// The form for a password. An empty secret leaves the stored one as it is.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PasswordForm {
    start: String,
    /// The start address, if it is empty.
    login_page: String,
    username: String,
    password: String,
    seed: String,
    remove_seed: bool,
    click: String,
}

/// The form for a registered secret.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SecretForm {
    name: String,
    origin: String,
    value: String,
}

/// Reads a field that holds a URL. The failure does not quote it, since it may hold a password.
pub(super) fn parse_address(field: &str, typed: &str) -> Result<Url, Failure> {
    let url = parse_url_with_login(typed).map_err(|cause| {
        Failure::usage(format!("the {field} is not a web address: {cause}"))
            .hint("Give one such as https://app.example/.")
    })?;
    if SiteKey::parse(url.as_str()).is_none() {
        return Err(Failure::usage(format!("the {field} has no valid host name")));
    }
    refuse_login(url).map_err(|_| {
        Failure::usage(format!("the {field} holds a user name or password"))
            .hint("Take them out of the address.")
    })
}

fn saved_for(start: &Url, context: &Context) -> Value {
    json!({"host": SiteKey::of(start), "profile": context.home.profile(), "start": start})
}

pub fn list(context: &Context) -> Result<Value, Failure> {
    Ok(json!({"sites": auth::list_logins(&context.home)?}))
}

pub fn save_password(form: PasswordForm, context: &Context) -> Result<Value, Failure> {
    let PasswordForm { start, login_page, username, password, seed, remove_seed, click } = form;
    let start = parse_address("start address", &start)?;
    let url = match login_page.trim() {
        "" => start.clone(),
        typed => parse_address("sign-in page", typed)?,
    };
    let (username, click) = (username.trim().to_owned(), click.trim().to_owned());
    // Typing a line break would send the site's form half filled in.
    for (field, text) in [("user name", &username), ("password", &password)] {
        if text.contains(char::is_control) {
            let fault = "holds a line break or another control character";
            return Err(Failure::usage(format!("the {field} {fault}")));
        }
    }
    let new = NewLogin {
        account: Account { url, username, click },
        password: (!password.is_empty()).then_some(password),
        seed: (!seed.trim().is_empty()).then_some(seed),
        removes_seed: remove_seed,
    };
    auth::store_login(&context.home, &SiteKey::of(&start), new).map_err(reworded)?;
    note_start(&context.home, &start)?;
    Ok(saved_for(&start, context))
}

/// Saves the session in a file's content.
pub fn import_session(start: &str, content: &[u8], context: &Context) -> Result<Value, Failure> {
    let start = parse_address("start address", start)?;
    let text = text_file::decode(content).map_err(|cause| cause.to_string());
    let (_, taken) = auth::import_text(&context.home, "the session file", text, &start)?;
    note_start(&context.home, &start)?;
    let mut saved = saved_for(&start, context);
    saved["imported"] = json!(taken);
    Ok(saved)
}

pub fn remove(host: &str, kind: LoginKind, context: &Context) -> Result<Value, Failure> {
    auth::forget_login(&context.home, &Home::key(host)?, kind)?;
    Ok(json!({}))
}

/// Tries the login that a site's replays would use. One that does not sign in is a failure.
pub fn test(host: &str, Context { home, progress, .. }: &Context) -> Result<Value, Failure> {
    let start = start_address(home, &Home::key(host)?);
    let start = start.ok_or_else(|| Failure::usage("this site has no start address"))?;
    let tried = progress.stop.run_until_cancelled(auth::try_login(home, SiteSettings::new(start)));
    let verdict = progress.block_on(tried)?.ok_or(CrawlError::Interrupted)?;
    Ok(json!(verdict.map_err(reworded)?))
}

/// A failure whose next step can be taken in the view.
fn reworded(error: AuthError) -> Failure {
    let failed = |cause: String, hint: &str| Failure::new(Status::LoginFailed, cause).hint(hint);
    match error {
        AuthError::StoredLoginFailed { url, cause } => failed(
            format!("the login at {url} failed: {cause}"),
            "Check the user name, the password and the sign-in page, or sign in by hand.",
        ),
        AuthError::SecondFactor { asked_at, .. } => failed(
            format!("{asked_at} asks for a one-time code or another second factor"),
            "For an authenticator app, save its key with the password. Otherwise sign in by hand.",
        ),
        AuthError::Session { cause, .. } => failed(
            format!("the saved session {cause}"),
            "Sign in by hand, import a newer session, or save a password.",
        ),
        AuthError::HttpAuthNeeded(origin) => failed(
            format!("{origin} asks for HTTP authentication"),
            "Save a user name and a password, with a sign-in page on that address.",
        ),
        AuthError::Keyring(error) => {
            Failure::new(Status::NoPassword, error).hint("Unlock or restart it, and try again.")
        }
        error => error.into(),
    }
}

pub fn list_secrets(context: &Context) -> Result<Value, Failure> {
    on_secrets(Op::List, context)
}

pub fn save_secret(form: SecretForm, context: &Context) -> Result<Value, Failure> {
    let SecretForm { name, origin, value } = form;
    let origin = parse_address("site address", &origin)?;
    on_secrets(Op::Set { name: name.trim().to_owned(), origin, value }, context)
}

pub fn remove_secret(name: String, context: &Context) -> Result<Value, Failure> {
    on_secrets(Op::Remove { name }, context)
}

fn on_secrets(op: Op, context: &Context) -> Result<Value, Failure> {
    Ok(json!(secret::run(secret::Args { op }, context)?))
}
