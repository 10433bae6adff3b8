//! Fixed-function lighting: for each vertex, in eye space.

use std::array::from_fn;

use super::normal::{self, Normal};
use super::trail::Trail;
use super::transform::{Chain, Placed, Vector, add, blended, dot, normalize, scale, tweened};
use crate::bounds::{LARGEST_POWER, LONGEST_NORMAL};
use crate::forks::Forks;
use crate::number::Number;
use crate::scene::{ColorSource, Draw, Light, LightType, Lighting, Vertex};
use crate::{Quirk, Rule};

/// A light with its position and direction in eye space.
struct EyeLight<'a, N> {
    light: &'a Light,
    position: Vector<N>,
    /// Of unit length, and against the light's direction.
    backwards: Vector<N>,
}

/// How strongly one light's ambient, diffuse and specular colours count at a vertex.
type Strengths<N> = [N; 3];

/// The lit diffuse and specular colour of each vertex.
pub fn light<N: Number>(draw: Draw, placed: &[Placed<N>], trail: &mut Trail, forks: &mut Forks) -> Vec<[[N; 4]; 2]> {
    trail.meet(Rule::LitColor);
    trail.meet(Rule::LightSpace);
    let (bounds, given, vertices) = (trail.bounds, &draw.state.lighting.lights, &draw.geometry.vertices);
    let to_vertex_unit = |[x, y, z, _]: [N; 4]| [x, y, z].map(|part| part.on(bounds.vertex));
    let view = Chain::new(&[draw.state.transforms.view], bounds.transform);
    let given_as = |vector: [f32; 3]| vector.map(|part| N::new(part, bounds.transform));
    let to_eye = |light| EyeLight {
        light,
        position: to_vertex_unit(view.apply(given_as(light.position), 1.0)),
        backwards: normalize(to_vertex_unit(view.apply(given_as(light.direction), 0.0))).map(|part| -part),
    };
    let lights: Vec<_> = given.iter().filter(|light| has_effect(light, trail)).map(to_eye).collect();
    let uses_normals = !given.is_empty() && vertices[0].normal.is_some();
    let normal_matrices = if uses_normals { normal::matrices(draw, trail) } else { Vec::new() };

    let mut colors = Vec::new();
    for (vertex, placed) in vertices.iter().zip(placed) {
        let mut strengths = Vec::new();
        if !lights.is_empty() {
            let surface =
                Surface { vertex, placed, normal: normal::in_eye_space(draw, vertex, &normal_matrices, trail) };
            strengths.extend(lights.iter().map(|light| light.strengths(draw, &surface, trail, forks)));
        }
        colors.push(combine(draw, vertex, &lights, &strengths, trail));
    }
    colors
}

fn has_effect(light: &Light, trail: &mut Trail) -> bool {
    let is_ignored = light.check().is_err() && trail.has(Quirk::IgnoredLight);
    !(is_ignored || (light.has_far_range() && trail.has(Quirk::IgnoredFarLight)))
}

/// A vertex as the lights see it.
struct Surface<'a, N> {
    vertex: &'a Vertex,
    placed: &'a Placed<N>,
    normal: Normal<N>,
}

impl<N: Number> Surface<'_, N> {
    fn to_eye(&self, trail: &mut Trail) -> Vector<N> {
        self.placed.eye_point(trail).map(|part| -part.on(trail.bounds.vertex))
    }
}

impl<N: Number> EyeLight<'_, N> {
    fn strengths(&self, draw: Draw, surface: &Surface<N>, trail: &mut Trail, forks: &mut Forks) -> Strengths<N> {
        let (states, has_highlight) = (&draw.state.lighting, draw.state.blend.specular_enable);
        let zero = N::new(0.0, trail.bounds.vertex);
        if self.light.kind != LightType::Point {
            trail.expect_finite(&self.backwards, "a light's direction", "overflows in eye space, or is zero there");
        }
        let (to_light, mut strength) = if trail.when(self.light.kind == LightType::Directional, Rule::Directional) {
            (self.backwards, zero.like(1.0))
        } else {
            trail.meet(Rule::Attenuation);
            trail.meet(Rule::LightRange);
            let offset = add(self.position, surface.to_eye(trail));
            let to_light = normalize(offset);
            trail.expect_finite(&to_light, "a light's position", "is that of a vertex, or overflows in eye space");
            (to_light, self.distance(draw, surface, offset, trail).attenuation(&self.light.attenuation(), forks))
        };
        if trail.when(self.light.kind == LightType::Spot, Rule::Cone) {
            strength = strength * dot(self.backwards, to_light).spot_factor(&self.light.spot(), forks);
        }
        trail.when(self.light.ambient != [0.0; 4], Rule::LightAmbient);
        trail.when(has_highlight, Rule::Specular);

        let normal = surface.normal.vector;
        let facing = dot(normal, to_light);
        if let Some(rule) = surface.normal.doubt {
            let longest = zero.like(if states.normalize_normals { 1.0 } else { LONGEST_NORMAL });
            let [diffuse, highlight] =
                [facing.saturate(), zero].map(|share| trail.widen(share.or(zero), longest, rule));
            return scale([zero.like(1.0), diffuse, highlight], strength);
        }
        let mut highlight = zero;
        if has_highlight && forks.is_above(facing.ends(), zero.ends()) {
            let to_viewer = match states.local_viewer {
                true => normalize(surface.to_eye(trail)),
                false => [zero, zero, zero.like(-1.0)],
            };
            let halfway = normalize(add(to_light, to_viewer));
            trail.expect_finite(&halfway, "a vertex", "lies at the eye, or exactly between the eye and a light");
            highlight = specular(dot(normal, halfway), states.material.power, trail, forks);
        }
        scale([zero.like(1.0), cosine(facing, Quirk::CappedDiffuse, trail), highlight], strength)
    }

    /// How far the light is from the vertex. `offset` leads there in eye space.
    fn distance(&self, draw: Draw, surface: &Surface<N>, offset: Vector<N>, trail: &mut Trail) -> N {
        let transforms = &draw.state.transforms;
        if normal::is_rigid(&transforms.view) || !trail.has(Quirk::WorldUnits) {
            return N::length(offset);
        }
        let bounds = trail.bounds;
        let to_world: Vec<_> = transforms.worlds().map(|world| Chain::<N>::new(&[world], bounds.transform)).collect();
        let position = tweened(draw, surface.vertex.position, surface.vertex.second_position, bounds.transform);
        let in_world = blended(surface.vertex, &to_world, |chain| chain.apply(position, 1.0));
        N::length(from_fn(|i| N::new(self.light.position[i], bounds.vertex) - in_world[i].on(bounds.vertex)))
    }
}

/// A normal's dot product as a share of the light: not below 0, and not above 1 on a driver with the `cap`.
fn cosine<N: Number>(product: N, cap: Quirk, trail: &mut Trail) -> N {
    let is_capped = product.ends()[1] > 1.0 && trail.has(cap);
    product.limit(0.0, if is_capped { 1.0 } else { f32::INFINITY })
}

/// The highlight of a light in front of the surface, where N.H is `alignment`.
fn specular<N: Number>(alignment: N, power: f32, trail: &mut Trail, forks: &mut Forks) -> N {
    let is_aligned = forks.is_above(alignment.ends(), [0.0; 2]);
    let highlight = match is_aligned {
        true => cosine(alignment, Quirk::CappedSpecular, trail).pow(power).give_or_take(trail.bounds.lit),
        false => alignment.like(0.0),
    };
    let is_odd = if power == 0.0 { trail.is_on_cpu || !is_aligned } else { !(0.0..LARGEST_POWER).contains(&power) };
    match is_odd {
        true if power > 0.0 => {
            let capped = alignment.limit(0.0, f32::INFINITY).pow(LARGEST_POWER - 1.0);
            trail.widen(highlight, capped, Rule::OddPower)
        }
        true => trail.or_any_share(highlight, Rule::OddPower),
        false => highlight,
    }
}

/// Multiplies the lights' colours by the material's, and adds them up.
fn combine<N: Number>(
    draw: Draw,
    vertex: &Vertex,
    lights: &[EyeLight<N>],
    strengths: &[Strengths<N>],
    trail: &mut Trail,
) -> [[N; 4]; 2] {
    #[rustfmt::skip]
    let states @ Lighting { enable: _, lights: _, material, ambient, local_viewer: _, normalize_normals: _,
        color_vertex: _, diffuse_source, specular_source, ambient_source, emissive_source } = &draw.state.lighting;
    let zero = N::new(0.0, trail.bounds.vertex);
    let global_ambient = zero.unpack(*ambient);
    let mut surface = |&source, of_material: [f32; 4]| {
        trail.when(source != ColorSource::Material, Rule::ColorSource);
        let of_vertex = states.vertex_color(source, vertex);
        of_vertex.map_or(of_material.map(|value| zero.like(value)), |color| zero.unpack(color))
    };
    let ambient = surface(ambient_source, material.ambient);
    let diffuse = surface(diffuse_source, material.diffuse);
    let specular = surface(specular_source, material.specular);
    let emissive = surface(emissive_source, material.emissive);

    // One term a light: `part` is 0 for ambient, 1 for diffuse and 2 for specular.
    let terms = |part: usize, surface: [N; 4], channel: usize| {
        lights.iter().zip(strengths).map(move |(EyeLight { light, .. }, strengths)| {
            let color = [light.ambient, light.diffuse, light.specular][part];
            zero.like(color[channel]) * strengths[part] * surface[channel]
        })
    };
    let total = |terms: &mut dyn Iterator<Item = N>| N::sum(&terms.chain([zero]).collect::<Vec<_>>());
    let lit_diffuse: [N; 4] = from_fn(|channel| match channel {
        3 => diffuse[3],
        _ => {
            let unlit = [emissive[channel], global_ambient[channel] * ambient[channel]];
            total(&mut unlit.into_iter().chain(terms(0, ambient, channel)).chain(terms(1, diffuse, channel)))
        }
    });
    let lit_specular: [N; 4] = from_fn(|channel| total(&mut terms(2, specular, channel)));
    trail.expect_finite(&lit_diffuse, "a light's diffuse or ambient term", "overflows");
    if draw.state.blend.specular_enable {
        trail.expect_finite(&lit_specular[..3], "a light's specular term", "overflows");
    }
    [lit_diffuse, lit_specular].map(|color| color.map(N::saturate))
}
