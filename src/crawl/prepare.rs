//! Before the first job: signing in, and seeing where the start URL leads.

use std::sync::Arc;

use url::Url;

use super::action_links::ActionLinks;
use super::fetch::FetchError;
use super::job::Seeds;
use super::journal::hash_settings;
use super::refresh::Findings;
use super::robots::Robots;
use super::url_filter::CrawlFilter;
use super::work::{SharedSite, learn_recent_links};
use super::{CrawlError, Settings};
use crate::advice::spell_flags;
use crate::auth::{AuthMethod, StartPage};
use crate::browser::{HttpAuth, launch};
use crate::extract::SiteScope;
use crate::model::SiteKey;
use crate::store::Home;

/// A site that is ready for workers.
pub(super) struct Prepared {
    pub site: Arc<SharedSite>,
    pub seeds: Seeds,
    pub start_page: StartPage,
    pub page_loads: usize,
    pub warnings: Vec<String>,
}

/// Starts a browser, signs in and reads robots.txt. Only for a `whole` crawl is it worth finding
/// the site's "recently viewed" links, and keeping findings for a refresh.
pub(super) async fn prepare(
    data_folder: &Home,
    settings: &Settings,
    auth: AuthMethod,
    whole: bool,
) -> Result<Prepared, CrawlError> {
    let mut settings = settings.clone();
    // Settings may serve several crawls, and one's password is not the next one's.
    settings.site.browser.guard.http_auth = HttpAuth::default();
    let cores = std::thread::available_parallelism().map_or(2, usize::from);
    settings.site.browser.saves_processor = whole && settings.workers >= cores;
    let robots = Arc::new(Robots::new(&settings.site.browser));
    let obeys_robots = !settings.site.access.ignore_robots && !auth.is_signed_in(&settings.site);
    let mut redactor = data_folder.redactor()?;
    auth.mask_password(&settings.site, &mut redactor);
    let findings = whole.then(|| {
        Findings::new(data_folder, &settings, auth.user(&settings.site), redactor.clone())
    });
    let actions = Arc::new(ActionLinks::open(
        data_folder,
        &SiteKey::of(&settings.site.start),
        auth.user(&settings.site),
        redactor,
    )?);
    settings.site.browser.guard.inferred_reads = Arc::default();
    settings.site.browser.guard.url_filter = Some(Arc::new(CrawlFilter {
        exclude: settings.reach.exclude.clone(),
        robots: obeys_robots.then(|| robots.clone()),
        actions: actions.clone(),
    }));
    let settings = &settings;
    let browser = launch(&settings.site.browser).await?;
    if obeys_robots {
        match robots.failure(&settings.site.start).await {
            // The site is most likely down, and the browser gives the better reason below.
            Some(FetchError::Connect(_)) => {}
            Some(failure) => return Err(robots_unavailable(&settings.site.start, &failure)),
            None if robots.allows(&settings.site.start).await => {}
            None => return Err(CrawlError::Robots(settings.site.start.to_string())),
        }
    }
    let entered = auth.enter(&*browser, &settings.site).await?;
    let home = Url::parse(&entered.url).unwrap_or_else(|_| settings.site.start.clone());
    let scope = SiteScope { home: home.clone(), reach: settings.reach.clone() };
    if !settings.site.browser.guard.is_site(&home)
        && !(SiteScope { home: settings.site.start.clone(), ..scope.clone() }).is_site(&home)
    {
        let to = home.origin().ascii_serialization();
        return Err(CrawlError::Redirected { url: settings.site.start.to_string(), to });
    }
    if obeys_robots {
        for url in [&settings.site.start, &home] {
            robots.excuse_no_connection(url).await;
            if let Some(failure) = robots.failure(url).await {
                return Err(robots_unavailable(url, &failure));
            }
        }
    }

    let mut warnings = auth.warnings();
    warnings.extend(browser.warning());
    if entered.start_page == StartPage::LoginForm && !auth.is_signed_in(&settings.site) {
        warnings.push(spell_flags("The start page is a login form. To crawl what lies behind it, give --login-config or run `pwg login`."));
    }
    let listed = if settings.reach.sitemap && !settings.resume {
        let listing = robots.sitemap(&home).await;
        warnings.extend(listing.warnings);
        listing.pages
    } else {
        Vec::new()
    };
    if obeys_robots {
        warnings.extend(robots.warning(&home).await);
    }
    let delay =
        if obeys_robots { settings.delay.max(robots.delay(&home).await) } else { settings.delay };
    let settings = Settings { delay, ..settings.clone() };
    let seeds = Seeds {
        home,
        listed,
        settings: hash_settings(&settings),
        revision: Seeds::REVISION,
        breadth_first: whole && settings.limits.is_short_of_time(),
    };
    let mut site = SharedSite::new(
        settings,
        scope,
        browser,
        auth,
        entered.session,
        obeys_robots.then_some(robots),
        actions,
    );
    site.findings = findings;
    let page_loads =
        entered.page_loads + if whole { learn_recent_links(&mut site).await? } else { 0 };
    Ok(Prepared {
        site: Arc::new(site),
        seeds,
        start_page: entered.start_page,
        page_loads,
        warnings,
    })
}

fn robots_unavailable(url: &Url, failure: &FetchError) -> CrawlError {
    CrawlError::RobotsUnavailable { url: url.to_string(), cause: failure.to_string() }
}
