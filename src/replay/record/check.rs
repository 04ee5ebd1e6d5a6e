//! Checking that a live page, form or link is a record's own.

use url::Url;

use crate::lexicon::words;
use crate::model::{Control, State, UrlPart, UrlTemplate};
use crate::page::{Observation, without_numbers};
use crate::query::records::{Record, RecordChoice, has_phrase, is_number};
use crate::replay::walker::Checked;

/// The most paragraphs of a page that only says that there is no such record.
const MESSAGE_BLOCKS: usize = 2;

/// Whether the browser is at the record's page, and was not sent on to another.
pub fn is_at_page(choice: &RecordChoice, record: &Record, seen: &Observation) -> Checked {
    let values = |url: &Url| choice.set.pattern.captures(url, &choice.set.site);
    let shown = Url::parse(&seen.url).ok().and_then(|url| values(&url));
    if shown.is_some() && shown == record.page.as_ref().and_then(values) {
        Ok(())
    } else {
        Err(format!("the browser went to {}", seen.url))
    }
}

/// Whether the URL still has the values of the record's page. A tab or dialog may have added to it.
pub fn keeps_values(choice: &RecordChoice, record: &Record, seen: &Observation) -> Checked {
    let (set, url) = (&choice.set, Url::parse(&seen.url).map_err(|error| error.to_string())?);
    let own = record.page.as_ref().map(|page| UrlTemplate::of(page, &set.site)).unwrap_or_default();
    let live = UrlTemplate::of(&url, &set.site);
    let is_below = own.origin == live.origin
        && own.segments().eq(live.segments().take(own.segments().count()))
        && own.parameters().all(|part| live.parts.contains(part));
    let is_page = is_at_page(choice, record, seen);
    if is_below && set.pattern.captures(&url, &set.site).is_none() { Ok(()) } else { is_page }
}

/// Whether the page shows the text that named the record, or its URL says it.
pub fn shows_text(text: &str, record: &Record, seen: &Observation) -> Checked {
    let text = text.trim_start_matches('#').trim_end_matches('…');
    let in_url: Vec<_> = record.values.values().flat_map(|value| words(value)).collect();
    let blocks = seen.blocks.iter().filter(|block| !block.navigation).map(|block| &block.text);
    let mut own =
        [&seen.title].into_iter().chain(&seen.headings).chain(blocks).cloned().chain(seen.rows());
    let is_in_url = !words(text).is_empty() && words(text).iter().all(|word| in_url.contains(word));
    if is_in_url || own.any(|own| has_phrase(&own, text)) {
        Ok(())
    } else {
        Err(format!("the page does not show “{text}”"))
    }
}

/// Fails if a page that loaded without an error shows no record all the same. Some apps answer an
/// unknown id with their usual form left blank, and some with only a message.
pub fn shows_a_record(sample: &State, seen: &Observation) -> Checked {
    let fields =
        || sample.forms.iter().filter(|form| !form.secondary).flat_map(|form| &form.fields);
    let was_filled = fields().any(|field| {
        sample.text.iter().any(|text| text.starts_with(&format!("{}: ", field.label)))
    });
    let reads_the_same = seen.title == sample.title && seen.headings == sample.headings;
    if was_filled && reads_the_same && !seen.blocks.iter().any(|block| block.typed) {
        return Err("its form is blank".to_owned());
    }
    let mut own = sample.controls.iter().filter(|it| !it.navigation && !it.inline).peekable();
    let is_there = |stored: &Control| {
        let name = without_numbers(&stored.name);
        seen.controls.iter().any(|live| without_numbers(&live.control.name) == name)
    };
    let has_content = !seen.collections.is_empty() || seen.forms.iter().any(|it| !it.secondary);
    let is_short = seen.blocks.iter().filter(|block| !block.navigation).count() <= MESSAGE_BLOCKS;
    if own.peek().is_some() && !own.any(is_there) && !has_content && is_short {
        return Err("the page has only a message".to_owned());
    }
    Ok(())
}

/// Fails if a form's target or a link's URL is another record's. `stored` is that URL for the sample.
pub fn is_not_of_another(
    choice: &RecordChoice,
    record: &Record,
    stored: Option<&str>,
    live: Option<&str>,
) -> Checked {
    let set = &choice.set;
    let parts = |url: Option<&str>| Some(UrlTemplate::of(&Url::parse(url?).ok()?, &set.site).parts);
    let Some(live_parts) = parts(live) else { return Ok(()) };
    let stored_parts = parts(stored).unwrap_or_default();
    let has =
        |parts: &[UrlPart], value: &str| parts.iter().any(|part| part.literal() == Some(value));
    let patterns = || set.kind.pattern.iter().chain([&set.pattern]);
    let differs = |(name, value): (&String, &String)| {
        let had_sample =
            choice.route.sample.values.get(name).is_some_and(|own| has(&stored_parts, own));
        // As `/tickets/2/close` has for `/tickets/{ticket}`.
        let has_other_id = patterns().flat_map(|pattern| pattern.parts.windows(2)).any(|own| {
            own[1].variable() == Some(name)
                && live_parts.windows(2).any(|pair| {
                    pair[0] == own[0]
                        && pair[1].parameter == own[1].parameter
                        && pair[1].literal().is_some_and(is_number)
                })
        });
        !has(&live_parts, value)
            && (had_sample || (has_other_id && is_number(value) && stored.is_none()))
    };
    if record.values.iter().any(differs) {
        Err(format!(
            "it leads to {}, which is another {}'s",
            live.unwrap_or_default(),
            set.kind.noun
        ))
    } else {
        Ok(())
    }
}
