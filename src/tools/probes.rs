//! Probing a site as each of its profiles.

use super::settings::VisitFlags;
use super::{Context, Failure};
use crate::access::{Crawls, Probe, probe};
use crate::advice::spell_flags;
use crate::crawl::CrawlError;
use crate::replay::ReplayError;

/// Loads, as each profile, the pages that only the others saw.
pub fn probe_all(
    crawls: &Crawls,
    flags: &VisitFlags,
    context: &Context,
) -> Result<Vec<Probe>, Failure> {
    let (mut probes, progress) = (Vec::new(), &context.progress);
    for crawl in &crawls.all {
        let settings = flags.settings(crawl.start().ok_or(ReplayError::NoStart)?)?;
        if settings.site.access.login_config.is_some() || settings.site.access.no_session {
            return Err(Failure::usage("each profile is probed with the login of its own crawl")
                .hint(spell_flags("Leave out --login-config and --no-session.")));
        }
        let on_page =
            |done, all| progress.advance(done, all, false, format!("Probing as {}", crawl.profile));
        let probed = probe(&context.home, settings, crawl, crawls, on_page);
        let probed = progress.block_on(progress.stop.run_until_cancelled(probed))?;
        let probed = probed.ok_or(CrawlError::Interrupted)?;
        probes.extend(probed.map_err(|error| Failure::from(error).in_profile(&crawl.profile))?);
    }
    Ok(probes)
}
