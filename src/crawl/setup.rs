//! What is remembered of a crawl's settings.

use super::{Limits, Settings};
use crate::extract::UrlPattern;
use crate::model::CrawlSetup;

impl Settings {
    pub(super) fn setup(&self) -> CrawlSetup {
        let usual = Self::new(self.site.start.clone());
        let (limits, reach) = (&self.limits, &self.reach);
        let unusual = |value: usize, usual: usize| (value != usual).then_some(value);
        let texts = |all: &[UrlPattern]| all.iter().map(UrlPattern::text).collect();
        CrawlSetup {
            start: self.site.start.to_string(),
            max_states: unusual(limits.max_states, usual.limits.max_states),
            max_visits: unusual(limits.max_visits, Limits::up_to(limits.max_states).max_visits),
            time_budget: limits.time.map(|time| time.as_secs()),
            max_depth: unusual(reach.max_depth, usual.reach.max_depth),
            max_cross_host: reach.cross_host,
            workers: unusual(self.workers, usual.workers),
            include: texts(&reach.include),
            exclude: texts(&reach.exclude),
            no_session: self.site.access.no_session,
            other_flags: self.other_flags(&usual),
        }
    }

    fn other_flags(&self, usual: &Self) -> Vec<String> {
        let (reach, guard, access) = (&self.reach, &self.site.browser.guard, &self.site.access);
        let flags = [
            ("--allow-destructive", reach.allow_destructive),
            ("--allow-on-load", !guard.allowed_on_load.is_empty()),
            ("--allow-request", !guard.allowed.is_empty()),
            ("--allow-websocket", guard.allow_websocket),
            ("--auth-path", access.auth_path.is_some()),
            ("--chrome-evidence", reach.chrome_evidence != usual.reach.chrome_evidence),
            ("--data-list-min", reach.data_list_min != usual.reach.data_list_min),
            ("--delay", self.delay != usual.delay),
            ("--header", !guard.headers.is_empty()),
            ("--ignore-robots", access.ignore_robots),
            ("--include-subdomains", reach.subdomains),
            ("--interaction-depth", reach.interaction_depth != usual.reach.interaction_depth),
            ("--max-actions", reach.max_actions.is_some()),
            ("--max-actions-per-state", reach.max_actions_per_state.is_some()),
            ("--max-per-section", reach.max_per_section.is_some()),
            ("--max-rows", reach.max_rows != usual.reach.max_rows),
            ("--nav-only", reach.nav_only),
            ("--no-capture-content", !reach.capture_content),
            ("--no-read-forms", !reach.read_forms),
            ("--no-screen-dedupe", !reach.screen_dedupe),
            ("--no-sitemap", !reach.sitemap),
            ("--no-strip-tracking", !reach.strip_tracking),
            ("--ocr", self.picture_reader.is_some()),
            ("--proxy", self.site.browser.proxy.is_some()),
            ("--rows-per-list", reach.rows_per_list.is_some()),
            ("--strict", guard.strict),
        ];
        flags.into_iter().filter(|(_, given)| *given).map(|(flag, _)| flag.to_owned()).collect()
    }
}
