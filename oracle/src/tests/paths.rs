//! Routes: what each path needs, and that none changes a pixel.

use std::fmt::Write;

use super::golden::scenes;
use super::{CENTRE, wall};
use crate::scene::{Group, Path, Route};
use crate::{Capabilities, Expectation, Feature, Member, Scene, Setting, TargetFormat};

fn along(scene: &Scene, paths: &[Path]) -> Scene {
    Scene { route: paths.iter().copied().collect(), ..scene.clone() }
}

/// The paths that `obstacle` refuses, under each of its reasons.
fn by_obstacle(obstacle: impl Fn(Path) -> Option<&'static str>) -> String {
    let mut refused = std::collections::BTreeMap::<_, Vec<_>>::new();
    for &path in Path::ALL {
        obstacle(path).into_iter().for_each(|need| refused.entry(need).or_default().push(path.name));
    }
    refused.iter().map(|(need, paths)| format!("  {need}: {}\n", paths.join(" "))).collect()
}

/// Each path is listed with what keeps it from a scene or from another path, unless that keeps it from a plain one too.
#[test]
fn obstacles() {
    let plain = wall(0.5).with(|it| it.state.target = TargetFormat::A8R8G8B8);
    let mut page = format!("a plain scene\n{}", by_obstacle(|path| path.obstacle(&plain)));
    let mut seen = Vec::new();
    let paths = Path::ALL.iter().map(|&path| (path.name, along(&plain, &[path])));
    for (name, scene) in scenes::all().into_iter().chain(paths) {
        let scene = scene
            .with(|it| it.state.target = if it.state.target.is_float() { plain.state.target } else { it.state.target });
        let is_rival = |path: Path| scene.route.of_group(path.group).is_some();
        let refused = by_obstacle(|path| {
            path.obstacle(&scene).filter(|&need| Some(need) != path.obstacle(&plain) && !is_rival(path))
        });
        if !refused.is_empty() {
            match seen.iter().find(|(_, earlier)| *earlier == refused) {
                Some((earlier, _)) => writeln!(page, "{name}: as {earlier}").unwrap(),
                None => write!(page, "{name}\n{}", seen.push_mut((name, refused)).1).unwrap(),
            }
        }
    }
    insta::assert_snapshot!(page);
}

#[test]
fn a_route_has_one_path_of_each_group() {
    let error = along(&wall(0.5), &[Path::Fvf, Path::Streams]).validate().unwrap_err();
    assert_eq!(error.to_string(), "the path fvf needs to be the only path of its group");
    let route = Route::from_iter([Path::Fvf, Path::Stencil, Path::Culling]);
    assert_eq!(Scene { route, ..wall(0.5) }.validate(), Ok(()));
    assert_eq!([Group::Layout, Group::Draw].map(|group| route.of_group(group)), [Some(Path::Fvf), None]);
}

#[test]
fn a_path_changes_no_pixel_and_names_its_rule() {
    let plain = Expectation::new(&wall(0.5), Setting::default()).sample(CENTRE);
    for &path in Path::ALL {
        let scene = along(&wall(0.5), &[path]);
        let expected = Expectation::new(&scene, Setting::default());
        assert_eq!(expected.sample(CENTRE), plain);
        assert!(expected.rules().has(path.rule));
        assert_eq!(expected.is_open(), path == Path::OtherTruths);
        assert_eq!(serde_json::from_value::<Scene>(serde_json::to_value(&scene).unwrap()).unwrap(), scene);
    }
}

#[test]
fn a_backend_gets_no_path_but_the_two_blocks_unless_it_declares_routes() {
    let mut device = Capabilities::full();
    device.features.remove(&Feature::Routes);
    let taken = Path::ALL.iter().filter(|&&path| along(&wall(0.5), &[path]).missing_capability(&device).is_none());
    assert_eq!(Vec::from_iter(taken), [&Path::RecordedBlock, &Path::CapturedBlock]);
    let text = serde_json::to_string(&along(&wall(0.5), &[Path::CapturedBlock])).unwrap();
    assert!(text.ends_with(r#""set_by":"captured_block"}"#), "{text}");
    let error = serde_json::from_str::<Scene>(r#"{"route": ["indexd"]}"#).unwrap_err();
    assert!(error.to_string().starts_with(r#""indexd" is no path"#), "{error}");
}

#[test]
fn the_winding_is_that_on_the_screen() {
    let turned = |mut scene: Scene| {
        scene.geometry.vertices.swap(1, 2);
        scene
    };
    assert!(wall(0.5).is_clockwise() && !turned(wall(0.5)).is_clockwise());
    // The second corner goes on past the horizon, and comes back behind the eye.
    let behind = wall(0.5).through_shader().each(|vertex, index| vertex.w = [1.0, -0.5, 1.0][index]);
    assert!(behind.is_clockwise() && !turned(behind).is_clockwise());
}
