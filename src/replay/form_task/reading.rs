//! Searching and filtering, and returning what the page then shows.

use url::Url;

use super::FormTask;
use crate::auth::is_login_page;
use crate::browser::Blocked;
use crate::extract::{clean_links, submit_buttons};
use crate::interact::{ListError, Search, search_box};
use crate::page::{Observation, ObservedField, Ref};
use crate::replay::read::{ChosenList, Data, ListData, Reading, RecordData, Searched, may_write};
use crate::replay::task::{no_submit, submit_line};
use crate::replay::{ReplayError, Role, StepStatus};

impl FormTask<'_, '_> {
    /// The live search box, if `label` is the name that stands for it.
    pub(super) fn query_field(&self, label: &str) -> Option<&ObservedField> {
        let (stored, seen) = (self.plan.query_field(label)?, &self.walker.seen);
        let alike: Vec<_> = seen
            .fields()
            .filter(|one| (&one.field.name, &one.field.label) == (&stored.name, &stored.label))
            .collect();
        let in_place = alike.iter().find(|one| one.field.selector == stored.selector);
        let only = alike.first().filter(|_| alike.len() == 1);
        in_place.or(only).copied().or_else(|| Some(search_box(seen)?.1))
    }

    /// Does a task that only looks: sends its search, if it has one, and reads the data.
    pub(super) async fn look_up(&mut self, reading: Reading) -> Result<(), ReplayError> {
        let searched = match self.plan.search_form(self.task) {
            Some(form) => {
                let is_typed = |label: &str| {
                    let kind = self.field(label).map(|one| one.field.kind);
                    kind.is_ok_and(|kind| matches!(&*kind, "text" | "search"))
                };
                let typed: Vec<_> = self.task.given().filter(|(key, _)| is_typed(key)).collect();
                let typed: Vec<_> = typed.iter().map(|(_, value)| value.as_str()).collect();
                let query = (!typed.is_empty()).then(|| typed.join(" "));
                Some(self.search(query, form.secondary).await?)
            }
            None => None,
        };
        let Some(paging) = self.task.paging else { return Ok(()) };
        let walker = &mut *self.walker;
        if reading == Reading::Record {
            let record = walker.tab.record().await?;
            self.done.data = Some(Data::Record(RecordData::of(&record, &walker.tab.redactor)));
            return Ok(());
        }
        let mut chosen = match searched {
            Some(before) => ChosenList::after(walker.tab, before).await?,
            None => ChosenList::on_page(walker.tab, &self.plan.last_state().collections).await?,
        };
        self.done.warnings.extend(chosen.warning.take());
        let gathered = chosen.gather(walker.tab, &mut walker.seen, paging).await;
        let (mut list, more) = match self.check(gathered)? {
            Ok(rows) => rows,
            Err(cause) => {
                return self.walker.conclude("Go to the next page".into(), Role::Click, Err(cause));
            }
        };
        let arrival = self.walker.results.last().filter(|step| step.role == Role::Click);
        if let Some(step) = arrival.filter(|step| list.count == 0 && !step.blocked.is_empty()) {
            self.done.warnings.push(ListError::Blocked(step.blocked.clone()).to_string());
        }
        clean_links(&mut list, &without_query(&self.walker.home));
        let (data, warnings) = ListData::of(&list, paging, more, &self.walker.tab.redactor);
        self.done.warnings.extend(warnings);
        self.done.data = Some(Data::List(data));
        Ok(())
    }

    /// Sets the fields of a search or filter, and sends it. `is_side_form` is false for a form that
    /// is the purpose of its page.
    async fn search(
        &mut self,
        query: Option<String>,
        is_side_form: bool,
    ) -> Result<Searched, ReplayError> {
        let own = ChosenList::on_page(self.walker.tab, &self.plan.last_state().collections).await?;
        self.walker.look().await?;
        let before = self.walker.seen.clone();
        let (documents, steps) =
            (self.walker.tab.activity().documents(), self.walker.results.len());
        self.fill(false).await?;
        if self.task.allow_submit && !is_side_form {
            self.submit().await?;
        } else {
            let is_sent = self.walker.tab.activity().documents() != documents;
            self.send(&before, is_sent, steps).await?;
        }
        Ok(Searched { lists: before.collections, own, query })
    }

    /// Sends a search whose fields were set by the steps from `first_step` on.
    async fn send(
        &mut self,
        before: &Observation,
        is_sent: bool,
        first_step: usize,
    ) -> Result<(), ReplayError> {
        let (line, trigger) = if is_sent { (submit_line(None), None) } else { self.sender() };
        if !is_sent
            && !self.task.allow_submit
            && let Some(name) = self.pressed_by(trigger).filter(|name| may_write(name))
        {
            let cause =
                format!("the form is now sent by “{name}”, which may write, so {}", no_submit());
            return self.walker.conclude(line, Role::Submit, Err(cause));
        }
        let filled = &self.walker.results[first_step..];
        let blocked = filled.iter().flat_map(|step| step.blocked.clone()).collect();
        let search = Search { before, trigger, phase: self.task.phase(), blocked };
        let sent = search.send(self.walker.tab, &mut self.walker.seen).await;
        let stopped = match &sent {
            Ok(effects) => Blocked::names(&effects.blocked),
            Err(ListError::Blocked(requests)) => requests.clone(),
            Err(_) => Vec::new(),
        };
        let mut sent = self.check(sent)?.map(|effects| self.done.sent.extend(effects.sent_names()));
        if let (Ok(()), Some(element), false) = (&sent, trigger, is_sent) {
            sent = self.refusal(element, before).await?.map_or(Ok(()), Err);
        }
        let concluded = self.walker.conclude(line, Role::Submit, sent);
        self.last_step(|step| step.blocked = stopped);
        self.done.submitted = self.task.allow_submit
            && self.walker.results.last().is_some_and(|step| step.status == StepStatus::Ok);
        concluded
    }

    /// The step that sends a search in words, and its button or else the field for Enter.
    fn sender(&self) -> (String, Option<Ref>) {
        let is_typed = |one: &&ObservedField| matches!(&*one.field.kind, "text" | "search");
        let field = self.form().and_then(|form| form.fields.iter().find(is_typed));
        match self.button() {
            Ok(Some(button)) if !button.disabled => {
                (submit_line(Some(&button.control.name)), Some(button.element))
            }
            _ => (submit_line(None), field.map(|one| one.element)),
        }
    }

    /// The name of the live button that a trigger presses. Enter in a field presses the first
    /// button of a real `<form>`.
    fn pressed_by(&self, trigger: Option<Ref>) -> Option<String> {
        let seen = &self.walker.seen;
        let form = self.form().filter(|form| form.method.is_some());
        let first = form.and_then(|form| submit_buttons(form, seen).first().copied());
        let trigger = trigger?;
        let is_field = seen.fields().any(|one| one.element == trigger);
        let button = if is_field { first } else { seen.control(trigger) };
        button.map(|one| one.control.name.clone())
    }

    /// Why the browser or the app refused a search that left the page where it was.
    async fn refusal(
        &mut self,
        trigger: Ref,
        before: &Observation,
    ) -> Result<Option<String>, ReplayError> {
        let seen = &self.walker.seen;
        if seen.url != before.url {
            return Ok(None);
        }
        let button = seen.control(trigger).map(|one| one.element);
        let mut errors = self.walker.tab.messages(button).await?;
        errors.retain(|one| {
            one.is_error && one.field.is_some() && !self.earlier_messages.contains(one)
        });
        Ok((!errors.is_empty()).then(|| self.add_errors(errors)))
    }

    /// The outer error is the browser's. The inner one fails the step, as a login page in place of
    /// the rows does.
    fn check<T>(&self, result: Result<T, ListError>) -> Result<Result<T, String>, ReplayError> {
        let seen = &self.walker.seen;
        let asked_before = self.plan.last_state().forms.iter().flat_map(|form| &form.fields);
        let is_signed_out =
            is_login_page(seen) && asked_before.into_iter().all(|field| field.kind != "password");
        match result {
            Err(ListError::Browser(error)) => Err(error.into()),
            _ if is_signed_out => Ok(Err(format!("the site asks for a login at {}", seen.url))),
            result => Ok(result.map_err(|error| error.to_string())),
        }
    }
}

/// A token in the start page's URL is kept in stored links, to stay signed in, but is never returned.
fn without_query(home: &Url) -> Url {
    let mut home = home.clone();
    home.set_query(None);
    home
}
