//! The records that an action can be carried out on, and which of them a user means.
//! `docs/replay.md` gives the rules. What needs a browser is in `replay`.

mod choice;
mod error;
mod known;
mod record;
mod set;

pub use self::choice::{Naming, RecordChoice, Wanted};
pub use self::error::{RecordError, RecordFault};
pub use self::known::KnownRecords;
pub use self::record::{Fit, Record, RecordView, find_phrase, has_phrase, is_number};
pub use self::set::RecordSet;
