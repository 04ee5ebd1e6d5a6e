//! The flags that choose and set up the browser.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use super::values;
use crate::advice::spell_flags;
use crate::crawl::Settings;
use crate::http::Trust;
use crate::model::refuse_login;
use crate::tools::Failure;

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserFlags {
    /// A Chromium or Firefox, by name or path [default: PWG_BROWSER, else a Chromium on PATH]
    // These abbreviations worked before `--brief` made them ambiguous.
    #[arg(long, aliases = ["b", "br"], value_name = "PROGRAM")]
    browser: Option<PathBuf>,
    /// Get browsers from this Selenium Grid or other WebDriver server
    #[arg(long, value_name = "URL", value_parser = values::web_url)]
    webdriver: Option<Url>,
    /// Show the browser's windows
    #[arg(long)]
    headed: bool,
    /// Send all requests through this proxy
    // These abbreviations worked before `--profile` made them ambiguous.
    #[arg(long, aliases = ["pr", "pro"], value_name = "URL", value_parser = values::proxy)]
    proxy: Option<Url>,
    #[command(flatten)]
    trust: Trust,
    /// Add a header to each request to the site, as 'Name: value'; repeats
    #[arg(long, value_name = "HEADER", value_parser = values::header)]
    header: Vec<(String, String)>,
    /// The longest timer that a page may render after [default: 3000]
    #[arg(long, alias = "render-timeout", value_name = "MS")]
    render_ms: Option<u32>,
    /// How long a page may stay silent [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = values::duration)]
    nav_timeout: Option<Duration>,
}

impl BrowserFlags {
    /// The default settings for a site, with these flags applied.
    pub fn settings(&self, start: Url) -> Result<Settings, Failure> {
        let start = refuse_login(start).map_err(|_| {
            Failure::usage("the URL holds a username or password").hint(format!(
                "Take it out, and sign in with {} or --header 'Authorization: …'.",
                spell_flags("--login-config")
            ))
        })?;
        let mut settings = Settings::new(start);
        let (browser, timeouts) = (&mut settings.site.browser, &mut settings.site.timeouts);
        browser.program = self.browser.clone();
        browser.webdriver = self.webdriver.clone();
        browser.headed = self.headed;
        browser.proxy = self.proxy.clone();
        browser.trust = self.trust.clone();
        browser.guard.headers = self.header.clone();
        timeouts.render =
            self.render_ms.map_or(timeouts.render, |ms| Duration::from_millis(ms.max(100).into()));
        timeouts.answer = self.nav_timeout.unwrap_or(timeouts.answer);
        Ok(settings)
    }
}
