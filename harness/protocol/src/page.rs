//! Which scenes of a sequence can share one render target and one readback.

use std::collections::BTreeMap;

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
        let mut taken = Taken::default();
        taken.claim(first.state.viewport);
        let joins_the_page = |scene: &&Scene| {
            scene.state.target == first.state.target
                && scene.state.second_target == first.state.second_target
                && !scene.state.transforms.projection_never_set
                && taken.claim(scene.state.viewport)
        };
        let (page, rest) = scenes.split_at(1 + scenes[1..].iter().take_while(joins_the_page).count());
        scenes = rest;
        let extent = page.iter().map(|scene| scene.state.viewport.right().max(scene.state.viewport.bottom())).max()?;
        Some(Page { format: first.state.target, size: extent.next_multiple_of(SIZE_STEP), scenes: page })
    })
}

/// The viewports on a page, by the squares of a grid that they touch, so that each meets only its neighbours.
#[derive(Default)]
struct Taken(BTreeMap<[u32; 2], Vec<Rect>>);

impl Taken {
    const SQUARE: u32 = 32;

    /// Adds a viewport, and tells whether its place was free.
    fn claim(&mut self, place: Rect) -> bool {
        let span = |start: u32, end: u32| start / Self::SQUARE..end.div_ceil(Self::SQUARE);
        span(place.y, place.bottom()).flat_map(|y| span(place.x, place.right()).map(move |x| [x, y])).all(|square| {
            let neighbours = self.0.entry(square).or_default();
            let is_free = !neighbours.iter().any(|&other| overlap(other, place));
            neighbours.push(place);
            is_free
        })
    }
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}
