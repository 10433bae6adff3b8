//! Places on a render target.

use serde::{Deserialize, Serialize};

/// A rectangle of pixels. Pixel centres lie on whole coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Rect {
    #[serde(default)]
    pub x: u32,
    #[serde(default)]
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    /// Each pixel as `[x, y]`, row by row from the top.
    pub fn pixels(self) -> impl Iterator<Item = [u32; 2]> {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| [x, y]))
    }

    /// The pixel in the middle, or just right of and below it.
    pub fn centre(self) -> [u32; 2] {
        [self.x + self.width / 2, self.y + self.height / 2]
    }

    /// The number of pixels.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The first column past the rectangle.
    pub fn right(self) -> u32 {
        self.x.saturating_add(self.width)
    }

    /// The first row below the rectangle.
    pub fn bottom(self) -> u32 {
        self.y.saturating_add(self.height)
    }
}
