//! The pending writes of one transaction.

use oxigraph::model::Quad;

/// Quads to add (true) and to remove (false), in order.
#[derive(Default)]
pub struct Edit(pub Vec<(bool, Quad)>);

impl Edit {
    pub fn insert(&mut self, quads: impl IntoIterator<Item = Quad>) {
        self.0.extend(quads.into_iter().map(|quad| (true, quad)));
    }

    pub fn insert_with(&mut self, write: impl FnOnce(&mut Vec<Quad>)) {
        let mut quads = Vec::new();
        write(&mut quads);
        self.insert(quads);
    }

    pub fn remove(&mut self, quads: impl IntoIterator<Item = Quad>) {
        self.0.extend(quads.into_iter().map(|quad| (false, quad)));
    }
}
