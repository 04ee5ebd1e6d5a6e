//! A site's own tools: each of its actions as a typed tool. `docs/site-manual.md` describes them.
//!
//! [`list`] gives the tools that a surface offers, and [`find`] the one that a call names. Both read
//! the latest crawl each time.

mod call;
mod form;
mod inputs;
mod tool;

pub use self::form::{FilledForm, Mode, describe_form, list_actions, run_form};
pub use self::tool::SiteTool;
use super::{Context, Failure, Status};
use crate::model::{Action, ActionType, Profile, SiteKey};
use crate::query::records::KnownRecords;
use crate::query::{ActionFilter, HowToParams, howto};
use crate::replay::ReplayError;

/// Which of a site's actions are offered.
#[derive(Clone, Default, clap::Args)]
pub struct Selection {
    /// Offer only the site's actions in these areas, as `pwg actions` names them
    #[arg(long = "area", value_name = "AREAS", value_delimiter = ',', requires = "site")]
    pub areas: Vec<String>,
    /// Offer only the site's actions of these kinds
    #[arg(long = "kind", value_name = "KINDS", value_delimiter = ',', requires = "site")]
    pub kinds: Vec<ActionType>,
}

/// The tools of one site.
pub struct SiteTools {
    pub site: SiteKey,
    pub profile: Profile,
    pub tools: Vec<SiteTool>,
}

impl Selection {
    fn filter(&self) -> ActionFilter {
        ActionFilter { areas: self.areas.clone(), kinds: self.kinds.clone(), ..Default::default() }
    }
}

/// The selected tools of a site. Those that write are among them only if the operator allows writes.
pub fn list(host: &str, selection: &Selection, context: &Context) -> Result<SiteTools, Failure> {
    let site = context.home.find(host)?;
    let graph = context.home.open_site(&site)?;
    for area in &selection.areas {
        let in_area = ActionFilter { areas: vec![area.clone()], ..Default::default() };
        if in_area.apply(&graph)?.is_empty() {
            let all = ActionFilter::default().apply(&graph)?;
            let mut areas: Vec<_> = all.iter().map(|action| action.area.as_str()).collect();
            areas.dedup();
            return Err(Failure::usage(format!("{site} has no area called “{area}”"))
                .hint(format!("Its areas are: {}.", areas.join(", "))));
        }
    }
    let records = KnownRecords::of(&graph)?;
    let mut actions = selection.filter().apply(&graph)?;
    actions.retain(|action| has_plain_names(action) && (context.allow_writes || !action.writes));
    let tools = actions.into_iter().map(|action| SiteTool::new(&site, action, &records)).collect();
    Ok(SiteTools { site, profile: context.home.profile().clone(), tools })
}

/// The tool that a call names, if the caller may use it.
pub fn find(
    host: &str,
    name: &str,
    selection: &Selection,
    context: &Context,
) -> Result<SiteTool, Failure> {
    let site = context.home.find(host)?;
    let graph = context.home.open_site(&site)?;
    let Some(action) = graph.action(name)? else {
        let by_id = HowToParams { action: Some(name.to_owned()), ..HowToParams::default() };
        return Err(ReplayError::Unresolved(Box::new(howto(&graph, &by_id)?)).into());
    };
    let selected = ActionFilter { all: true, ..selection.filter() }.apply(&graph)?;
    if selected.iter().all(|other| other.id != action.id) {
        return Err(Failure::new(Status::Forbidden, format!("the tool {name} is turned off"))
            .hint("The operator can widen --area and --kind."));
    }
    if action.writes {
        context.permit_writes()?;
    }
    // What is known of records changes only how options are described.
    Ok(SiteTool::new(&site, action, &KnownRecords::default()))
}

/// Whether the names of an action and its inputs are safe in a command, a URL and a schema. Derived
/// names always are, but a store may have come from elsewhere.
fn has_plain_names(action: &Action) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    let mut names = action.inputs.iter().map(|input| &input.name).chain([&action.id]);
    names.all(|name| !name.is_empty() && name.chars().all(is_plain))
}
