//! Loading the later rows of a list, by scrolling or by a button such as "Load more".

use super::SharedSite;
use super::stage::Stage;
use crate::browser::BrowserError;
use crate::crawl::job::{Effect, Tried};
use crate::lexicon::{Cue, Phrase};
use crate::model::{Control, Gesture, StateKind};
use crate::page::Observation;

/// How many times more rows of one list are loaded.
const MOST_LOADS: u16 = 10;

/// Whether using a control may add rows to a list. "Add more" adds blank ones to a form.
pub(super) fn may_load_rows(control: &Control) -> bool {
    let label = Phrase::new(&control.name);
    control.gesture() == Gesture::Scroll
        || (control.gesture() == Gesture::Click
            && label.mentions(Cue::Next)
            && !label.commands(Cue::Create))
}

/// Goes on using a control whose first use has added rows to the page `before`, until no more come.
/// The later rows are one panel.
pub(super) async fn load_rest(
    stage: &mut Stage<'_>,
    site: &SharedSite,
    control: &Control,
    before: &Observation,
) -> Result<Tried, BrowserError> {
    let (mut times, mut loaded, mut has_more_rows) = (1, stage.now.clone(), false);
    while stage.now.locate(control).is_some_and(|one| !one.disabled) {
        if stage.act(control, control.gesture()).await?.is_err()
            || !stage.now.has_more_rows_than(&loaded)
        {
            break;
        }
        has_more_rows = times == MOST_LOADS;
        if has_more_rows {
            break;
        }
        (times, loaded) = (times + 1, stage.now.clone());
    }
    let Some((checkpoint, _)) = stage.views() else { return Ok(Tried::default()) };
    let mut new = checkpoint.all.new_in(&loaded);
    new.controls.retain(|one| !may_load_rows(&one.control) || one.control.href.is_some());
    (new.url, new.title) = (before.url.clone(), control.name.clone());
    if has_more_rows {
        new.cuts.push(format!(
            "More rows were loaded {MOST_LOADS} times by “{}”, and the rest were left out.",
            control.name
        ));
    }
    let mut extracted = site.extract(new);
    extracted.state.kind = StateKind::Panel;
    stage.reset();
    let effect = Effect::Reveals(Box::new(extracted));
    Ok(Tried { effect, times: Some(times), has_more_rows, ..Tried::default() })
}
