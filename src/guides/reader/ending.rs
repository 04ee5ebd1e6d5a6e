//! Checking the form or the page that an article's steps lead to.

use std::collections::BTreeSet;

use crate::auth::is_login_page;
use crate::guides::instructions::{FormStep, general_name, unquoted};
use crate::model::{Field, Form, from_path};
use crate::page::{Observation, Ref};
use crate::replay::{Checked, arrival};

/// An article's form on a live page.
pub struct FoundForm {
    pub fields: Vec<Field>,
    /// Its fields and its button.
    pub elements: Vec<Ref>,
    pub button: Option<Ref>,
    pub has_own_buttons: bool,
}

pub fn find_form(written: &FormStep, seen: &Observation) -> Checked<FoundForm> {
    let FormStep { title, is_dialog, fields, buttons, has_own_buttons, .. } = written.clone();
    let form = Form { title, is_dialog, fields, submit_buttons: buttons, ..Form::default() };
    let missing = || format!("its form is not at {}", from_path(&seen.url));
    arrival::check_form(&form, seen).map_err(|_| missing())?;
    let (live, _) = arrival::best_form(&form, seen).ok_or_else(missing)?;
    let is_own = |element: &Ref| live.submits.contains(element) || live.buttons.contains(element);
    let button = |name: &String| {
        let named = seen.controls.iter().filter(|one| general_name(&one.control.name) == *name);
        let found = named.min_by_key(|one| !is_own(&one.element));
        let found = found.filter(|one| !has_own_buttons || is_own(&one.element));
        found.map(|one| one.element).ok_or_else(|| format!("its form has no button “{name}”"))
    };
    let buttons = form.submit_buttons.iter().map(button).collect::<Checked<Vec<_>>>()?;
    let field = |field: &Field| {
        let label = unquoted(&field.label);
        let is_fixed =
            form.fields.iter().any(|old| unquoted(&old.label) == label && old.options.is_some());
        Field {
            options: field.options.clone().filter(|_| is_fixed),
            name: field.name.clone(),
            kind: field.kind.clone(),
            required: field.required,
            label,
            ..Field::default()
        }
    };
    let mut labels = BTreeSet::new();
    let fields = live.fields.iter().map(|one| field(&one.field));
    Ok(FoundForm {
        fields: fields
            .filter(|it| !it.label.is_empty() && labels.insert(it.label.clone()))
            .collect(),
        elements: live
            .fields
            .iter()
            .map(|one| one.element)
            .chain(buttons.iter().copied())
            .collect(),
        has_own_buttons: buttons.iter().all(is_own),
        button: buttons.first().copied().filter(|_| buttons.len() == 1),
    })
}

/// How a form differs from what its article says of it.
pub fn form_changes(written: &FormStep, now: &FormStep) -> Vec<String> {
    let mut changes = Vec::new();
    for Field { label, required, options, .. } in &written.fields {
        changes.extend(match now.fields.iter().find(|field| field.label == *label) {
            None => Some(format!("“{label}” is gone")),
            Some(field) if field.required != *required => Some(format!(
                "“{label}” is {} required",
                if *required { "no longer" } else { "now" }
            )),
            Some(field) if field.options != *options => {
                Some(format!("“{label}” has other choices"))
            }
            Some(_) => None,
        });
    }
    let new =
        now.fields.iter().filter(|field| written.fields.iter().all(|old| old.label != field.label));
    changes.extend(new.map(|field| format!("“{}” is new", field.label)));
    changes
}

/// Whether a page shows at least half of the headings and controls that it is known by.
pub fn has_signs(signs: &[String], seen: &Observation) -> Checked {
    if is_login_page(seen) && signs.is_empty() {
        return Err("it ends at a login form".to_owned());
    }
    let names = seen.headings.iter().chain(seen.controls.iter().map(|one| &one.control.name));
    let shown: BTreeSet<_> = names.map(|name| general_name(name)).collect();
    let lacking: Vec<_> = signs.iter().filter(|sign| !shown.contains(*sign)).collect();
    match lacking.first() {
        Some(first) if 2 * lacking.len() > signs.len() => {
            Err(format!("it ends at {}, which does not show “{first}”", from_path(&seen.url)))
        }
        _ => Ok(()),
    }
}
