//! A graph in other formats. `docs/export.md` describes them.

mod bulk;
mod cypher;
mod drawing;
mod format;
mod graphml;
pub mod html;
mod map;
mod neo4j;
pub mod pinchtab;
pub mod property;
mod site;
mod spool;
mod text;
mod viewer;

pub use bulk::BulkFile;
pub use format::Format;
pub use map::SiteMap;
pub use neo4j::{Exported, export_to_neo4j};
pub use text::markup;
pub use viewer::{SCRIPT as VIEWER_SCRIPT, STYLE as VIEWER_STYLE};
