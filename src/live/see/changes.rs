//! What has happened in a tab since the last look at it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::why::Described;
use super::{Line, Portion, Viewer, only_in, with_frames};
use crate::browser::lock;
use crate::live::page::PageSnapshot;
use crate::live::{Fault, LiveError};
use crate::page::{Ref, without_numbers};

/// The most groups of moved elements that are listed.
const MOST_MOVES: usize = 8;
/// The most patterns that a tab gives references to.
const MOST_PATTERNS: usize = 500;

/// What `readChanges` in `js/live/changes.js` gives.
#[derive(Serialize, Deserialize)]
struct Movements {
    moved: Vec<Moved>,
    scrolled: Vec<Scrolled>,
    notices: Vec<Notice>,
}

/// Elements that have moved by the same distance.
#[derive(Serialize, Deserialize)]
struct Moved {
    by: [i32; 2],
    count: usize,
    first: Vec<Described>,
}

#[derive(Serialize, Deserialize)]
struct Scrolled {
    by: [i32; 2],
    /// None for the page itself.
    #[serde(rename = "ref")]
    element: Option<Ref>,
}

/// A toast or a spinner.
#[derive(Serialize, Deserialize)]
struct Notice {
    kind: String,
    shape: String,
    text: String,
    is_shown: bool,
}

impl Notice {
    /// The same for each time that it comes, whatever numbers it has.
    fn pattern(&self) -> String {
        without_numbers(&format!("{} {} {}", self.kind, self.shape, self.text))
    }
}

impl Viewer<'_> {
    /// Makes the tab, with this outline, what the next `changes` compares with.
    pub(super) async fn mark_look(&self, lines: Vec<Line>) -> Result<(), LiveError> {
        self.page.tab.call_in::<()>(None, "markLook", &()).await?;
        lock(&self.page.looks).last = Some(PageSnapshot { lines, ..self.page.now.clone() });
        Ok(())
    }

    /// The changes count as a look, so a later part of them comes from those that were last given.
    pub(super) async fn changes(&self, portion: Portion) -> Result<Value, LiveError> {
        if portion.from.unwrap_or(0) == 0 {
            let changes = self.changes_since_look().await?;
            lock(&self.page.looks).changes = changes;
        }
        Ok(lock(&self.page.looks).changes.clone())
    }

    async fn changes_since_look(&self) -> Result<Value, LiveError> {
        let before = lock(&self.page.looks).last.clone().ok_or_else(|| {
            Fault::NotFound
                .because("this tab has not been looked at yet")
                .hint("Look at the whole page first.")
        })?;
        let (tab, whole) = (&self.page.tab, json!({}));
        let lines = with_frames(tab, tab.call_in(None, "readOutline", &whole).await?, &whole).await;
        let mut movements: Movements = tab.call_in(None, "readChanges", &()).await?;
        self.mark_look(lines.clone()).await?;

        // Texts are cut below, and a part of a secret would no longer be found.
        let redactor = &self.secrets.redactor;
        redactor.clean(&mut movements)?;
        let [mut old, mut new] = [before.lines, lines];
        old.iter_mut().chain(&mut new).for_each(|line| line.0 = redactor.text(&line.0));

        let Movements { moved, scrolled, notices } = movements;
        let mut items = self.patterns(&notices);
        items.extend(scrolled.iter().map(|Scrolled { by, element }| {
            json!({ "change": "scrolled", "ref": element, "by": distance(*by) })
        }));
        items.extend(moved.iter().take(MOST_MOVES).map(moved_item));
        if moved.len() > MOST_MOVES {
            self.notes.push(format!("{} smaller groups have moved too.", moved.len() - MOST_MOVES));
        }
        let is_notice = |line: &str| {
            let line = line.trim();
            !notices.is_empty() && line == "alert:" || notices.iter().any(|one| one.text == line)
        };
        let line = |change: &str, line: &str| json!({ "change": change, "text": line });
        let appeared = only_in(&new, &old);
        items.extend(appeared.iter().filter(|it| !is_notice(it)).map(|it| line("appeared", it)));
        let now = &self.page.now;
        let navigated = now.document != before.document;
        if !navigated {
            items.extend(only_in(&old, &new).iter().map(|it| line("went", it)));
        }
        let earlier_url = (now.url != before.url).then(|| redactor.url(&before.url));
        if items.is_empty() && !navigated && earlier_url.is_none() {
            self.notes.push("Nothing has changed since the last look.");
        }
        Ok(
            json!({ "navigated": navigated.then_some(true), "earlier_url": earlier_url, "items": items }),
        )
    }

    /// An item for each kind of toast or spinner. One that the tab has shown before is given by
    /// its reference, with its text only if that differs.
    fn patterns(&self, notices: &[Notice]) -> Vec<Value> {
        let known = &mut lock(&self.page.looks).patterns;
        let patterns: Vec<_> = notices.iter().map(Notice::pattern).collect();
        let mut items = Vec::new();
        for (at, (Notice { kind, text, is_shown, .. }, pattern)) in
            notices.iter().zip(&patterns).enumerate()
        {
            if patterns[at + 1..].contains(pattern) {
                continue; // The last of its kind stands for all.
            }
            let mut number = known.iter().position(|(other, _)| other == pattern);
            let is_repeat = number.is_some_and(|number| known[number].1 == *text);
            if number.is_none() && known.len() < MOST_PATTERNS {
                number = Some(known.len());
                known.push((pattern.clone(), text.clone()));
            }
            let times = patterns.iter().filter(|other| *other == pattern).count();
            items.push(json!({
                "change": kind,
                "pattern": number.map(|number| format!("p{}", number + 1)),
                "text": (!is_repeat && !text.is_empty()).then_some(text),
                "times": (times > 1).then_some(times),
                "gone": !is_shown,
            }));
        }
        items
    }
}

fn moved_item(Moved { by, count, first }: &Moved) -> Value {
    let mut named: Vec<_> = first.iter().map(Described::to_string).collect();
    named.extend((*count > first.len()).then(|| format!("and {} more", count - first.len())));
    json!({ "change": "moved", "by": distance(*by), "elements": named })
}

/// A distance in words, such as "40 px down".
fn distance([across, down]: [i32; 2]) -> String {
    let along = |length: i32, forward: &str, back: &str| {
        let way = if length > 0 { forward } else { back };
        (length != 0).then(|| format!("{} px {way}", length.unsigned_abs()))
    };
    let parts = [along(down, "down", "up"), along(across, "right", "left")];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
