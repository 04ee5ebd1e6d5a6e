//! Choosing the button that sends a form.

use super::fields::quoted;
use crate::interact::{Candidate, TextQuery};
use crate::lexicon::{Cue, Phrase, button_risk};
use crate::model::Skip;

/// The index in `names` of the button that was asked for, else of the first that says that it
/// saves, else of the only one that neither closes nor destroys. None if there is no button.
pub fn choose(names: &[&str], wanted: Option<&str>) -> Result<Option<usize>, String> {
    let those = |fits: &dyn Fn(&str) -> bool| {
        (0..names.len()).filter(|&at| fits(names[at])).collect::<Vec<_>>()
    };
    let listed = || quoted(names.iter().map(|&name| name.to_owned()));
    if let Some(wanted) = wanted {
        let query = TextQuery::new(wanted);
        let whole = names.iter().enumerate().filter(|(_, name)| query.is_whole(name));
        let best =
            query.best_matches(whole, |(_, name)| Candidate { name, ..Candidate::default() });
        return match best[..] {
            [] => Err(format!("no button is called “{wanted}”; the buttons are {}", listed())),
            [(at, _), ..] => Ok(Some(at)),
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

/// The line that describes the step which sends a form.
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
