//! An answer as a document: a Playwright test, or a guide for people.

mod guide;
mod playwright;

pub use self::guide::markdown_guide;
pub use self::playwright::playwright_test;
