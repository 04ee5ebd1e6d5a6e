//! The results of a crawl, as plain types with no I/O.

mod action;
mod address;
mod apply;
mod assets;
mod change;
mod content;
mod content_id;
mod control;
mod crawl_setup;
mod form;
mod id;
mod phrase;
mod profile;
mod quoting;
mod record;
mod report;
mod request;
mod route;
mod session_id;
mod site;
mod state;
mod typed_url;
mod url_template;
mod wording;

pub use action::{Action, ActionType, Input, RecordType, Trigger};
pub use address::{Address, drop_parameters, from_path, hash_route, is_route_fragment, parameters};
pub use apply::{Precedence, Subgraph};
pub use assets::{AssetHashes, MOST_ASSETS};
pub use change::{Change, Probed};
pub use content::{Collection, Item, Link, is_formula, main_list};
pub use control::{Control, ControlKind, Gesture, Locator, Outcome, Skip, Target};
pub use crawl_setup::CrawlSetup;
pub use form::{Constraints, Field, Form};
pub use id::{ControlId, StateId, TemplateId, digest};
pub use phrase::{PhraseFile, TaughtPhrase};
pub use profile::{Profile, Site};
pub use quoting::{markdown, shell_word};
pub use record::{Provenance, RecordedChange, TrackRecord, TrackRecords, Walked};
pub use report::{BlockedRequest, Counts, CrawlReport, Stop, TimeSpent};
pub use request::Request;
pub use route::Step;
pub use session_id::{session_ids, with_session_ids, without_session_ids};
pub use site::SiteKey;
pub use state::{State, StateKind};
pub use typed_url::{
    hide_login, parse_typed_url, parse_url_with_login, refuse_login, spellings, url_contains,
};
pub use url_template::{PartValue, UrlPart, UrlTemplate, Variables};
pub use wording::{count, cut_to, first_few, printable, variant_name};
