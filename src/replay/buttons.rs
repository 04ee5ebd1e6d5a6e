//! Choosing the button that sends a form.

use super::fields::quoted;
use crate::lexicon::{Cue, Phrase, button_risk, fold};
use crate::model::Skip;

/// The place among `names` of the button that was asked for, else of the first that says that it
/// saves, else of the only one that neither closes nor destroys. None if there is no button.
pub fn choose(names: &[&str], wanted: Option<&str>) -> Result<Option<usize>, String> {
    let those = |fits: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..names.len()).filter(|&at| fits(names[at])))
    };
    let listed = || quoted(names.iter().map(|&name| name.to_owned()));
    if let Some(wanted) = wanted {
        let plain = |name: &str| fold(name.trim()).replace('’', "'");
        return match those(&|name| plain(name) == plain(wanted))[..] {
            [] => Err(format!("no button is called “{wanted}”; the buttons are {}", listed())),
            [at, ..] => Ok(Some(at)),
        };
    }
    let harms = |name: &str| matches!(button_risk(name), Some(Skip::Destructive | Skip::SignOut));
    let commits = those(&|name| Phrase::new(name).commands(Cue::Commit) && !harms(name));
    let others = those(&|name| !harms(name) && !Phrase::new(name).is(Cue::Close));
    match (commits.first(), &others[..]) {
        (Some(&at), _) | (None, &[at]) => Ok(Some(at)),
        _ if names.len() <= 1 => Ok(names.first().map(|_| 0)),
        _ if others.iter().all(|&at| names[at] == names[others[0]]) && !others.is_empty() => {
            Ok(Some(others[0]))
        }
        _ => Err(format!("name the button that sends it with --button, one of {}", listed())),
    }
}

/// Sending a form, in words.
pub fn submit_line(button: Option<&str>) -> String {
    button.map_or("Submit the form".to_owned(), |name| format!("Submit with “{name}”"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_button_is_chosen_only_when_it_is_plain_which() {
        assert_eq!(choose(&["Delete", "Save", "Save and add"], None), Ok(Some(1)));
        assert_eq!(choose(&["Cancel", "Delete", "Book it"], None), Ok(Some(2)));
        assert!(choose(&["Back", "Book it"], None).unwrap_err().contains("“Back”, “Book it”"));
        assert_eq!(choose(&["No", "Yes, I’m sure"], Some("yes, i'm sure")), Ok(Some(1)));
        assert_eq!(choose(&[], None), Ok(None));
    }
}
