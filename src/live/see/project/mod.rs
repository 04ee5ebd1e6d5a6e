//! The `code` view: the lines of the user's own project that define a symbol, a handler or a component.

mod folder;
mod matching;
mod view;
