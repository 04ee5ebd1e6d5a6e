//! Boxes on a page.

use image::RgbImage;
use serde::{Deserialize, Serialize};

use crate::browser::Point;

/// Left, top, width and height, in CSS pixels from the corner of the viewport.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Bounds(pub i32, pub i32, pub i32, pub i32);

impl Bounds {
    /// The whole of a picture.
    pub fn of(picture: &RgbImage) -> Self {
        Self(0, 0, picture.width() as i32, picture.height() as i32)
    }

    /// This box in the pixels of a picture that shows `area` at this scale.
    pub fn in_picture(self, area: Self, scale: f64) -> Self {
        let scaled = |length: i32| (f64::from(length) * scale).round() as i32;
        Self(scaled(self.0 - area.0), scaled(self.1 - area.1), scaled(self.2), scaled(self.3))
    }

    pub fn middle(self) -> Point {
        let half = |start: i32, length: i32| f64::from(start) + f64::from(length) / 2.0;
        Point { x: half(self.0, self.2), y: half(self.1, self.3) }
    }

    /// Whether the middle of another box lies in this one.
    pub fn holds(self, other: Self) -> bool {
        let (x, y) = (other.0 + other.2 / 2, other.1 + other.3 / 2);
        (self.0..=self.0 + self.2).contains(&x) && (self.1..=self.1 + self.3).contains(&y)
    }

    /// This box with enough around it to tell where it is, moved to lie in the viewport if it fits.
    pub fn with_surroundings(self, viewport: Self) -> Self {
        const MARGIN: i32 = 96;
        const SMALLEST: (i32, i32) = (680, 260);
        let widen = |start: i32, length: i32, least: i32, room: i32| {
            let grown = length.saturating_add(2 * MARGIN).max(least);
            let kept = grown.min(room);
            (start.saturating_sub((grown - length) / 2).clamp(0, room - kept), kept)
        };
        let (left, width) = widen(self.0, self.2, SMALLEST.0, viewport.2);
        let (top, height) = widen(self.1, self.3, SMALLEST.1, viewport.3);
        Self(left, top, width, height)
    }

    /// What two boxes have in common, if anything.
    pub fn within(self, other: Self) -> Option<Self> {
        let (left, top) = (self.0.max(other.0), self.1.max(other.1));
        let right = self.0.saturating_add(self.2).min(other.0.saturating_add(other.2));
        let bottom = self.1.saturating_add(self.3).min(other.1.saturating_add(other.3));
        (right > left && bottom > top).then(|| Self(left, top, right - left, bottom - top))
    }
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{} {}x{}", self.0, self.1, self.2, self.3)
    }
}
