//! The states and the clicks between them, for Graphviz and Mermaid. Routes are solid lines and
//! other links dotted. Site-wide navigation is left out unless it is on a route.

use std::collections::HashSet;
use std::io::{self, Write};

use super::map::{Kind, SiteMap};
use super::text::caption;

/// Mermaid draws nothing above 500 edges or 50,000 characters. These leave room for the rest.
const MERMAID_EDGES: usize = 500;
const MERMAID_BYTES: usize = 49_000;

/// The kinds of state, with the class and the fill of each.
const STYLES: [(Kind, &str, &str); 5] = [
    (Kind::Page, "page", "#e3edff"),
    (Kind::Form, "form", "#dcf5e7"),
    (Kind::Dialog, "dialog", "#eee5ff"),
    (Kind::Panel, "panel", "#eef0f3"),
    (Kind::Broken, "broken", "#ffe2e0"),
];

fn style(kind: Kind) -> (Kind, &'static str, &'static str) {
    STYLES.into_iter().find(|style| style.0 == kind).unwrap_or(STYLES[0])
}

/// The pairs of states that a link joins and no route does.
fn cross_links(map: &SiteMap) -> impl Iterator<Item = (usize, usize)> {
    map.states.iter().enumerate().flat_map(move |(from, state)| {
        let mut joined = HashSet::from([from]);
        let links = state.controls.iter().map(|&control| &map.controls[control]);
        let targets = links.filter(|link| !link.site_wide).filter_map(|link| link.to);
        let is_route =
            move |to: usize| map.states[to].from.is_some_and(|(parent, _)| parent == from);
        targets.filter(move |&to| !is_route(to) && joined.insert(to)).map(move |to| (from, to))
    })
}

pub fn write_dot(map: &SiteMap, out: &mut dyn Write) -> io::Result<()> {
    // Graphviz reads entities and backslash codes in a label.
    let quoted =
        |text: &str| caption(text).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    writeln!(out, "digraph site {{\n  rankdir=LR; label=\"{}\"; labelloc=t;", quoted(&map.host))?;
    writeln!(out, "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, height=0.3];")?;
    writeln!(out, "  edge [color=gray40, fontname=Helvetica, fontsize=10];")?;
    for (at, state) in map.states.iter().enumerate() {
        let (name, (_, class, fill)) = (quoted(&state.name), style(state.kind));
        writeln!(out, "  s{at} [label=\"{name}\", class={class}, fillcolor=\"{fill}\"];")?;
        if let Some((parent, control)) = state.from {
            writeln!(
                out,
                "  s{parent} -> s{at} [label=\"{}\"];",
                quoted(&map.controls[control].name)
            )?;
        }
    }
    for (from, to) in cross_links(map) {
        writeln!(out, "  s{from} -> s{to} [style=dotted, color=gray70, constraint=false];")?;
    }
    writeln!(out, "}}")
}

/// Writes as much as Mermaid will draw, nearest first, and says in the drawing what is left out.
pub fn write_mermaid(map: &SiteMap, out: &mut dyn Write) -> io::Result<()> {
    let states = map.states.iter().enumerate().map(|(at, state)| {
        let node = format!("s{at}(\"{}\"):::{}", mermaid_text(&state.name), style(state.kind).1);
        state.from.map_or(format!("  {node}"), |(parent, control)| {
            format!("  s{parent} -->|\"{}\"| {node}", mermaid_text(&map.controls[control].name))
        })
    });
    let links = Vec::from_iter(cross_links(map));
    let lines = states.chain(links.iter().map(|(from, to)| format!("  s{from} -.-> s{to}")));
    let (mut bytes, mut written) = (0, 0);
    writeln!(out, "flowchart LR")?;
    for line in lines.take(MERMAID_EDGES) {
        bytes += line.len() + 1;
        if bytes > MERMAID_BYTES {
            break;
        }
        writeln!(out, "{line}")?;
        written += 1;
    }
    let states = map.states.len().saturating_sub(written);
    let links = map.states.len() + links.len() - written - states;
    if states + links > 0 {
        writeln!(
            out,
            "  more[\"Too large for Mermaid. Left out: {states} states, {links} links\"]"
        )?;
    }
    (STYLES.iter())
        .try_for_each(|(_, class, fill)| writeln!(out, "  classDef {class} fill:{fill},color:#111"))
}

/// Escapes ASCII punctuation, as Mermaid reads labels as Markdown and HTML. No label may be empty.
fn mermaid_text(text: &str) -> String {
    let shown = |c: char| match c {
        c if c.is_ascii_punctuation() || c == 'ﬂ' || c == '¶' => format!("#{};", u32::from(c)),
        c => c.to_string(),
    };
    Some(caption(text).chars().map(shown).collect::<String>())
        .filter(|text| !text.is_empty())
        .unwrap_or(" ".into())
}
