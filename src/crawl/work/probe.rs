//! Trying the controls of one state, and reading what each does.

use super::isolated::{needs_isolation, try_isolated};
use super::more_rows::{load_rest, may_load_rows};
use super::page_errors::PageErrors;
use super::stage::{LeftPage, Stage};
use super::visit::{load, sort_blocked};
use super::{JobError, SharedSite, retry};
use crate::browser::{Blocked, BrowserError, Effects, explain, lock};
use crate::crawl::job::{Attempt, Effect, Finding, Job, Tried};
use crate::crawl::refresh::Candidate;
use crate::extract::{
    closes, enabled_since, fold_date_picker, forbidden, judge_link, kind_of, leaves_page,
    leaves_route, title_of,
};
use crate::lexicon::button_risk;
use crate::model::{Control, ControlKind, Skip, StateKind};
use crate::page::{ActFailure, Acted, Gesture, MAX_URL, Tab};

/// The longest tooltip that is used as a control's name. A longer one is a description.
const LONGEST_TOOLTIP: usize = 80;

/// Tries a job's controls. `left` is what the last job left in the tab, and becomes what this one leaves.
pub(super) async fn probe(
    tab: &mut Tab,
    site: &SharedSite,
    job: &Job,
    left: &mut Option<LeftPage>,
) -> Result<Finding, JobError> {
    let Job::Probe { click_path, controls } = job else { return Ok(Finding::Tried(Vec::new())) };
    if let Some(earlier) = earlier_finding(site, job) {
        if !tab.is_touched() && tab.visited().is_some() {
            site.take_turn().await;
            earlier.check(tab).await;
        }
        // A request that has failed from another page may need a header that only the job's own sends.
        if earlier.unchecked().is_some_and(|requests| !requests.is_empty()) {
            *left = None;
            load(tab, site, job.url(), None, false).await?;
            earlier.check(tab).await;
        }
        if let Some(finding) = earlier.take() {
            return Ok(finding);
        }
    }
    let mut stage = Stage::new(tab, site, click_path, left.take());
    let mut results = Vec::new();
    for attempt in controls {
        match try_control(&mut stage, site, attempt).await {
            Ok(tried) => results.push(tried),
            // The control is to blame, and the rest get a new window in a job of their own.
            Err(JobError::Browser(error @ BrowserError::Timeout(_))) => {
                results.push(failed(Skip::Missing, Some(explain(&error))));
                break;
            }
            Err(error) => return Err(error),
        }
    }
    let (finding, dependencies);
    (finding, (*left, dependencies)) = (Finding::Tried(results), stage.end().await);
    let layout = lock(&site.pages).layout(job.url());
    if let (Some(findings), Some(layout)) = (&site.findings, layout)
        && !tab.activity().refreshes(|it| it.was_blocked)
    {
        findings.keep(job, layout, dependencies, &finding);
    }
    Ok(finding)
}

/// What a job found in the last crawl, if this is a refresh and that may still hold.
pub(super) fn earlier_finding<'s>(site: &'s SharedSite, job: &Job) -> Option<Candidate<'s>> {
    let layout = lock(&site.pages).layout(job.url());
    site.findings.as_ref().filter(|_| site.settings.refresh)?.candidate(job, layout?)
}

/// The result for a control that could not be used.
pub(super) fn failed(reason: Skip, note: Option<String>) -> Tried {
    Tried { effect: Effect::Failed(reason), note, ..Tried::default() }
}

async fn try_control(
    stage: &mut Stage<'_>,
    site: &SharedSite,
    attempt: &Attempt,
) -> Result<Tried, JobError> {
    if needs_isolation(&attempt.control) {
        return try_isolated(stage, site, &attempt.control).await;
    }
    let (mut retried, mut repeats) = (false, 0);
    loop {
        let is_shown = stage.show(&attempt.control).await?;
        let result =
            if is_shown { use_control(stage, site, attempt).await? } else { Err(ActFailure::Gone) };
        // What the click has opened may be an error in place of its content.
        if let Some(limit) = stage.take_rate_limit().filter(|limit| limit.is_to_app) {
            stage.reset();
            if !site.waits_out(&limit, repeats) {
                return Ok(failed(Skip::RateLimited, Some(retry::cause(&limit))));
            }
            repeats += 1;
            continue;
        }
        match result {
            Ok(tried) => return Ok(tried),
            // A failure on a page that earlier clicks have touched gets another try on a fresh one.
            // So does a failure on the way to the state, where a click may have come too early.
            Err(_) if (stage.reset() || !is_shown) && !retried => retried = true,
            Err(ActFailure::Covered(by)) => {
                return Ok(failed(Skip::Covered, Some(format!("It is covered by: {by}"))));
            }
            Err(_) => {
                let note = (!is_shown).then(|| "The way to it did not work again".to_owned());
                return Ok(failed(Skip::Missing, note));
            }
        }
    }
}

async fn use_control(
    stage: &mut Stage<'_>,
    site: &SharedSite,
    attempt: &Attempt,
) -> Result<Acted<Tried>, BrowserError> {
    let control = &attempt.control;
    if stage.is_expanded(control) {
        return Ok(Err(ActFailure::Gone)); // Something else has opened it, and a click would close it.
    }
    let mut tooltip = None;
    stage.accept_leftovers();
    let said = stage
        .now
        .blocks
        .iter()
        .filter(|block| block.live)
        .map(|block| block.text.clone())
        .collect::<Vec<_>>();
    if control.unnamed && !attempt.may_hover && stage.act(control, Gesture::Hover).await?.is_ok() {
        tooltip = take_tooltip(stage, &said);
        if let Some(risk) =
            forbidden(tooltip.as_deref().and_then(button_risk), false, &site.scope.reach)
        {
            return Ok(Ok(Tried { tooltip, ..failed(risk, None) }));
        }
    }
    let declared = control.kind == ControlKind::Tab
        || stage.now.locate(control).is_some_and(|found| found.toggles);
    let before = stage.now.url.clone();
    let mut tried = Tried::default();
    let list = may_load_rows(control).then(|| stage.now.clone());
    let own = control.gesture.unwrap_or(Gesture::Click);
    for (gesture, wanted) in [(Gesture::Hover, attempt.may_hover), (own, !control.hover)] {
        if wanted && matches!(tried.effect, Effect::Nothing) {
            if let Some((checkpoint, now)) = stage.views() {
                checkpoint.all.add_errors(now);
            }
            let element = match stage.act(control, gesture).await? {
                Ok(element) => element,
                Err(miss) => return Ok(Err(miss)),
            };
            let effects = stage.effects().await?;
            if let Some(before) = list.as_ref().filter(|before| {
                gesture == own
                    && !leaves_route(&before.url, &stage.now.url)
                    && stage.now.has_more_rows_than(before)
            }) {
                return Ok(Ok(Tried { tooltip, ..load_rest(stage, site, control, before).await? }));
            }
            if gesture == Gesture::Scroll {
                // A blocked request may be what would have brought the rows.
                let (sends, missed) = sort_blocked(&effects.blocked, true);
                stage.reset();
                return Ok(Ok(Tried { sends, missed, ..Tried::default() }));
            }
            let action = UsedControl {
                control,
                hover: gesture == Gesture::Hover,
                declared,
                before: &before,
                site,
            };
            tried = action.read(stage, effects);
            let opened = if let Effect::Reveals(extracted) = &tried.effect {
                Some(extracted.state.kind)
            } else {
                None
            };
            stage.used(control, element, opened);
            if gesture == Gesture::Select {
                stage.reset(); // A selected row need not show, and must not stay for the next control.
            }
        }
    }
    Ok(Ok(Tried { tooltip, ..tried }))
}

/// The tooltip that hovering has revealed, which must not count as an effect of the next click.
/// Ignores text that was `said` before, field values and counters that changed meanwhile.
fn take_tooltip(stage: &mut Stage<'_>, said: &[String]) -> Option<String> {
    let (checkpoint, now) = stage.views()?;
    let mut new = checkpoint.all.new_in(now);
    new.blocks.retain(|block| {
        !block.typed && !said.contains(&block.text) && block.text.contains(char::is_alphabetic)
    });
    match &new.blocks[..] {
        [block] if block.text.len() <= LONGEST_TOOLTIP && new.controls.len() <= 1 => {
            checkpoint.absorb(&new);
            Some(block.text.clone())
        }
        _ => None,
    }
}

/// A click or hover that has just been made.
struct UsedControl<'a> {
    control: &'a Control,
    hover: bool,
    /// Whether the control says that it opens something.
    declared: bool,
    /// The page's URL before the click or hover.
    before: &'a str,
    site: &'a SharedSite,
}

impl UsedControl<'_> {
    fn read(&self, stage: &mut Stage<'_>, effects: Effects) -> Tried {
        let on_other_tab = stage.is_on_other_tab();
        let Some((checkpoint, now)) = stage.views() else { return Tried::default() };
        let mut new = checkpoint.all.new_in(now);
        let gesture = self.control.gesture();
        if gesture == Gesture::Select {
            let mut enabled = enabled_since(&checkpoint.observation, now);
            enabled.retain(|one| new.control(one.element).is_none());
            new.controls.extend(enabled.into_iter().cloned());
            // A checkbox whose label has changed with its tick is no new form.
            new.forms.retain(|form| form.fields.iter().any(|one| one.field.kind != "checkbox"));
        }
        // What fails after a blocked request is the guard's doing.
        let mut errors = effects.blocked.is_empty().then(|| PageErrors::of(&new));
        let message = new.blocks.iter().find(|block| block.live).map(|block| block.text.clone());
        let kind = kind_of(&new, self.control.kind, self.hover);
        let moved = leaves_page(self.before, &now.url, Some(kind));
        // Text alone is a tooltip after a hover, and an error message after a blocked write.
        let is_mere_text = new.forms.is_empty() && new.controls.iter().all(closes);
        let is_message = is_mere_text
            && (self.hover
                || (self.control.gesture.is_some() && gesture != Gesture::Expand)
                || (!self.declared && effects.blocked.iter().any(Blocked::may_write)));

        let effect = if let Some(file) = effects.downloads.first() {
            self.link(ControlKind::Download, file)
        } else if let Some(url) = effects.navigations.first().or(moved.then_some(&now.url)) {
            self.link(ControlKind::Link, url)
        } else if effects.file_chooser {
            Effect::Upload
        } else if checkpoint.all.is_screen(&new, self.declared) && !is_message {
            if now.url == self.before && !on_other_tab {
                // An earlier click may have left its anchor.
                new.url.clone_from(&checkpoint.observation.url);
            }
            new.title = title_of(&new).unwrap_or(&self.control.name).clone();
            let mut extracted = self.site.extract(new);
            extracted.state.kind = kind;
            if let Some(errors) = errors.take() {
                errors.store_in(&mut extracted.state);
            }
            fold_date_picker(&mut extracted);
            if kind == StateKind::Menu {
                extracted.trials.retain(|trial| trial.control.gesture.is_none());
            }
            Effect::Reveals(Box::new(extracted))
        } else {
            Effect::Nothing
        };
        let empty = match &effect {
            Effect::Reveals(extracted) => extracted.is_empty() && self.declared,
            _ => self.control.kind == ControlKind::Tab || gesture == Gesture::Expand,
        };
        let has_effect = !matches!(effect, Effect::Nothing);
        let (sends, missed) = sort_blocked(&effects.blocked, empty);
        // What a page says after a blocked write is about the guard, not about the control.
        let note = effects.dialogs.into_iter().next().or(message.filter(|_| sends.is_empty()));
        let note = note.or(errors.filter(|_| !has_effect).and_then(|errors| errors.note()));
        let hover = self.hover && has_effect;
        Tried { effect, hover, sends, missed, note, ..Tried::default() }
    }

    fn link(&self, kind: ControlKind, href: &str) -> Effect {
        if href.len() > MAX_URL && !href.starts_with("data:") {
            let mut link = self.control.clone();
            link.outcome.skipped = Some(Skip::Excluded);
            link.outcome.note = Some(format!("its URL has more than {MAX_URL} characters"));
            return Effect::Link(Box::new(link));
        }
        let mut link = Control { kind, href: Some(href.to_owned()), ..self.control.clone() };
        judge_link(&mut link, None, &self.site.scope);
        Effect::Link(Box::new(link))
    }
}
