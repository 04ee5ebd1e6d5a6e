//! Starting the browser and getting to a page: `goto` and `do`.

use url::Url;

use super::outcome::{OpResult, StepOutcome};
use super::{Capability, Runner};
use crate::advice::spell_flags;
use crate::auth::is_login_page;
use crate::flow::Status;
use crate::flow::action::{DoStep, GoalQuery};
use crate::flow::ops::as_text;
use crate::flow::summary::unresolved;
use crate::interact::url_writes;
use crate::model::{SiteKey, hide_login, parse_url_with_login, refuse_login};
use crate::page::{Downloaded, Observation, Tab};
use crate::query::ActionKind;
use crate::replay::{Plan, Replayer, Role, StepStatus, Task, dry_run, resolve, start_url};
use crate::store::Graph;

impl<'a> Runner<'a> {
    /// The window. If no step has opened a page, it is opened at the graph's start.
    pub(super) async fn tab(&mut self) -> OpResult<&mut Tab> {
        if self.replayer.is_none() {
            let none = || StepOutcome::abort("no page is open; begin the flow with goto");
            let start = self.graph_start().ok_or_else(none)?;
            self.replayer_at(&start)
                .await?
                .open(start.as_str())
                .await
                .map_err(StepOutcome::abort)?;
        }
        let replayer =
            self.replayer.as_mut().ok_or_else(|| StepOutcome::abort("the browser has gone"))?;
        Ok(&mut replayer.tab)
    }

    pub(super) async fn look(&mut self, rows: usize) -> OpResult<Observation> {
        Ok(self.tab().await?.observe(rows, false).await?)
    }

    fn graph_start(&self) -> Option<Url> {
        start_url(self.setup.graph?).ok()
    }

    /// The browser. If there is none yet, one is started and signed in to the site of this page.
    pub(super) async fn replayer_at(&mut self, page: &Url) -> OpResult<&mut Replayer> {
        if let Some(aim) = self.setup.aim.take() {
            let crawled =
                self.graph_start().filter(|start| SiteKey::of(start) == SiteKey::of(page));
            let mut settings =
                aim(crawled.unwrap_or_else(|| page.clone())).map_err(StepOutcome::abort)?;
            settings.site.browser.guard.judge_redirects = self.need(Capability::Submit).is_err();
            // A WebSocket that the guard has held stays held, so allow sockets from the start.
            settings.site.browser.guard.allow_websocket |= self.need(Capability::Submit).is_ok();
            let started = Replayer::start(self.setup.home, &settings).await;
            self.replayer = Some(started.map_err(StepOutcome::abort)?);
        }
        self.replayer.as_mut().ok_or_else(|| StepOutcome::abort("the browser has gone"))
    }

    /// A URL that may be relative to the page, or before there is one to the graph's start.
    pub(super) async fn absolute(&mut self, written: &str) -> Result<Url, String> {
        let parsed = match (Url::parse(written), &mut self.replayer) {
            (Ok(url), _) if url.has_host() || matches!(url.scheme(), "blob" | "data") => Some(url),
            (_, Some(replayer)) => {
                let page = replayer.look().await.map_err(|error| error.to_string())?;
                Url::parse(&page.url).and_then(|page| page.join(written)).ok()
            }
            _ if written.starts_with('/') => {
                self.graph_start().and_then(|at| at.join(written).ok())
            }
            _ => parse_url_with_login(written).ok(),
        };
        let url =
            parsed.ok_or_else(|| format!("“{}” is not a web address", hide_login(written)))?;
        without_login(url)
    }

    /// Ends the run unless `goto` may load a URL.
    pub(super) fn admit_url(&self, url: &Url) -> OpResult<()> {
        without_login(url.clone()).map_err(StepOutcome::abort)?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(StepOutcome::abort(format!("“{url}” is not a web address")));
        }
        match &self.flow.host {
            Some(host) if !self.flow.admits(url) => {
                Err(StepOutcome::abort(format!("{url} is not on the flow's host, {host}")))
            }
            _ => Ok(()),
        }
    }

    pub(super) async fn load(&mut self, written: &str) -> OpResult {
        let url = self.absolute(written).await.map_err(StepOutcome::abort)?;
        self.admit_url(&url)?;
        let mut login_at = url.clone();
        if url_writes(&url) {
            let held = self.need_to_write(&format!("{url} says that it changes something"));
            held.map_err(|held| StepOutcome::abort(held.message))?;
            // Sign in at the root: signing in loads its URL, and this one must load only once.
            login_at = root_of(&url);
        }
        let page = self.replayer_at(&login_at).await?.open(url.as_str()).await;
        let page = page.map_err(StepOutcome::abort)?;
        if page.url != url.as_str() && is_login_page(&page) {
            self.warn(format!(
                "{url} led to a login page; run `pwg login`, or give {}",
                spell_flags("--login-config")
            ));
        }
        Ok(StepOutcome::ok(format!("at {}", page.url))
            .with("url", page.url)
            .with("title", page.title))
    }

    pub(super) fn plan(&self, goal: &GoalQuery) -> OpResult<(&'a Graph, Plan)> {
        let none =
            spell_flags("a goal needs a graph; crawl the site, and name it with --host or --graph");
        let graph = self.setup.graph.ok_or_else(|| StepOutcome::abort(none))?;
        let plan = resolve(graph, &goal.params(), goal.index);
        Ok((graph, plan.map_err(|error| StepOutcome::abort(unresolved(graph, error)))?))
    }

    pub(super) async fn walk(&mut self, goal: &GoalQuery) -> OpResult {
        let (graph, plan) = self.plan(goal)?;
        let replayer = self.replayer_at(&start_url(graph).map_err(StepOutcome::abort)?).await?;
        // A goal such as "see the invoices" asks for the page, not for the link to it.
        let route = if plan.answer.action_kind == ActionKind::Page {
            let done = replayer
                .perform(graph, &plan, &Task::default())
                .await
                .map_err(StepOutcome::abort)?;
            done.error.map_or(Ok(done.steps), |error| Err(StepOutcome::abort(error)))?
        } else {
            replayer.walk_to(graph, &plan).await.map_err(StepOutcome::abort)?
        };
        let url = replayer.look().await?.url;
        let done = StepOutcome::ok(format!("at {url}")).with("url", url);
        Ok(done.with("trigger", &plan.answer.trigger_label).with("route", route))
    }

    /// What `do` is to do at its route's end.
    pub(super) fn task(&self, do_step: &DoStep) -> OpResult<Task> {
        let values =
            do_step.set.iter().filter_map(|(label, value)| Some((label.clone(), as_text(value)?)));
        Ok(Task {
            values: values.collect(),
            file: do_step.file.as_deref().map(|file| self.file_to_send(file)).transpose()?,
            allow_submit: do_step.submit,
            allow_upload: do_step.file.is_some(),
            ..Task::default()
        })
    }

    pub(super) async fn perform(&mut self, do_step: DoStep) -> OpResult {
        let (graph, plan) = self.plan(&do_step.goal)?;
        let mut task = self.task(&do_step)?;
        if plan.answer.action_kind == ActionKind::Download {
            self.need(Capability::Download)?;
            if !self.record.dry_run {
                task.out_dir = Some(self.artifacts()?.staging().to_owned());
            }
        }
        let mut done = if self.record.dry_run {
            dry_run(&plan, &task).map_err(StepOutcome::abort)?
        } else {
            let replayer = self.replayer_at(&start_url(graph).map_err(StepOutcome::abort)?).await?;
            replayer.perform(graph, &plan, &task).await.map_err(StepOutcome::abort)?
        };
        done.warnings.drain(..).for_each(|warning| self.warn(warning));
        let trigger = &done.trigger;
        let failed = done.steps.iter().find(|step| step.status == StepStatus::Error);
        let at_end = failed.is_some_and(|step| matches!(step.role, Role::Submit | Role::Download));
        let outcome = match (done.error.take(), done.file.take()) {
            // Abort, because later steps expect this step's page with its fields set.
            (Some(error), _) if !at_end => StepOutcome::abort(error),
            (Some(error), _) => StepOutcome::error(error),
            (None, Some(path)) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let size = path.metadata().map_err(StepOutcome::abort)?.len();
                let url = done.download_url.clone().or(done.url.clone()).unwrap_or_default();
                self.store(&Downloaded { path, name, url, size }, true)?
            }
            _ if done.dry_run => {
                let lines: Vec<_> = done.steps.iter().map(|step| step.line.as_str()).collect();
                StepOutcome::new(Status::DryRun, lines.join(" → "))
            }
            _ if done.submitted => {
                StepOutcome::ok(format!("did “{trigger}”, and the site took it"))
            }
            _ => StepOutcome::ok(format!("did “{trigger}”, and submitted nothing")),
        };
        Ok(outcome.with_all(&done))
    }
}

/// The top page of a URL's site.
pub(super) fn root_of(url: &Url) -> Url {
    url.join("/").unwrap_or_else(|_| url.clone())
}

/// A run's record and the ledger of its files keep URLs, so none may hold a password.
fn without_login(url: Url) -> Result<Url, String> {
    let shown = hide_login(url.as_str());
    refuse_login(url).map_err(|cause| format!("{shown} is not loaded, as {cause}"))
}
