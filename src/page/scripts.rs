//! The script that runs in each document, and calls into it.

use serde::Serialize;

use super::session::Stored;

/// The files share one scope. Only `main.js` is called from outside.
const LIBRARY: &str = concat!(
    include_str!("js/vendor/dom-accessibility-api.js"),
    include_str!("js/hooks.js"),
    include_str!("js/timers.js"),
    include_str!("js/fetching.js"),
    include_str!("js/faults.js"),
    include_str!("js/quiet.js"),
    include_str!("js/routes.js"),
    include_str!("js/storage.js"),
    include_str!("js/databases.js"),
    include_str!("js/limits.js"),
    include_str!("js/visible.js"),
    include_str!("js/structure.js"),
    include_str!("js/tables.js"),
    include_str!("js/collections.js"),
    include_str!("js/row_links.js"),
    include_str!("js/content.js"),
    include_str!("js/locators.js"),
    include_str!("js/names.js"),
    include_str!("js/controls.js"),
    include_str!("js/widgets.js"),
    include_str!("js/fields.js"),
    include_str!("js/forms.js"),
    include_str!("js/image_maps.js"),
    include_str!("js/gestures.js"),
    include_str!("js/clickable_rows.js"),
    include_str!("js/trees.js"),
    include_str!("js/row_selection.js"),
    include_str!("js/row_controls.js"),
    include_str!("js/aim.js"),
    include_str!("js/dates.js"),
    include_str!("js/fill_steps.js"),
    include_str!("js/read_back.js"),
    include_str!("js/choosing.js"),
    include_str!("js/typing.js"),
    include_str!("js/calendars.js"),
    include_str!("js/filling.js"),
    include_str!("js/login.js"),
    include_str!("js/messages.js"),
    include_str!("js/shown.js"),
    include_str!("js/canvas.js"),
    include_str!("js/pictures.js"),
    include_str!("js/frames.js"),
    include_str!("js/shadow_roots.js"),
    include_str!("js/downloads.js"),
    include_str!("js/probes.js"),
    include_str!("js/find_list.js"),
    include_str!("js/record.js"),
    include_str!("js/main.js"),
);

/// What a live session and the extension need, in the same scope.
const LIVE: &str = concat!(
    include_str!("js/live/usable.js"),
    include_str!("js/live/outline.js"),
    include_str!("js/live/places.js"),
    include_str!("js/live/handling.js"),
    include_str!("js/live/lost_values.js"),
    include_str!("js/live/targets.js"),
    include_str!("js/live/changes.js"),
    include_str!("js/live/main.js"),
);

/// What reads the page's own functions and objects, which the extension's content script cannot reach.
const PAGE_WORLD: &str = concat!(
    include_str!("js/live/clicks.js"),
    include_str!("js/live/canvas_objects.js"),
    include_str!("js/live/causes.js"),
    include_str!("js/live/why.js"),
    include_str!("js/live/vitals.js"),
    include_str!("js/live/values.js"),
    include_str!("js/live/frameworks/survey.js"),
    include_str!("js/live/frameworks/report.js"),
    include_str!("js/live/frameworks/key_values.js"),
    include_str!("js/live/frameworks/react.js"),
    include_str!("js/live/frameworks/vue.js"),
    include_str!("js/live/frameworks/vue2.js"),
    include_str!("js/live/frameworks/angular.js"),
    include_str!("js/live/frameworks/svelte.js"),
    include_str!("js/live/frameworks/preact.js"),
    include_str!("js/live/frameworks/alpine.js"),
    include_str!("js/live/frameworks/solid.js"),
    include_str!("js/live/frameworks/redux.js"),
    include_str!("js/live/frameworks/pinia.js"),
    include_str!("js/live/frameworks/vuex.js"),
    include_str!("js/live/frameworks/jotai.js"),
    include_str!("js/live/frameworks/mobx.js"),
    include_str!("js/live/frameworks/tanstack_query.js"),
    include_str!("js/live/frameworks/ngrx.js"),
    include_str!("js/live/frameworks/routers.js"),
    include_str!("js/live/options.js"),
    include_str!("js/live/start.js"),
);

/// What only the browser extension needs, in the same scope.
const EXTENSION: &str = concat!(
    include_str!("js/extension/typed.js"),
    include_str!("js/extension/recording.js"),
    include_str!("js/extension/marking.js"),
    include_str!("js/extension/input.js"),
    include_str!("js/extension/main.js"),
);

/// The script for the tabs of a live session. Only with `skips_time` does it take over their clocks.
/// With `logs_stacks` it writes to their consoles, to get the async stack of each change.
pub fn live_script(skips_time: bool, logs_stacks: bool) -> String {
    once(&format!("{LIBRARY}{LIVE}{PAGE_WORLD}\nstartLive({skips_time}, {logs_stacks});"))
}

/// The browser extension's content script.
pub fn content_script() -> String {
    once(&format!("{LIBRARY}{LIVE}{EXTENSION}\nstartInExtension();"))
}

/// A script that puts this web storage in place in a new document of its origin.
pub(super) fn restoring(storage: &[Stored]) -> String {
    format!("__pwg(\"seedStorage\", {})", literal(&storage))
}

/// The script for a window whose visits start from this web storage, if from any.
pub(super) fn on_new_document(storage: Option<&[Stored]>) -> String {
    once(&format!("{LIBRARY}\nstart({}, true);", literal(&storage)))
}

/// Wraps a script so that it runs once per document. A new tab's first one may get it twice.
/// It keeps the built-in `URL`, a name that pages often give to a variable of their own.
fn once(script: &str) -> String {
    format!(
        "(() => {{\"use strict\";if (window.__pwg) return;const {{URL}} = globalThis;{script}}})();"
    )
}

/// An expression that calls an entry point of `main.js` and gives its result as JSON text.
pub(super) fn call(name: &str, argument: &impl Serialize) -> String {
    format!("__pwg({}, {})", literal(&name), literal(argument))
}

fn literal(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_else(|_| "null".to_owned())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// A second function of the same name would replace the first, and no linter sees all the files.
    #[test]
    fn no_two_functions_have_one_name() {
        let declared = regex::Regex::new(r"(?m)^(?:async )?function\*? (\w+)").unwrap();
        let mut names = HashSet::new();
        for found in declared.captures_iter(&[LIBRARY, LIVE, PAGE_WORLD, EXTENSION].concat()) {
            assert!(names.insert(found[1].to_owned()), "{} is declared twice", &found[1]);
        }
        assert!(names.contains("observe"));
    }
}
