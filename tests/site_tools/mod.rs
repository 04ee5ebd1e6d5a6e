//! A site's own tools, as the reference clients meet them.

mod depot;
mod real_apps;
mod surfaces;
