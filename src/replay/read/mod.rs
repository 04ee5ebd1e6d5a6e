//! Live data: the rows of a list, the fields of a record, and what a page showed at the end.
//!
//! [`intent`] decides from the graph what a task reads. [`rows`] chooses a live list and turns its
//! pages, and [`data`] and [`summary`] shape and bound what is returned.

mod data;
mod intent;
mod rows;
mod summary;

pub use self::data::{Data, ListData, RecordData};
pub(super) use self::intent::{Reading, may_write};
pub use self::rows::Paging;
pub(super) use self::rows::{ChosenList, Searched};
pub use self::summary::PageSummary;
