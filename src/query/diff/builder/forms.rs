//! The outlines of forms and their fields.

use std::collections::{BTreeMap, HashSet};

use super::{OutlineBuilder, agreed};
use crate::model::{Field, Form, State, Trigger};
use crate::query::diff::Detail;
use crate::query::diff::form_details::{plain, same_or_any, shared_takes, takes};
use crate::query::diff::mask::ANY;
use crate::query::diff::outline::{Actions, FieldOutline, FormOutline};

impl OutlineBuilder<'_> {
    /// The outline of the forms that have these fields.
    pub(super) fn form_outline(
        &self,
        mut fields: Vec<FieldOutline>,
        states: &[&State],
    ) -> FormOutline {
        let all = states.iter().flat_map(|&state| state.forms.iter().map(move |it| (state, it)));
        let alike: Vec<_> = all.filter(|(_, form)| self.field_outlines(form) == fields).collect();
        let mut actions = Actions::new();
        for &state in states {
            for (trigger, action) in self.actions_at(state) {
                if let Trigger::Form { position, button } = trigger
                    && state
                        .forms
                        .get(*position)
                        .is_some_and(|it| self.field_outlines(it) == fields)
                {
                    actions.insert(self.label(button.as_deref().unwrap_or_default()), action);
                }
            }
        }
        let title = agreed(alike.iter().map(|(_, form)| self.names.in_form_title(&form.title)));
        if self.detail == Detail::Basic {
            return FormOutline { title, fields, actions, ..FormOutline::default() };
        }
        for outline in &mut fields {
            let own = alike.iter().flat_map(|(_, form)| {
                form.fields.iter().filter(|field| self.field_outline(field, form) == *outline)
            });
            let each: Vec<_> = own.map(|field| takes(field, &self.loaded.records)).collect();
            outline.takes = shared_takes(&each);
        }
        let sends = |&(state, form): &(&State, &Form)| {
            let target = form.target.as_ref().filter(|it| !self.patterns.same_path(it, &state.url));
            let target = target.map(|url| self.patterns.of_request(url, state));
            Vec::from_iter(form.method.clone().into_iter().chain(target)).join(" ")
        };
        FormOutline { title, fields, sends: same_or_any(alike.iter().map(sends)), actions }
    }

    /// A form's fields in order, with those that repeat for each row of a list once.
    pub(super) fn field_outlines(&self, form: &Form) -> Vec<FieldOutline> {
        let mut seen = HashSet::new();
        let all = form.fields.iter().map(|field| self.field_outline(field, form));
        all.filter(|entry| seen.insert(entry.clone())).collect()
    }

    fn field_outline(&self, field: &Field, form: &Form) -> FieldOutline {
        let namesakes = form.fields.iter().filter(|other| other.name == field.name);
        let is_row = field.name.is_some() && namesakes.count() > 1;
        let label = if is_row { ANY.into() } else { self.label(&field.label) };
        FieldOutline {
            label: if self.detail == Detail::Full { plain(&label) } else { label },
            kind: field.kind.clone(),
            required: field.required,
            takes: BTreeMap::new(),
        }
    }
}
