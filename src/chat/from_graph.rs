//! Replying with no model.

use serde_json::{Value, json};

use super::conversation::Part;
use super::toolbox::Toolbox;
use crate::text_file;
use crate::tools::Failure;

const NOTHING: &str =
    "The crawl saw no control and no text like this. Try the app's own words, or fewer of them.";

/// Takes the question as a goal, and as a text to find. Only the exact text is shown beside a sure
/// answer, and it comes before choices.
pub async fn answer(question: &str, tools: &Toolbox) -> Result<(), Failure> {
    let (found, routes) = tools.look_up("howto", json!({"goal": question})).await?;
    let (text, places) = tools.look_up("find_content", json!({"text": question})).await?;
    let parts = match (found["status"] == "ok", text["views"][0]["exact"] == true) {
        (true, false) => [routes, None],
        (false, true) => [places, routes],
        _ => [routes, places],
    };
    let parts = parts.into_iter().flatten().collect();
    add_with_remarks(&found, parts, tools);
    Ok(())
}

/// Adds a step to a flow: the action that the user chose, else the question if it is a sure goal.
pub async fn add_step(
    question: &str,
    action: Option<&str>,
    flow: &str,
    tools: &Toolbox,
) -> Result<(), Failure> {
    let (key, value) = action.map_or(("goal", question), |action| ("action", action));
    let (found, routes) = tools.look_up("howto", json!({key: value})).await?;
    let mut parts: Vec<_> = routes.into_iter().collect();
    if found["status"] == "ok" {
        let mut document: Value = text_file::json::parse(flow).unwrap_or_default();
        let steps = document.get_mut("steps").and_then(Value::as_array_mut).ok_or_else(|| {
            Failure::usage("the flow has no list of steps to add to").hint("Mend its JSON first.")
        })?;
        steps.push(json!({"op": "do", key: value}));
        parts.extend(tools.look_up("propose_flow", json!({"doc": document})).await?.1);
    }
    add_with_remarks(&found, parts, tools);
    Ok(())
}

/// Adds the parts to the reply, after what there is to say about `howto`'s result.
fn add_with_remarks(found: &Value, parts: Vec<Part>, tools: &Toolbox) {
    let texts = |key: &str| found[key].as_array().into_iter().flatten().filter_map(Value::as_str);
    let miss = if found["status"] == "unreachable" {
        let names = texts("candidates").collect::<Vec<_>>().join(", ");
        Some(format!("The site has this ({names}), but the crawl found no route to it."))
    } else if found["taught"] == true && found["status"] != "ok" {
        found["hint"].as_str().map(str::to_owned)
    } else if parts.is_empty() {
        Some(found["error"].as_str().unwrap_or(NOTHING).to_owned())
    } else {
        None
    };
    let remarks = texts("warnings").map(str::to_owned).chain(miss);
    remarks.map(|text| Part::Note { text }).chain(parts).for_each(|part| tools.reply.add(part));
}
