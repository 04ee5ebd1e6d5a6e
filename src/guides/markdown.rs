//! Articles and their index as Markdown. pwg writes between two comments, and the rest is the writer's.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::Url;

use super::instructions::{FormStep, Instructions, Step};
use super::list::Entry;
use crate::lexicon::Phrase;
use crate::model::{Field, digest};

const BEGIN: &str = "<!-- pwg:begin";
const NOTE: &str = " (pwg writes this part anew; your own text goes above or below it) -->";
const END: &str = "<!-- pwg:end -->";

const IN_LINK: &AsciiSet = &CONTROLS.add(b'(').add(b')').add(b'{').add(b'}');

/// A page's text as it is. Every dialect of Markdown reads a character reference, and none takes one
/// for a part of a link or of a template's tag.
pub fn text(text: &str) -> String {
    let escaped = |c: char| match c {
        c if r"\`*_[]<>|&~${}#@".contains(c) => format!("&#{};", u32::from(c)),
        c if c.is_control() => " ".to_owned(),
        c => c.to_string(),
    };
    text.chars().map(escaped).collect::<String>().replace("://", "&#58;//")
}

fn bold(name: &str) -> String {
    format!("**{}**", text(name.trim()))
}

/// A step as a sentence with no full stop, with each label as `label` writes it.
fn sentence(step: &Step, label: fn(&str) -> String, plain: fn(&str) -> String) -> String {
    let (verb, name) = (step.control.gesture().verb(), label(&step.name));
    match (&step.record, &step.under) {
        (Some(record), _) if record.is_itself => {
            format!("{verb} the {} that you want", plain(&record.noun))
        }
        (Some(record), _) => {
            format!("{verb} {name} beside the {} that you want", plain(&record.noun))
        }
        (None, Some(heading)) => format!("{verb} {name} under {}", label(heading)),
        (None, None) => format!("{verb} {name}"),
    }
}

pub fn plain_sentence(step: &Step) -> String {
    sentence(step, |name| format!("“{name}”"), str::to_owned)
}

/// Where a picture of an article is, from the folder of the Markdown files.
pub fn picture_path(slug: &str, number: usize) -> String {
    format!("images/{slug}/step-{number}.png")
}

/// The part of an article that pwg writes. `app` is the public URL of its first page.
pub fn steps(entry: &Entry, instructions: &Instructions, app: &Url) -> String {
    let picture = |number, caption: &str| {
        let path = picture_path(&entry.slug, number);
        format!("![{}]({})", text(caption), utf8_percent_encode(&path, IN_LINK))
    };
    let link = format!(
        "[{}]({})",
        text(app.as_str()).replace("&#58;", ":"),
        utf8_percent_encode(app.as_str(), IN_LINK)
    );
    let mut items = vec![vec![format!("Go to {link}.")]];
    for (number, step) in (1..).zip(&instructions.steps) {
        items.push(vec![sentence(step, bold, text) + ".", picture(number, &plain_sentence(step))]);
    }
    let (end, mut after) = (instructions.steps.len() + 1, Vec::new());
    match &instructions.form {
        Some(form) => items
            .extend(form_steps(form, [picture(end, "The form"), picture(end + 1, "Its button")])),
        None if instructions.steps.last().is_some_and(|last| last.only_find) => {}
        None => {
            after.extend(["You then see this:".to_owned(), picture(end, "Where the steps end")])
        }
    }
    items.extend(
        instructions.confirm.iter().map(|name| vec![format!("Confirm with {}.", bold(name))]),
    );
    let item = |(number, blocks): (usize, Vec<String>)| {
        let indented = blocks.join("\n\n").replace('\n', "\n    ").replace("\n    \n", "\n\n");
        format!("{:<4}{indented}", format!("{number}."))
    };
    let blocks = [entry.intro.trim().to_owned()].into_iter().chain((1..).zip(items).map(item));
    let blocks = blocks.chain(after).chain([entry.outro.trim().to_owned()]);
    blocks.filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// The steps that fill in and send a form. The last has the form's picture, or for a long form its button's.
fn form_steps(form: &FormStep, [whole, button]: [String; 2]) -> Vec<Vec<String>> {
    let line = |field @ Field { label, required, options, .. }: &Field| {
        let options: Vec<_> = options.iter().flatten().map(|option| text(option)).collect();
        let choices =
            if options.is_empty() { String::new() } else { format!(": {}", options.join(", ")) };
        let name = if is_unlabelled(field) {
            format!("The {} field", text(label))
        } else {
            bold(label.trim_end_matches(':'))
        };
        format!("- {name}{}{choices}", if *required { " (required)" } else { "" })
    };
    let fields = Vec::from_iter(form.fields.iter().map(line)).join("\n");
    let fill = (!fields.is_empty()).then(|| vec!["Fill in the form:".to_owned(), fields]);
    let send = match &form.buttons[..] {
        [] if matches!(&form.fields[..], [only] if ["text", "search"].contains(&&*only.kind)) => {
            Some("Press Enter.".to_owned())
        }
        [] => None,
        buttons => Some(format!(
            "Click {}.",
            Vec::from_iter(buttons.iter().map(|name| bold(name))).join(" or ")
        )),
    };
    let mut steps: Vec<_> = fill.into_iter().chain(send.map(|line| vec![line])).collect();
    match &mut steps[..] {
        [fill, send] if form.is_long => {
            fill.push(whole);
            send.push(button);
        }
        [.., last] => last.push(whole),
        [] => {}
    }
    steps
}

/// Whether a field's label is only its `name` attribute in words, which a reader does not see.
fn is_unlabelled(Field { label, name, kind, .. }: &Field) -> bool {
    let words = Phrase::from_identifier(name.as_deref().unwrap_or(kind));
    words.words().eq(label.split(' '))
}

/// The links of an index. Each article is given as its section, its title in Markdown and its slug.
pub fn links(articles: &[(&str, String, &str)]) -> String {
    let mut sections: Vec<_> = articles.iter().map(|(section, ..)| *section).collect();
    sections.sort_by_key(|section| {
        (!section.is_empty(), articles.iter().position(|it| it.0 == *section))
    });
    sections.dedup();
    let block = |section: &str| {
        let own = articles.iter().filter(|it| it.0 == section);
        let links = own.map(|(_, title, slug)| {
            format!("- [{title}]({}.md)", utf8_percent_encode(slug, IN_LINK))
        });
        let heading =
            if section.is_empty() { String::new() } else { format!("## {}\n\n", text(section)) };
        heading + &Vec::from_iter(links).join("\n")
    };
    Vec::from_iter(sections.into_iter().map(block)).join("\n\n")
}

/// A file with pwg's part replaced. `own_title` replaces its heading too, and `default_title` heads
/// a new file. None if the earlier file has no such part.
pub fn merge(
    earlier: Option<&str>,
    own_title: Option<&str>,
    default_title: &str,
    part: &str,
) -> Option<String> {
    let heading = format!("# {}", text(own_title.unwrap_or(default_title)));
    let (mut before, after) = match earlier {
        Some(earlier) => {
            let (before, rest) = earlier.split_once(BEGIN)?;
            (before.to_owned(), rest.split_once(END)?.1)
        }
        None => (format!("{heading}\n\n"), "\n"),
    };
    if let Some(old) = own_title.and_then(|_| title(&before)).map(|title| format!("# {title}")) {
        before = before.replacen(&old, &heading, 1);
    }
    Some(format!("{before}{BEGIN}{NOTE}\n\n{part}\n\n{END}{after}"))
}

/// A hash of the words of pwg's part of a file, which a formatter does not change.
pub fn digest_of_part(file: &str) -> Option<String> {
    let part = file.split_once(BEGIN)?.1.split_once(END)?.0;
    Some(format!(
        "{:016x}",
        digest([String::from_iter(part.chars().filter(|c| c.is_alphabetic()))])
    ))
}

/// A file's first heading, as Markdown.
pub fn title(file: &str) -> Option<&str> {
    let body =
        file.strip_prefix("---").and_then(|rest| rest.split_once("\n---")).map_or(file, |it| it.1);
    body.lines().find_map(|line| line.strip_prefix("# ")).map(str::trim_end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writers_text_survives() {
        let first = merge(None, None, "Add a kiln", "1. Old").unwrap();
        let edited = format!(
            "---\n# draft\n---\n{}Ask Ada.\n",
            first.replace("Add a kiln", "Kilns\n\nHot!")
        );
        let second = merge(Some(&edited), None, "Add a kiln", "1. New").unwrap();
        assert_eq!(second, edited.replace("Old", "New"));
        let retitled = merge(Some(&second), Some("{{ Ovens }}"), "", "1. New").unwrap();
        assert_eq!(retitled, second.replace("# Kilns", "# &#123;&#123; Ovens &#125;&#125;"));
        assert_eq!(merge(Some("# Mine"), None, "", ""), None);
    }
}
