//! The one scorer: how well a control or a state serves a goal. It reads no store.
//!
//! [`goal`] parses the question. For each [`candidate`], [`evidence`] finds the goal's words in its
//! [`texts`] and checks its [`verb`]. [`features`] names what was found, and [`weights`] turns that into
//! a score and says when the best candidate is a sure answer. [`rules`] has the refusals that no
//! score can lift. `docs/ranking.md` describes it all.

mod candidate;
mod description;
mod evidence;
mod features;
mod goal;
mod judge;
mod rules;
mod texts;
mod verb;
mod weights;

pub use candidate::Candidate;
pub use description::{Description, Relevance};
pub use features::{Features, Similarity};
pub use goal::ParsedGoal;
pub use judge::{Judgement, by_goal, by_pattern, meant_submit};
pub use weights::{Rivals, Weights};
