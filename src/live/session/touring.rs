//! "Show me" in a session: a route that is walked one step at a call.

use super::Session;
use crate::browser::Phase;
use crate::live::recording::Recording;
use crate::live::request::TourCall;
use crate::live::{Fault, LiveError, open};
use crate::model::Provenance;
use crate::replay::{
    ReplayError, SteppedWalk, WalkOptions, WalkProgress, Walker, resolve_shown, start_url,
};

impl Session {
    pub(super) async fn step_tour(&mut self, call: TourCall) -> Result<WalkProgress, LiveError> {
        let (host, mut walk, graph) = match call {
            TourCall::Begin { host, question, steps, index } => {
                let graph = self.home.open(&host)?;
                let plan = resolve_shown(&graph, &question, &steps, index).map_err(failure)?;
                (host, SteppedWalk::of(&plan), graph)
            }
            TourCall::Next { marked } => {
                let tour = self.tour.clone().filter(|(_, walk)| walk.marked() == Some(&marked));
                let (host, walk) = tour.ok_or_else(|| {
                    Fault::Unusable
                        .because("the browser is no longer at that step")
                        .hint("Start again.")
                })?;
                let graph = self.home.open(&host)?;
                (host, walk, graph)
            }
        };
        self.begin_walk(&start_url(&graph).map_err(failure)?).await?;
        self.timeline.push_gap("a step of Show me");
        let page = self.tabs.current_mut();
        page.tab.redactor = self.secrets.redactor.clone();
        page.tab.begin_input(&Phase::Walking).await;
        let mut walker =
            Walker::new(&mut page.tab, &graph, WalkOptions::default()).map_err(failure)?;
        let advanced = walk.advance(&mut walker).await;
        Recording::restart(page, &mut self.secrets);
        let mut progress = advanced?;
        // Other notes are for an agent, such as that a tab has opened.
        let login_notes = self.notes.take().into_iter().filter(|note| open::is_login_note(note));
        progress.warnings.extend(login_notes);
        self.catch_up(Provenance::Agent, false).await?;
        self.tour = Some((host, walk));
        Ok(progress)
    }
}

fn failure(error: ReplayError) -> LiveError {
    Fault::NotFound.of(&error)
}
