//! Render targets, and how their pixels lie in memory.

use fogcheck_oracle::scene::{Group, Path, Rect};
use fogcheck_oracle::{Pixel, TargetFormat};
use fogcheck_protocol::Page;

use crate::Constant;

/// What a page is drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub format: TargetFormat,
    /// The width and height.
    pub size: [u32; 2],
    /// A second target like it is bound too.
    pub has_second: bool,
    /// What kind of target it is, if not the plainest.
    pub path: Option<Path>,
}

impl Target {
    pub fn of(&Page { format, size, scenes }: &Page) -> Self {
        Self { format, size, has_second: scenes[0].state.second_target, path: scenes[0].route.of_group(Group::Target) }
    }

    pub fn rect(self) -> Rect {
        Rect { x: 0, y: 0, width: self.size[0], height: self.size[1] }
    }
}

/// How a format stores a pixel.
#[derive(Clone, Copy, Debug)]
pub struct Storage {
    /// The `D3DFORMAT`.
    pub format: Constant,
    pub bytes: usize,
    /// For red, green, blue and alpha: the lowest bit, and the number of bits. None crosses a 32-bit word.
    pub channels: [(u32, u32); 4],
}

impl Storage {
    pub fn of(format: TargetFormat) -> Self {
        use TargetFormat::*;
        let (name, code, bytes, channels) = match format {
            A8R8G8B8 => ("D3DFMT_A8R8G8B8", 21, 4, [(16, 8), (8, 8), (0, 8), (24, 8)]),
            X8R8G8B8 => ("D3DFMT_X8R8G8B8", 22, 4, [(16, 8), (8, 8), (0, 8), (0, 0)]),
            R5G6B5 => ("D3DFMT_R5G6B5", 23, 2, [(11, 5), (5, 6), (0, 5), (0, 0)]),
            A2R10G10B10 => ("D3DFMT_A2R10G10B10", 35, 4, [(20, 10), (10, 10), (0, 10), (30, 2)]),
            A16B16G16R16F => ("D3DFMT_A16B16G16R16F", 113, 8, [(0, 16), (16, 16), (32, 16), (48, 16)]),
            A32B32G32R32F => ("D3DFMT_A32B32G32R32F", 116, 16, [(0, 32), (32, 32), (64, 32), (96, 32)]),
        };
        Self { format: Constant(name, code), bytes, channels }
    }

    /// Adds the pixels of `area`, from a surface whose rows start `pitch` bytes apart.
    pub fn read(&self, surface: &[u8], pitch: usize, area: Rect, pixels: &mut Vec<Pixel>) {
        pixels.extend(area.pixels().map(|[x, y]| {
            let stored = &surface[y as usize * pitch + x as usize * self.bytes..][..self.bytes];
            let mut padded = [0; 16];
            padded[..self.bytes].copy_from_slice(stored);
            self.channels.map(|(lowest, count)| (u128::from_le_bytes(padded) >> lowest & ((1 << count) - 1)) as u32)
        }));
    }
}
