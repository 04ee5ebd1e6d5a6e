//! `click`, `fill`, `select` and `check`. They may write only with `allow_submit` in force, and the
//! write guard sees to that.

use serde_json::Value;

use super::outcome::{OpResult, StepOutcome};
use super::{Runner, controls};
use crate::auth::is_login_page;
use crate::browser::{Effects, Phase};
use crate::extract::leaves_route;
use crate::flow::Status;
use crate::flow::ops::as_text;
use crate::interact::{Click, OnCover, SubmitEvidence, SubmitOutcome, WriteFault, Writes};
use crate::lexicon::{Cue, Phrase, fold};
use crate::model::{ControlKind, Field};
use crate::page::{
    ActFailure, Gesture, Observation, ObservedControl, ObservedField, PageMessage, Ref,
    is_same_record,
};
use crate::replay::field_named;

impl Runner<'_> {
    /// The page, and the element that a selector names in it. A loop's control is found by its name
    /// and its row, as its selector may by now lead to a neighbour.
    pub(super) async fn element_at(&mut self, selector: &str) -> OpResult<(Observation, Ref)> {
        let page = self.look(0).await?;
        let found = match self.loops.control_at(selector) {
            Some(control) => {
                let is_it = |seen: &&ObservedControl| {
                    let same_link = control.href.is_some() && seen.control.href == control.href;
                    same_link || is_same_record(&control, &seen.control)
                };
                page.locate(&control).filter(is_it).map(|seen| seen.element).ok_or_else(|| {
                    StepOutcome::abort(format!("“{}” is no longer on {}", control.name, page.url))
                })?
            }
            None => {
                let found = self.tab().await?.select(selector).await?;
                found.ok_or_else(|| {
                    StepOutcome::abort(format!("nothing on {} matches “{selector}”", page.url))
                })?
            }
        };
        Ok((page, found))
    }

    pub(super) async fn click(
        &mut self,
        selector: Option<String>,
        text: Option<String>,
    ) -> OpResult {
        let (page, element) = match (&selector, text.as_deref().unwrap_or_default()) {
            (Some(selector), _) => self.element_at(selector).await?,
            (None, text) => {
                let page = self.look(0).await?;
                let element = self.control_named(&page, text)?;
                (page, element)
            }
        };
        let (Ok(outcome) | Err(outcome)) = self.press(&page, element).await;
        Ok(outcome.with("selector", selector).with("text", text))
    }

    /// The first control that best matches a text, with a warning if others match as well.
    fn control_named(&mut self, page: &Observation, text: &str) -> OpResult<Ref> {
        let (control, warning) = controls::first_named(page, text).map_err(StepOutcome::abort)?;
        if let Some(warning) = warning {
            self.warn(format!("{}: {warning}", self.running));
        }
        Ok(control.element)
    }

    /// The names of the fields that have lost their values since this was last asked.
    async fn take_lost_fields(&mut self, page: &Observation) -> OpResult<Vec<String>> {
        let mut filled = std::mem::take(&mut self.filled);
        let lost = filled.take_lost(self.tab().await?, page).await?;
        self.filled = filled;
        Ok(lost.into_iter().filter(|one| one.why != ActFailure::Gone).map(|one| one.name).collect())
    }

    /// Keeps a form from being sent after one of its fields has failed, or has lost its value.
    pub(super) async fn refuse_unfinished_form(
        &mut self,
        page: &Observation,
        element: Ref,
    ) -> OpResult<()> {
        for name in self.take_lost_fields(page).await? {
            self.warn(format!("{}: “{name}” has lost the value that it was given", self.running));
            self.unset.push(name);
        }
        let clicked = page.control(element);
        match (clicked.filter(|seen| controls::sends_form(seen)), self.phase(), self.unset.first())
        {
            (Some(seen), Phase::Writing, Some(field)) => Err(StepOutcome::error(format!(
                "“{}” was not clicked, as “{field}” was not set",
                seen.control.name
            ))),
            _ => Ok(()),
        }
    }

    /// Clicks an element of this page, and checks what came of it.
    pub(super) async fn press(&mut self, page: &Observation, element: Ref) -> OpResult {
        let seen = page.control(element);
        let name = seen.map_or("the element".to_owned(), |seen| format!("“{}”", seen.control.name));
        if seen.is_some_and(|seen| seen.disabled) {
            return Err(StepOutcome::abort(format!("{name} is disabled")));
        }
        let phase = self.phase();
        let sends_form = seen.is_some_and(controls::sends_form);
        self.refuse_unfinished_form(page, element).await?;
        let tab = self.tab().await?;
        let earlier = tab.messages(None).await?;
        let invalid = if sends_form { tab.messages(Some(element)).await? } else { Vec::new() };
        tab.effects().await;
        tab.activity().take_loads();
        let writes = Writes::watch(tab);
        let mut after = page.clone();
        let click = Click { gesture: Gesture::Click, phase, on_cover: OnCover::Fail };
        let clicked = click.on(tab, &mut after, |_| Some(element)).await?;
        clicked.map_err(|why| StepOutcome::abort(format!("{name} cannot be clicked, as {why}")))?;
        let answers = writes.finish(tab).await?;
        let effects = tab.effects().await;
        let loaded = tab.activity().take_loads() > 0;
        let error_status = if loaded { tab.activity().error_status() } else { None };
        // After a load, the new page's messages count only if the click sent a write.
        let sent = !effects.sent.is_empty();
        let mut messages = match (sent, loaded) {
            (false, false) => invalid,
            (false, true) => Vec::new(),
            _ => tab.messages(None).await.unwrap_or_default(),
        };
        messages.retain(|message| message.is_new(&earlier, loaded));
        let errors: Vec<_> = messages.iter().filter(|one| sent && one.is_error).cloned().collect();
        after = tab.observe(0, false).await?;
        let evidence = SubmitEvidence {
            before: page,
            after: &after,
            clicked: element,
            reloaded: loaded,
            effects: &effects,
            answers: &answers,
            messages,
            is_login_page,
        };
        let judged = evidence.judge();
        // A click may change fields on purpose, as when it clears or sends a form.
        self.take_lost_fields(&after).await?;
        let url = after.url;

        if loaded || leaves_route(&page.url, &url) {
            self.unset.clear();
        }
        let stopped = if loaded {
            stopped_before_leaving(seen, &effects, answers.fault.as_ref())
        } else {
            stopped_in_place(seen, &effects, url != page.url)
        };
        if let Some(request) = stopped {
            let held = self.need_to_write(&format!("{name} leads to {request}"));
            held.map_err(|held| self.with_effects(held, &effects))?;
        }
        self.note_what_is_asked(&judged, seen, &name);
        let refusal = match judged {
            SubmitOutcome::Refused(mut messages) => {
                // A flow clicks anything, so a neutral alert need not be about a form.
                messages.retain(|message| message.is_error);
                PageMessage::refusal(&messages)
            }
            // A dialog with an error is a refusal. Outside a form, only errors show a refusal.
            SubmitOutcome::NeedsConfirmation(_) => PageMessage::refusal(&errors),
            _ if page.form_with(element).is_none() => PageMessage::refusal(&errors),
            _ => None,
        };
        let outcome = match (refusal, answers.fault, error_status) {
            (Some(refusal), ..) => StepOutcome::error(refusal),
            (_, Some(fault), _) if sent => StepOutcome::error(format!("after {name}, {fault}")),
            (.., Some(status)) => {
                StepOutcome::abort(format!("{name} led to {url}, which answered {status}"))
            }
            _ if !effects.downloads.is_empty() => StepOutcome::error(format!(
                "{name} starts a download, which only the op download keeps"
            )),
            _ => StepOutcome::ok(format!("clicked {name}")),
        };
        // A run has one window, so it goes where a popup would have.
        let url = match effects.navigations.first() {
            Some(popup) => self.load(popup).await?.details.remove("url"),
            None => Some(url.into()),
        };
        Ok(self.with_effects(outcome, &effects).with("url", url))
    }

    /// Notes that a click led to a confirmation or a login page. Neither fails the step, as the next
    /// steps may answer it.
    fn note_what_is_asked(
        &mut self,
        judged: &SubmitOutcome,
        clicked: Option<&ObservedControl>,
        name: &str,
    ) {
        let signs_in =
            clicked.is_some_and(|one| Phrase::new(&one.control.name).mentions(Cue::SignIn));
        let step = &self.running;
        self.unconfirmed = None;
        match judged {
            SubmitOutcome::NeedsConfirmation(buttons)
                if clicked.is_some_and(controls::says_write) =>
            {
                let buttons = buttons.join("” or “");
                self.unconfirmed = Some(format!(
                    "{step}: {name} asked for a confirmation, and no step clicked “{buttons}”"
                ));
            }
            SubmitOutcome::LoginRequired if !signs_in => self.warn(format!(
                "{step}: {name} led to a login page, so the site may not have acted on it"
            )),
            _ => {}
        }
    }

    pub(super) async fn fill(
        &mut self,
        selector: Option<String>,
        label: Option<String>,
        value: &Value,
    ) -> OpResult {
        let mut text = as_text(value).unwrap_or_default();
        let field = match (&selector, label.as_deref().unwrap_or_default()) {
            (Some(selector), _) => self.field_at(selector, value.is_boolean()).await?,
            (None, label) => {
                let page = self.look(0).await?;
                match (field_named(&page, label), group_with(&page, label)) {
                    (Ok(field), _) => field.clone(),
                    (Err(_), Some(group)) if value == true => {
                        label.clone_into(&mut text);
                        group.clone()
                    }
                    (Err(cause), _) => return Err(StepOutcome::abort(cause)),
                }
            }
        };
        let name = label.as_ref().or(selector.as_ref()).cloned().unwrap_or_default();
        let kind = field.field.kind.as_str();
        let is_box = matches!(kind, "checkbox" | "toggle" | "radio" | "radiogroup");
        let (phase, tab) = (self.phase(), self.tab().await?);
        tab.effects().await;
        let url: String = tab.call("readUrl", &()).await?;
        let (writes, may_write) = (Writes::watch(tab), matches!(phase, Phase::Writing));
        let filled = match kind {
            "file" => Err("it takes a file, which the op upload gives".to_owned()),
            _ if value.is_boolean() && !is_box => Err("it is no box to tick".to_owned()),
            _ => tab.set_field(&field, &text, phase).await?.map_err(|failure| failure.to_string()),
        };
        let refused = writes.finish(tab).await?.fault.filter(|_| may_write);
        let filled = filled.and(refused.map_or(Ok(()), |fault| Err(fault.to_string())));
        let effects = tab.effects().await;
        self.unset.retain(|other| *other != name);
        self.unset.extend(filled.is_err().then(|| name.clone()));
        if filled.is_ok() {
            self.filled.add(&name, &field, &text, &url);
        }
        // The value may be a password, so no event holds it.
        let outcome = match filled {
            Ok(()) => StepOutcome::ok(format!("set “{name}”")),
            Err(why) => StepOutcome::error(format!("“{name}” was not set, as {why}")),
        };
        Ok(self.with_effects(outcome, &effects).with("selector", selector).with("label", label))
    }

    /// The field that a selector names. With `ticked`, a radio button means itself, not its group.
    async fn field_at(&mut self, selector: &str, ticked: bool) -> OpResult<ObservedField> {
        let (page, element) = self.element_at(selector).await?;
        if let Some(field) = page.fields().find(|field| field.element == element && !ticked) {
            return Ok(field.clone());
        }
        let kind = match self.tab().await?.kind_of_field(element).await? {
            kind if kind.is_empty() => {
                return Err(StepOutcome::abort(format!("“{selector}” is no field")));
            }
            kind if kind == "radio" && !ticked => "radiogroup".to_owned(),
            kind => kind,
        };
        Ok(ObservedField { element, field: Field { kind, ..Field::default() } })
    }

    /// Adds a step's sent and blocked requests and dialogs. Warns of blocked requests to the app.
    fn with_effects(&mut self, outcome: StepOutcome, effects: &Effects) -> StepOutcome {
        let blocked: Vec<_> = effects.blocked.iter().map(|blocked| &blocked.request).collect();
        if outcome.status == Status::Ok {
            for request in blocked.iter().filter(|request| effects.is_to_app(request)) {
                self.warn(format!("{request} was stopped, as allow_submit is not in force"));
            }
        }
        outcome
            .with("sent", &effects.sent)
            .with("blocked", blocked)
            .with("dialogs", &effects.dialogs)
    }
}

/// The write that a click was meant to make, if the guard blocked it. Incidental requests from a
/// menu or a route change, such as analytics, do not count.
fn stopped_in_place(
    seen: Option<&ObservedControl>,
    effects: &Effects,
    routed: bool,
) -> Option<String> {
    let mut stopped = effects.blocked.iter().map(|blocked| &blocked.request);
    let own = stopped.clone().find(|request| effects.is_to_app(request));
    if seen.is_some_and(controls::says_write) {
        let request = own.or(stopped.next()).map(ToString::to_string);
        return request.or(effects.dialogs.first().map(|_| "a confirmation".to_owned()));
    }
    let opens = seen.is_some_and(|seen| seen.toggles || seen.control.kind == ControlKind::Tab);
    own.filter(|_| !routed && !opens).map(ToString::to_string)
}

/// [`stopped_in_place`] for a click after which another page has loaded. The guard then lists only
/// that page's requests, so the click's blocked write shows only in `refused`.
fn stopped_before_leaving(
    seen: Option<&ObservedControl>,
    effects: &Effects,
    refused: Option<&WriteFault>,
) -> Option<String> {
    let is_link =
        seen.is_some_and(|seen| seen.control.href.is_some() && !controls::says_write(seen));
    let listed = effects.blocked.iter().any(|blocked| effects.is_to_app(&blocked.request));
    let blocked = refused.is_some_and(WriteFault::is_blocked);
    (blocked && !listed && !is_link).then(|| "a write".to_owned())
}

/// The group of radio buttons that has one with this label.
fn group_with<'p>(page: &'p Observation, label: &str) -> Option<&'p ObservedField> {
    let offers =
        |field: &Field| field.options.iter().flatten().any(|one| fold(one) == fold(label.trim()));
    let fields = page.fields();
    let mut groups = fields.filter(|one| one.field.kind == "radiogroup" && offers(&one.field));
    groups.next().filter(|_| groups.next().is_none())
}
