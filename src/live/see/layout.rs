//! The viewport as a coarse grid of characters.

use super::{Bounds, ElementBox, TextRun, Viewport};

const COLUMNS: usize = 160;

/// About the height of a line of text, in pixels.
const ROW: i32 = 20;

/// Draws each control, then each text where there is still room.
pub fn draw(viewport: &Viewport, boxes: &[ElementBox], texts: &[TextRun]) -> Vec<String> {
    let mut grid = vec![vec![' '; COLUMNS]; (viewport.height / ROW + 1).max(1) as usize];
    let column =
        |x: i32| (x.max(0) as usize * COLUMNS / viewport.width.max(1) as usize).min(COLUMNS);
    let row =
        |Bounds(_, top, _, height): Bounds| ((top + height.min(2 * ROW) / 2).max(0) / ROW) as usize;
    let shown: Vec<_> =
        boxes.iter().filter(|control| !control.covered && viewport.shows(control.bounds)).collect();
    for (at, control) in shown.iter().enumerate() {
        let Some(cells) = grid.get_mut(row(control.bounds)) else { continue };
        let taken = cells.iter().rposition(|cell| *cell != ' ').map_or(0, |last| last + 1);
        let own = column(control.bounds.0);
        let start = if cells[own..].iter().take(6).all(|cell| *cell == ' ') { own } else { taken };
        let beside = shown[at + 1..].iter().filter(|next| row(next.bounds) == row(control.bounds));
        let end =
            beside.map(|next| column(next.bounds.0)).find(|next| *next > start).unwrap_or(COLUMNS);
        let number = control.element.to_string();
        let name: String = control
            .name
            .chars()
            .take((end - start).saturating_sub(number.len() + 3).min(30))
            .collect();
        write(&mut cells[start..], &format!("[{}]", format!("{number} {name}").trim_end()));
    }
    for text in texts.iter().filter(|text| viewport.shows(text.bounds)) {
        let is_name = |control: &&ElementBox| {
            control.bounds.holds(text.bounds) && text.bounds.2 <= control.bounds.2 + 2
        };
        if let Some(cells) = grid.get_mut(row(text.bounds))
            && !shown.iter().any(is_name)
        {
            // Start after any text that has run into this text's cells, and leave a space.
            let own = column(text.bounds.0).saturating_sub(1);
            let start = (own + 1 + cells[own..].iter().take_while(|cell| **cell != ' ').count())
                .min(COLUMNS);
            let free = cells[start..].iter().take_while(|cell| **cell == ' ').count();
            write(&mut cells[start..start + free.saturating_sub(1)], &text.text);
        }
    }
    let mut lines: Vec<_> =
        grid.iter().map(|cells| String::from_iter(cells).trim_end().to_owned()).collect();
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    lines
}

fn write(cells: &mut [char], text: &str) {
    cells.iter_mut().zip(text.chars()).for_each(|(cell, c)| *cell = c);
}
