//! Reading a session's tabs, and feeding what happened in them to the recorder.

use super::LiveError;
use super::notes::Notes;
use super::page::Page;
use super::secrets::SessionSecrets;
use crate::model::Provenance;
use crate::page::{Observation, Ref};
use crate::record::{Event, Position, Recorder, StateRef};
use crate::store::Home;

/// The recorder of a session.
pub struct Recording {
    recorder: Recorder,
    notes: Notes,
    /// How many of the added states have been announced.
    announced: usize,
}

impl Recording {
    pub fn new(home: &Home, stores: bool, notes: Notes) -> Self {
        Self { recorder: Recorder::new(home, stores), notes, announced: 0 }
    }

    /// The recorder, to admit sites and close graphs.
    pub fn recorder(&mut self) -> &mut Recorder {
        &mut self.recorder
    }

    pub fn count_added(&self) -> usize {
        self.recorder.added().len()
    }

    /// The states that were added since the last call.
    pub fn take_added(&mut self) -> &[StateRef] {
        let added = self.recorder.added();
        &added[std::mem::replace(&mut self.announced, added.len())..]
    }

    /// Reads a tab if it has changed, and records how it got there. With `fresh`, its outline is
    /// read in any case.
    pub async fn catch_up(
        &mut self,
        page: &mut Page,
        secrets: &mut SessionSecrets,
        by: Provenance,
        fresh: bool,
    ) -> Result<(), LiveError> {
        self.take_presses(page, secrets, by);
        let poll = page.poll(fresh).await?;
        secrets.learn_passwords(&poll.passwords);
        secrets.learn_cookies(page.cookies().await?);
        page.journal.drain();
        if page.journal.presses.is_empty() {
            self.observed(page, secrets, by, poll.seen, u64::MAX);
        } else {
            // A person pressed meanwhile, and it is unknown whether before or after this reading.
            page.mark_stale();
        }
        Ok(())
    }

    /// Records a tab's presses. The page as it was before a press is the result of the previous one.
    pub fn take_presses(&mut self, page: &mut Page, secrets: &mut SessionSecrets, by: Provenance) {
        page.journal.drain();
        for press in std::mem::take(&mut page.journal.presses) {
            secrets.learn_passwords(&press.passwords);
            self.observed(page, secrets, by, press.seen, press.count);
            page.journal.last_use = press.count;
            self.feed(page, secrets, by, Event::Pressed(press.path));
        }
    }

    /// Records that a call has moved the pointer onto these nested elements.
    pub fn hovered(&mut self, page: &mut Page, secrets: &SessionSecrets, path: Vec<Ref>) {
        page.journal.last_use = page.journal.count;
        self.feed(page, secrets, Provenance::Agent, Event::Hovered(path));
    }

    /// Forgets how a tab got where it is, after pwg has walked or signed in by itself.
    pub fn restart(page: &mut Page, secrets: &mut SessionSecrets) {
        page.journal.drain();
        for press in page.journal.presses.drain(..) {
            secrets.learn_passwords(&press.passwords);
        }
        page.journal.writes.clear();
        page.position = Position::default();
        page.mark_stale();
    }

    /// Gives the recorder the writes up to the journal's `count`, then the observation after them.
    fn observed(
        &mut self,
        page: &mut Page,
        secrets: &SessionSecrets,
        by: Provenance,
        seen: Option<Observation>,
        count: u64,
    ) {
        if seen.is_none() && !page.position.has_used_control() {
            return;
        }
        for (method, url) in page.journal.writes_until(count, page.tab.activity().take_sent()) {
            self.feed(page, secrets, by, Event::Wrote { method, url });
        }
        let activity = page.tab.activity();
        let failed = activity.take_rate_limit().is_some() || activity.error_status().is_some();
        self.feed(page, secrets, by, Event::Observed { page: seen.map(Box::new), failed });
    }

    fn feed(&mut self, page: &mut Page, secrets: &SessionSecrets, by: Provenance, event: Event) {
        if let Err(error) = self.recorder.feed(&mut page.position, event, by, &secrets.redactor) {
            self.notes.push(format!("This step was not added to the graph: {error}."));
        }
    }
}
