//! Finding the handlers that a click on an element would run, and where they are defined.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Viewer;
use super::sources::is_library;
use crate::browser::text;
use crate::lexicon::pattern;
use crate::live::LiveError;
use crate::live::code_place::CodePlace;
use crate::live::error::gone;
use crate::page::Ref;

/// The group under which the browser keeps the objects of one reading.
const GROUP: &str = "pwg-handlers";

/// How many handlers and components are located.
const MOST_HANDLERS: usize = 100;
const MOST_COMPONENTS: usize = 10;

/// How often one function may have been bound.
const MOST_BINDINGS: usize = 5;

/// A listener that is of no interest: an empty one, or the one by which jQuery calls its handlers.
static PLUMBING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^function\s*[A-Za-z0-9_$]*\(\)\s*\{\s*\}$|\.event\.dispatch\.apply\(")
});

/// What `readClick` in `js/live/clicks.js` gives. Each `held` is an index of `__pwg.held`.
#[derive(Deserialize)]
struct Click {
    default_action: Option<String>,
    targets: Vec<EventTarget>,
    components: Vec<SeenComponent>,
}

#[derive(Deserialize)]
struct EventTarget {
    name: String,
    held: usize,
    is_own: bool,
    events: Vec<String>,
    handlers: Vec<FrameworkHandler>,
}

#[derive(Deserialize)]
struct FrameworkHandler {
    event: String,
    framework: String,
    held: Option<usize>,
    source: Option<String>,
    selector: Option<String>,
}

#[derive(Deserialize)]
struct SeenComponent {
    name: String,
    held: Option<usize>,
    file: Option<String>,
    line: Option<usize>,
}

/// What a click would do. Nothing in it is masked.
pub struct ClickCode {
    pub default_action: Option<String>,
    /// The handlers, those most likely to be written for this element first.
    pub handlers: Vec<Handler>,
    /// The components around the element, the nearest first.
    pub components: Vec<Component>,
}

pub struct Handler {
    pub events: Vec<String>,
    /// The element, document or window that has it.
    pub on: String,
    /// The framework that keeps it. None for a plain listener.
    pub framework: Option<String>,
    /// Whether it is for this element or its form, and not for all that an ancestor holds.
    pub is_own: bool,
    pub function: Function,
}

pub struct Component {
    pub name: String,
    /// The file and line that a development build records.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub function: Function,
}

/// A function of the page, as far as it is known.
#[derive(Default)]
pub struct Function {
    pub name: Option<String>,
    /// Its text as the browser has it, or the expression in an attribute.
    pub code: String,
    /// Its script's id, and its line and column there, counted from 0.
    location: Option<(String, u32, u32)>,
    pub served: Option<CodePlace>,
    pub original: Option<CodePlace>,
    /// The text of the file of [`Self::place`], and the function's line in that text.
    pub file: Option<(Arc<str>, usize)>,
}

impl Function {
    /// Where it was written, as far as that is known.
    pub fn place(&self) -> Option<&CodePlace> {
        self.original.as_ref().or(self.served.as_ref())
    }

    pub fn is_library(&self) -> bool {
        self.place().is_some_and(|place| is_library(&place.url))
    }
}

impl Viewer<'_> {
    /// Reads what a click on an element would run, without clicking.
    pub(super) async fn click_code(&self, element: Ref) -> Result<ClickCode, LiveError> {
        let click: Option<Click> = self.page.tab.call("readClick", &element).await?;
        let Click { default_action, targets, mut components } = click.ok_or_else(gone)?;
        if self.page.tab.frame_of(element).is_some() {
            self.notes.push("The handlers in a frame from another origin are not read.");
            return Ok(ClickCode { default_action, handlers: Vec::new(), components: Vec::new() });
        }
        let held = self.take_held().await?;
        let object =
            |index: Option<usize>| index.and_then(|it| held.get(&it)).unwrap_or(&Value::Null);
        let mut handlers = self.handlers(targets, &held).await?;
        components.truncate(MOST_COMPONENTS);
        let mut around = Vec::new();
        for SeenComponent { name, held, file, line } in components {
            around.push(Component {
                name,
                file,
                line,
                function: self.function(object(held)).await?,
            });
        }
        self.page.send("Runtime.releaseObjectGroup", json!({ "objectGroup": GROUP })).await?;

        let functions = handlers.iter_mut().map(|handler| &mut handler.function);
        self.place_all(functions.chain(around.iter_mut().map(|it| &mut it.function)).collect())
            .await?;
        handlers.sort_by_key(|it| {
            let is_press = |event: &String| event.ends_with("down") || event.ends_with("up");
            let only_presses = it.events.iter().all(is_press);
            (it.function.is_library(), !it.is_own, only_presses, it.framework.is_none())
        });
        Ok(ClickCode { default_action, handlers, components: around })
    }

    async fn object(&self, expression: &str) -> Result<Value, LiveError> {
        let params = json!({ "expression": expression, "objectGroup": GROUP });
        Ok(self.page.send("Runtime.evaluate", params).await?["result"].take())
    }

    async fn properties(&self, object: &Value) -> Result<Value, LiveError> {
        let params = json!({ "objectId": object["objectId"], "ownProperties": true });
        Ok(self.page.send("Runtime.getProperties", params).await?)
    }

    /// The objects that the page's script has left for the browser, by their indexes.
    async fn take_held(&self) -> Result<HashMap<usize, Value>, LiveError> {
        let held = self.properties(&self.object("__pwg.held.splice(0)").await?).await?;
        let entry = |one: &Value| Some((text(&one["name"]).parse().ok()?, one["value"].clone()));
        Ok(held["result"].as_array().into_iter().flatten().filter_map(entry).collect())
    }

    /// The frameworks' handlers and the listeners of each target, the innermost first.
    async fn handlers(
        &self,
        targets: Vec<EventTarget>,
        held: &HashMap<usize, Value>,
    ) -> Result<Vec<Handler>, LiveError> {
        let script_of = |function: &Function| function.location.as_ref().map(|it| it.0.clone());
        let own_script = script_of(&self.function(&self.object("__pwg").await?).await?);
        let object =
            |index: Option<usize>| index.and_then(|it| held.get(&it)).unwrap_or(&Value::Null);
        let mut handlers = Vec::new();
        for EventTarget { name, held, is_own, events, handlers: kept } in targets {
            let has_vue = kept.iter().any(|handler| handler.framework == "vue");
            for FrameworkHandler { event, framework, held, source, selector } in kept {
                let mut function = self.function(object(held)).await?;
                function.code = source.unwrap_or(function.code);
                let is_own = is_own || selector.is_some();
                let on =
                    selector.map_or(name.clone(), |selector| format!("{name}, for {selector}"));
                let (events, framework) = (vec![event], Some(framework));
                add(&mut handlers, Handler { events, on, framework, is_own, function });
            }
            // Without `pierce`, the listeners that a frame's scripts added are left out.
            let params = json!({ "objectId": object(Some(held))["objectId"], "pierce": true });
            let found = self.page.send("DOMDebugger.getEventListeners", params).await?;
            for listener in found["listeners"].as_array().into_iter().flatten() {
                let event = text(&listener["type"]).to_owned();
                let is_pwgs = listener["scriptId"].as_str() == own_script.as_deref();
                let code = text(&listener["handler"]["description"]);
                // Vue's listener only calls the handlers that were just listed.
                let is_plumbing = PLUMBING.is_match(code) || (has_vue && code.contains("._vts"));
                if is_pwgs || is_plumbing || !events.contains(&event) {
                    continue;
                }
                if handlers.len() >= MOST_HANDLERS {
                    self.notes
                        .push(format!("Only the nearest {MOST_HANDLERS} handlers were read."));
                    return Ok(handlers);
                }
                let function = self.function(&listener["handler"]).await?;
                let (events, on) = (vec![event], name.clone());
                add(&mut handlers, Handler { events, on, framework: None, is_own, function });
            }
        }
        Ok(handlers)
    }

    /// What the browser knows of a function, or of the one that it was bound from.
    async fn function(&self, object: &Value) -> Result<Function, LiveError> {
        let mut object = object.clone();
        for _ in 0..MOST_BINDINGS {
            if object["type"] != "function" {
                break;
            }
            let all = self.properties(&object).await?;
            let property = |list: &str, name: &str| {
                let mut list = all[list].as_array().into_iter().flatten();
                list.find(|one| one["name"] == name).map(|one| one["value"].clone())
            };
            if let Some(target) = property("internalProperties", "[[TargetFunction]]") {
                object = target;
                continue;
            }
            let location = property("internalProperties", "[[FunctionLocation]]").map(|found| {
                let number = |key: &str| found["value"][key].as_u64().unwrap_or(0) as u32;
                let script = text(&found["value"]["scriptId"]).to_owned();
                (script, number("lineNumber"), number("columnNumber"))
            });
            let name = property("result", "name").map(|name| text(&name["value"]).to_owned());
            let (name, code) =
                (name.filter(|it| !it.is_empty()), text(&object["description"]).into());
            return Ok(Function { name, code, location, ..Function::default() });
        }
        Ok(Function::default())
    }

    /// Finds each function's script, and follows its source map.
    async fn place_all(&self, functions: Vec<&mut Function>) -> Result<(), LiveError> {
        let ids: HashSet<_> =
            functions.iter().filter_map(|it| Some(it.location.as_ref()?.0.clone())).collect();
        if ids.is_empty() {
            return Ok(());
        }
        let scripts = self.scripts(|_, id| ids.contains(id)).await?;
        let maps = self.maps_of(&scripts).await;
        for function in functions {
            let Some((id, line, column)) = function.location.clone() else { continue };
            let found =
                scripts.iter().zip(&maps).find(|(it, _)| it.script_id.as_ref() == Some(&id));
            let Some((script, map)) = found else { continue };
            let (url, name) = (script.url.clone(), function.name.clone());
            let place = CodePlace { url, line: line + 1, column: column + 1, function: name };
            if let Some(mut original) = map.as_ref().and_then(|map| map.original(script, &place)) {
                function.name = original.place.function.take();
                function.file = original.text.map(|it| (it.into(), original.place.line as usize));
                function.original = Some(original.place);
            } else {
                let line = line.saturating_sub(script.start.0) as usize + 1;
                function.file = script.text.clone().ok().map(|it| (it, line));
            }
            function.served = Some(CodePlace { function: None, ..place });
        }
        Ok(())
    }
}

/// Adds a handler, or only its event if the same target has the same function already.
fn add(handlers: &mut Vec<Handler>, new: Handler) {
    let is_same = |known: &&mut Handler| {
        let (one, other) = (&known.function, &new.function);
        known.on == new.on
            && one.location == other.location
            && (one.location.is_some() || one.code == other.code)
    };
    match handlers.iter_mut().find(is_same) {
        Some(known) if new.events.iter().all(|event| known.events.contains(event)) => {}
        Some(known) => known.events.extend(new.events),
        None => handlers.push(new),
    }
}
