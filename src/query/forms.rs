//! `list_forms`, and forms as results show them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Routes, graph_summary};
use crate::model::{Constraints, ControlId, Field, Form, StateId};
use crate::store::{Graph, Node, Parts, StoreError, query_file};

/// The most options of a field that an answer lists. Every country fits.
const OPTIONS_LISTED: usize = 300;

/// A form, as it was read without being sent.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FormView {
    /// Its heading.
    pub title: String,
    /// Whether it is in a dialog.
    pub is_dialog: bool,
    /// Its fields, in order.
    pub fields: Vec<FieldView>,
    /// The number of fields.
    pub field_count: usize,
    /// The names of the buttons that send it.
    pub submit_buttons: Vec<String>,
    /// A CSS selector for the main one.
    pub submit_selector: Option<String>,
}

/// One input of a form.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FieldView {
    /// Its label.
    pub label: String,
    /// An HTML input type, or `select`, `textarea`, `dropdown`, `radiogroup`, `toggle` or `control`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Whether it must be filled in.
    pub required: bool,
    /// What can be chosen in it.
    pub options: Option<Vec<String>>,
    /// How many more options it has than are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_options: Option<usize>,
    /// The text that a custom widget shows.
    pub value: Option<String>,
    /// The file types that it takes.
    pub accept: Option<String>,
    /// A CSS selector for it.
    pub selector: Option<String>,
    /// The text that it shows while empty.
    pub placeholder: String,
    /// Its `name` attribute.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What its attributes say about the values that it takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constraints: Option<Constraints>,
}

impl FormView {
    pub(crate) fn of(form: &Form) -> Self {
        Self::listing(form, OPTIONS_LISTED)
    }

    /// The view of a form that lists every option of every field.
    pub(crate) fn whole(form: &Form) -> Self {
        Self::listing(form, usize::MAX)
    }

    fn listing(form: &Form, most_options: usize) -> Self {
        let field = |Field {
                         label,
                         kind,
                         name,
                         required,
                         mut options,
                         value,
                         accept,
                         selector,
                         placeholder,
                         constraints,
                     }| {
            let rest = options.as_mut().filter(|all| all.len() > most_options);
            let more_options = rest.map(|all| all.drain(most_options..).count());
            FieldView {
                label,
                kind,
                required,
                options,
                more_options,
                value,
                accept,
                selector,
                placeholder,
                name,
                constraints: (!constraints.is_empty()).then_some(constraints),
            }
        };
        Self {
            title: form.title.clone(),
            is_dialog: form.is_dialog,
            fields: form.fields.iter().cloned().map(field).collect(),
            field_count: form.fields.len(),
            submit_buttons: form.submit_buttons.clone(),
            submit_selector: form.submit_selector.clone(),
        }
    }
}

/// The forms and downloads of a site.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FormList {
    /// The graph's host and size.
    pub meta: FormListMeta,
    /// By the URL of the page that they open from, then by label.
    pub forms: Vec<FormEntry>,
    /// What is stored but could not be used for this result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// A graph's host and size, as far as it says.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FormListMeta {
    /// The site's key.
    pub host: Option<String>,
    /// The number of states.
    pub states: Option<u64>,
    /// The number of edges between states.
    pub edges: Option<u64>,
    /// The number of controls that open a form or fetch a file.
    pub triggers: usize,
}

/// A form or a download, with the nearest control for it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FormEntry {
    /// The control's name, or the page's for a form on the start page.
    pub label: String,
    /// The URL of the page that the control is on.
    pub state_url: String,
    /// The clicks from the start, with this control's. Null if no route is known.
    pub clicks: Option<usize>,
    /// The number of fields. Null for a download.
    pub field_count: Option<usize>,
    /// The form's title.
    pub title: Option<String>,
    /// The URL of the form or the file.
    pub opens_at: Option<String>,
}

/// Lists each state's main form, and each download.
pub fn list_forms(graph: &Graph) -> Result<FormList, StoreError> {
    let routes = Routes::from(graph, None)?;
    let rows = graph.select(query_file!("form_states"), &[])?;
    let ids: Vec<_> = rows.iter().map(|row| StateId(row.text("state"))).collect();
    let (screens, predecessors) = (graph.states(&ids, Parts::FORMS)?, routes.predecessors(&ids)?);

    // A form that no route reaches is listed under any control that opens it.
    let lost =
        graph.bind("state", Node::State, ids.iter().filter(|id| !predecessors.contains_key(id)));
    let mut loose = graph.select(query_file!("openers"), &[lost])?;
    loose.extend(graph.select(query_file!("downloads"), &[])?);
    let loose: Vec<_> = loose.iter().map(|row| ControlId(row.text("control"))).collect();
    let mut placed = BTreeMap::from_iter(routes.hosts(&loose)?);
    placed.extend(
        predecessors
            .into_values()
            .filter_map(|predecessor| predecessor.from)
            .map(|(at, via)| (via, at)),
    );

    let controls = graph.controls(placed.keys())?;
    let (hosts, depths) =
        (graph.states(placed.values(), Parts::HEAD)?, routes.predecessors(placed.values())?);
    let declared = |host| graph.origin()?.depths.get(host).copied();
    let entry =
        |label: &str, state_url: &str, clicks, screen: Option<&StateId>, href: Option<&String>| {
            let screen = screen.and_then(|id| screens.get(id));
            let form = screen.and_then(|screen| screen.main_form());
            FormEntry {
                label: label.to_owned(),
                state_url: state_url.to_owned(),
                clicks,
                field_count: form.map(|form| form.fields.len()),
                title: form.map(|form| form.title.clone()),
                opens_at: screen.map(|screen| &screen.url).or(href).cloned(),
            }
        };
    let mut forms = Vec::new();
    for root in routes.start.iter().filter(|root| screens.contains_key(&root.id)) {
        forms.push(entry(root.name(), &root.url, Some(0), Some(&root.id), None));
    }
    for (id, host) in &placed {
        let (Some(found), Some(page)) = (controls.get(id), hosts.get(host)) else { continue };
        let clicks = depths
            .get(host)
            .map(|predecessor| predecessor.depth)
            .or(declared(host))
            .map(|depth| depth + 1);
        let (control, screen) = (&found.control, found.leads_to.as_ref());
        forms.push(entry(&control.name, &page.url, clicks, screen, control.href.as_ref()));
    }
    forms.sort_by_cached_key(|form| {
        (form.state_url.clone(), form.label.to_lowercase(), form.opens_at.clone())
    });

    let summary = graph_summary(graph);
    let number = |key| summary.meta.get(key)?.as_u64();
    let meta = FormListMeta {
        host: summary.meta.get("host").and_then(|host| host.as_str()).map(str::to_owned),
        states: number("states"),
        edges: number("edges"),
        triggers: summary.triggers.unwrap_or(forms.len()),
    };
    Ok(FormList { meta, forms, warnings: summary.warnings })
}
