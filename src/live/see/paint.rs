//! Drawing on screenshots: numbered marks, and controls packed into one picture.

use image::{Rgb, RgbImage, imageops};

use crate::page::{Bounds, fill};

const WHITE: Rgb<u8> = Rgb([255, 255, 255]);
const MARK: Rgb<u8> = Rgb([200, 0, 90]);

/// Each digit as seven rows of five dots.
const DIGITS: [[u8; 7]; 10] = [
    [14, 17, 17, 17, 17, 17, 14],
    [4, 12, 4, 4, 4, 4, 14],
    [14, 17, 1, 2, 4, 8, 31],
    [30, 1, 1, 14, 1, 1, 30],
    [2, 6, 10, 18, 31, 2, 2],
    [31, 16, 30, 1, 1, 17, 14],
    [6, 8, 16, 30, 17, 17, 14],
    [31, 1, 2, 4, 8, 8, 8],
    [14, 17, 17, 14, 17, 17, 14],
    [14, 17, 17, 15, 1, 2, 12],
];

/// The side of a dot, in pixels.
const DOT: i32 = 2;
const TAG_HEIGHT: i32 = 8 * DOT;

/// The width of a packed picture, and the most that it keeps of one control.
const PACKED_WIDTH: i32 = 768;
const LARGEST_PIECE: (i32, i32) = (240, 44);

/// Outlines a box, and puts a number at its corner.
pub fn mark(picture: &mut RgbImage, bounds: Bounds, number: &str) {
    outline(picture, bounds);
    tag(picture, (bounds.0.max(0), (bounds.1 - TAG_HEIGHT + 2).max(0)), number);
}

fn outline(picture: &mut RgbImage, Bounds(left, top, width, height): Bounds) {
    for side in [
        Bounds(left, top, width, 1),
        Bounds(left, top + height - 1, width, 1),
        Bounds(left, top, 1, height),
        Bounds(left + width - 1, top, 1, height),
    ] {
        fill(picture, side, MARK);
    }
}

/// A picture of only these boxes, in rows, each after its number.
pub fn pack(picture: &RgbImage, pieces: &[(Bounds, String)]) -> RgbImage {
    let (mut x, mut y, mut tallest, mut placed) = (0, 0, TAG_HEIGHT, Vec::new());
    for (Bounds(left, top, width, height), number) in pieces {
        let piece =
            Bounds(*left, *top, (*width).min(LARGEST_PIECE.0), (*height).min(LARGEST_PIECE.1));
        let Some(piece) = piece.within(Bounds::of(picture)) else { continue };
        let width = tag_width(number) + piece.2;
        if x + width > PACKED_WIDTH {
            (x, y, tallest) = (0, y + tallest + 4, TAG_HEIGHT);
        }
        placed.push((x, y, piece, number));
        (x, tallest) = (x + width + 6, tallest.max(piece.3));
    }
    let mut packed = RgbImage::from_pixel(PACKED_WIDTH as u32, (y + tallest) as u32, WHITE);
    for (x, y, Bounds(left, top, width, height), number) in placed {
        let piece =
            imageops::crop_imm(picture, left as u32, top as u32, width as u32, height as u32);
        imageops::replace(&mut packed, &*piece, (x + tag_width(number)).into(), y.into());
        outline(&mut packed, Bounds(x, y, tag_width(number) + width, height.max(TAG_HEIGHT)));
        tag(&mut packed, (x, y), number);
    }
    packed
}

fn tag_width(number: &str) -> i32 {
    (6 * number.len() as i32 + 1) * DOT
}

fn tag(picture: &mut RgbImage, (left, top): (i32, i32), number: &str) {
    fill(picture, Bounds(left, top, tag_width(number), TAG_HEIGHT), MARK);
    for (place, digit) in (0..).zip(number.chars().filter_map(|c| c.to_digit(10))) {
        for dot in (0..35)
            .filter(|dot| DIGITS[digit as usize][*dot as usize / 5] >> (4 - dot % 5) & 1 == 1)
        {
            let (x, y) = (left + (1 + 6 * place + dot % 5) * DOT, top + 1 + dot / 5 * DOT);
            fill(picture, Bounds(x, y, DOT, DOT), WHITE);
        }
    }
}
