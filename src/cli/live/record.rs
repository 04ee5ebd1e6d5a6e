//! `pwg record`: a person browses, and the graph grows.

use url::Url;

use super::session::Setup;
use crate::cli::{Ui, block_on};
use crate::live::{News, Options, serve};
use crate::model::{SiteKey, count};
use crate::store::Home;
use crate::tools::settings::values::web_url;
use crate::tools::{Exit, Failure, stop_on_signal};

#[derive(clap::Args)]
pub struct Args {
    /// The page to begin at
    #[arg(value_parser = web_url)]
    url: Url,
    /// The name by which `pwg page` can look at this browser
    #[arg(long, default_value = "record")]
    name: String,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args, home: &Home, ui: &Ui) -> Result<Exit, Failure> {
    let site = SiteKey::of(&args.url);
    let options = Options {
        url: Some(args.url.into()),
        headed: true,
        idle: 0,
        ..args.setup.options(&args.name, home)
    };
    let tell = |news: News<'_>| {
        match news {
        News::Ready(_) => ui.notice("Use the site in the window that has opened; what you send is really sent. Close it or press Ctrl-C to end."),
        News::Learnt(state) => drop(ui.line(format_args!("+ {} {}", state.id, state.label))),
    }
    };
    let ended = block_on(async { serve(home, options, &stop_on_signal(), tell).await })??;
    let profile = home.profile();
    let profile =
        if profile.is_default() { String::new() } else { format!(" --profile {profile}") };
    let states = count(ended.new_states, "new state");
    ui.line(format_args!(
        "Recorded {states}. See them with `pwg states list --host {site}{profile} --tag by-person`."
    ))?;
    Ok(Exit::Success)
}
