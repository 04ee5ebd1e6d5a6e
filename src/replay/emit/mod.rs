//! An answer as a document: a Playwright test, or a guide for people.

mod guide;
mod playwright;

pub use self::guide::markdown_guide;
pub use self::playwright::{USE_SESSION, by_selector, playwright_test, string as js_string};
