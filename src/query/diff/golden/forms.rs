//! How a golden file spells a form, with each field as one string.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::controls::{resolved, shortened, without_implied};
use crate::query::diff::form_details::TAKES;
use crate::query::diff::outline::{Actions, Detail, FieldOutline, FormOutline};

const REQUIRED: &str = "required ";

/// The type of a field that is written with none.
const PLAIN_FIELD: &str = "text";

#[derive(Serialize, Deserialize)]
pub struct WrittenForm {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    title: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    actions: Actions,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    sends: String,
    fields: Vec<String>,
}

impl WrittenForm {
    pub fn of(form: &FormOutline, at: &str, detail: Detail) -> Self {
        let fields = form.fields.iter().map(|FieldOutline { label, kind, required, takes }| {
            let takes = takes.iter().map(|(name, value)| format!("{TAKES}{name}: {value}"));
            let required = if *required { REQUIRED } else { "" };
            let is_plain = detail == Detail::Full
                && required.is_empty()
                && kind == PLAIN_FIELD
                && !label.ends_with(')');
            let kind = if is_plain { String::new() } else { format!(" ({required}{kind})") };
            format!("{label}{kind}{}", String::from_iter(takes))
        });
        Self {
            title: form.title.clone(),
            actions: without_implied(&form.actions, |_| true),
            sends: with_target(&form.sends, |to| shortened(to, at)),
            fields: fields.collect(),
        }
    }

    pub fn read(self, at: &str, detail: Detail) -> FormOutline {
        let fields = self.fields.iter().map(|text| {
            let most = if detail == Detail::Full { usize::MAX } else { 1 };
            let mut parts = text.splitn(most, TAKES);
            let text = parts.next().unwrap_or_default();
            let named = text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
            let (label, kind) = named.unwrap_or((text, PLAIN_FIELD));
            let plain = kind.strip_prefix(REQUIRED);
            let takes = parts.filter_map(|part| part.split_once(": "));
            FieldOutline {
                label: label.into(),
                kind: plain.unwrap_or(kind).into(),
                required: plain.is_some(),
                takes: takes.map(|(name, value)| (name.into(), value.into())).collect(),
            }
        });
        FormOutline {
            fields: fields.collect(),
            sends: with_target(&self.sends, |to| resolved(to, at)),
            title: self.title,
            actions: self.actions,
        }
    }
}

/// A form's method and target, with the target spelt anew.
fn with_target(sends: &str, spell: impl Fn(&str) -> String) -> String {
    sends.split_once(' ').map_or(sends.to_owned(), |(method, to)| format!("{method} {}", spell(to)))
}
