//! A page as it was at one moment.

use serde::{Deserialize, Serialize};
use url::Url;

use super::mask_volatile;
use crate::browser::Point;
use crate::lexicon::{Cue, Phrase};
use crate::model::{Collection, Control, Field};

/// The longest URL that a crawl follows or stores. `js/limits.js` has the same value.
pub const MAX_URL: usize = 8000;

/// Names an element for as long as its document lives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ref(pub(super) u32);

impl std::fmt::Display for Ref {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Ref {
    /// An expression that gives the element in its page.
    pub fn expression(self) -> String {
        format!("__pwg.element({})", self.0)
    }
}

/// All that a person can see of a page, through shadow roots and the frames that are in scope.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Observation {
    pub url: String,
    pub title: String,
    pub language: Option<String>,
    pub headings: Vec<String>,
    pub blocks: Vec<Block>,
    pub collections: Vec<Collection>,
    pub controls: Vec<ObservedControl>,
    /// What may respond to another gesture than a click: options, lists that may load more rows, the
    /// branches of trees, rows that can be selected, and what may have a right-click menu.
    /// Only trying one tells whether it is a control.
    pub gesture_targets: Vec<ObservedControl>,
    /// How many more controls there are, which repeat these or are past the limit.
    pub folded: usize,
    /// How many links are only in the rows of a virtual list that are out of view.
    pub undrawn_links: usize,
    /// The page's forms, the main one first.
    pub forms: Vec<ObservedForm>,
    pub layers: Vec<Layer>,
    pub frames: Vec<SeenFrame>,
    /// The distinct ways in which its boxes nest, outside navigation.
    pub features: Vec<String>,
    /// What a limit left out.
    pub cuts: Vec<String>,
    /// What else a reader should know, such as what the page said in an alert.
    pub notes: Vec<String>,
    /// The document's uncaught errors so far, oldest first.
    pub script_errors: Vec<String>,
    /// The document's requests to the app that have failed so far, if its responses are listed.
    #[serde(skip)]
    pub failed_requests: Vec<String>,
}

/// A paragraph or other run of text.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Block {
    pub text: String,
    pub navigation: bool,
    /// Whether it is in an alert, status message or tooltip.
    pub live: bool,
    /// Whether it is the value of a field.
    pub typed: bool,
    /// Whether it is also the text of an item of a [short](Collection::is_short) list.
    pub listed: bool,
}

/// A control, with what helps to judge it and is not stored.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ObservedControl {
    #[serde(rename = "ref")]
    pub element: Ref,
    #[serde(flatten)]
    pub control: Control,
    /// The name of its icon, if it shows no words.
    pub icon: String,
    /// Where it sits in the page's structure. Empty for a link.
    pub shape: String,
    pub layer: Option<Ref>,
    pub live: bool,
    /// Whether it shows only an icon or a sign.
    pub wordless: bool,
    /// Whether it is in a text editor's toolbar.
    pub formats_text: bool,
    /// Whether it looks like the head of a menu that opens on hover.
    pub may_hover: bool,
    /// Whether it declares that it opens something.
    pub toggles: bool,
    /// Whether it is the selected tab, or is open already.
    pub selected: bool,
    pub disabled: bool,
    /// Whether it has the `download` attribute.
    pub saves_file: bool,
    /// Whether its attributes say that it sends a write or asks for confirmation.
    pub sends: bool,
    pub switches_language: bool,
}

/// A form, with the elements that it is made of.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ObservedForm {
    pub title: String,
    pub is_dialog: bool,
    pub secondary: bool,
    /// Set only for a real `<form>`.
    pub method: Option<String>,
    /// The URL that a real `<form>` is sent to, unless that is the page's own.
    pub target: Option<String>,
    /// Whether it is in a header, footer, sidebar or menu bar.
    pub navigation: bool,
    /// Its first field to type in, if each such field is a search box.
    pub search_box: Option<Ref>,
    /// Whether a field has `autocomplete="one-time-code"`.
    pub one_time_code: bool,
    /// Whether it has several typed fields, and each takes only digits or one character.
    pub digit_boxes: bool,
    pub fields: Vec<ObservedField>,
    /// The buttons that HTML makes its submit buttons.
    pub submits: Vec<Ref>,
    /// Every button in it or in its dialog.
    pub buttons: Vec<Ref>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ObservedField {
    #[serde(rename = "ref")]
    pub element: Ref,
    #[serde(flatten)]
    pub field: Field,
}

/// A dialog, or a box that is fixed over the page.
#[derive(Clone, Debug, Deserialize)]
pub struct Layer {
    #[serde(rename = "ref")]
    pub element: Ref,
    pub dialog: bool,
    pub title: String,
    /// Whether it takes up most of the screen.
    pub covers: bool,
    /// The layer's text. Empty if it is long.
    pub text: String,
    /// Whether it has fields to fill in.
    pub asks: bool,
}

/// A visible frame from another origin.
#[derive(Clone, Debug, Deserialize)]
pub struct SeenFrame {
    #[serde(rename = "ref")]
    pub element: Ref,
    /// Its `src`, if it has one.
    pub url: String,
    /// The URL of its document, if that is a part of the observation.
    #[serde(skip)]
    pub read_at: Option<Url>,
    pub(super) selector: String,
    /// The corner of its content, in the top viewport.
    pub(super) corner: Point,
    /// Whether it runs scripts and is not scaled.
    pub(super) readable: bool,
    layer: Option<Ref>,
    /// The title of the dialog that it is in.
    dialog: Option<String>,
    navigation: bool,
}

impl Observation {
    /// Whether a script has thrown or a request has failed.
    pub fn has_errors(&self) -> bool {
        !(self.script_errors.is_empty() && self.failed_requests.is_empty())
    }

    /// Makes text of a table's only row if that is a dash, or says that there are no rows.
    pub(super) fn drop_placeholder_rows(&mut self) {
        for list in self.collections.iter_mut().filter(|list| !list.columns.is_empty()) {
            let [row] = &list.items[..] else { continue };
            let (text, filled) = (row.line(), row.cells.iter().filter(|cell| !cell.is_empty()));
            let says_none =
                ["-", "–", "—"].contains(&&*text) || Phrase::new(&text).commands(Cue::NoRows);
            if list.count == 1 && filled.count() == 1 && says_none {
                (list.count, list.items) = (0, Vec::new());
                self.blocks.push(Block { text, ..Block::default() });
            }
        }
    }

    /// Adds what one of its frames shows. That inherits the frame's place in a dialog or a sidebar.
    pub(super) fn add_frame(&mut self, element: Ref, url: Url, mut inner: Self) {
        let Some(frame) = self.frames.iter_mut().find(|it| it.element == element) else { return };
        frame.read_at = Some(url);
        for one in &mut inner.controls {
            one.layer = one.layer.or(frame.layer);
            one.control.navigation |= frame.navigation;
        }
        for form in &mut inner.forms {
            form.navigation |= frame.navigation;
            form.secondary |= frame.navigation;
            if let (Some(title), false) = (&frame.dialog, form.is_dialog) {
                form.is_dialog = true;
                if !title.is_empty() {
                    form.title.clone_from(title);
                }
            }
        }
        inner.blocks.iter_mut().for_each(|block| block.navigation |= frame.navigation);
        if let Some(layer) = self.layers.iter_mut().find(|it| Some(it.element) == frame.layer) {
            layer.asks |= !inner.forms.is_empty();
        }
        if !frame.navigation {
            self.headings.extend(inner.headings);
            inner.features.retain(|feature| !self.features.contains(feature));
            self.features.extend(inner.features);
        }
        self.blocks.extend(inner.blocks);
        self.collections.extend(inner.collections);
        self.controls.extend(inner.controls);
        self.gesture_targets.extend(inner.gesture_targets);
        self.folded += inner.folded;
        self.undrawn_links += inner.undrawn_links;
        self.forms.extend(inner.forms);
        self.forms.sort_by_key(|form| (form.secondary, std::cmp::Reverse(form.fields.len())));
        self.layers.extend(inner.layers);
        self.frames.extend(inner.frames);
        self.cuts.extend(inner.cuts);
        self.notes.extend(inner.notes);
    }

    /// The control that is this element.
    pub fn control(&self, element: Ref) -> Option<&ObservedControl> {
        self.controls.iter().find(|seen| seen.element == element)
    }

    /// The controls among which a stored one is to be found.
    pub fn candidates_for(&self, stored: &Control) -> &[ObservedControl] {
        if stored.gesture.is_some() { &self.gesture_targets } else { &self.controls }
    }

    /// Whether a list has kept its first row and got more rows since an earlier observation.
    pub fn has_more_rows_than(&self, before: &Self) -> bool {
        let first = |list: &Collection| list.items.first().map(|row| mask_volatile(&row.line()));
        let extends = |now: &Collection, old: &Collection| {
            now.count > old.count && now.shape == old.shape && first(now) == first(old)
        };
        let is_new = |now: &&Collection| !before.collections.contains(now);
        let mut changed = self.collections.iter().filter(is_new);
        changed.any(|now| before.collections.iter().any(|old| extends(now, old)))
    }

    /// The fields of all its forms.
    pub fn fields(&self) -> impl Iterator<Item = &ObservedField> {
        self.forms.iter().flat_map(|form| &form.fields)
    }

    /// The collections whose text is not in `blocks`.
    pub fn long_lists(&self) -> impl Iterator<Item = &Collection> {
        self.collections.iter().filter(|list| !list.is_short())
    }

    /// The rows whose text is not in `blocks`, each as one line.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        self.long_lists().flat_map(|rows| &rows.items).map(|item| item.line())
    }

    /// The topmost dialog, if one is open.
    pub fn dialog(&self) -> Option<&Layer> {
        self.layers.iter().rfind(|layer| layer.dialog)
    }
}
