//! Which scenes of a sequence can share one render target and one readback.

use fogcheck_oracle::scene::Rect;
use fogcheck_oracle::{Scene, TargetFormat};

/// Targets come in multiples of this size, so that a backend needs few of them.
const SIZE_STEP: u32 = 256;
/// Each scene is held against those before it on its page, so their number needs a limit.
const MOST_SCENES: usize = 2048;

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
        let first = &scenes.first()?.state;
        let mut taken = vec![first.viewport];
        for Scene { state, .. } in scenes.iter().take(MOST_SCENES).skip(1) {
            let is_alike = state.target == first.target && state.second_target == first.second_target;
            if !is_alike || state.transforms.projection_never_set || taken.iter().any(|&it| overlap(it, state.viewport))
            {
                break;
            }
            taken.push(state.viewport);
        }
        let extent = taken.iter().map(|viewport| viewport.right().max(viewport.bottom())).max()?;
        let size = extent.next_multiple_of(SIZE_STEP);
        Some(Page { format: first.target, size, scenes: scenes.split_off(..taken.len())? })
    })
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}
