//! A user's long sequence of scenes in parts, so that each is small and they can be checked side by side.

use std::ops::Range;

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
    /// How many scenes it repeats from the part before, so that the change from them is tested. They are not judged twice.
    pub repeated: usize,
    /// `None` for a whole case.
    scenes: Option<&'a [Scene]>,
}

impl<'a> Part<'a> {
    /// The case's name; for one of several parts, followed by `@` and the position of its first scene.
    pub fn name(&self) -> String {
        self.scenes.map_or_else(|| self.case.name.clone(), |_| format!("{}@{}", self.case.name, self.first_scene))
    }

    pub fn work(&self) -> Work<'a> {
        self.scenes.map_or_else(|| self.case.work(), |scenes| Work::Scenes(scenes.into()))
    }
}

impl Case {
    /// At least one part. The suite's cases have just one.
    pub fn parts(&self) -> Vec<Part<'_>> {
        let whole = Part { case: self, first_scene: 0, repeated: 0, scenes: None };
        let scenes = match &self.body {
            Body::Given(scenes) if fitting(scenes, 0).end < scenes.len() => scenes,
            _ => return vec![whole],
        };
        let (mut parts, mut done) = (Vec::new(), 0);
        while done < scenes.len() {
            let overlapping = fitting(scenes, done.saturating_sub(1));
            let span = if overlapping.end > done { overlapping } else { fitting(scenes, done) };
            let (first_scene, repeated) = (span.start, done - span.start);
            done = span.end;
            parts.push(Part { first_scene, repeated, scenes: Some(&scenes[span]), ..whole });
        }
        parts
    }
}

/// The positions of the longest part that begins at `first`. A valid scene always fits.
fn fitting(scenes: &[Scene], first: usize) -> Range<usize> {
    let mut samples = 0;
    let fits = |scene: &&Scene| {
        samples += scene.sample_area().area();
        samples <= MOST_SAMPLES
    };
    first..first + scenes[first..].iter().take(MOST_SCENES).take_while(fits).count().max(1)
}
