//! The viewer, and the one offline page that holds it with a graph.
//!
//! [`SCRIPT`] defines `pwgViewer.mount(element, map)`, which knows nothing of where the JSON of its
//! [`SiteMap`] came from. `page.js` is all that is particular to the exported page.

#[cfg(test)]
mod tests;

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::map::SiteMap;
use super::text::markup;

/// Cytoscape.js, then the viewer's files in one scope.
pub const SCRIPT: &str = concat!(
    include_str!("vendor/cytoscape.js"),
    "\n;globalThis.pwgViewer = (() => {\n\"use strict\";\n",
    include_str!("kinds.js"),
    include_str!("dom.js"),
    include_str!("tree.js"),
    include_str!("layout.js"),
    include_str!("style.js"),
    include_str!("canvas.js"),
    include_str!("search.js"),
    include_str!("panel.js"),
    include_str!("links.js"),
    include_str!("viewer.js"),
    "return { mount };\n})();\n",
);

/// The viewer's rules, all under the class `pwg-viewer`.
pub const STYLE: &str = include_str!("viewer.css");

pub fn write_page(map: &SiteMap, out: &mut dyn Write) -> io::Result<()> {
    let script = [SCRIPT, include_str!("page.js")].concat();
    let hash = STANDARD.encode(Sha256::digest(&script));
    // With no "<" in it, nothing in the data can end its element.
    let data = serde_json::to_string(map)?.replace('<', "\\u003c");
    let host = markup(&map.host);
    write!(
        out,
        include_str!("page.html"),
        hash = hash,
        host = host,
        style = STYLE,
        data = data,
        script = script
    )
}
