//! A page's canvases, and a map of the objects in its stores that have coordinates.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::inspect::holds;
use super::{Bounds, TextRun, Viewer, Viewport, layout};
use crate::live::LiveError;
use crate::model::cut_to;

/// The size of the map, in the pixels that [`layout::draw`] takes. The objects use its left part.
const MAP: (i32, i32) = (1600, 400);
const MAP_USED: f64 = 0.5;
const LONGEST_LABEL: usize = 16;
const MOST_CANVASES: usize = 20;

/// How far a label may be from where its object is expected, as a share of the labels' spread.
const LARGEST_ERROR: f64 = 0.05;

/// What `readCanvases` in `js/live/canvas_objects.js` gives.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Canvases {
    canvases: Vec<Value>,
    objects: Vec<Object>,
    is_cut: bool,
}

/// An object of a store, in the app's own coordinates.
#[derive(Serialize, Deserialize)]
struct Object {
    label: Option<String>,
    x: f64,
    y: f64,
    width: Option<f64>,
    height: Option<f64>,
    path: String,
}

type Point = [f64; 2];

/// A zoom and a shift, from the app's coordinates to the viewport's.
#[derive(Debug, PartialEq)]
struct Projection {
    scale: f64,
    shift: Point,
}

impl Projection {
    /// The least-squares fit of at least three pairs of points, if they all agree with it.
    fn fit(pairs: &[[Point; 2]]) -> Option<Self> {
        let count = pairs.len() as f64;
        let mean = |side: usize| {
            [0, 1].map(|axis| pairs.iter().map(|pair| pair[side][axis]).sum::<f64>() / count)
        };
        let means = [mean(0), mean(1)];
        let covariance = |one: usize, other: usize| {
            let product = |pair: &[Point; 2], axis: usize| {
                (pair[one][axis] - means[one][axis]) * (pair[other][axis] - means[other][axis])
            };
            pairs.iter().map(|pair| product(pair, 0) + product(pair, 1)).sum::<f64>() / count
        };
        let scale = covariance(0, 1) / covariance(0, 0);
        let fitted = Self { scale, shift: [0, 1].map(|at| means[1][at] - scale * means[0][at]) };
        let agrees = |[from, to]: &[Point; 2]| {
            let [x, y] = fitted.apply(*from);
            (x - to[0]).hypot(y - to[1]) <= LARGEST_ERROR * covariance(1, 1).sqrt()
        };
        (pairs.len() >= 3 && scale > 0.0 && pairs.iter().all(agrees)).then_some(fitted)
    }

    fn apply(&self, point: Point) -> Point {
        [0, 1].map(|axis| point[axis] * self.scale + self.shift[axis])
    }
}

impl Viewer<'_> {
    pub(super) async fn canvas(&self, query: Option<&String>) -> Result<Value, LiveError> {
        let mut found: Canvases = self.page.tab.call("readCanvases", &()).await?;
        let mut texts = self.page.canvas_texts().await?;
        // The map cuts labels, and a part of a secret would no longer be found.
        let redactor = self.secrets.redactor_with(&self.page.cookies().await?);
        redactor.clean(&mut found)?;
        redactor.clean(&mut texts)?;
        let Canvases { mut canvases, objects, is_cut } = found;
        if canvases.len() > MOST_CANVASES {
            let all = canvases.len();
            self.notes
                .push(format!("Only the first {MOST_CANVASES} of {all} canvases are listed."));
            canvases.truncate(MOST_CANVASES);
        }
        if canvases.is_empty() {
            self.notes.push("The page shows no canvas.");
        } else if objects.is_empty() {
            self.notes.push("No store has objects with coordinates. The text view has what was drawn as text, and ocr reads the rest.");
        }
        if is_cut {
            self.notes.push("The stores are large, and only a part of them was searched.");
        }

        let labels: Vec<_> = objects.iter().map(|one| drawn_label(one, &objects, &texts)).collect();
        let pairs = objects.iter().zip(&labels).filter_map(|(object, label)| {
            let middle = label.as_ref()?.bounds.middle();
            Some([object.middle(), [middle.x, middle.y]])
        });
        let projection = Projection::fit(&pairs.collect::<Vec<_>>());
        if !objects.is_empty() {
            self.notes.push(if projection.is_some() {
                "`near` is a point of the viewport, estimated from where the objects' labels are drawn."
            } else {
                "Too few drawn labels agree with these objects to place them in the viewport, or to tell that the canvas shows them."
            });
        }
        let item = |(object, label): (&Object, &Option<&TextRun>)| {
            let near = projection.as_ref().map(|it| it.apply(object.middle()));
            let mut item = json!(object);
            item["ref"] = json!(label.map(|label| label.element));
            item["near"] = json!(near.map(|[x, y]| format!("{x:.0},{y:.0}")));
            item
        };
        let wanted = objects.iter().zip(&labels).filter(|(one, _)| holds(one.name(), query));
        let items: Vec<_> = wanted.map(item).collect();
        Ok(json!({ "canvases": canvases, "map": draw_map(&objects), "items": items }))
    }
}

impl Object {
    fn name(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.path)
    }

    fn middle(&self) -> Point {
        [self.x + self.width.unwrap_or(0.0) / 2.0, self.y + self.height.unwrap_or(0.0) / 2.0]
    }
}

/// The one text that shows an object's label, if no other object has that label.
fn drawn_label<'a>(object: &Object, all: &[Object], texts: &'a [TextRun]) -> Option<&'a TextRun> {
    let label = object.label.as_ref()?;
    let same: Vec<_> = texts.iter().filter(|run| run.text == *label).collect();
    let is_unique = all.iter().filter(|other| other.label == object.label).count() == 1;
    (is_unique && same.len() == 1).then(|| same[0])
}

/// The objects' labels on a grid of characters, as they lie to one another.
fn draw_map(objects: &[Object]) -> Option<String> {
    let range = |axis: usize| {
        let all = || objects.iter().map(move |object| object.middle()[axis]);
        Some((all().reduce(f64::min)?, all().reduce(f64::max)?))
    };
    let (across, down) = (range(0)?, range(1)?);
    let place = |at: f64, (least, most): (f64, f64), room: f64| {
        ((at - least) / (most - least).max(f64::EPSILON) * room) as i32
    };
    let run = |object: &Object| {
        let [x, y] = object.middle();
        let left = place(x, across, f64::from(MAP.0) * MAP_USED);
        TextRun {
            text: cut_to(object.label.as_deref().unwrap_or("*"), LONGEST_LABEL),
            bounds: Bounds(left, place(y, down, f64::from(MAP.1 - 1)), 1, 1),
            element: crate::page::Ref::default(),
        }
    };
    let viewport = Viewport { width: MAP.0, height: MAP.1, ..Viewport::default() };
    Some(layout::draw(&viewport, &[], &objects.iter().map(run).collect::<Vec<_>>()).join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_projection_needs_three_labels_that_agree() {
        let pairs =
            [[[0.0, 0.0], [10.0, 5.0]], [[90.0, 0.0], [190.0, 5.0]], [[0.0, 60.0], [10.0, 125.0]]];
        assert_eq!(Projection::fit(&pairs), Some(Projection { scale: 2.0, shift: [10.0, 5.0] }));
        assert_eq!(Projection::fit(&pairs[..2]), None);
        let stray = [&pairs[..], &[[[90.0, 60.0], [20.0, 20.0]]]].concat();
        assert_eq!(Projection::fit(&stray), None);
        assert_eq!(Projection::fit(&[pairs[0]; 3]), None);
        assert_eq!(Projection::fit(&[]), None);
    }
}
