//! What a scene's pixels should be, and the verdict on the pixels that an implementation drew.

use std::cell::OnceCell;

use crate::forks::Forks;
use crate::interval::Interval;
use crate::pipeline::{Pipeline, Shaded, Trail};
use crate::profile::{Bounds, FP32};
use crate::{Capabilities, Feature, Grade, Pixel, Profile, Quirk, Quirks, Range, Rule, Scene, Set, Source};

/// What the oracle assumes about the implementation that it judges.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The error that it may have.
    pub profile: Profile,
    /// The variants that it follows, and the candidates to take the reference from.
    pub quirks: Quirks,
    /// Whether it has `D3DPRASTERCAPS_WFOG`.
    pub has_w_fog: bool,
}

impl Setting {
    /// A device with these capabilities and no quirks.
    pub fn new(profile: Profile, capabilities: &Capabilities) -> Self {
        Self { profile, quirks: Set::EMPTY, has_w_fog: capabilities.has(Feature::WFog) }
    }

    fn trail(&self, bounds: &'static Bounds, quirks: Quirks) -> Trail {
        Trail::new(bounds, self.has_w_fog, quirks)
    }
}

impl Default for Setting {
    fn default() -> Self {
        Self::new(Profile::default(), &Capabilities::full())
    }
}

/// One way for a pixel to be right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// The reference pixel.
    pub reference: Pixel,
    /// The values that each stored channel may stand for.
    pub accepted: [Range; 4],
}

/// How an implementation's pixel compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A candidate accepts it.
    Pass,
    /// No candidate accepts it.
    Fail,
    /// It still holds the background.
    NotDrawn,
    /// Anything would have been accepted.
    Undecided,
}

/// The judgement of one pixel.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// Whether it is right.
    pub outcome: Outcome,
    /// The way to be right that it comes nearest to.
    pub sample: Sample,
    /// The channel that is furthest outside its interval.
    pub channel: usize,
    /// How far outside that is: 0 for a pass, infinite for a NaN.
    pub excess: f32,
    /// The largest distance of a channel from the reference.
    pub error: f32,
}

/// A value on the way to a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The reference.
    pub reference: f32,
    /// What the profile allows, under the setting's own quirks.
    pub accepted: Range,
}

/// The way to a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steps {
    /// Where the factor comes from.
    pub source: Source,
    /// The distance, where a formula is used. Vertex fog measures it at the vertices; this is their interpolation.
    pub distance: Option<Step>,
    /// The fog factor, if there is fog.
    pub factor: Option<Step>,
    /// The colour that fog is applied to.
    pub unfogged: [Step; 4],
    /// The colour before its conversion to the target's format.
    pub color: [Step; 4],
}

/// A scene under one set of quirks.
struct Candidate<'a> {
    reference: Pipeline<'a, f32>,
    /// One pipeline for each way through the doubtful branches; none under [`Profile::Exact`].
    bounded: Vec<Pipeline<'a, Interval>>,
    trail: Trail,
    is_open: bool,
}

impl<'a> Candidate<'a> {
    fn new(scene: &'a Scene, setting: &Setting, quirks: Quirks) -> Self {
        let mut trail = setting.trail(&FP32, quirks);
        let reference = Pipeline::new(scene, &mut trail, &mut Forks::default());
        let bounded = match setting.profile.bounds() {
            Some(bounds) => Forks::outcomes(|forks| Pipeline::new(scene, &mut setting.trail(bounds, quirks), forks)),
            None => Some(Vec::new()),
        };
        let is_open = bounded.is_none() || trail.rules.iter().any(|rule| rule.grade == Grade::Open);
        Self { reference, bounded: bounded.unwrap_or_default(), trail, is_open }
    }

    fn samples(&self, scene: &Scene, at: [u32; 2]) -> impl Iterator<Item = Sample> {
        let target = scene.target;
        let color = self.reference.shade(at).color;
        let reference = target.encode(color.map(|value| if value.is_nan() { f32::NAN } else { value }));
        let bounded = self.bounded.iter().map(move |pipeline| {
            let color = pipeline.shade(at).color;
            std::array::from_fn(|i| {
                target
                    .channels()
                    .get(i)
                    .map_or(Range::ONE, |&code| Range::stored(color[i], code, pipeline.bounds.conversion))
            })
        });
        let exact = self.bounded.is_empty().then(|| target.decode(reference).map(Range::exactly));
        bounded.chain(exact).map(move |accepted| Sample { reference, accepted })
    }
}

/// The expected pixels of one scene.
///
/// ```
/// use fogcheck_oracle::scene::{Argb, FogState, Lighting, Vertex};
/// use fogcheck_oracle::{Expectation, FogMode, Outcome, Scene, Setting};
///
/// let corner = |x, y| Vertex { position: [x, y, 0.25], ..Vertex::default() };
/// let scene = Scene {
///     vertices: vec![corner(-1.0, -1.0), corner(0.0, 1.0), corner(1.0, -1.0)],
///     fog: FogState { enable: true, table_mode: Some(FogMode::Linear), color: Argb(0), ..FogState::default() },
///     lighting: Lighting::off(),
///     ..Scene::default()
/// };
/// scene.check()?;
/// let expected = Expectation::new(&scene, Setting::default());
/// assert_eq!(expected.sample([32, 32]).reference, [191, 191, 191, 255]);
/// assert_eq!(expected.judge([32, 32], [190, 191, 191, 255]).outcome, Outcome::Fail);
/// # Ok::<(), fogcheck_oracle::scene::SceneError>(())
/// ```
pub struct Expectation<'a> {
    scene: &'a Scene,
    setting: Setting,
    usual: Candidate<'a>,
    /// Worked out only when the usual candidate rejects a pixel.
    others: OnceCell<Vec<Candidate<'a>>>,
}

impl<'a> Expectation<'a> {
    /// Runs the vertex stage of a scene, which must pass [`Scene::validate`].
    pub fn new(scene: &'a Scene, setting: Setting) -> Self {
        Self { scene, setting, usual: Candidate::new(scene, &setting, setting.quirks), others: OnceCell::new() }
    }

    /// The rules that bear on the scene.
    pub fn rules(&self) -> Set<Rule> {
        self.usual.trail.rules
    }

    /// Whether the scene raises a question to which any answer is accepted.
    pub fn is_open(&self) -> bool {
        self.usual.is_open
    }

    /// The reference pixel under the setting's own quirks, and what is accepted around it.
    pub fn sample(&self, at: [u32; 2]) -> Sample {
        let hull =
            |a: Sample, b: Sample| Sample { accepted: [0, 1, 2, 3].map(|i| a.accepted[i].hull(b.accepted[i])), ..a };
        self.usual.samples(self.scene, at).reduce(hull).expect("a candidate has at least one sample")
    }

    /// Every way for a pixel to be right, those under the setting's own quirks first.
    pub fn samples(&self, at: [u32; 2]) -> impl Iterator<Item = Sample> {
        let others = std::iter::once_with(|| self.others.get_or_init(|| self.other_candidates())).flatten();
        std::iter::once(&self.usual).chain(others).flat_map(move |candidate| candidate.samples(self.scene, at))
    }

    /// Judges the pixel that an implementation drew at `at`.
    pub fn judge(&self, at: [u32; 2], pixel: Pixel) -> Verdict {
        let target = self.scene.target;
        let actual = target.decode(pixel);
        let mut nearest: Option<Verdict> = None;
        for sample in self.samples(at) {
            let excesses = [0, 1, 2, 3].map(|i| sample.accepted[i].excess(actual[i]));
            let channel = (1..4).fold(0, |worst, i| if excesses[i] > excesses[worst] { i } else { worst });
            let reference = target.decode(sample.reference);
            let error = (0..4).map(|i| Range::exactly(reference[i]).excess(actual[i])).fold(0.0, f32::max);
            let verdict = |outcome| Verdict { outcome, sample, channel, excess: excesses[channel], error };
            if self.is_open() || sample.accepted[..3].iter().all(|range| range.covers_all_colors()) {
                return verdict(Outcome::Undecided);
            } else if excesses[channel] == 0.0 {
                return verdict(Outcome::Pass);
            } else if nearest.is_none_or(|nearest| excesses[channel] < nearest.excess) {
                nearest = Some(verdict(if pixel == target.background() { Outcome::NotDrawn } else { Outcome::Fail }));
            }
        }
        nearest.expect("a candidate has at least one sample")
    }

    /// The values on the way to a pixel, under the setting's own quirks.
    pub fn steps(&self, at: [u32; 2]) -> Steps {
        let reference = self.usual.reference.shade(at);
        let bounded: Vec<_> = self.usual.bounded.iter().map(|pipeline| pipeline.shade(at)).collect();
        let step = |reference: f32, pick: &dyn Fn(&Shaded<Interval>) -> Option<Interval>| Step {
            reference,
            accepted: bounded.iter().filter_map(pick).map(Range::of).fold(Range::exactly(reference), Range::hull),
        };
        Steps {
            source: Source::of(self.scene),
            distance: reference.distance.map(|distance| step(distance, &|shaded| shaded.distance)),
            factor: reference.factor.map(|factor| step(factor, &|shaded| shaded.factor)),
            unfogged: [0, 1, 2, 3].map(|i| step(reference.unfogged[i], &|shaded| Some(shaded.unfogged[i]))),
            color: [0, 1, 2, 3].map(|i| step(reference.color[i], &|shaded| Some(shaded.color[i]))),
        }
    }

    fn other_candidates(&self) -> Vec<Candidate<'a>> {
        other_answers(self.setting.quirks, self.usual.trail.asked, |quirks| {
            let candidate = Candidate::new(self.scene, &self.setting, quirks);
            let asked = candidate.trail.asked;
            (candidate, asked)
        })
    }
}

/// Calls `run` with every other way to answer the unsettled questions that come up. `asked` came up with `usual`, and
/// `run` returns those that come up in its turn.
pub(crate) fn other_answers<T>(usual: Quirks, asked: Quirks, mut run: impl FnMut(Quirks) -> (T, Quirks)) -> Vec<T> {
    let (mut tried, mut pending, mut results) = (vec![usual], vec![(usual, asked)], Vec::new());
    while let Some((quirks, asked)) = pending.pop() {
        for other in asked.iter().filter(|&quirk| !Quirk::is_variant(quirk)).map(|quirk| quirks.toggled(quirk)) {
            if !tried.contains(&other) {
                let (result, asked) = run(other);
                tried.push(other);
                pending.push((other, asked));
                results.push(result);
            }
        }
    }
    results
}
