//! What a site's robots.txt tells crawlers.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use texting_robots::Robot;
use url::Url;

use super::fetch::{FetchError, Fetched, Fetcher};
use super::sitemap::Listing;
use crate::browser::{Launch, lock};

/// The name by which a robots.txt addresses pwg.
const AGENT: &str = "pwg";

/// How much of a robots.txt is read: twice what RFC 9309 asks of a crawler.
const MAX_KIB: u64 = 1000;

/// The longest `Crawl-delay` that is obeyed, in seconds.
const MAX_DELAY: f32 = 60.0;

/// Fetches and remembers each origin's robots.txt.
pub(super) struct Robots {
    fetcher: Fetcher,
    known: Mutex<BTreeMap<Url, Arc<Rules>>>,
    /// Held while a file is fetched, so that each is fetched once.
    fetching: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Rules {
    robot: Option<Robot>,
    /// Why some of the file's rules may not be obeyed.
    caveat: Option<String>,
    /// The server error or network failure that kept the file from being read. RFC 9309 then
    /// allows nothing, whereas a file that is absent allows everything.
    failure: Option<FetchError>,
}

impl Robots {
    pub fn new(launch: &Launch) -> Self {
        Self {
            fetcher: Fetcher::new(launch),
            known: Mutex::default(),
            fetching: tokio::sync::Mutex::default(),
        }
    }

    pub async fn allows(&self, url: &Url) -> bool {
        let rules = self.rules(url).await;
        rules.failure.is_none()
            && rules.robot.as_ref().is_none_or(|robot| robot.allowed(url.as_str()))
    }

    /// Why the robots.txt for a URL could not be read, if that is why nothing is allowed.
    pub async fn failure(&self, url: &Url) -> Option<FetchError> {
        self.rules(url).await.failure.clone()
    }

    /// Takes the robots.txt for a URL to be absent if pwg could not connect to a site that the browser
    /// has reached, as on a Grid in another network. [`Self::warning`] then says so.
    pub async fn excuse_no_connection(&self, url: &Url) {
        if let (Some(FetchError::Connect(cause)), Ok(file)) =
            (self.failure(url).await, url.join("/robots.txt"))
        {
            let caveat = Some(format!("only the browser can reach the site ({cause})"));
            lock(&self.known).insert(file, Arc::new(Rules { caveat, ..Rules::default() }));
        }
    }

    /// A warning for each origin that was left out because its robots.txt could not be read.
    pub fn failure_warnings(&self) -> Vec<String> {
        let known = lock(&self.known);
        let warnings = known.iter().filter_map(|(file, rules)| {
            let (origin, cause) = (file.origin().ascii_serialization(), rules.failure.as_ref()?);
            Some(format!("{origin} was left out, as its robots.txt could not be read ({cause}). If it is yours to crawl, add --ignore-robots."))
        });
        warnings.collect()
    }

    /// Whether a robots.txt that has been fetched already forbids a URL.
    pub fn is_known_to_forbid(&self, url: &Url) -> bool {
        let rules =
            url.join("/robots.txt").ok().and_then(|file| lock(&self.known).get(&file).cloned());
        rules.is_some_and(|rules| rules.robot.as_ref().is_some_and(|it| !it.allowed(url.as_str())))
    }

    /// The pause that a site asks for between pages.
    pub async fn delay(&self, url: &Url) -> Duration {
        let seconds = self.rules(url).await.robot.as_ref().and_then(|robot| robot.delay);
        Duration::try_from_secs_f32(seconds.unwrap_or_default().min(MAX_DELAY)).unwrap_or_default()
    }

    /// What the user should know if the site's rules could not all be read.
    pub async fn warning(&self, url: &Url) -> Option<String> {
        let caveat = self.rules(url).await.caveat.clone()?;
        Some(format!("Some rules of robots.txt may not have been obeyed: {caveat}."))
    }

    /// What a site's sitemaps list.
    pub async fn sitemap(&self, site: &Url) -> Listing {
        let rules = self.rules(site).await;
        let named = rules.robot.as_ref().map_or(&[][..], |robot| &robot.sitemaps);
        Listing::of(site, named, &self.fetcher).await
    }

    async fn rules(&self, url: &Url) -> Arc<Rules> {
        let Ok(file) = url.join("/robots.txt") else { return Arc::default() };
        let _turn = self.fetching.lock().await;
        if let Some(rules) = lock(&self.known).get(&file) {
            return rules.clone();
        }
        let rules = match self.fetcher.get(&file, MAX_KIB << 10).await {
            Ok(fetched) => Rules::read(fetched),
            // 407 comes from a proxy, and says nothing about the file.
            Err(FetchError::Status(..=406 | 408..500) | FetchError::TooManyRedirects) => {
                Rules::default()
            }
            Err(failure) => Rules { failure: Some(failure), ..Rules::default() },
        };
        lock(&self.known).entry(file).or_insert(Arc::new(rules)).clone()
    }
}

impl Rules {
    fn read(mut file: Fetched) -> Self {
        let mut caveat = None;
        if file.is_cut {
            // Drop the cut-off last line: a truncated rule would match more URLs.
            file.body.truncate(file.body.iter().rposition(|&byte| byte == b'\n').unwrap_or(0));
            caveat = Some(format!("it is over the limit of {MAX_KIB} KiB"));
        }
        let (text, _, is_malformed) = file.encoding.decode(&file.body);
        if is_malformed {
            caveat = Some("it is not UTF-8 and names no other charset".to_owned());
        }
        let robot = Robot::new(AGENT, text.as_bytes()).ok();
        let caveat = if robot.is_some() { caveat } else { Some("it cannot be parsed".to_owned()) };
        // Many apps answer every unknown path with a page.
        let is_page = file.is_html && text.trim_start().starts_with('<');
        Self { robot, caveat: caveat.filter(|_| !is_page), failure: None }
    }
}
