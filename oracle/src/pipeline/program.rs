//! A scene's programs in the pipeline: what they are given, and what is made of their outputs.

use std::array::from_fn;

use super::trail::Trail;
use crate::bounds::Unit;
use crate::forks::Forks;
use crate::number::Number;
use crate::scene::{Draw, MISSING_INPUT, PixelShader, Shape};
use crate::shader::{Outputs, Program, Semantic};
use crate::{Rule, Source};

/// What the vertex program wrote for one vertex.
pub struct Written<N> {
    outputs: Outputs<N>,
    unknown: N,
}

impl<N: Number> Written<N> {
    /// A component that the run did not write may be anything.
    pub fn get(&self, output: Semantic) -> [N; 4] {
        self.outputs.get(&output).unwrap_or(&[None; 4]).map(|value| value.unwrap_or(self.unknown))
    }

    pub fn has(&self, output: Semantic) -> bool {
        self.outputs.contains_key(&output)
    }
}

/// One for each vertex, or none without a vertex program.
pub fn run_on_vertices<N: Number>(draw: Draw, trail: &mut Trail, forks: &mut Forks) -> Vec<Written<N>> {
    trail.when(draw.programs.programs().next().is_some(), Rule::Shader);
    let Some(program) = &draw.programs.vertex_program else { return Vec::new() };
    let unit = trail.bounds.transform;
    let (zero, unknown) = (N::new(0.0, unit), N::new(f32::NAN, unit));
    let mut written = Vec::new();
    for vertex in &draw.geometry.vertices {
        let input = |semantic| match (semantic, vertex.diffuse, vertex.specular) {
            (Semantic::DIFFUSE, Some(color), _) | (Semantic::SPECULAR, _, Some(color)) => zero.unpack(color),
            _ => vertex.element(semantic).unwrap_or(MISSING_INPUT).map(|value| zero.like(value)),
        };
        let outputs = program.run(input, [unknown; 4], unit, forks).unwrap_or_else(|cause| {
            trail.give_up(&cause.field, cause.problem);
            Outputs::new()
        });
        written.push(Written { outputs, unknown });
    }
    for (output, components, problem) in needed_outputs(draw, program) {
        for vertex in &written {
            trail.expect_finite(&vertex.get(output)[components.clone()], "vertex_program", problem);
        }
    }
    if draw.shape() == Shape::Point && program.code.writes(Semantic::POINT_SIZE) {
        trail.give_up("vertex_program", "writes the size of a point, which the oracle does not follow");
    }
    written
}

/// The outputs that fixed function takes: each with its components, and the words for a lack of them.
fn needed_outputs(draw: Draw, program: &Program) -> Vec<(Semantic, std::ops::Range<usize>, &'static str)> {
    let mut needed = vec![(Semantic::POSITION, 0..4, "gives a vertex no defined position")];
    if draw.programs.pixel_program.is_none() {
        needed.push((Semantic::DIFFUSE, 0..4, "leaves some of oD0 undefined, and no pixel_program takes its place"));
    }
    if draw.state.blend.specular_enable && program.code.writes(Semantic::SPECULAR) {
        needed.push((Semantic::SPECULAR, 0..3, "leaves some of oD1 undefined, which specular_enable adds"));
    }
    match draw.source() {
        Source::OFog => needed.push((Semantic::FOG, 0..1, "gives a vertex no defined oFog")),
        Source::OD1 => needed.push((Semantic::SPECULAR, 3..4, "writes no oFog, and leaves oD1.w undefined")),
        _ => {}
    }
    needed
}

/// A colour as it leaves a vertex shader. Model 3 need not clamp it.
pub fn handed_on<N: Number>(draw: Draw, value: N) -> N {
    let clamped = if draw.programs.pixel_shader == Some(PixelShader::Ps30) {
        value.or(value.saturate())
    } else {
        value.saturate()
    };
    clamped.keeping_nan_of(value)
}

/// Which components of the two colours a pixel program can rely on.
pub fn known_colors(draw: Draw, color: Semantic) -> [bool; 4] {
    let (vertex, programs) = (&draw.geometry.vertices[0], draw.programs);
    if color == Semantic::DIFFUSE {
        // No vertex stage runs that would make up a missing colour.
        let is_unprocessed = draw.is_pretransformed() || (programs.process_vertices && !draw.is_lit());
        return [!is_unprocessed || vertex.diffuse.is_some(); 4];
    }
    let is_written = match &programs.vertex_program {
        Some(program) => program.code.writes(color),
        None => draw.runs_vertex_shader() && vertex.o_d1.is_some(),
    };
    // The factor may travel in the alpha.
    from_fn(|channel| is_written && (channel < 3 || !draw.source().is_fogged()))
}

/// The colour that a pixel program gives, whichever way its branches go. A device may clamp it before the fog.
pub fn run_on_pixel<N: Number>(
    program: &Program,
    input: impl Fn(Semantic) -> [N; 4],
    texel: Option<[N; 4]>,
    unit: &'static Unit,
) -> [N; 4] {
    let unknown = N::new(f32::NAN, unit);
    let run = |forks: &mut Forks| match program.run(&input, texel.unwrap_or([unknown; 4]), unit, forks) {
        Ok(outputs) => Written { outputs, unknown }.get(Semantic::DIFFUSE),
        Err(_) => [unknown; 4],
    };
    let outcomes = Forks::outcomes(run).unwrap_or_default();
    let color = outcomes.into_iter().reduce(|a, b| from_fn(|i| a[i].or(b[i]))).unwrap_or([unknown; 4]);
    let is_clamped = program.code.version().is_ps_1_x();
    color.map(
        |value| if is_clamped { value.saturate().or(value).keeping_nan_of(value) } else { value.or(value.saturate()) },
    )
}
