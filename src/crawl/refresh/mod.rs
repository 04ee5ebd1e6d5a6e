//! Crawling again without trying the same controls again.
//!
//! Each crawl keeps what its clicks showed, with the responses that the page had received by then.
//! A refresh visits every page and plans as any crawl does. It takes a job's finding from the last crawl
//! if the job's page has the same layout, and the server still gives the same responses.

mod file;
mod requests;

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::{StreamExt, stream};

use self::file::{Earlier, Line, ProbeFile, StoredProbe};
use self::requests::{StoredRequest, digest_response, is_checked, is_unrepeatable};
use super::Settings;
use super::job::{Effect, Finding, Job};
use super::journal::hash_settings;
use crate::browser::{Exchange, lock};
use crate::model::{SiteKey, Skip, digest};
use crate::page::{Session, Tab, looks_like_token, mask_volatile};
use crate::secrets::Redactor;
use crate::store::Home;

/// How many requests a window repeats at once.
const AT_ONCE: usize = 6;

/// The responses that a job's pages have received, by the keys of their requests.
#[derive(Default)]
pub(super) struct Dependencies {
    keys: BTreeSet<u64>,
    /// Whether there was one that cannot be checked later.
    pub has_unknown: bool,
}

/// The findings of this crawl and the last.
pub(super) struct Findings {
    /// A hash of all the settings that can change what a click shows.
    settings: u64,
    redactor: Redactor,
    /// The values of the headers that the user gave, which may be credentials.
    header_values: Vec<String>,
    /// Empty unless the crawl is a refresh.
    earlier: Earlier,
    /// This crawl's digest of the response to each request. None if it could not be had or kept.
    digests: Mutex<HashMap<u64, Option<u64>>>,
    file: Mutex<ProbeFile>,
    reused: AtomicUsize,
}

impl Findings {
    pub fn new(home: &Home, settings: &Settings, user: &str, redactor: Redactor) -> Self {
        let file =
            ProbeFile::new(&home.site_path(&SiteKey::of(&settings.site.start)), settings.resume);
        let (guard, timeouts) = (&settings.site.browser.guard, settings.site.timeouts);
        let rules = (&guard.allowed, &guard.allowed_on_load, guard.strict, guard.allow_websocket);
        let reading = (&settings.frame_origins, settings.picture_reader.is_some());
        let others = (hash_settings(settings), rules, timeouts, reading, user);
        Self {
            settings: digest([env!("CARGO_PKG_VERSION"), &format!("{others:?}")]),
            earlier: if settings.refresh { file.read(&redactor) } else { Earlier::default() },
            redactor,
            header_values: (guard
                .headers
                .iter()
                .flat_map(|(_, value)| value.split([' ', '=', ';'])))
            .filter(|word| looks_like_token(word))
            .map(str::to_owned)
            .collect(),
            digests: Mutex::default(),
            file: file.into(),
            reused: AtomicUsize::new(0),
        }
    }

    /// How many controls were not tried again.
    pub fn reused(&self) -> usize {
        self.reused.load(Ordering::Relaxed)
    }

    /// The URL and digest of each script and style sheet that a refresh has found unchanged. The
    /// controls that load some of them are not tried again.
    pub fn unchanged_code(&self) -> Vec<(&str, u64)> {
        let digests = lock(&self.digests);
        let same = (self.earlier.responses.iter()).filter(|(key, (request, before))| {
            request.is_code && digests.get(*key) == Some(&Some(*before))
        });
        same.map(|(_, (request, digest))| (request.url.as_str(), *digest)).collect()
    }

    /// Makes this crawl the one that the next refresh starts from.
    pub fn finish(&self) {
        lock(&self.file).finish();
    }

    fn key(&self, job: &Job) -> u64 {
        let whole = mask_volatile(&serde_json::to_string(job).unwrap_or_default());
        digest([&self.settings.to_string(), job.url(), &whole])
    }

    /// Adds what a window's document has received so far to a job's dependencies.
    pub async fn note_responses(&self, tab: &Tab, session: &Session, all: &mut Dependencies) {
        let Some(cdp) = tab.devtools() else { return all.has_unknown = true };
        let responses = cdp.responses();
        all.has_unknown |= responses.is_cut || responses.exchanges.iter().any(is_unrepeatable);
        if all.has_unknown {
            return;
        }
        for exchange in responses.exchanges.iter().filter(|it| is_checked(it)) {
            let request = StoredRequest::of(&exchange.request);
            let key = request.key();
            if !all.keys.insert(key) {
                continue;
            }
            if !lock(&self.digests).contains_key(&key) {
                let body = tab.watched(async { Ok(cdp.body(&exchange.id).await) }).await;
                let digest =
                    self.digest_if_storable(exchange, &request, body.ok().flatten(), session);
                self.add_response(request, digest);
            }
            all.has_unknown |= lock(&self.digests).get(&key).is_none_or(Option::is_none);
        }
    }

    fn digest_if_storable(
        &self,
        exchange: &Exchange,
        request: &StoredRequest,
        body: Option<String>,
        session: &Session,
    ) -> Option<u64> {
        let text = serde_json::to_string(request).ok()?;
        let has_secret = self.redactor.finds(&text)
            || self.redactor.url(&request.url) != request.url
            || self.header_values.iter().any(|value| text.contains(value))
            || session.tokens().iter().any(|token| text.contains(token));
        let status = exchange.status?;
        let body = body.or((status == 204).then(String::new))?;
        (request.can_be_stored() && !has_secret).then(|| digest_response(request, status, &body))
    }

    fn add_response(&self, request: StoredRequest, digest: Option<u64>) {
        let mut digests = lock(&self.digests);
        if digests.contains_key(&request.key()) {
            return; // Another window was quicker.
        }
        digests.insert(request.key(), digest);
        if let Some(digest) = digest {
            lock(&self.file).append(&Line::Response { request, digest });
        }
    }

    /// Keeps a job's finding for the next refresh. `layout` is that of the job's page.
    pub fn keep(&self, job: &Job, layout: u64, dependencies: Dependencies, finding: &Finding) {
        let (Job::Probe { controls, .. }, Finding::Tried(results)) = (job, finding) else { return };
        let is_passing =
            |effect: &Effect| matches!(effect, Effect::Failed(Skip::Missing | Skip::RateLimited));
        if dependencies.has_unknown
            || results.len() < controls.len()
            || results.iter().any(|tried| is_passing(&tried.effect))
        {
            return;
        }
        let Ok(finding) = serde_json::to_value(finding) else { return };
        let mut masked = finding.clone();
        self.redactor.texts(&mut masked);
        // With a secret masked in it, a finding would lead to other jobs.
        if masked == finding {
            let (job, responses) = (self.key(job), dependencies.keys);
            let finding = finding.to_string();
            let probe =
                StoredProbe { job, layout, responses, checksum: digest([&finding]), finding };
            lock(&self.file).append(&Line::Probe(probe));
        }
    }

    /// The last crawl's record of a job, if its page has the same layout and no response is known
    /// to have changed.
    pub fn candidate(&self, job: &Job, layout: u64) -> Option<Candidate<'_>> {
        let probe = self.earlier.probes.get(&self.key(job)).filter(|it| it.layout == layout)?;
        let candidate = Candidate { all: self, probe };
        candidate.unchecked().map(|_| candidate)
    }
}

/// A finding of the last crawl that may still hold.
pub(super) struct Candidate<'r> {
    all: &'r Findings,
    probe: &'r StoredProbe,
}

impl<'r> Candidate<'r> {
    /// The requests that this crawl has yet to make. None if one has had another response.
    pub fn unchecked(&self) -> Option<Vec<&'r StoredRequest>> {
        let (digests, mut unchecked) = (lock(&self.all.digests), Vec::new());
        for key in &self.probe.responses {
            let (request, before) = self.all.earlier.responses.get(key)?;
            match digests.get(key) {
                None => unchecked.push(request),
                Some(now) if *now == Some(*before) => {}
                Some(_) => return None,
            }
        }
        Some(unchecked)
    }

    /// Makes those requests from a page of the site, behind its guard. It stops at the first change.
    pub async fn check(&self, tab: &Tab) {
        let all = self.all;
        let recent = tab.devtools().map(|cdp| cdp.responses().exchanges).unwrap_or_default();
        let unchecked = self.unchecked().unwrap_or_default();
        let asked: Vec<_> =
            unchecked.into_iter().map(|request| request.repeat(tab, &recent)).collect();
        let mut answers = stream::iter(asked).buffered(AT_ONCE);
        while let Some((request, digest)) = answers.next().await {
            let before = all.earlier.responses.get(&request.key()).map(|(_, digest)| *digest);
            // The app's own request may yet get the same response, or one that is worth keeping.
            if digest != before {
                return;
            }
            all.add_response(request.clone(), digest);
        }
    }

    /// The finding, if every response has been checked and is the same. It is kept for the next refresh too.
    pub fn take(&self) -> Option<Finding> {
        self.unchecked().filter(Vec::is_empty)?;
        let finding = serde_json::from_str(&self.probe.finding).ok()?;
        if let Finding::Tried(results) = &finding {
            self.all.reused.fetch_add(results.len(), Ordering::Relaxed);
        }
        lock(&self.all.file).append(&Line::Probe(self.probe.clone()));
        Some(finding)
    }
}
