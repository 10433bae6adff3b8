//! What a scene's pixels should be, and the verdict on the pixels that an implementation drew.

use std::cell::OnceCell;

use crate::bounds::FP32;
use crate::forks::Forks;
use crate::interval::Interval;
use crate::pipeline::{self, Coverage, PixelStage, Shaded, Trail};
use crate::quirk::other_answers;
use crate::scene::{Draw, Rect};
use crate::undefined::ANY_FACTOR;
use crate::{
    FogMode, Grade, Limitation, Pixel, Quirks, Range, Rule, Scene, Set, Setting, Source, TargetFormat, Undefined,
};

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
    /// Any colour, or any fog factor, would have been accepted.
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
    reference: PixelStage<'a, f32>,
    /// One pipeline for each way through the doubtful branches; none under the exact profile.
    bounded: Vec<PixelStage<'a, Interval>>,
    trail: Trail,
    is_open: bool,
}

impl<'a> Candidate<'a> {
    fn new(draw: Draw<'a>, setting: &Setting, quirks: Quirks) -> Self {
        let setting = Setting { quirks, ..*setting };
        let mut trail = Trail::new(&FP32, setting);
        let reference = pipeline::prepare(draw, &mut trail, &mut Forks::default());
        if let Err(cause) = draw.check_finite(trail.rules) {
            trail.meet(Rule::NonFinite);
            trail.undefined = Some(cause);
        }
        let bounded = match setting.profile.bounds() {
            Some(bounds) => Forks::outcomes(|forks| pipeline::prepare(draw, &mut Trail::new(bounds, setting), forks)),
            None => Some(Vec::new()),
        };
        let is_open = bounded.is_none() || trail.rules.iter().any(|rule| rule.grade == Grade::Open);
        Self { reference, bounded: bounded.unwrap_or_default(), trail, is_open }
    }

    fn ways(&self, target: TargetFormat, primitive: usize, at: [u32; 2]) -> impl Iterator<Item = Way> {
        let color = self.reference.shade(primitive, at).color;
        let reference = target.encode(color.map(|value| if value.is_nan() { f32::NAN } else { value }));
        let bounded = self.bounded.iter().map(move |pipeline| {
            let Shaded { color, factor, .. } = pipeline.shade(primitive, at);
            let stored = |i: usize, &encoding| Range::stored(color[i], encoding, pipeline.bounds.conversion);
            let accepted = std::array::from_fn(|i| target.channels().get(i).map_or(Range::ONE, |it| stored(i, it)));
            (accepted, factor.is_some_and(|factor| Range::of(factor).covers_all_colors()))
        });
        let exact = self.bounded.is_empty().then(|| {
            let (stored, is_of_program) = (target.decode(reference), self.trail.rules.has(Rule::Shader));
            let range =
                |i: usize| if is_of_program && color[i].is_nan() { Range::ANYTHING } else { Range::exactly(stored[i]) };
            ([0, 1, 2, 3].map(range), false)
        });
        let way = move |(accepted, takes_any_factor)| Way { sample: Sample { reference, accepted }, takes_any_factor };
        bounded.chain(exact).map(way)
    }
}

/// One way for a pixel to be right, with how little it may say.
#[derive(Clone, Copy)]
struct Way {
    sample: Sample,
    takes_any_factor: bool,
}

impl Way {
    fn takes_any_color(&self) -> bool {
        self.sample.accepted[..3].iter().all(|range| range.covers_all_colors())
    }
}

/// The expected pixels of one scene.
///
/// ```
/// use fogcheck_oracle::scene::Vertex;
/// use fogcheck_oracle::{Expectation, FogMode, Outcome, Scene, Setting};
///
/// let corner = |x, y| Vertex { position: [x, y, 0.25], ..Vertex::default() };
/// let mut scene = Scene::of([corner(-1.0, -1.0), corner(0.0, 1.0), corner(1.0, -1.0)]);
/// scene.state.lighting.enable = false;
/// scene.state.fog.enable = true;
/// scene.state.fog.table_mode = Some(FogMode::Linear);
/// scene.check()?;
/// let expected = Expectation::new(&scene, Setting::default());
/// assert_eq!(expected.sample([32, 32]).reference, [191, 191, 191, 255]);
/// assert_eq!(expected.judge([32, 32], [190, 191, 191, 255]).outcome, Outcome::Fail);
/// # Ok::<(), fogcheck_oracle::scene::SceneError>(())
/// ```
pub struct Expectation<'a> {
    draw: Draw<'a>,
    sample_area: Rect,
    setting: Setting,
    /// `None` for a single primitive, which every sample shows.
    coverage: Option<Coverage>,
    usual: Candidate<'a>,
    /// Worked out only when the usual candidate rejects a pixel.
    others: OnceCell<Vec<Candidate<'a>>>,
}

impl<'a> Expectation<'a> {
    /// Runs the vertex stage of a scene, which must pass [`Scene::validate`].
    pub fn new(scene: &'a Scene, mut setting: Setting) -> Self {
        let draw = scene.draw();
        if draw.programs.software_processing {
            setting.limitations = setting.limitations.with(Limitation::SoftwareVertexProcessing);
        }
        let mut usual = Candidate::new(draw, &setting, setting.quirks);
        usual.trail.when(draw.programs.software_processing, Rule::ProcessVertices);
        // A route changes no pixel, but a rule says so.
        for path in scene.route.iter() {
            usual.trail.meet(path.rule);
            usual.is_open |= path.rule.grade == Grade::Open;
        }
        let is_single = draw.geometry.primitive_count() == 1 && draw.shape() == draw.geometry.topology.shape();
        let coverage = (!is_single).then(|| Coverage::of(draw));
        Self { draw, sample_area: scene.sample_area(), setting, coverage, usual, others: OnceCell::new() }
    }

    /// The primitives that the pixel may show, the likeliest first.
    fn shown(&self, at: [u32; 2]) -> impl Iterator<Item = usize> + Clone + use<> {
        let several = self.coverage.as_ref().map(|coverage| coverage.shown(at));
        several.is_none().then_some(0).into_iter().chain(several.into_iter().flatten())
    }

    fn likeliest(&self, at: [u32; 2]) -> usize {
        self.shown(at).next().expect("a pixel shows a primitive")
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
        let ways = self.shown(at).flat_map(|primitive| self.usual.ways(self.draw.state.target, primitive, at));
        ways.map(|way| way.sample).reduce(hull).expect("a candidate has at least one sample")
    }

    /// Every way for a pixel to be right, those under the setting's own quirks first.
    pub fn samples(&self, at: [u32; 2]) -> impl Iterator<Item = Sample> {
        self.ways(at).map(|way| way.sample)
    }

    fn ways<'s>(&'s self, at: [u32; 2]) -> impl Iterator<Item = Way> {
        let others = std::iter::once_with(|| self.others.get_or_init(|| self.other_candidates())).flatten();
        let (target, shown) = (self.draw.state.target, self.shown(at));
        let of = move |candidate: &'s Candidate| shown.clone().flat_map(move |it| candidate.ways(target, it, at));
        std::iter::once(&self.usual).chain(others).flat_map(of)
    }

    /// What to change in the scene, if a pixel of it is [`Outcome::Undecided`].
    pub fn why_undecided(&self, at: [u32; 2]) -> Undefined {
        let trail = &self.usual.trail;
        // A light with a bad field often goes on to divide by zero, so the field comes first.
        let cause = trail.rules.iter().find_map(|rule| self.draw.cause_of(rule)).or(trail.undefined.clone());
        cause.unwrap_or_else(|| match self.ways(at).find(|way| way.takes_any_factor || way.takes_any_color()) {
            _ if self.is_open() && self.draw.programs.vertex_program.is_some() => {
                Undefined::new("vertex_program", "has too many branches or addresses that rounding can send either way")
            }
            _ if self.is_open() => {
                Undefined::new("lighting.lights", "has too many lights within rounding of a range or a cone's edge")
            }
            Some(Way { takes_any_factor: false, .. }) if self.draw.programs.pixel_program.is_some() => {
                Undefined::new("pixel_program", "computes its colour from an input or a value that is undefined")
            }
            Some(_) if self.draw.programs.vertex_program.is_some() && self.draw.source().mode().is_none() => {
                Undefined::new("vertex_program", "lets rounding give any colour or factor")
            }
            Some(Way { takes_any_factor: true, .. }) => {
                let is_linear = self.draw.source().mode() == Some(FogMode::Linear);
                let field = if is_linear { "fog.end - fog.start" } else { "fog.density" };
                Undefined::new(field, ANY_FACTOR)
            }
            Some(_) if self.draw.is_lit() => Undefined::new("lighting", "has values that let rounding give any colour"),
            _ => Undefined::new("vertices", "lie where rounding and clipping decide what is drawn"),
        })
    }

    /// The unsettled questions that the scene's verdict leans on: another answer to each would give another pixel, and
    /// both are accepted. The corners and the middle of the samples speak for all of them.
    pub fn leans_on(&self) -> Set<Rule> {
        let (target, area) = (self.draw.state.target, self.sample_area);
        let (right, bottom) = (area.right() - 1, area.bottom() - 1);
        let places = [area.centre(), [area.x, area.y], [right, area.y], [area.x, bottom], [right, bottom]];
        let places = &places[..if area.area() == 1 { 1 } else { places.len() }];
        let mut rules = self.usual.trail.widened_by;
        for quirk in self.usual.trail.asked.iter().filter(|quirk| !quirk.is_variant()) {
            let setting = Setting { quirks: self.setting.quirks.toggled(quirk), ..self.setting };
            let other = pipeline::prepare::<f32>(self.draw, &mut Trail::new(&FP32, setting), &mut Forks::default());
            let is_apart = |&at: &[u32; 2]| {
                let color = other.shade(self.likeliest(at), at).color;
                color != self.usual.reference.shade(self.likeliest(at), at).color && {
                    let (pixel, accepted) = (target.decode(target.encode(color)), self.sample(at).accepted);
                    (0..4).any(|i| !accepted[i].contains(pixel[i]))
                }
            };
            if places.iter().any(is_apart) {
                rules = rules.with(quirk.rule);
            }
        }
        rules
    }

    /// Judges the pixel that an implementation drew at `at`.
    pub fn judge(&self, at: [u32; 2], pixel: Pixel) -> Verdict {
        let target = self.draw.state.target;
        let actual = target.decode(pixel);
        let mut nearest: Option<Verdict> = None;
        for way @ Way { sample, .. } in self.ways(at) {
            let excesses = [0, 1, 2, 3].map(|i| sample.accepted[i].excess(actual[i]));
            let channel = (1..4).fold(0, |worst, i| if excesses[i] > excesses[worst] { i } else { worst });
            let reference = target.decode(sample.reference);
            let error = (0..4).map(|i| Range::exactly(reference[i]).excess(actual[i])).fold(0.0, f32::max);
            let verdict = |outcome| Verdict { outcome, sample, channel, excess: excesses[channel], error };
            if self.is_open() || way.takes_any_color() {
                return verdict(Outcome::Undecided);
            } else if excesses[channel] == 0.0 {
                return verdict(if way.takes_any_factor { Outcome::Undecided } else { Outcome::Pass });
            } else if nearest.is_none_or(|nearest| excesses[channel] < nearest.excess) {
                nearest = Some(verdict(if pixel == target.background() { Outcome::NotDrawn } else { Outcome::Fail }));
            }
        }
        let nearest = nearest.expect("a candidate has at least one sample");
        let may_be_missed = || {
            self.coverage.as_ref().is_some_and(|coverage| !coverage.is_sure(at))
                || self.usual.bounded.iter().any(|pipeline| pipeline.may_miss(self.likeliest(at), at))
        };
        match nearest.outcome {
            Outcome::NotDrawn if may_be_missed() => Verdict { outcome: Outcome::Undecided, ..nearest },
            _ => nearest,
        }
    }

    /// The values on the way to a pixel, under the setting's own quirks.
    pub fn steps(&self, at: [u32; 2]) -> Steps {
        let reference = self.usual.reference.shade(self.likeliest(at), at);
        let bounded: Vec<_> =
            self.usual.bounded.iter().map(|pipeline| pipeline.shade(self.likeliest(at), at)).collect();
        let step = |reference: f32, pick: &dyn Fn(&Shaded<Interval>) -> Option<Interval>| Step {
            reference,
            accepted: bounded.iter().filter_map(pick).map(Range::of).fold(Range::exactly(reference), Range::hull),
        };
        Steps {
            source: self.draw.source(),
            distance: reference.distance.map(|distance| step(distance, &|shaded| shaded.distance)),
            factor: reference.factor.map(|factor| step(factor, &|shaded| shaded.factor)),
            unfogged: [0, 1, 2, 3].map(|i| step(reference.unfogged[i], &|shaded| Some(shaded.unfogged[i]))),
            color: [0, 1, 2, 3].map(|i| step(reference.color[i], &|shaded| Some(shaded.color[i]))),
        }
    }

    fn other_candidates(&self) -> Vec<Candidate<'a>> {
        other_answers(self.setting.quirks, self.usual.trail.asked, |quirks| {
            let candidate = Candidate::new(self.draw, &self.setting, quirks);
            let asked = candidate.trail.asked;
            (candidate, asked)
        })
    }
}
