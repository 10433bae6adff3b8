//! Which scenes of a sequence can share one render target and one readback.

use fogcheck_oracle::scene::Rect;
use fogcheck_oracle::{Scene, TargetFormat};

/// Targets come in multiples of this size, so that a backend needs few of them.
const SIZE_STEP: u32 = 256;

/// Consecutive scenes that fit on one target without touching each other.
#[derive(Clone, Copy, Debug)]
pub struct Page<'a> {
    pub format: TargetFormat,
    /// The target's width and height.
    pub size: u32,
    pub scenes: &'a [Scene],
}

/// Splits `scenes` into pages, in order.
pub fn pages(mut scenes: &[Scene]) -> impl Iterator<Item = Page<'_>> {
    std::iter::from_fn(move || {
        let first = scenes.first()?;
        let starts_a_page = |&index: &usize| {
            let scene = &scenes[index];
            scene.target != first.target
                || scene.second_target != first.second_target
                || scene.projection_never_set
                || scenes[..index].iter().any(|earlier| overlap(earlier.viewport, scene.viewport))
        };
        let (page, rest) = scenes.split_at((1..scenes.len()).find(starts_a_page).unwrap_or(scenes.len()));
        scenes = rest;
        let extent = page.iter().map(|scene| scene.viewport.right().max(scene.viewport.bottom())).max()?;
        Some(Page { format: first.target, size: extent.next_multiple_of(SIZE_STEP), scenes: page })
    })
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}
