//! Scenes as data: their text, their names, their places and their pixels.

use super::{PERSPECTIVE, point};
use crate::scene::{Argb, Rect, Vertex};
use crate::{FogMode, FogStage, FormulaKind, Grade, Profile, Scene, TargetFormat};

fn read_w(text: &str) -> Result<f32, String> {
    serde_json::from_str(&format!("{{\"w\": {text}}}"))
        .map(|vertex: Vertex| vertex.w)
        .map_err(|error| error.to_string())
}

#[test]
fn a_float_is_a_number_or_a_bit_pattern() {
    for (text, value) in [("0.1", 0.1), ("-3", -3.0), ("7", 7.0), ("\"0x3fc00000\"", 1.5), ("\"0X3FC00000\"", 1.5)] {
        assert_eq!(read_w(text), Ok(value));
    }
    for text in ["\"0x3fc0\"", "\"3fc00000\"", "\"0x3fc0000g\"", "\"0x+3fc0000\"", "true"] {
        assert!(read_w(text).unwrap_err().contains("a number, or a bit pattern"), "{text}");
    }
}

#[test]
fn a_float_that_a_decimal_would_spoil_is_written_as_its_bits() {
    let position = [f32::from_bits(0xffc0_0123), f32::INFINITY, -7.038531e-26];
    let text = serde_json::to_string(&Vertex { position, o_fog: Some(0.1), ..Vertex::default() }).unwrap();
    assert_eq!(text, r#"{"position":["0xffc00123","0x7f800000","0x95ae43fd"],"w":1.0,"o_fog":0.1}"#);
    let read: Vertex = serde_json::from_str(&text).unwrap();
    assert_eq!((read.position.map(f32::to_bits), read.o_fog), (position.map(f32::to_bits), Some(0.1)));
}

#[test]
fn a_scene_keeps_its_states_and_leaves_out_the_usual_ones() {
    let scene = Scene::default().with(|it| {
        it.state.transforms.projection = PERSPECTIVE;
        it.state.raster.depth_bias = 0.5;
        it.state.blend.texture = Some(Argb(0x12_3456));
    });
    let text = serde_json::to_string(&scene).unwrap();
    assert!(text.contains("\"0x00123456\"") && !text.contains("world") && !text.contains("lighting"), "{text}");
    assert_eq!(serde_json::from_str::<Scene>(&text).unwrap(), scene);
    assert!(Argb::try_from("0x123456".to_owned()).unwrap_err().contains("not a colour"));
}

#[test]
fn the_names_are_stable() {
    assert_eq!(FogMode::ALL.map(FogMode::name), ["linear", "exp", "exp2"]);
    assert_eq!(FogStage::ALL.map(FogStage::name), ["table", "vertex"]);
    let grades = [Grade::Documented, Grade::Observed, Grade::Unsettled, Grade::Open];
    assert_eq!(grades.map(Grade::name), ["documented", "observed", "unsettled", "unsettled"]);
    assert_eq!(["exact", "fp32", "FP16", "legacy"].map(str::parse), Profile::ALL.map(Ok));
    assert!("fp64".parse::<Profile>().is_err());
}

#[test]
fn a_rectangle_lists_its_pixels_row_by_row() {
    let rect = Rect { x: 5, y: 7, width: 3, height: 2 };
    assert_eq!(rect.pixels().collect::<Vec<_>>(), [[5, 7], [6, 7], [7, 7], [5, 8], [6, 8], [7, 8]]);
    assert_eq!(rect.area(), 6);
}

#[test]
fn a_shift_moves_the_samples_and_only_pretransformed_vertices() {
    let scene = point([7.0, 11.0, 0.5]).with(|it| it.state.viewport = Rect { x: 3, y: 5, width: 8, height: 12 });
    for (scene, position) in [(scene.clone(), [7.0, 11.0, 0.5]), (scene.pretransformed(), [107.0, 211.0, 0.5])] {
        let moved = scene.with(|scene| scene.shift(100, 200));
        assert_eq!(moved.state.viewport, Rect { x: 103, y: 205, width: 8, height: 12 });
        assert_eq!(moved.sample_area(), Rect { x: 107, y: 211, width: 1, height: 1 });
        assert_eq!(moved.geometry.vertices[0].position, position);
    }
}

#[test]
fn each_format_stores_the_nearest_value() {
    let pixels = [
        [64, 255, 0, 128],
        [64, 255, 0, 0],
        [8, 63, 0, 0],
        [256, 1023, 0, 2],
        [0x3400, 0x4000, 0xbc00, 0x3800],
        [0x3e80_0000, 0x4000_0000, 0xbf80_0000, 0x3f00_0000],
    ];
    assert_eq!(TargetFormat::ALL.map(|format| format.encode([0.25, 2.0, -1.0, 0.5])), pixels);
    assert_eq!(TargetFormat::X8R8G8B8.decode([51, 255, 0, 0]), [0.2, 1.0, 0.0, 1.0]);
    for format in TargetFormat::ALL {
        assert_eq!(format.decode(format.background())[..3], [1.0, 0.0, 1.0]);
    }
}

#[test]
fn formulas_keep_the_names_columns_and_mode_numbers_that_files_and_programs_use() {
    assert_eq!([FogMode::Exp, FogMode::Exp2, FogMode::Linear].map(FogMode::code), [1, 2, 3]);
    assert_eq!(["fog", "attenuation", "spot", "blend"].map(FormulaKind::named), FormulaKind::ALL.map(Some));
    assert_eq!(FormulaKind::named("Fog"), None);
    assert_eq!(FormulaKind::Fog.required_columns(), ["mode", "distance"]);
    assert_eq!(FormulaKind::Spot.required_columns(), ["rho", "theta", "phi", "falloff"]);
}
