//! `pwg login`: signing in once, for later crawls.

use std::path::PathBuf;

use url::Url;

use super::crawling::{BrowserFlags, note_retired, web_url};
use super::signals::stop_on_signal;
use super::{Ui, block_on};
use crate::auth::{login_url, sign_in_by_config, sign_in_by_hand};
use crate::crawl::CrawlError;
use crate::store::Home;
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// The site, as a host or URL; not needed if the config has one entry
    #[arg(value_parser = web_url, conflicts_with = "host")]
    site: Option<Url>,
    /// The site, as a flag
    #[arg(long, value_parser = web_url)]
    host: Option<Url>,
    /// The login config; the password comes from the keyring or PWG_PASSWORD
    #[arg(long, alias = "login-config", value_name = "FILE", default_value = "login-config.json")]
    config: PathBuf,
    /// Sign in yourself in a visible browser, as single sign-on and second factors need
    #[arg(long, alias = "manual")]
    by_hand: bool,
    #[arg(long, hide = true)]
    pinchtab_config: Option<String>,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    note_retired(
        &[(args.pinchtab_config.is_some(), "--pinchtab-config", "pwg starts its own browser")],
        ui,
    );
    let start = match args.site.or(args.host) {
        Some(site) if args.by_hand => site,
        site => login_url(&args.config, site.as_ref())?,
    };
    let settings = args.browser.settings(start, ui)?;
    let home = Home::locate()?;
    let file = block_on(async {
        let sign_in = async {
            if args.by_hand {
                ui.notice(
                    "Sign in in the window that opens. Then press Enter here, or close the window.",
                );
                sign_in_by_hand(&home, &settings.site, enter_pressed()).await
            } else {
                sign_in_by_config(&home, &settings.site, &args.config).await
            }
        };
        stop_on_signal().run_until_cancelled(sign_in).await.ok_or(CrawlError::Interrupted)
    })???;
    ui.line(format_args!(
        "Signed in. Crawls of this site will use the session in {}",
        file.display()
    ))?;
    Ok(Exit::Success)
}

/// With no input to read, only closing the window ends the login.
async fn enter_pressed() {
    let read = tokio::task::spawn_blocking(|| std::io::stdin().read_line(&mut String::new()));
    if !matches!(read.await, Ok(Ok(1..))) {
        std::future::pending::<()>().await;
    }
}
