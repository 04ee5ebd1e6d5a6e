//! Answering a goal from the store, and else by a crawl that is steered towards it.

use schemars::JsonSchema;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::{Performed, Plan, ReplayError, Replayer, Task};
use crate::crawl::{AuthenticatedBrowser, FocusedCrawl, FocusedCrawlResult, Settings, Steering};
use crate::lexicon::TextPattern;
use crate::model::{Provenance, SiteKey, Skip};
use crate::query::{Answer, HowTo, HowToParams, HowToStatus, howto, state_at_url};
use crate::store::{Graph, Home, StoreError};

/// How many states a search may find, unless it is told otherwise.
pub const MOST_DISCOVERED: usize = 60;

/// An answer that scores this much ends a search at once.
const SURE: f64 = 0.7;

/// A weaker answer ends a search when this many more jobs have found none better.
const JOBS_WITHOUT_GAIN: usize = 10;

/// A goal, and how to crawl for it.
pub struct Question {
    /// `start` is taken from the settings.
    pub params: HowToParams,
    pub settings: Settings,
    /// Whether to walk an answer from the store before giving it.
    pub verify: bool,
}

impl Question {
    /// The question with no part taken to name a record, since a search may find that very record.
    fn literal(&self) -> HowToParams {
        HowToParams { literal: true, ..self.params.clone() }
    }
}

/// Where an answer came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CacheState {
    /// The stored graph had the answer.
    Hit,
    /// The answer was found on the live site, and is now stored.
    Updated,
    /// The live site gave no answer.
    LiveFailed,
}

/// The ways to reach a goal, and where they came from.
#[derive(Serialize, JsonSchema)]
pub struct Asked {
    #[serde(flatten)]
    pub found: HowTo,
    pub cache_state: CacheState,
    /// The walk that checked a stored answer, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verified: Option<Performed>,
    /// The graph that gave the answer.
    #[serde(skip)]
    pub graph: Graph,
}

/// Answers from `stored`, or else from the site's graph, and on a miss from the live site.
pub async fn ask(
    home: &Home,
    stored: Option<Graph>,
    question: &Question,
    stop: &CancellationToken,
) -> Result<Asked, ReplayError> {
    let start = &question.settings.site.start;
    let site = SiteKey::of(start);
    let stored = match stored {
        None if home.sites()?.contains(&site) => Some(home.open_site(&site)?),
        stored => stored,
    };
    let Some(graph) = stored else { return recipe(home, question, stop).await };
    let is_root = graph.report().start == start.as_str()
        || state_at_url(&graph, start.as_str())?.as_ref() == graph.root();
    let params = HowToParams { start: (!is_root).then(|| start.to_string()), ..question.literal() };
    let found = howto(&graph, &params)?;
    let mut hit = Asked { found, cache_state: CacheState::Hit, verified: None, graph };
    match hit.found.status {
        HowToStatus::Ok if question.verify => {}
        HowToStatus::Ok | HowToStatus::InvalidArgs => return Ok(hit),
        HowToStatus::NoMatch if hit.found.taught || hit.found.is_in_doubt => return Ok(hit),
        _ => return recipe(home, question, stop).await,
    }
    let plan = Plan::of(&hit.graph, hit.found.clone(), 0)?;
    let mut replayer =
        Replayer::over(home, AuthenticatedBrowser::enter(home, &question.settings).await?).await?;
    let walk = replayer.perform(&hit.graph, &plan, &Task::default()).await?;
    let mut asked = if walk.arrived && !walk.url_fallback {
        if walk.repaired {
            hit.graph = home.open_site(&site)?;
            let repaired = howto(&hit.graph, &params)?;
            hit.cache_state = CacheState::Updated;
            hit.found = if repaired.status == HowToStatus::Ok { repaired } else { hit.found };
        }
        hit
    } else {
        replayer.tab.hold_refreshes().await;
        match seek(home, &replayer.browser, question, stop).await? {
            live if live.cache_state == CacheState::Updated => live,
            _ => {
                hit.found
                    .warnings
                    .push("this stored route no longer works, and no other was found".to_owned());
                Asked { cache_state: CacheState::LiveFailed, ..hit }
            }
        }
    };
    replayer.close().await;
    asked.verified = Some(walk);
    Ok(asked)
}

/// Looks for a goal on the live site, and stores what it saw.
pub async fn recipe(
    home: &Home,
    question: &Question,
    stop: &CancellationToken,
) -> Result<Asked, ReplayError> {
    let browser = AuthenticatedBrowser::enter(home, &question.settings).await?;
    let asked = seek(home, &browser, question, stop).await;
    browser.close().await;
    asked
}

async fn seek(
    home: &Home,
    browser: &AuthenticatedBrowser,
    question: &Question,
    stop: &CancellationToken,
) -> Result<Asked, ReplayError> {
    let (params, settings) = (&question.literal(), &question.settings);
    let pattern = params.pattern.as_deref().and_then(|text| TextPattern::new(text, true).ok());
    let steering = Steering::new(params.goal.as_deref().unwrap_or_default(), pattern);
    let crawl = FocusedCrawl {
        start: settings.site.start.clone(),
        limits: settings.limits.clone(),
        steering,
    };
    // The search sees a part of the site, so it can only keep off the actions that were ruled out.
    let taught = home.phrases(&SiteKey::of(&settings.site.start)).unwrap_or_default().phrases;
    let ruled_out = Vec::from_iter(taught.into_iter().filter(|it| it.excluded_action().is_some()));
    let mut best = (0.0, 0);
    let is_enough = |graph: &Graph| -> Result<bool, StoreError> {
        let found = howto(&graph.clone().with_phrases(ruled_out.clone()), params)?;
        let Some(answer) = found.results.first() else {
            return Ok(found.status == HowToStatus::InvalidArgs);
        };
        best = if answer.score > best.0 { (answer.score, 0) } else { (best.0, best.1 + 1) };
        Ok(best.1 >= JOBS_WITHOUT_GAIN
            || (is_fully_explored(answer)
                && (answer.is_exact || answer.score >= SURE || params.goal.is_none())))
    };
    let FocusedCrawlResult { graph, change } = browser.seek(crawl, stop, is_enough).await?;
    home.record(&SiteKey::of(&settings.site.start), Provenance::Ask, &change)?;
    browser.remember_login(home).map_err(crate::crawl::CrawlError::from)?;
    let graph = graph.with_model(home.model()).with_phrases(ruled_out).in_profile(home.profile());
    let mut found = howto(&graph, params)?;
    let from_here = HowToParams { start: Some(settings.site.start.to_string()), ..params.clone() };
    crate::query::add_commands(&mut found.results, &graph, &from_here);
    let cache_state =
        if found.status == HowToStatus::Ok { CacheState::Updated } else { CacheState::LiveFailed };
    Ok(Asked { found, cache_state, verified: None, graph })
}

/// Whether a crawl has learnt all that it can of an answer's control.
fn is_fully_explored(answer: &Answer) -> bool {
    let outcome = answer.route.last().map(|step| &step.control.outcome);
    answer.ends.is_some()
        || outcome.is_some_and(|outcome| {
            !outcome.sends.is_empty() || outcome.skipped.is_some_and(|why| why != Skip::Folded)
        })
}
