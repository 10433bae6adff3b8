//! Fixed-function lighting: for each vertex, in eye space.

use std::array::from_fn;

use super::transform::{Chain, Placed, Vector, add, blended, dot, normalize, scale, worlds};
use super::{Trail, unpack};
use crate::forks::Forks;
use crate::number::Number;
use crate::scene::{ColorSource, Light, LightType, Vertex};
use crate::{Quirk, Rule, Scene};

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
pub fn light<N: Number>(scene: &Scene, placed: &[Placed<N>], trail: &mut Trail, forks: &mut Forks) -> Vec<[[N; 4]; 2]> {
    trail.meet(Rule::LitColor);
    trail.meet(Rule::LightSpace);
    let bounds = trail.bounds;
    let to_vertex_unit = |[x, y, z, _]: [N; 4]| [x, y, z].map(|part| part.on(bounds.vertex));
    let view = Chain::new(&[scene.view], bounds.transform);
    let to_eye = |light| EyeLight {
        light,
        position: to_vertex_unit(view.apply(light.position, 1.0)),
        backwards: normalize(to_vertex_unit(view.apply(light.direction, 0.0))).map(|part| -part),
    };
    let has_effect = |light: &&Light| light.is_valid() || !trail.has(Quirk::IgnoredLight);
    let lights: Vec<_> = scene.lighting.lights.iter().filter(has_effect).map(to_eye).collect();
    let normal_matrices: Vec<_> =
        worlds(scene).map(|world| Chain::<N>::new(&[world, scene.view], bounds.transform).normal_matrix()).collect();

    let lit = |(vertex, placed): (&Vertex, &Placed<N>)| {
        let normal = vertex.normal.map_or([N::new(0.0, bounds.vertex); 3], |normal| {
            let normal = normal.map(|part| N::new(part, bounds.transform));
            let transform = |matrix: &[Vector<N>; 3]| from_fn(|column| dot(normal, matrix.map(|row| row[column])));
            let normal = blended(vertex, &normal_matrices, transform).map(|part| part.on(bounds.vertex));
            if scene.lighting.normalize_normals { normalize(normal) } else { normal }
        });
        let strengths: Vec<_> =
            lights.iter().map(|light| light.strengths(scene, placed, normal, trail, forks)).collect();
        combine(scene, vertex, &lights, &strengths, trail)
    };
    scene.vertices.iter().zip(placed).map(lit).collect()
}

impl<N: Number> EyeLight<'_, N> {
    fn strengths(
        &self,
        scene: &Scene,
        vertex: &Placed<N>,
        normal: Vector<N>,
        trail: &mut Trail,
        forks: &mut Forks,
    ) -> Strengths<N> {
        let bounds = trail.bounds;
        let zero = N::new(0.0, bounds.vertex);
        let to_eye = |trail: &mut Trail| vertex.eye_point(trail).map(|part| -part.on(bounds.vertex));
        let (to_light, mut strength) = if trail.when(self.light.kind == LightType::Directional, Rule::Directional) {
            (self.backwards, zero.like(1.0))
        } else {
            trail.meet(Rule::Attenuation);
            trail.meet(Rule::LightRange);
            let offset = add(self.position, to_eye(trail));
            (normalize(offset), N::length(offset).attenuation(&self.light.attenuation(), forks))
        };
        if trail.when(self.light.kind == LightType::Spot, Rule::Cone) {
            strength = strength * dot(self.backwards, to_light).spot_factor(&self.light.spot(), forks);
        }
        trail.when(self.light.ambient != [0.0; 4], Rule::LightAmbient);

        let facing = dot(normal, to_light);
        let mut highlight = zero;
        if trail.when(scene.specular_enable, Rule::Specular) && forks.is_above(facing.ends(), zero.ends()) {
            let to_viewer = match scene.lighting.local_viewer {
                true => normalize(to_eye(trail)),
                false => [zero, zero, zero.like(-1.0)],
            };
            let alignment = dot(normal, normalize(add(to_light, to_viewer)));
            if forks.is_above(alignment.ends(), zero.ends()) {
                let power = alignment.limit(0.0, f32::INFINITY).pow(scene.lighting.material.power);
                highlight = power.give_or_take(bounds.lit);
            }
        }
        scale([zero.like(1.0), facing.limit(0.0, f32::INFINITY), highlight], strength)
    }
}

/// Multiplies the lights' colours by the material's, and adds them up.
fn combine<N: Number>(
    scene: &Scene,
    vertex: &Vertex,
    lights: &[EyeLight<N>],
    strengths: &[Strengths<N>],
    trail: &mut Trail,
) -> [[N; 4]; 2] {
    let (states, material) = (&scene.lighting, &scene.lighting.material);
    let zero = N::new(0.0, trail.bounds.vertex);
    let mut surface = |source, of_material: [f32; 4]| {
        let of_vertex = match source {
            ColorSource::Material => None,
            ColorSource::Color1 => vertex.diffuse,
            ColorSource::Color2 => vertex.specular,
        };
        trail.when(source != ColorSource::Material, Rule::ColorSource);
        let of_vertex = of_vertex.filter(|_| states.color_vertex);
        of_vertex.map_or(of_material.map(|value| zero.like(value)), |color| unpack(color, zero))
    };
    let ambient = surface(states.ambient_source, material.ambient);
    let diffuse = surface(states.diffuse_source, material.diffuse);
    let specular = surface(states.specular_source, material.specular);
    let emissive = surface(states.emissive_source, material.emissive);
    let global_ambient = unpack(states.ambient, zero);

    // One term a light: `part` is 0 for ambient, 1 for diffuse and 2 for specular.
    let terms = |part: usize, surface: [N; 4], channel: usize| {
        lights.iter().zip(strengths).map(move |(EyeLight { light, .. }, strengths)| {
            let color = [light.ambient, light.diffuse, light.specular][part];
            zero.like(color[channel]) * strengths[part] * surface[channel]
        })
    };
    let total = |terms: &mut dyn Iterator<Item = N>| N::sum(&terms.chain([zero]).collect::<Vec<_>>()).saturate();
    let lit_diffuse = from_fn(|channel| match channel {
        3 => diffuse[3].saturate(),
        _ => {
            let unlit = [emissive[channel], global_ambient[channel] * ambient[channel]];
            total(&mut unlit.into_iter().chain(terms(0, ambient, channel)).chain(terms(1, diffuse, channel)))
        }
    });
    [lit_diffuse, from_fn(|channel| total(&mut terms(2, specular, channel)))]
}
