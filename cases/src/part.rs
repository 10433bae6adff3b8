//! A user's long sequence of scenes in parts, so that each is small and they can be checked side by side.

use fogcheck_oracle::Scene;

use crate::case::Body;
use crate::{Case, Work};

/// A part ends before it would pass either limit. Its request and its reply then fit on a line of the protocol.
const MOST_SCENES: usize = 2048;
const MOST_SAMPLES: usize = 1 << 20;

/// What a backend is given at once: a whole case, or some consecutive scenes of a long one.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub case: &'a Case,
    /// The position in the case of the part's first scene.
    pub first_scene: usize,
    given: Option<&'a [Scene]>,
}

impl<'a> Part<'a> {
    /// The case's name; for one of several parts, followed by `@` and the position of its first scene.
    pub fn name(&self) -> String {
        match (&self.case.body, self.given) {
            (Body::Given(all), Some(own)) if own.len() < all.len() => {
                format!("{}@{}", self.case.name, self.first_scene)
            }
            _ => self.case.name.clone(),
        }
    }

    pub fn work(&self) -> Work<'a> {
        self.given.map_or_else(|| self.case.work(), |scenes| Work::Scenes(scenes.into()))
    }
}

impl Case {
    /// At least one part. The suite's cases have just one.
    pub fn parts(&self) -> Vec<Part<'_>> {
        let Body::Given(scenes) = &self.body else { return vec![Part { case: self, first_scene: 0, given: None }] };
        in_parts(scenes).map(|(first_scene, scenes)| Part { case: self, first_scene, given: Some(scenes) }).collect()
    }
}

/// The parts of a sequence, each after the position of its first scene.
pub fn in_parts(scenes: &[Scene]) -> impl Iterator<Item = (usize, &[Scene])> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (first, mut samples) = (next, 0);
        let fits = |scene: &&Scene| {
            samples += scene.sample_area().area();
            samples <= MOST_SAMPLES
        };
        next += scenes[first..].iter().take(MOST_SCENES).take_while(fits).count().max(1);
        Some((first, scenes.get(first..next)?))
    })
}
