//! What an article tells its reader to do. A help centre's folder stores these types.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::lexicon::pattern;
use crate::model::{Collection, Control, Field};
use crate::query::records::has_phrase;

static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\s["“«「][^"”»」]*["”»」]"#));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Instructions {
    /// The path of the page where they begin.
    pub start: String,
    pub steps: Vec<Step>,
    /// The form that the steps lead to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<FormStep>,
    /// The button of a confirmation that the last step brings up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirm: Option<String>,
    /// Where there is no form, the headings and controls by which the end is known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub signs: Vec<String>,
}

/// One click or other gesture.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    /// What the article calls the control.
    pub name: String,
    /// The control as the crawl saw it, on a sample record if it is a record's. Its `href` is a path.
    pub control: Control,
    /// What the reader chooses here, such as "issue".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<RecordChoice>,
    /// The heading that tells it from another control of its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under: Option<String>,
    /// Whether it writes or leaves the app, and so is found but never used.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_find: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RecordChoice {
    pub noun: String,
    /// Whether the control is the record itself, and not a button in its row.
    pub is_itself: bool,
    /// The [shape](crate::model::Collection::shape) of its list.
    pub list: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FormStep {
    pub title: String,
    pub is_dialog: bool,
    /// Options are kept only if they are few, and no records.
    pub fields: Vec<Field>,
    /// The button that sends it, or the buttons to choose from. Enter sends one with none.
    pub buttons: Vec<String>,
    /// Whether those buttons stand in the form or its dialog.
    pub has_own_buttons: bool,
    /// Whether it is taller than the window, so that its button has a picture of its own.
    pub is_long: bool,
}

/// A label without the record that it quotes.
pub fn unquoted(label: &str) -> String {
    QUOTED.replace_all(label, "").into_owned()
}

/// The list in one of whose rows a control stands.
pub fn row_of<'s>(control: &Control, lists: &'s [Collection]) -> Option<&'s Collection> {
    let lead = control.context.first().filter(|_| !control.navigation)?.trim_end_matches('…');
    lists.iter().find(|list| list.items.iter().any(|row| has_phrase(&row.line(), lead)))
}

/// The heading above a control, given the page's controls of its name in their order.
pub fn heading_of(
    control: &Control,
    namesakes: &[&Control],
    headings: &[String],
) -> Option<String> {
    // A control that stands in a heading has the one before as its context.
    let around: Vec<_> = headings.iter().filter_map(|it| it.strip_suffix(&control.name)).collect();
    let heading = if around.len() == namesakes.len() {
        around[namesakes.iter().position(|other| *other == control)?]
    } else {
        control.context.first().filter(|it| headings.contains(it))?
    };
    Some(general_name(heading.trim())).filter(|heading| !heading.is_empty())
}

/// A label without the counts at its ends and the record that it quotes, as in `Issues 2`.
pub fn general_name(label: &str) -> String {
    let unquoted = unquoted(label);
    let is_count = |word: &&str| {
        word.contains(char::is_numeric)
            && word.chars().all(|c| c.is_numeric() || "(),.+k".contains(c))
    };
    let mut words: Vec<_> = unquoted.split_whitespace().collect();
    words.pop_if(|word| is_count(word));
    let words = Vec::from_iter(words.into_iter().skip_while(is_count));
    if words.is_empty() { label.to_owned() } else { words.join(" ") }
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_and_quoted_records_are_no_part_of_a_name() {
        for (label, name) in [
            ("Issues 2", "Issues"),
            ("1.2k Branches", "Branches"),
            ("Inbox (14)", "Inbox"),
            ("Rename \"metric-units\" to", "Rename to"),
            ("Enable 2FA", "Enable 2FA"),
            ("2", "2"),
        ] {
            assert_eq!(super::general_name(label), name);
        }
    }
}
