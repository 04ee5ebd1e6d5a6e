//! Input as people save, type and publish it.

mod files;
mod hosts;
mod pages;

use crate::support::Output;

/// Asserts that a command failed, and that what it printed has each of these parts.
#[track_caller]
pub fn assert_says(output: &Output, parts: &[&str]) {
    let said = output.to_string();
    assert!(matches!(output.code, 1 | 2), "{said}");
    assert!(parts.iter().all(|part| said.contains(part)), "no {parts:?} in {said}");
}
