//! The ids of controls, forms, collections and addresses, which are hashes of their content.
//!
//! Each is the hash of a JSON object of the fields that are listed here, in this order, so adding a
//! field to a type changes no id. Stored graphs depend on these lists. If a new field must tell two
//! values apart, hash it with [`while_set`].

use serde::Serialize;

use super::{Address, Collection, Control, ControlId, Field, Form, Item, digest};

/// Some fields of a value as the members of a JSON object, without the braces.
macro_rules! members {
    ($value:expr, $($field:ident),+) => {
        [$(format!("\"{}\":{}", stringify!($field), json(&$value.$field))),+].join(",")
    };
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// A further member of a JSON object, with its comma. Empty while the value is the default.
fn while_set<T: Serialize + Default + PartialEq>(name: &str, value: &T) -> String {
    if *value == T::default() { String::new() } else { format!(",\"{name}\":{}", json(value)) }
}

/// A JSON array of objects with the given members.
fn objects<T>(values: &[T], members: impl Fn(&T) -> String) -> String {
    let objects: Vec<_> = values.iter().map(|value| format!("{{{}}}", members(value))).collect();
    format!("[{}]", objects.join(","))
}

fn hash(json: String) -> String {
    format!("{:016x}", digest([json]))
}

impl Control {
    /// The control's id, which changes with its locator and its outcome too.
    pub fn id(&self) -> ControlId {
        let own = members!(
            self, kind, role, tag, name, unnamed, hint, context, navigation, inline, hover, href,
            accept
        ) + &while_set("gesture", &self.gesture)
            + &while_set("times", &self.times);
        let locator = members!(self.locator, test_id, css);
        let outcome = members!(self.outcome, target, predicted, skipped, sends, note);
        let wrote = while_set("wrote", &self.outcome.wrote);
        ControlId::of([format!(
            r#"{{{own},"locator":{{{locator}}},"outcome":{{{outcome}{wrote}}}}}"#
        )])
    }
}

impl Form {
    /// The id of the form's node.
    pub fn id(&self) -> String {
        let head = members!(self, title, is_dialog, secondary);
        let fields = objects(&self.fields, |field: &Field| {
            let own = members!(
                field,
                label,
                kind,
                name,
                required,
                options,
                value,
                accept,
                selector,
                placeholder
            );
            own + &while_set("constraints", &field.constraints)
        });
        let submit = members!(self, submit_buttons, submit_selector, method)
            + &while_set("target", &self.target);
        hash(format!(r#"{{{head},"fields":{fields},{submit}}}"#))
    }
}

impl Collection {
    /// The id of the collection's node.
    pub fn id(&self) -> String {
        let head = members!(self, kind, title, columns, count)
            + &while_set("shape", &self.shape)
            + &while_set("secondary", &self.secondary);
        let items = objects(&self.items, |item: &Item| {
            members!(item, text, cells, level) + &while_set("links", &item.links)
        });
        hash(format!(r#"{{{head},"items":{items}}}"#))
    }
}

impl Address {
    /// The id of the address's node.
    pub fn id(&self) -> String {
        hash(json(&self.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::from_str;

    use super::*;

    /// Format 1 named each node by the hash of such a text, which has every field that it had.
    #[test]
    fn ids_are_those_of_format_1() {
        let json = r##"{"kind":"button","role":"","tag":"","name":"","unnamed":false,"hint":null,"context":[],"navigation":false,"inline":false,"hover":false,"href":null,"accept":null,"locator":{"test_id":null,"css":""},"outcome":{"target":null,"predicted":false,"skipped":null,"sends":[],"note":null}}"##;
        assert_eq!(from_str::<Control>(json).unwrap().id().0, "c786918f7eabbda73");
        let json = r##"{"kind":"link","role":"link","tag":"a","name":"Zoë's \"boat\"","unnamed":true,"hint":"Open","context":["Row","List"],"navigation":true,"inline":true,"hover":true,"href":"http://a.test/b","accept":".csv","locator":{"test_id":"go","css":"#a > b"},"outcome":{"target":{"address":"http://a.test/b"},"predicted":true,"skipped":"sign_out","sends":["POST /b"],"note":"Sure?","wrote":true}}"##;
        assert_eq!(from_str::<Control>(json).unwrap().id().0, "c977db8669d08513c");
        let json = r##"{"title":"Boat","is_dialog":true,"secondary":true,"fields":[{"label":"Size","kind":"select","name":"size","required":true,"options":["S","L"],"value":"S","accept":".png","selector":"#size","placeholder":"Pick"},{"label":"","kind":"","name":null,"required":false,"options":null,"value":null,"accept":null,"selector":null,"placeholder":""}],"submit_buttons":["Save"],"submit_selector":"#save","method":"POST"}"##;
        assert_eq!(from_str::<Form>(json).unwrap().id(), "f1372862adfc4c06");
        let json = r##"{"kind":"aria:table","title":"Boats","columns":["Name"],"count":7,"items":[{"text":"","cells":["Tern"],"level":null},{"text":"Gull","cells":[],"level":2}]}"##;
        assert_eq!(from_str::<Collection>(json).unwrap().id(), "648067378ee6e31f");
        let json = r##""http://a.test/b""##;
        assert_eq!(from_str::<Address>(json).unwrap().id(), "74076a476d295cc2");
    }

    #[test]
    fn later_fields_tell_values_apart() {
        let form = |json| from_str::<Form>(json).unwrap().id();
        assert_ne!(
            form(r#"{"target":"http://a.test/1"}"#),
            form(r#"{"target":"http://a.test/2"}"#)
        );
        assert_ne!(form(r#"{"fields":[{"constraints":{"max":"3"}}]}"#), form(r#"{"fields":[{}]}"#));
        let list = |json| from_str::<Collection>(json).unwrap().id();
        assert_ne!(list(r#"{"items":[{"links":[{"href":"a"}]}]}"#), list(r#"{"items":[{}]}"#));
        assert_ne!(list(r#"{"shape":"<ul"}"#), list("{}"));
        assert_ne!(list(r#"{"secondary":true}"#), list("{}"));
    }
}
