//! An element's styles, and the CSS rules that they come from.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::Viewer;
use crate::browser::text;
use crate::live::{LiveError, Target};

/// The computed styles that are shown when none is asked for.
const USUAL: &[&str] = &[
    "display",
    "position",
    "z-index",
    "visibility",
    "opacity",
    "overflow",
    "width",
    "height",
    "margin",
    "padding",
    "border",
    "color",
    "background-color",
    "font",
    "cursor",
    "pointer-events",
];

impl Viewer<'_> {
    /// The element's facts, with its rules as `items`: the strongest first, then the inherited.
    pub(super) async fn element(
        &self,
        target: &Target,
        asked: Vec<String>,
    ) -> Result<Value, LiveError> {
        let element = self.locate(target).await?.element;
        let properties = if asked.is_empty() { json!(USUAL) } else { json!(asked) };
        let mut facts: Value = self
            .page
            .tab
            .call("readElement", &json!({ "ref": element, "properties": properties }))
            .await?;

        if asked.is_empty() {
            self.add_click(element, &mut facts).await;
        }

        let page = &self.page;
        if page.tab.frame_of(element).is_some() {
            self.notes
                .push("The CSS rules of a frame from another origin are not read.".to_owned());
            facts["items"] = json!([]);
            return Ok(facts);
        }
        let mut events = page.cdp.events();
        page.send("DOM.getDocument", json!({ "depth": 0 })).await?;
        page.send("CSS.enable", json!({})).await?;
        let object =
            page.send("Runtime.evaluate", json!({ "expression": element.expression() })).await?;
        let node = page
            .send("DOM.requestNode", json!({ "objectId": object["result"]["objectId"] }))
            .await?;
        let matched = page.send("CSS.getMatchedStylesForNode", node).await;
        page.send("CSS.disable", json!({})).await?;
        page.send("DOM.disable", json!({})).await?;
        let events = events.so_far();
        let sheets: HashMap<_, _> = events
            .iter()
            .filter_map(|event| event.cdp("CSS.styleSheetAdded")?.get("header"))
            .map(|header| (text(&header["styleSheetId"]).to_owned(), header.clone()))
            .collect();

        let matched = matched?;
        let mut rules = rules_of(&matched, &asked, &sheets, false);
        // CDP does not say which properties are inherited, so only those that were asked for are traced.
        if !asked.is_empty() && rules.is_empty() {
            let ancestors = matched["inherited"].as_array().into_iter().flatten();
            rules.extend(ancestors.flat_map(|ancestor| rules_of(ancestor, &asked, &sheets, true)));
        }
        let (mut items, mut failures) = (Vec::new(), BTreeSet::new());
        for (mut item, rule) in rules {
            if let Some((sheet, start)) =
                sheets.get(text(&rule["styleSheetId"])).zip(start_of(&rule))
            {
                match self.original_rule(sheet, start).await {
                    Ok(Some(place)) => {
                        item["original"] = format!("{}:{}", place.url, place.line).into()
                    }
                    Ok(None) => {}
                    Err(failure) => failures.extend([failure]),
                }
            }
            items.push(item);
        }
        failures.into_iter().for_each(|failure| self.notes.push(failure));
        facts["items"] = items.into();
        Ok(facts)
    }
}

/// The line and column in its style sheet at which a rule begins, counted from 0.
fn start_of(rule: &Value) -> Option<(u32, u32)> {
    let range = &rule["selectorList"]["selectors"][0]["range"];
    Some((range["startLine"].as_u64()? as u32, range["startColumn"].as_u64()? as u32))
}

/// The rules that bear on the properties that were asked for, each as an item and as CDP gave it.
fn rules_of(
    matched: &Value,
    asked: &[String],
    sheets: &HashMap<String, Value>,
    inherited: bool,
) -> Vec<(Value, Value)> {
    let inline =
        json!({ "style": matched["inlineStyle"], "selectorList": { "text": "style attribute" } });
    let rules =
        matched["matchedCSSRules"].as_array().into_iter().flatten().rev().map(|one| &one["rule"]);
    let item = |rule: &Value| {
        let is_browsers = rule["origin"] == "user-agent";
        let is_asked = |name: &str| {
            let bears_on =
                |long: &str, short: &str| long == short || long.starts_with(&format!("{short}-"));
            asked.iter().any(|own| bears_on(own, name) || bears_on(name, own))
                || (asked.is_empty() && !is_browsers)
        };
        let all = rule["style"]["cssProperties"].as_array().into_iter().flatten();
        let written = all
            .filter(|one| (is_browsers || one.get("range").is_some()) && one["disabled"] != true);
        let written = written.filter(|one| is_asked(text(&one["name"])));
        let sets: Vec<_> =
            written.map(|one| format!("{}: {}", text(&one["name"]), text(&one["value"]))).collect();
        let place = |sheet: &Value| {
            let lines = [&sheet["startLine"], &rule["style"]["range"]["startLine"]];
            let url = Some(text(&sheet["sourceURL"]))
                .filter(|url| !url.is_empty())
                .unwrap_or("a script's style sheet");
            format!("{url}:{}", lines.into_iter().filter_map(Value::as_f64).sum::<f64>() + 1.0)
        };
        let source = sheets
            .get(text(&rule["styleSheetId"]))
            .map(place)
            .or(is_browsers.then(|| "the browser".to_owned()));
        let media: Vec<_> =
            rule["media"].as_array().into_iter().flatten().map(|query| &query["text"]).collect();
        (!sets.is_empty()).then(|| {
            json!({ "selector": rule["selectorList"]["text"], "sets": sets.join("; "), "media": media, "inherited": inherited, "source": source })
        })
    };
    std::iter::once(&inline)
        .chain(rules)
        .filter_map(|rule| Some((item(rule)?, rule.clone())))
        .collect()
}
