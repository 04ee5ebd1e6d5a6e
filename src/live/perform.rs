//! Doing a goal in a session's tab, as `pwg perform` does in a browser of its own.

use serde::{Deserialize, Serialize};

use super::page::Page;
use super::{Fault, LiveError};
use crate::model::Profile;
use crate::query::HowToParams;
use crate::replay::{Performed, Plan, ReplayError, Task, WalkOptions, Walker, resolve};
use crate::secrets::Redactor;
use crate::store::{Graph, Home};

/// A goal on a stored site, and what to do at the end of its route.
#[derive(Clone, Serialize, Deserialize)]
pub struct Perform {
    pub host: String,
    /// Whose graph has the route.
    pub profile: Profile,
    pub question: HowToParams,
    /// Which of the answers to take.
    pub index: usize,
    pub task: Task,
}

impl Perform {
    pub(super) fn writes(&self) -> bool {
        self.task.allow_submit || self.task.allow_upload
    }

    pub(super) fn resolve(&self, home: &Home) -> Result<(Graph, Plan), LiveError> {
        let graph = home.clone().with_profile(self.profile.clone()).open(&self.host)?;
        let plan = resolve(&graph, &self.question, self.index).map_err(failure)?;
        Ok((graph, plan))
    }

    /// Does it in a tab. With `learns`, what the walk learns of the route is stored.
    pub(super) async fn run(
        &self,
        home: &Home,
        (graph, plan): (&Graph, &Plan),
        page: &mut Page,
        redactor: &Redactor,
        learns: bool,
    ) -> Result<Performed, LiveError> {
        let store = learns.then(|| home.clone().with_profile(self.profile.clone()));
        page.tab.redactor = redactor.clone();
        let options =
            WalkOptions { allow_writes: self.task.allow_submit, ..WalkOptions::default() };
        let walker = Walker::new(&mut page.tab, graph, options).map_err(failure)?;
        walker.perform(plan, &self.task, store.as_ref()).await.map_err(failure)
    }
}

fn failure(error: ReplayError) -> LiveError {
    match error {
        ReplayError::Record(_) => Fault::NotFound.of(&error),
        _ => Fault::Unreachable.of(&error),
    }
}
