//! Fixed-function lighting.

use std::array::from_fn;

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{ColorSource, IDENTITY, LightType, Lighting, Vertex};

use super::math::{Vec3, Vec4, dot, floats, normalized, saturate, times, with_w, xyz};
use super::{Driver, Fault};

impl Driver {
    /// The diffuse and specular colour of a vertex at `position` with `normal`, both in eye space.
    pub(super) fn light(&self, scene: &Scene, vertex: &Vertex, position: Vec3, normal: Vec3) -> [Vec4; 2] {
        #[rustfmt::skip]
        let Lighting { enable: _, ref lights, material, ambient, local_viewer, normalize_normals: _, color_vertex,
            diffuse_source, specular_source, ambient_source, emissive_source } = scene.state.lighting;
        let view = if self.has(Fault::LightSpace) { &IDENTITY } else { &scene.state.transforms.view };
        let to_viewer = if local_viewer { normalized(position.map(|part| -part)) } else { [0.0, 0.0, -1.0] };
        let (mut ambient, mut diffuse, mut specular) = (floats(ambient), [0.0; 4], [0.0; 4]);
        for light in lights {
            let mut axis = xyz(times(with_w(light.direction, 0.0), view)).map(|part| -part);
            if !self.has(Fault::DirectionNotUnit) {
                axis = normalized(axis);
            }
            let (to_light, mut strength) = if light.kind == LightType::Directional {
                (axis, 1.0)
            } else {
                let place = times(with_w(light.position, 1.0), view);
                let offset: Vec3 = from_fn(|i| place[i] - position[i]);
                (normalized(offset), self.attenuation(&light.attenuation(), dot(offset, offset).sqrt()))
            };
            if light.kind == LightType::Spot {
                strength *= self.spot_factor(&light.spot(), dot(axis, to_light));
            }
            let add = |sum: &mut Vec4, color: Vec4, share: f32| *sum = from_fn(|i| sum[i] + color[i] * share);
            let unless = |fault| if self.has(fault) { 1.0 } else { strength };
            let facing = dot(normal, to_light);
            add(&mut ambient, light.ambient, unless(Fault::AmbientUnattenuated));
            let lambert = if facing > 1.0 && self.has(Fault::DiffuseCapped) { 1.0 } else { facing.max(0.0) };
            add(&mut diffuse, light.diffuse, lambert * strength);
            if scene.state.blend.specular_enable && (facing > 0.0 || self.has(Fault::SpecularFromBehind)) {
                let alignment = dot(normal, normalized(from_fn(|i| to_light[i] + to_viewer[i])));
                if alignment > 0.0 {
                    let share = alignment.powf(material.power) * unless(Fault::SpecularUnattenuated);
                    add(&mut specular, light.specular, share);
                }
            }
        }

        let surface = |source, of_material| match (source, vertex.diffuse, vertex.specular) {
            (ColorSource::Color1, Some(color), _) | (ColorSource::Color2, _, Some(color)) if color_vertex => {
                floats(color)
            }
            _ => of_material,
        };
        let emissive = surface(emissive_source, material.emissive);
        let ambient_surface = surface(ambient_source, material.ambient);
        let diffuse_surface = surface(diffuse_source, material.diffuse);
        let specular_surface = surface(specular_source, material.specular);
        let color = from_fn(|i| ambient[i] * ambient_surface[i] + diffuse[i] * diffuse_surface[i] + emissive[i]);
        [with_w(color, diffuse_surface[3]), from_fn(|i| specular[i] * specular_surface[i])]
            .map(|color| color.map(saturate))
    }
}
