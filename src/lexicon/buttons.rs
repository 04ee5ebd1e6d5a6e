//! Choosing the button that sends a form. Runs, dry runs, guides and the crawl all use this choice.

use super::{Cue, Intent, Lexicon, Phrase, button_risk, fold};
use crate::advice::spell_flags;
use crate::model::Skip;

/// What is known about the button that a user wants.
#[derive(Clone, Debug, Default)]
pub struct ButtonRequest {
    /// Its whole name. No other button is then chosen.
    pub name: Option<String>,
    /// The goal, which may name it.
    pub goal: Option<String>,
}

impl ButtonRequest {
    /// The request for a stored form with these buttons. If the goal names one of them, a live form
    /// must have that one too: "close an issue" never presses "Comment" on a closed issue.
    pub fn new(name: Option<String>, goal: Option<String>, stored: &[String]) -> Self {
        let names: Vec<_> = stored.iter().map(String::as_str).collect();
        let by_goal = || match GoalWords::new(goal.as_deref()?).commanded(&names)[..] {
            [at] if !is_way_out(names[at]) && !commits(names[at]) => Some(names[at].to_owned()),
            _ => None,
        };
        Self { name: name.or_else(by_goal), goal }
    }
}

/// The index of the button with the requested name, else of the one that the goal names, else of the
/// plain one. None if there is no button. The error lists the buttons.
pub fn choose_button(
    names: &[impl AsRef<str>],
    request: &ButtonRequest,
) -> Result<Option<usize>, String> {
    let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
    let listed = || names.iter().map(|name| format!("“{name}”")).collect::<Vec<_>>().join(", ");
    if let Some(wanted) = request.name.as_deref().map(str::trim) {
        let exact = names.iter().position(|name| name.trim() == wanted);
        let at = exact.or_else(|| names.iter().position(|name| fold(name.trim()) == fold(wanted)));
        let missing = || format!("no button is called “{wanted}”; the buttons are {}", listed());
        return at.map(Some).ok_or_else(missing);
    }
    if names.is_empty() {
        return Ok(None);
    }
    let chosen = match request.goal.as_deref().map(GoalWords::new) {
        Some(goal) => goal.choose(&names),
        None => plain(&names),
    };
    let unclear = || {
        format!(
            "name the button that sends it with {}, one of {}",
            spell_flags("--button"),
            listed()
        )
    };
    chosen.map(Some).ok_or_else(unclear)
}

/// Whether a button only leaves a form or a question, as "Cancel" and "No, go back" do.
pub fn is_way_out(name: &str) -> bool {
    let label = Phrase::new(name);
    (label.is(Cue::Close) && !label.is(Cue::Commit)) || label.commands(Cue::Decline)
}

fn harms(name: &str) -> bool {
    matches!(button_risk(name), Some(Skip::Destructive | Skip::SignOut))
}

fn commits(name: &str) -> bool {
    Phrase::new(name).commands(Cue::Commit) && !harms(name)
}

fn those(names: &[&str], fits: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..names.len()).filter(|&at| fits(names[at])).collect()
}

/// The first of some buttons, if they all have one name.
fn only(names: &[&str], some: &[usize]) -> Option<usize> {
    some.first().copied().filter(|&first| some.iter().all(|&at| names[at] == names[first]))
}

/// The button that only says "Save" or the like, else the first of those that begin with one such
/// verb, else the only one that neither leaves nor destroys, else the only one that does not leave.
fn plain(names: &[&str]) -> Option<usize> {
    let saving = those(names, commits);
    if let Some(&first) = saving.first() {
        let verb = |at: usize| Phrase::new(names[at]).words().next().map(str::to_owned);
        let bare = saving.iter().copied().find(|&at| Phrase::new(names[at]).is(Cue::Commit));
        return bare.or(saving.iter().all(|&at| verb(at) == verb(first)).then_some(first));
    }
    let harmless = those(names, |name| !harms(name) && !is_way_out(name));
    if harmless.is_empty() {
        only(names, &those(names, |name| !is_way_out(name)))
    } else {
        only(names, &harmless)
    }
}

/// The words of a goal that can name a button.
struct GoalWords {
    lexicon: Lexicon,
    words: Vec<String>,
}

impl GoalWords {
    fn new(goal: &str) -> Self {
        let mut read = Self { lexicon: Lexicon::new(&[], goal), words: Vec::new() };
        read.words = read.telling(goal);
        read
    }

    fn choose(&self, names: &[&str]) -> Option<usize> {
        let commanded = self.commanded(names);
        if !commanded.is_empty() {
            // Beside other buttons, "Close" may close the ticket or only the form.
            return only(names, &commanded)
                .filter(|&at| names.len() == 1 || !is_way_out(names[at]));
        }
        // "Delete avatar" is not what "delete my account" asks for, and neither is "Save".
        if names.len() > 1 && names.iter().any(|name| harms(name) && self.has_verb_of(name)) {
            return None;
        }
        let is_subject = |name: &str| self.telling(name).iter().skip(1).any(|word| self.has(word));
        let is_general = |name: &str| !commits(name) || Phrase::new(name).is(Cue::Commit);
        match plain(names) {
            Some(at) if is_general(names[at]) || is_subject(names[at]) => Some(at),
            // For "create a release", "Publish release" casts doubt on "Create tag only".
            Some(at) => names.iter().all(|name| harms(name) || !is_subject(name)).then_some(at),
            // "Add a comment" has the button "Comment" as its object.
            None => {
                let acts = |name: &str| {
                    button_risk(name).is_some() || Phrase::new(name).commands(Cue::WeakWrite)
                };
                only(names, &those(names, |name| !acts(name) && self.has_all_of(name)))
            }
        }
    }

    /// The buttons that best repeat the goal's command: its verb, and then most of its other words.
    fn commanded(&self, names: &[&str]) -> Vec<usize> {
        let rank = |name: &str| {
            let words = self.telling(name);
            let whole = self.has_all_of(name);
            // "Create tag only" has a verb that too many goals share.
            let counts = self.has_verb_of(name) && (whole || !(commits(name) || harms(name)));
            let same = words.iter().filter(|word| self.words.contains(word)).count();
            counts.then_some((whole, same))
        };
        let best = names.iter().filter_map(|name| rank(name)).max();
        those(names, |name| best.is_some() && rank(name) == best)
    }

    fn telling(&self, text: &str) -> Vec<String> {
        let mut words = self.lexicon.words(text);
        words.retain(|word| !self.lexicon.is_stop(word) && !self.lexicon.is_filler(word));
        words
    }

    /// Whether the goal and a name have the same verb. Outside English, it may come last.
    fn has_verb_of(&self, name: &str) -> bool {
        let name = self.telling(name);
        let ends = |words: &[String]| {
            let last = words.last().filter(|_| !self.lexicon.is_english());
            words.first().into_iter().chain(last).cloned().collect::<Vec<_>>()
        };
        ends(&self.words).iter().any(|own| ends(&name).iter().any(|word| self.means(own, word)))
    }

    fn has_all_of(&self, name: &str) -> bool {
        let words = self.telling(name);
        !words.is_empty() && words.iter().all(|word| self.has(word))
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| self.means(own, word))
    }

    fn means(&self, asked: &str, word: &str) -> bool {
        let deletes = |word: &str| {
            self.lexicon.verb(&[word.to_owned()]).is_some_and(|verb| verb.intent == Intent::Delete)
        };
        self.lexicon.same_stem(asked, word)
            || (deletes(asked) && deletes(word))
            || self.lexicon.sense(&[asked.to_owned()]).synonyms.iter().any(|other| *other == [word])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASE: &[&str] = &["Discard draft", "Create Tag Only", "Save Draft", "Publish Release"];
    const ISSUE: &[&str] = &["Close Issue", "Comment"];

    fn chosen<'n>(names: &[&'n str], goal: &str) -> Option<&'n str> {
        let request = ButtonRequest { name: None, goal: Some(goal.to_owned()) };
        Some(names[choose_button(names, &request).ok()??])
    }

    #[test]
    fn with_no_goal_a_button_is_chosen_only_when_it_is_plain_which() {
        let choose = |names: &[&str]| choose_button(names, &ButtonRequest::default());
        assert_eq!(choose(&["Delete", "Save", "Save and add"]), Ok(Some(1)));
        assert_eq!(choose(&["Cancel", "Delete", "Book it"]), Ok(Some(2)));
        assert!(choose(&["Back", "Book it"]).unwrap_err().contains("“Back”, “Book it”"));
        assert!(choose(RELEASE).is_err() && choose(&["Cancel"]).is_err());
        assert_eq!(choose(&[]), Ok(None));
    }

    #[test]
    fn a_name_beats_the_goal_and_nothing_stands_in_for_it() {
        let request =
            ButtonRequest { name: Some("yes, i'm sure".into()), goal: Some("keep it".into()) };
        assert_eq!(choose_button(&["Keep it", "Yes, I’m sure"], &request), Ok(Some(1)));
        let stored: Vec<_> = ISSUE.iter().map(|&name| name.to_owned()).collect();
        let closing = ButtonRequest::new(None, Some("close an issue".into()), &stored);
        assert!(choose_button(&["Comment"], &closing).is_err());
    }

    #[test]
    fn the_goal_names_its_button() {
        for (names, goal, button) in [
            (RELEASE, "publish a release", "Publish Release"),
            (RELEASE, "save a release as a draft", "Save Draft"),
            (ISSUE, "how do I close an issue", "Close Issue"),
            (ISSUE, "add a comment to an issue", "Comment"),
            (&["Save", "Delete"], "remove a book", "Delete"),
            (&["Save and add another", "Save"], "add a book", "Save"),
            (&["Archive", "Save"], "edit the archive settings", "Save"),
            (&["Cancel", "Create Milestone"], "new milestone", "Create Milestone"),
        ] {
            assert_eq!(chosen(names, goal), Some(button), "{goal}");
        }
    }

    #[test]
    fn a_goal_that_leaves_doubt_chooses_none() {
        for (names, goal) in [
            (&["Create tag only", "Publish release"][..], "create a release"),
            (ISSUE, "work on an issue"),
            (&["Comment", "Close"], "close a ticket"),
            (&["Save", "Delete avatar"], "delete my account"),
        ] {
            assert_eq!(chosen(names, goal), None, "{goal}");
        }
    }
}
