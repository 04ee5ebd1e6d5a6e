//! The facts of the `element` view that say what a click would do.

use serde_json::{Value, json};

use super::Viewer;
use super::handlers::Handler;
use super::sources::definition_at;
use crate::live::LiveError;
use crate::model::cut_to;
use crate::page::Ref;
use crate::secrets::Redactor;

const SHOWN_HANDLERS: usize = 8;
const SHOWN_FIELDS: usize = 40;

/// How many characters are shown of a handler's code, of any name or place, and of a default action.
const SHOWN_CODE: usize = 200;
const LONGEST_NAME: usize = 300;
const LONGEST_ACTION: usize = 500;

impl Viewer<'_> {
    /// Adds a click's default action, handlers and fields to an element's facts.
    /// A failure is only noted, so that the other facts are still given.
    pub(super) async fn add_click(&self, element: Ref, facts: &mut Value) {
        if let Err(error) = self.read_click(element, facts).await {
            self.notes.push(format!("What a click would run could not be read: {error}."));
        }
    }

    async fn read_click(&self, element: Ref, facts: &mut Value) -> Result<(), LiveError> {
        let click = self.click_code(element).await?;
        let own = click.handlers.iter().filter(|it| it.is_own && !it.function.is_library());
        let code: String = own.map(|handler| handler.function.code.as_str()).collect();
        let mut fields: Vec<Value> =
            self.page.tab.call("readClickFields", &json!({ "ref": element, "code": code })).await?;

        for (total, shown, what) in [
            (click.handlers.len(), SHOWN_HANDLERS, "handlers"),
            (fields.len(), SHOWN_FIELDS, "fields"),
        ] {
            if total > shown {
                self.notes.push(format!("Only {shown} of the click's {total} {what} are shown."));
            }
        }
        let redactor = self.strict_redactor().await?;
        fields.truncate(SHOWN_FIELDS);
        for field in &mut fields {
            if let Some(Value::String(name)) = field.get_mut("name") {
                *name = cut_to(&redactor.text(name), LONGEST_NAME);
            }
        }
        let handlers = click.handlers.iter().take(SHOWN_HANDLERS);
        if let Some(action) = &click.default_action {
            facts["default_action"] = cut_to(&redactor.url(action), LONGEST_ACTION).into();
        }
        facts["handlers"] = handlers.map(|handler| describe(handler, &redactor)).collect();
        facts["fields"] = fields.into();
        Ok(())
    }
}

fn describe(handler: &Handler, redactor: &Redactor) -> Value {
    let function = &handler.function;
    let code = match (&function.original, &function.file) {
        (Some(_), Some((text, line))) => definition_at(&redactor.code(text), *line).join(" "),
        _ => redactor.code(&function.code),
    };
    let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
    let shown = |text: String| cut_to(&redactor.url(&text), LONGEST_NAME);
    let mut item = json!({
        "events": handler.events,
        "on": shown(handler.on.clone()),
        "framework": handler.framework,
        "delegated": !handler.is_own,
        "function": function.name.clone().map(shown),
        "source": function.served.as_ref().map(ToString::to_string).map(shown),
        "original": function.original.as_ref().map(ToString::to_string).map(shown),
        "code": [cut_to(&code, SHOWN_CODE)],
    });
    if let Some(item) = item.as_object_mut() {
        item.retain(|_, value| !value.is_null());
    }
    item
}
