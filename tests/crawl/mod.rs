//! Crawls of small sites, through the binary and a real browser.

mod certificates;
mod client_rendered;
mod controls;
#[cfg(target_os = "linux")]
pub mod desktop;
mod embedded;
mod flags;
mod guard;
pub mod harness;
mod identity;
mod late_controls;
mod login;
mod login_codes;
mod login_http;
mod login_steps;
mod no_loss;
mod outside;
mod real_frameworks;
mod relay;
mod requests;
pub mod running;
mod sessions;
mod signed_in;
mod trouble;
mod widgets;
pub mod writes_by_get;
