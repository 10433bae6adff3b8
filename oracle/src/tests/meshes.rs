//! Several primitives, clipping, the depth range, and vertices that blend or tween.

use super::refusals::assert_refused;
use super::{CENTRE, assert_red, point, primitive, translation, wall};
use crate::FogMode::Linear;
use crate::scene::{AlphaBlend, Argb, FillMode, IDENTITY, Rect, Topology, VertexType};
use crate::{Expectation, FogMode, Outcome, Quirk, Scene, Setting};

/// Five vertices on the screen, each with its own grey: 0.2 times its number, from 1.
fn mesh(topology: Topology, places: [[f32; 2]; 5]) -> Scene {
    let scene = primitive(&places.map(|[x, y]| [x, y, 0.5])).pretransformed();
    scene.each(|vertex, index| vertex.diffuse = Some(Argb(0x33_3333 * (index as u32 + 1)))).with(|it| {
        (it.geometry.topology, it.state.fog.enable, it.state.raster.flat_shading) = (topology, false, true);
    })
}

const LADDER: [[f32; 2]; 5] = [[0.0, 0.0], [0.0, 20.0], [20.0, 0.0], [20.0, 20.0], [40.0, 0.0]];
const ARC: [[f32; 2]; 5] = [[0.0, 0.0], [30.0, 0.0], [30.0, 15.0], [15.0, 30.0], [0.0, 30.0]];

/// The number of the vertex whose grey the pixel has.
fn shown(scene: &Scene, [x, y]: [u32; 2]) -> u32 {
    let scene = Scene { samples: Some(Rect { x, y, width: 1, height: 1 }), ..scene.clone() };
    assert_eq!(scene.check(), Ok(()));
    (f32::from_bits(Expectation::new(&scene, Setting::default()).sample([x, y]).reference[0]) * 5.0).round() as u32 - 1
}

#[test]
fn flat_shading_takes_each_primitives_provoking_vertex() {
    let each = |scene: Scene, places: &[[u32; 2]]| Vec::from_iter(places.iter().map(|&at| shown(&scene, at)));
    assert_eq!(each(mesh(Topology::TriangleStrip, LADDER), &[[5, 5], [15, 15], [25, 5]]), [0, 1, 2]);
    assert_eq!(each(mesh(Topology::TriangleFan, ARC), &[[25, 5], [15, 15], [5, 25]]), [1, 2, 3]);
    assert_eq!(each(mesh(Topology::LineStrip, LADDER), &[[0, 10], [10, 10], [20, 10], [30, 10]]), [0, 1, 2, 3]);
    assert_eq!(each(mesh(Topology::PointList, LADDER), &[[0, 20], [40, 0]]), [1, 4]);
    let indexed = |topology, indices: &[u16]| mesh(topology, LADDER).with(|it| it.geometry.indices = indices.into());
    assert_eq!(each(indexed(Topology::TriangleList, &[1, 0, 2, 4, 3, 2]), &[[5, 5], [25, 5]]), [1, 4]);
    assert_eq!(each(indexed(Topology::LineList, &[1, 0, 3, 2]), &[[0, 10], [20, 10]]), [1, 3]);
    // The later of two is seen.
    assert_eq!(each(indexed(Topology::TriangleList, &[0, 1, 2, 2, 1, 0]), &[[5, 5]]), [2]);
}

#[test]
fn a_fill_mode_draws_edges_or_corners() {
    let filled = |mode| {
        mesh(Topology::TriangleStrip, LADDER)
            .with(|it| (it.state.raster.fill_mode, it.state.raster.flat_shading) = (mode, false))
    };
    assert_eq!([[20, 20], [40, 0]].map(|at| shown(&filled(FillMode::Point), at)), [3, 4]);
    assert_eq!([[10, 0], [30, 0], [10, 20]].map(|at| shown(&filled(FillMode::Wireframe), at)), [1, 3, 2]);
    let on_edge = Scene { samples: Some(Rect { x: 10, y: 0, width: 1, height: 1 }), ..filled(FillMode::Wireframe) };
    assert_refused(on_edge.clone(), "clear of its edges", &[|s| s.samples.as_mut().unwrap().y = 4]);
    assert_refused(on_edge.clone(), "needs triangles", &[|s| s.geometry.topology = Topology::LineStrip]);
    assert_refused(on_edge, "is not known", &[|s| s.state.raster.flat_shading = true]);
}

#[test]
fn a_pixel_on_a_seam_may_show_either_triangle_or_none() {
    let scene =
        Scene { samples: Some(Rect { x: 10, y: 10, width: 1, height: 1 }), ..mesh(Topology::TriangleStrip, LADDER) };
    let judge = |at, pixel| Expectation::new(&scene, Setting::default()).judge(at, pixel).outcome;
    let [first, second, third] = [0.2f32, 0.4, 0.6].map(|grey| [grey, grey, grey, 0.0].map(f32::to_bits));
    assert_eq!([first, second, third].map(|grey| judge([10, 10], grey)), [Outcome::Pass, Outcome::Pass, Outcome::Fail]);
    assert_eq!([judge([9, 10], second), judge([11, 10], first)], [Outcome::Fail; 2]);
    let background = scene.state.target.background();
    assert_eq!([judge([10, 10], background), judge([9, 10], background)], [Outcome::Undecided, Outcome::NotDrawn]);
    assert_refused(scene.clone(), "one primitive alone", &[|s| s.state.blend.alpha_blend = Some(AlphaBlend::Add)]);
    assert_refused(
        scene,
        "clear of its edges",
        &[|s| s.samples.as_mut().unwrap().y = 20, |s| s.samples.as_mut().unwrap().x = 30],
    );
}

#[test]
fn indices_and_sizes_have_limits() {
    let scene =
        Scene { samples: Some(Rect { x: 5, y: 5, width: 1, height: 1 }), ..mesh(Topology::TriangleStrip, LADDER) };
    let indexed = scene.with(|it| it.geometry.indices = [vec![4; 1021], vec![0, 1, 2]].concat());
    assert_refused(indexed.clone(), "at most 1,024", &[|s| s.geometry.indices.push(0)]);
    assert_refused(indexed.clone(), "that of a vertex", &[|s| s.geometry.indices[0] = 5]);
    assert_refused(indexed.clone(), "no indexed draw of points", &[|s| s.geometry.topology = Topology::PointList]);
    let enlarge =
        |it: &mut Scene| (it.state.viewport.width, it.samples) = (65, Some(Rect { x: 0, y: 0, width: 65, height: 64 }));
    assert_refused(indexed, "samples times primitives", &[enlarge]);
    let flood = |it: &mut Scene| (it.state.viewport.width, it.state.viewport.height) = (1025, 1024);
    let large = wall(0.5).with(flood).with(|it| it.samples = Some(it.state.viewport));
    assert!(large.validate().is_err_and(|error| error.to_string().contains("1,048,576")));
}

#[test]
fn a_ground_plane_that_reaches_behind_the_eye_is_fogged_by_its_distance() {
    // The plane z = 4 + 2 y, which the middle of the screen sees at a distance of 4.
    let ground = primitive(&[[-9.0, 2.0, 8.0], [9.0, 2.0, 8.0], [0.0, -5.0, -6.0]]).in_perspective();
    let ground = ground.table_fog(Linear).between(0.0, 16.0);
    assert_red(&ground, &[], 0.75);
    assert_refused(ground.clone(), "positive w", &[|s| s.programs.process_vertices = true]);
    assert_refused(
        ground,
        "near and the far plane",
        &[|s| s.samples = Some(Rect { x: 32, y: 60, width: 1, height: 1 })],
    );
}

#[test]
fn z_fog_takes_the_depth_within_the_viewports_range() {
    let in_range = |scene: Scene| scene.table_fog(Linear).with(|it| it.state.raster.depth_range = [0.25, 0.75]);
    assert_red(&in_range(wall(0.25)), &[], 0.625);
    assert_red(&in_range(wall(0.25)), &[Quirk::ClipZ], 0.75);
    assert_red(&in_range(wall(0.25)), &[Quirk::ClipZ, Quirk::RangedClipZ], 0.625);
    let placed = in_range(point([32.0, 32.0, 0.375]).pretransformed());
    assert_red(&placed, &[], 0.625);
    assert_red(&placed, &[Quirk::ClipZ, Quirk::RangedClipZ], 0.5625);
    assert_refused(placed.clone(), "within the depth_range", &[|s| s.geometry.vertices[0].position[2] = 0.2]);
    let ranges: [fn(&mut Scene); 3] = [
        |s| s.state.raster.depth_range[0] = -0.1,
        |s| s.state.raster.depth_range[1] = 1.1,
        |s| s.state.raster.depth_range = [0.375; 2],
    ];
    assert_refused(placed, "must rise", &ranges);
}

fn under_four_worlds() -> Scene {
    point([0.0; 3]).vertex_fog(Linear).with(|it| {
        let transforms = &mut it.state.transforms;
        let [first, second, third, fourth] = [0.1, 0.2, 0.4, 0.8].map(|z| translation([0.0, 0.0, z]));
        (transforms.world, transforms.second_world, transforms.more_worlds) =
            (first, Some(second), vec![third, fourth]);
    })
}

#[test]
fn weights_and_indices_choose_among_four_worlds() {
    let weighed = under_four_worlds()
        .each(|v, _| (v.weight, v.second_weight, v.third_weight) = (Some(0.4), Some(0.3), Some(0.2)));
    assert_red(&weighed, &[], 0.74);
    assert_refused(
        weighed.clone(),
        "second_weight needs",
        &[|s| s.geometry.vertices[0].weight = None, |s| s.geometry.vertices[0].second_weight = None],
    );
    assert_refused(weighed.clone(), "needs second_world", &[|s| s.state.transforms.second_world = None]);
    assert_refused(weighed, "at most four", &[|s| s.state.transforms.more_worlds.push(IDENTITY)]);
    let indexed = under_four_worlds().each(|vertex, _| vertex.indices = Some([3, 1, 0, 0]));
    assert_red(&indexed, &[], 0.2);
    assert_red(&indexed.clone().each(|vertex, _| vertex.weight = Some(0.5)), &[], 0.5);
    assert_refused(indexed, "must name world matrices", &[|s| s.state.transforms.more_worlds.truncate(1)]);
}

#[test]
fn a_tweened_vertex_lies_between_its_positions() {
    let tweened =
        point([0.0, 0.0, 0.2]).vertex_fog(Linear).each(|vertex, _| vertex.second_position = Some([0.0, 0.0, 0.6]));
    let tweened = tweened.with(|it| it.state.transforms.tween_factor = Some(0.25));
    assert_red(&tweened, &[], 0.7);
    assert_refused(tweened.clone(), "go together", &[|s| s.state.transforms.tween_factor = None]);
    let normals: [fn(&mut Scene); 2] =
        [|s| s.geometry.vertices[0].normal = Some([0.0; 3]), |s| s.geometry.vertices[0].second_normal = Some([0.0; 3])];
    assert_refused(tweened.clone(), "both normals", &normals);
    assert_refused(tweened.clone(), "not both", &[|s| s.geometry.vertices[0].indices = Some([0; 4])]);
    assert_refused(tweened.clone(), "need xyz", &[|s| s.geometry.vertex_type = VertexType::Xyzw]);
    let odd = tweened.with(|it| it.state.transforms.tween_factor = Some(f32::NAN));
    assert_eq!(Expectation::new(&odd, Setting::default()).why_undecided(CENTRE).field, "tween_factor");
}

#[test]
fn a_file_names_its_topology_only_where_the_vertices_do_not_tell() {
    for (count, usual) in [(1, Topology::PointList), (2, Topology::LineList), (6, Topology::TriangleList)] {
        for topology in Topology::ALL {
            let scene = primitive(&vec![[0.0; 3]; count]).with(|it| it.geometry.topology = topology);
            let text = serde_json::to_string(&scene).unwrap();
            assert_eq!(text.contains("topology"), topology != usual);
            assert_eq!(serde_json::from_str::<Scene>(&text).unwrap(), scene);
        }
    }
}

#[test]
fn the_fog_modes_have_direct3ds_codes() {
    let modes = [None, Some(FogMode::Exp), Some(FogMode::Exp2), Some(Linear), None];
    assert_eq!([0, 1, 2, 3, 4].map(FogMode::from_code), modes);
}
