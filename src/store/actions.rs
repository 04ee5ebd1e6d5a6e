//! A graph's actions.

use super::{Graph, Parts, StoreError};
use crate::actions::Deriver;
use crate::model::Action;

impl Graph {
    /// All actions, sorted by area.
    pub fn actions(&self) -> Result<&[Action], StoreError> {
        if let Some(actions) = self.actions.get() {
            return Ok(actions);
        }
        let actions = self.derive_actions(&[])?;
        Ok(self.actions.get_or_init(|| actions))
    }

    /// The action with an id.
    pub fn action(&self, id: &str) -> Result<Option<&Action>, StoreError> {
        Ok(self.actions()?.iter().find(|action| action.id == id))
    }

    /// Derives the actions from the states. One that is among `earlier` keeps its id.
    pub(super) fn derive_actions(&self, earlier: &[Action]) -> Result<Vec<Action>, StoreError> {
        let mut deriver = Deriver::new(self.root_and_addresses()?);
        for state in self.each_state(&self.state_ids()?, Parts::ALL) {
            deriver.add(state?);
        }
        Ok(deriver.finish(earlier))
    }
}
