//! Scenes that between them use every field, chosen so that Wine draws each of them right.

use fogcheck_oracle::scene::{Path, Route};
use fogcheck_oracle::{Member, Scene};
use serde_json::{Value, json};

/// A white triangle over the whole viewport, in orange table fog, with `changes` on top.
fn scene(changes: Value, elements: Value) -> Scene {
    let merged = |mut base: Value, changes: &Value| {
        base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        base
    };
    let corner = |x: f32, y: f32| merged(json!({"position": [x, y, 0.25]}), &elements);
    let base = json!({
        "vertices": [corner(-1.0, -1.0), corner(3.0, -1.0), corner(-1.0, 3.0)],
        "fog": {"enable": true, "color": "0x00ff8010", "table_mode": "linear", "start": 0.125, "end": 0.875},
        "lighting": {"enable": false},
    });
    let scene: Scene = serde_json::from_value(merged(base, &changes)).unwrap();
    scene.check().unwrap();
    scene
}

fn moved(z: f32) -> Value {
    json!([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, z, 1]])
}

pub fn all() -> Vec<(&'static str, Scene)> {
    let blue = || json!({"diffuse": "0xa02060e0"});
    let plain = || json!({});
    let from_vertices = json!({"enable": true, "color": "0x00ff8010"});
    let vertex_fog = json!({"enable": true, "color": "0x00ff8010", "vertex_mode": "exp2", "density": 0.7});
    let outputs = json!({"diffuse": "0xa02060e0", "o_fog": 0.375, "o_d1": [0.25, 0.125, 0.0625, 0.75]});
    let lighting = json!({
        "ambient": "0x00102030", "local_viewer": false, "normalize_normals": true, "emissive_source": "color2",
        "diffuse_source": "material", "specular_source": "material", "ambient_source": "color1",
        "material": {"diffuse": [0.5, 0.4, 0.3, 0.6], "specular": [0.2, 0.3, 0.1, 0], "power": 3},
        "lights": [
            {"type": "point", "position": [0, 1, -3], "range": 50, "att0": 1, "att1": 0.25, "att2": 0.125,
             "ambient": [0.3, 0.2, 0.1, 0], "specular": [1, 1, 1, 0]},
            {"type": "spot", "position": [1, 0, -4], "range": 50, "att0": 2, "theta": 0.5, "phi": 2.5, "falloff": 2},
            {"diffuse": [0.1, 0.2, 0.3, 0]},
        ],
    });
    let lit = json!({"normal": [0, 0, -2], "diffuse": "0xa02060e0", "specular": "0x00080c10"});
    let screen = |x: f32, y: f32| json!({"position": [x, y, 0.5], "w": 0.5});
    let tinted = |x: f32, y: f32, color| json!({"position": [x, y, 0.25], "diffuse": color});
    let table = [
        ("perspective", json!({
            "target": "A32B32G32R32F", "world": moved(0.5), "view": moved(0.25),
            "projection": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1.25, 1], [0, 0, -0.625, 0]],
            "fog": {"enable": true, "color": "0x00ff8010", "table_mode": "exp", "density": 0.6},
        }), blue()),
        ("range_fog", json!({
            "target": "A16B16G16R16F", "vertex_type": "xyzw",
            "viewport": {"x": 280, "y": 40, "width": 32, "height": 32},
            "fog": {"enable": true, "color": "0x00ff8010", "vertex_mode": "linear", "end": 5, "range": true},
        }), blue()),
        ("lights", json!({"lighting": lighting, "specular_enable": true, "set_by": "recorded_block"}), lit),
        ("material_only", json!({
            "lighting": {"color_vertex": false, "material": {"diffuse": [0.5, 0.4, 0.3, 0.6]}, "lights": [{}]},
            "set_by": "captured_block",
        }), json!({"normal": [0, 0, -1], "diffuse": "0xa02060e0"})),
        ("vertex_blend", json!({"fog": vertex_fog, "second_world": moved(0.5)}),
            json!({"weight": 0.25, "diffuse": "0xff2060e0"})),
        ("flat", json!({
            "flat_shading": true, "target": "R5G6B5", "z_enable": false, "clipping": false,
            "vertices": [tinted(-1.0, -1.0, "0xff2060e0"), tinted(3.0, -1.0, "0xffffffff"), tinted(-1.0, 3.0, "0xff000000")],
        }), plain()),
        ("textured_over", json!({"texture": "0x80c0a040", "alpha_blend": "over", "target": "X8R8G8B8"}), blue()),
        ("vs_1_1", json!({
            "vertex_shader": "vs_1_1", "pixel_shader": "ps_1_1", "texture": "0x80c0a040", "fog": from_vertices,
        }), outputs.clone()),
        ("specular_output", json!({"vertex_shader": "vs_2_0", "specular_enable": true, "fog": from_vertices}), outputs.clone()),
        ("white_shaders", json!({"vertex_shader": "vs_2_0", "pixel_shader": "ps_1_4", "texture": "0x80c0a040"}), plain()),
        ("vs_3_0", json!({
            "vertex_shader": "vs_3_0", "pixel_shader": "ps_3_0", "texture": "0x80c0a040", "o_depth": 0.5,
            "srgb_write": true,
        }), outputs.clone()),
        ("second_target", json!({
            "pixel_shader": "ps_2_0", "second_target": true, "texture": "0x80c0a040", "alpha_blend": "multiply",
        }), blue()),
        ("specular_alpha", json!({
            "vertex_shader": "vs_1_1", "pixel_shader": "ps_2_0", "show_specular_alpha": true, "fog": {},
        }), outputs),
        ("pretransformed", json!({
            "vertex_type": "xyzrhw", "vertex_shader": "vs_1_1", "pixel_shader": "ps_1_1",
            "vertices": [screen(0.0, 0.0), screen(128.0, 0.0), screen(0.0, 128.0)],
        }), plain()),
        ("processed", json!({"process_vertices": true, "texture": "0x80c0a040"}), blue()),
        // llvmpipe converts some other colours to 10 bits too coarsely.
        ("line", json!({
            "vertices": [tinted(-1.0, 0.0, "0xff2060e0"), tinted(1.0, 0.0, "0xff2060e0")],
            "fog": vertex_fog, "depth_bias": 0.125, "target": "A2R10G10B10",
        }), plain()),
        ("sprite", json!({"vertices": [tinted(0.0, 0.0, "0xff2060e0")], "point_sprite": true}), plain()),
        ("fan", json!({
            "topology": "triangle_fan", "flat_shading": true, "indices": [3, 2, 1, 0], "depth_range": [0.0, 0.75],
            "fog": vertex_fog, "samples": {"x": 12, "y": 32, "width": 1, "height": 1},
            "vertices": [tinted(-1.0, -1.0, "0xff2060e0"), tinted(-1.0, 1.0, "0xffffffff"), tinted(1.0, 1.0, "0xff000000"), tinted(1.0, -1.0, "0xff808000")],
        }), plain()),
        ("four_worlds", json!({"fog": vertex_fog, "second_world": moved(0.5), "more_worlds": [moved(0.25), moved(0.125)]}),
            json!({"weight": 0.25, "second_weight": 0.125, "third_weight": 0.5, "diffuse": "0xff2060e0"})),
        ("programs", json!({
            "fog": from_vertices, "texture": "0x80c0a040",
            "vertex_program": {
                "code": ["vs_2_0", "dcl_position v0", "dcl_texcoord v1", "dcl_tangent v2", "mov oPos, v0", "mov oT0, v1",
                    "mov r0, v2", "rep i1", "mul r0.w, r0.w, c9.y", "endrep", "if b2", "mov oFog, r0.w", "endif"],
                "constants": {"c9": [0, 0.75, 0, 0], "i1": [2, 0, 0, 0], "b2": true},
            },
            "pixel_program": {
                "code": "ps_2_0\ndcl t0\ndcl_2d s1\ntexld r0, t0, s1\nmad r0, r0, t0, c3\nmov oC0, r0",
                "constants": {"c3": [0.125, 0.25, 0, 0.5]},
            },
        }), json!({"texcoord": [0.5, 0.25, 0.75, 0.5]})),
        ("new_device", json!({"projection_never_set": true}), json!({"fog_element": 0.5})),
    ];
    table.into_iter().map(|(name, changes, elements)| (name, scene(changes, elements))).collect()
}

/// For each path, the first of the scenes that can take it.
pub fn along_each_path() -> Vec<Scene> {
    let mut scenes = Vec::from_iter(all().into_iter().map(|(_, scene)| scene));
    scenes.push(scene(json!({"target": "X8R8G8B8"}), json!({})));
    let along = |&path: &Path| {
        let mut routed = scenes.iter().cloned().map(|mut scene| {
            (scene.route, scene.programs.software_processing) = (Route::EMPTY.with(path), path == Path::SoftwareDevice);
            scene
        });
        routed.find(|scene| scene.check().is_ok()).unwrap_or_else(|| panic!("no scene can take {}", path.name))
    };
    Path::ALL.iter().map(along).collect()
}
