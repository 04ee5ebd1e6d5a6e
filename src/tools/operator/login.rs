//! The `login` operation: signing in once, for later crawls.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::auth::{
    Transferred, export_session, import_session, login_url, sign_in_by_config, sign_in_by_hand,
};
use crate::crawl::CrawlError;
use crate::tools::settings::BrowserFlags;
use crate::tools::settings::values::web_url;
use crate::tools::{Context, Failure};

#[derive(Deserialize, JsonSchema, clap::Args)]
pub struct Args {
    /// The site, as a host or URL; not needed if the config has one entry
    #[arg(value_parser = web_url, conflicts_with = "host")]
    #[serde(skip)]
    site: Option<Url>,
    /// The site, as a flag
    #[arg(long, value_parser = web_url)]
    #[schemars(with = "Option<String>")]
    host: Option<Url>,
    /// The login config; the password comes from the keyring or PWG_PASSWORD
    // `--c` worked before `--ca-cert` made it ambiguous.
    #[arg(long, aliases = ["login-config", "c"], value_name = "FILE", default_value = "login-config.json")]
    config: PathBuf,
    /// Sign in yourself in a visible browser, as security keys and captchas need
    #[arg(long, alias = "manual")]
    #[serde(default)]
    by_hand: bool,
    /// Take the site's session from a Playwright storageState file or a Netscape cookies.txt
    #[arg(long, value_name = "FILE", conflicts_with_all = ["by_hand", "config", "export"])]
    import: Option<PathBuf>,
    /// Write the site's saved session as a Playwright storageState file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["by_hand", "config"])]
    export: Option<PathBuf>,
    #[command(flatten)]
    #[serde(skip)]
    browser: BrowserFlags,
}

#[derive(Serialize, JsonSchema)]
pub struct SignedIn {
    /// The file that holds the saved session.
    pub session_path: PathBuf,
    /// What an import took. Whether that signs anyone in has not been checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported: Option<Transferred>,
    /// What an export wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exported: Option<Transferred>,
}

pub fn run(args: Args, context: &Context) -> Result<SignedIn, Failure> {
    let site = args.site.or(args.host);
    let named_site = || {
        let missing = Failure::usage("no site is named");
        site.as_ref().ok_or(missing.hint("Give its URL after the file."))
    };
    if let Some(file) = &args.import {
        let (session_path, taken) = import_session(&context.home, file, named_site()?)?;
        return Ok(SignedIn { session_path, imported: Some(taken), exported: None });
    }
    if let Some(file) = &args.export {
        let (session_path, written) = export_session(&context.home, file, named_site()?)?;
        return Ok(SignedIn { session_path, imported: None, exported: Some(written) });
    }
    let start = match site {
        Some(site) if args.by_hand => site,
        site => login_url(&args.config, site.as_ref())?,
    };
    let settings = args.browser.settings(start)?;
    let Context { home, progress, .. } = context;
    let sign_in = async {
        if args.by_hand {
            progress.notice(
                "Sign in in the window that opens. Then press Enter here, or close the window.",
            );
            sign_in_by_hand(home, &settings.site, enter_pressed()).await
        } else {
            sign_in_by_config(home, &settings.site, &args.config).await
        }
    };
    let signed_in = progress.block_on(progress.stop.run_until_cancelled(sign_in))?;
    let session_path = signed_in.ok_or(CrawlError::Interrupted)??;
    Ok(SignedIn { session_path, imported: None, exported: None })
}

/// With no input to read, only closing the window ends the login.
async fn enter_pressed() {
    let read = tokio::task::spawn_blocking(|| std::io::stdin().read_line(&mut String::new()));
    if !matches!(read.await, Ok(Ok(1..))) {
        std::future::pending::<()>().await;
    }
}
