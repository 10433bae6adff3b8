//! Lights, materials and normals for a [`Stage`], aimed at its first vertex.

use fogcheck_oracle::scene::{ColorSource, Light, LightType, Lighting, Material};

use crate::dice::Dice;
use crate::geometry::{Point, along, half_cosine, length, scaled, tilted, unit};
use crate::stage::Stage;

impl Stage {
    /// The direction in eye space that normals and lights gather around: back towards the viewer.
    fn front(&self) -> Point {
        [0.0, 0.0, -self.corners[0].eye[2].signum()]
    }

    /// Turns lighting on, with normals, a diffuse material and no light yet.
    pub fn enable_lighting(&mut self, dice: &mut Dice) {
        let front = self.front();
        for vertex in &mut self.scene.geometry.vertices {
            let normal = tilted(front, dice.between(0.99, 0.999), dice);
            vertex.normal = Some(self.world.normal_before(self.view.normal_before(normal)));
        }
        self.scene.state.lighting = Lighting {
            material: Material { diffuse: dice.channels(0.5, 1.0), ..Material::default() },
            diffuse_source: ColorSource::Material,
            specular_source: ColorSource::Material,
            ..Lighting::default()
        };
    }

    /// Adds a diffuse light that reaches the first vertex at part strength; a spot light does so on its ramp.
    pub fn add_light(&mut self, kind: LightType, dice: &mut Dice) -> &mut Light {
        let to_light = tilted(self.front(), dice.between(0.6, 0.98), dice);
        let distance = self.size * dice.magnitude(0.7, 4.0);
        let shares = [(); 3].map(|()| dice.between(0.35, 0.9));
        let theta = dice.between(0.2, 1.3);
        let light = Light {
            kind,
            diffuse: dice.channels(0.5, 1.0),
            position: self.view.point_before(along(self.corners[0].eye, to_light, distance)),
            direction: self.view.direction_before(scaled(to_light, -1.0)),
            range: distance * dice.between(3.0, 20.0),
            falloff: dice.magnitude(0.4, 2.5),
            att0: shares[0],
            att1: shares[1] / distance,
            att2: shares[2] / (distance * distance),
            theta,
            phi: theta + dice.between(0.5, 1.6),
            ..Light::default()
        };
        self.scene.state.lighting.lights.push(light);
        if kind == LightType::Spot {
            self.aim_spot(dice.between(0.3, 0.9), dice);
        }
        self.light()
    }

    /// The light that was added last.
    pub fn light(&mut self) -> &mut Light {
        self.scene.state.lighting.lights.last_mut().expect("the case adds a light first")
    }

    /// From the last light to the first vertex, in world space.
    pub fn ray_from_light(&mut self) -> Point {
        along(self.view.point_before(self.corners[0].eye), self.light().position, -1.0)
    }

    /// How far the last light is from the first vertex.
    pub fn light_distance(&mut self) -> f32 {
        length(self.ray_from_light())
    }

    /// Turns the last light so that the first vertex lies at `share` of the way from the outer cone to the inner.
    pub fn aim_spot(&mut self, share: f32, dice: &mut Dice) {
        let [inner, outer] = [self.light().theta, self.light().phi].map(half_cosine);
        self.aim_spot_at(outer + share * (inner - outer), dice);
    }

    /// Turns the last light so that the first vertex has this rho.
    pub fn aim_spot_at(&mut self, rho: f32, dice: &mut Dice) {
        self.light().direction = tilted(unit(self.ray_from_light()), rho.clamp(-1.0, 1.0), dice);
    }

    /// Gives the material and every light a specular colour, and turns the highlight on.
    pub fn add_highlight(&mut self, dice: &mut Dice) {
        let lighting = &mut self.scene.state.lighting;
        lighting.material.specular = dice.channels(0.2, 0.5);
        lighting.material.diffuse = dice.channels(0.1, 0.4);
        lighting.material.power = dice.magnitude(0.5, 20.0);
        lighting.lights.iter_mut().for_each(|light| light.specular = dice.channels(0.5, 1.0));
        self.scene.state.blend.specular_enable = true;
    }

    /// Gives the material and every light an ambient colour.
    pub fn add_ambient(&mut self, dice: &mut Dice) {
        let lighting = &mut self.scene.state.lighting;
        lighting.material.ambient = dice.channels(0.2, 0.5);
        lighting.lights.iter_mut().for_each(|light| light.ambient = dice.channels(0.3, 0.8));
    }
}
