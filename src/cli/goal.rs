//! The flags with which a person says what they want done.

use crate::tools::catalogue::howto::Goal;

#[derive(clap::Args)]
pub struct GoalFlags {
    /// What you want to do
    #[arg(value_name = "GOAL", conflicts_with = "goal")]
    pub words: Vec<String>,
    /// What you want to do, as a flag
    #[arg(long)]
    pub goal: Option<String>,
    /// A regular expression for the name of the control, case ignored
    #[arg(long = "match", value_name = "REGEX")]
    pub pattern: Option<String>,
}

/// A goal on a stored graph, whose route may begin anywhere.
#[derive(clap::Args)]
pub struct RouteFlags {
    #[command(flatten)]
    pub asked: GoalFlags,
    /// Begin the route here, not at the crawl's start
    #[arg(long, value_name = "URL")]
    pub start: Option<String>,
}

impl From<GoalFlags> for Goal {
    fn from(GoalFlags { words, goal, pattern }: GoalFlags) -> Self {
        let goal = goal.or((!words.is_empty()).then(|| words.join(" ")));
        Self { goal, pattern, start: None }
    }
}

impl From<RouteFlags> for Goal {
    fn from(RouteFlags { asked, start }: RouteFlags) -> Self {
        Self { start, ..asked.into() }
    }
}
