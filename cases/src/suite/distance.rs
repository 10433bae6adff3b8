//! `fog.table.*` and `fog.vertex.*`: each formula on each kind of distance.

use fogcheck_oracle::scene::IDENTITY;
use fogcheck_oracle::{FogMode, Rule};

use super::builder::{Suite, unaltered};
use crate::dice::Dice;
use crate::stage::{Camera, Feed, Recipe, Stage};

pub fn add(suite: &mut Suite) {
    for mode in FogMode::ALL {
        table(suite, mode);
        depth(suite, mode);
        vertex(suite, mode);
        sizes(suite, mode);
    }
}

fn table(suite: &mut Suite, mode: FogMode) {
    let cameras = [
        (Camera::Identity, "z", Rule::ZDistance),
        (Camera::Ortho, "z", Rule::ZDistance),
        (Camera::Perspective, "w", Rule::WDistance),
        (Camera::Infinite, "w", Rule::WDistance),
        (Camera::ReversedZ, "w", Rule::WDistance),
        (Camera::Scaled, "w", Rule::WDistance),
    ];
    let feeds = [(Feed::Fixed, "", "fixed-function"), (Feed::Rhw, ".rhw", "XYZRHW"), (Feed::VS, ".vs", "shaded")];
    for (camera, distance, rule) in cameras {
        for (feed, suffix, vertices) in feeds {
            let (mode_name, camera_name) = (mode.name(), camera.name());
            let description =
                format!("Table fog ({mode_name}) takes {distance} for {vertices} vertices, projection: {camera_name}.");
            let name = format!("fog.table.{distance}.{mode_name}.{camera_name}{suffix}");
            suite.add(&name, rule, &description, Recipe::table(mode).seen(camera).fed(feed), unaltered);
        }
    }
}

/// Z fog where the device depth is not simply the vertex's z.
fn depth(suite: &mut Suite, mode: FogMode) {
    let name = |what: &str| format!("fog.table.z.{}.{what}", mode.name());
    let ortho = Recipe::table(mode).seen(Camera::Ortho);
    for (feed, suffix) in [(Feed::Rhw, "rhw"), (Feed::VS, "vs")] {
        let description = "The vertices bring a w of their own, but the projection is affine, so fog still takes Z.";
        suite.add(
            &name(&format!("own-w.{suffix}")),
            Rule::ZDistance,
            description,
            Recipe::table(mode).fed(feed),
            |stage, dice| {
                stage.transforms().projection = IDENTITY;
                stage.fit_fog(dice);
            },
        );
    }
    let description = "The view matrix scales w, which Z fog divides out.";
    suite.add(&name("eye-w"), Rule::ZDistance, description, ortho, scale_eye_w);
    let description = "Z fog works without ZENABLE.";
    suite.add(&name("z-disabled"), Rule::ZDistance, description, ortho.fed(Feed::Rhw), |stage, _| {
        stage.scene.state.raster.z_enable = false;
    });
    suite.add(&name("rhw-zero"), Rule::ZDistance, "Z fog works with an rhw of 0.", ortho.fed(Feed::Rhw), |stage, _| {
        let first = stage.scene.geometry.vertices[0].diffuse;
        stage.each_vertex(|vertex| (vertex.w, vertex.diffuse) = (0.0, first));
        stage.scene.state.raster.clipping = false;
    });
    for (feed, suffix) in [(Feed::Fixed, ""), (Feed::Rhw, ".rhw"), (Feed::VS, ".vs")] {
        let description = "Z fog includes the bias.";
        suite.add(&name(&format!("bias{suffix}")), Rule::DepthBias, description, ortho.fed(feed), |stage, dice| {
            stage.scene.state.raster.depth_bias = dice.magnitude(0.002, 0.1);
            stage.fit_fog(dice);
        });
    }
    let description = "A bias may take the depth past 1.";
    suite.add(&name("bias-past-one"), Rule::DepthBias, description, ortho.seen(Camera::Identity), |stage, dice| {
        stage.scene.state.raster.depth_bias = dice.between(0.5, 0.9);
        stage.fit_fog(dice);
    });
    let description = "W fog leaves the depth bias out.";
    let name = format!("fog.table.w.{}.bias", mode.name());
    suite.add(&name, Rule::WDistance, description, Recipe::table(mode), |stage, dice| {
        stage.scene.state.raster.depth_bias = dice.magnitude(0.002, 0.1)
    });
}

/// Scales all of eye space, w included, which leaves the picture as it was.
pub fn scale_eye_w(stage: &mut Stage, dice: &mut Dice) {
    let scale = dice.pick(&[2.0, 0.5, 3.0, 0.7]);
    stage.transforms().view = stage.transforms().view.map(|row| row.map(|value| value * scale));
    stage.fit_fog(dice);
}

fn vertex(suite: &mut Suite, mode: FogMode) {
    let cameras = [Camera::Identity, Camera::Ortho, Camera::Mirrored, Camera::Perspective, Camera::RightHanded];
    for (range, distance, rule) in [(false, "z", Rule::EyeDistance), (true, "range", Rule::RangeDistance)] {
        let recipe = Recipe { range, ..Recipe::vertex(mode) };
        let name = |what: &str| format!("fog.vertex.{distance}.{}.{what}", mode.name());
        for camera in cameras {
            let description =
                format!("Vertex fog ({}) takes the eye {distance}, projection: {}.", mode.name(), camera.name());
            suite.add(&name(camera.name()), rule, &description, recipe.seen(camera), unaltered);
        }
        let blended = "Vertex fog measures the position after vertex blending.";
        suite.add(&name("blended"), Rule::VertexBlend, blended, recipe.fed(Feed::Blended), unaltered);
        let processed = "ProcessVertices works out vertex fog.";
        suite.add(&name("processed"), Rule::ProcessVertices, processed, recipe.fed(Feed::Processed), unaltered);
    }
    let (recipe, name) = (Recipe::vertex(mode), |what: &str| format!("fog.vertex.z.{}.{what}", mode.name()));
    let description = "Eye z is not divided by eye w.";
    suite.add(&name("eye-w"), Rule::EyeDistance, description, recipe.seen(Camera::Ortho), scale_eye_w);
    let xyzw = recipe.seen(Camera::Identity).fed(Feed::Xyzw);
    suite.add(&name("input-w"), Rule::InputW, "A position's own w has no effect.", xyzw, |stage, dice| {
        // Only the shift in z multiplies w, so a driver that uses w draws in much the same place.
        let shift = dice.between(0.1, 0.5);
        stage.transforms().world[3][2] = shift;
        stage.each_vertex(|vertex| {
            (vertex.position[2], vertex.w) = (vertex.position[2] - shift, dice.between(1.02, 1.1))
        });
    });
}

/// Each formula at distances from microscopic to astronomical.
fn sizes(suite: &mut Suite, mode: FogMode) {
    let rule = match mode {
        FogMode::Linear => Rule::Linear,
        FogMode::Exp => Rule::Exp,
        FogMode::Exp2 => Rule::Exp2,
    };
    for (band, size) in [("tiny", [1e-5, 1e-2]), ("small", [1e-2, 10.0]), ("game", [10.0, 1e5]), ("huge", [1e5, 1e9])] {
        for (stage, recipe) in [("table.w", Recipe::table(mode)), ("vertex.z", Recipe::vertex(mode))] {
            let description =
                format!("The {} formula holds for distances of {:e} to {:e}.", mode.name(), size[0], size[1]);
            let name = format!("fog.{stage}.{}.size.{band}", mode.name());
            suite.add(&name, rule, &description, Recipe { size, ..recipe }, unaltered);
        }
    }
}
