//! Where a site's data is: `find_content`, `list_content`, and both across all sites.

mod find;
mod hosts;
mod list;
mod meaning;
mod search;

pub use find::{FindParams, FindStatus, Found, FoundItem, View, find_content};
pub use hosts::{ContentListAcrossHosts, FoundAcrossHosts, find_content_hosts, list_content_hosts};
pub use list::{ContentList, ListStatus, ListedView, list_content};
