//! Doing a goal in a session's tab, as `pwg perform` does in a browser of its own.

use serde::{Deserialize, Serialize};

use super::page::Page;
use super::{Fault, LiveError};
use crate::model::Profile;
use crate::query::HowToParams;
use crate::replay::{Performed, ReplayError, Task, WalkOptions, Walker, resolve};
use crate::secrets::Redactor;
use crate::store::Home;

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

    /// Does it in a tab. With `learns`, what the walk learns of the route is stored.
    pub(super) async fn run(
        &self,
        home: &Home,
        page: &mut Page,
        redactor: &Redactor,
        learns: bool,
    ) -> Result<Performed, LiveError> {
        let home = home.clone().with_profile(self.profile.clone());
        let graph = home.open(&self.host)?;
        page.tab.redactor = redactor.clone();
        let options =
            WalkOptions { allow_writes: self.task.allow_submit, ..WalkOptions::default() };
        let performed = async {
            let plan = resolve(&graph, &self.question, self.index)?;
            let walker = Walker::new(&mut page.tab, &graph, options)?;
            walker.perform(&plan, &self.task, learns.then_some(&home)).await
        };
        performed.await.map_err(|error| match error {
            ReplayError::Record(_) => Fault::NotFound.of(&error),
            _ => Fault::Unreachable.of(&error),
        })
    }
}
