//! The viewport as a coarse grid of characters.

use super::{Bounds, Spot, Text, Viewport};

const COLUMNS: usize = 160;

/// About the height of a line of text, in pixels.
const ROW: i32 = 20;

/// Draws each control, then each text where there is still room.
pub fn draw(viewport: &Viewport, spots: &[Spot], texts: &[Text]) -> Vec<String> {
    let mut grid = vec![vec![' '; COLUMNS]; (viewport.height / ROW + 1).max(1) as usize];
    let column =
        |x: i32| (x.max(0) as usize * COLUMNS / viewport.width.max(1) as usize).min(COLUMNS);
    let row =
        |Bounds(_, top, _, height): Bounds| ((top + height.min(2 * ROW) / 2).max(0) / ROW) as usize;
    let shown: Vec<_> =
        spots.iter().filter(|spot| !spot.covered && viewport.shows(spot.bounds)).collect();
    for (at, spot) in shown.iter().enumerate() {
        let Some(cells) = grid.get_mut(row(spot.bounds)) else { continue };
        let taken = cells.iter().rposition(|cell| *cell != ' ').map_or(0, |last| last + 1);
        let own = column(spot.bounds.0);
        let start = if cells[own..].iter().take(6).all(|cell| *cell == ' ') { own } else { taken };
        let beside = shown[at + 1..].iter().filter(|next| row(next.bounds) == row(spot.bounds));
        let end =
            beside.map(|next| column(next.bounds.0)).find(|next| *next > start).unwrap_or(COLUMNS);
        let number = spot.element.to_string();
        let name: String = spot
            .name
            .chars()
            .take((end - start).saturating_sub(number.len() + 3).min(30))
            .collect();
        write(&mut cells[start..], &format!("[{}]", format!("{number} {name}").trim_end()));
    }
    for text in texts.iter().filter(|text| viewport.shows(text.bounds)) {
        let is_name =
            |spot: &&Spot| spot.bounds.holds(text.bounds) && text.bounds.2 <= spot.bounds.2 + 2;
        if let Some(cells) = grid.get_mut(row(text.bounds)).filter(|_| !shown.iter().any(is_name)) {
            // After what has run over its place, with a space between.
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
