//! Scenes files and captures: what they keep, what they refuse, and that no input makes their readers panic.

use std::fs;

use fogcheck_backends::capture::Capture;
use fogcheck_backends::{Backend, Device, DriverError};
use fogcheck_exec::{Recorded, record_capture};
use fogcheck_oracle::scene::Vertex;
use fogcheck_oracle::{Capabilities, Pixel, Scene};
use fogcheck_protocol::{NamedScenes, Origin, Reply, Request, digest, encode, read_message, read_scenes, write_scenes};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

/// A scene that the driver below knows by its number.
fn scene(number: u8) -> Scene {
    Scene::of([Vertex::default()]).with(|it| it.state.raster.depth_bias = number.into())
}

fn scenes_of(name: &str) -> Option<Vec<Scene>> {
    match name {
        "steady" => Some(vec![scene(1), scene(2)]),
        "stale" => Some(vec![scene(3), scene(4)]),
        "lost" => Some(vec![scene(5)]),
        "flaky" => Some(vec![scene(6)]),
        _ => None,
    }
}

fn scenes_file() -> Vec<u8> {
    let request = |name: &'static str| NamedScenes { name: name.into(), scenes: scenes_of(name).unwrap().into() };
    let requests = ["steady", "stale", "lost", "flaky"].map(request);
    let origin = Origin { suite_version: "7".into(), digest: digest(&requests), ..Origin::default() };
    let mut file = Vec::new();
    write_scenes(&mut file, origin, &requests).unwrap();
    file
}

fn capture_bytes(name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (scenes, capture) = (folder.path().join("scenes"), folder.path().join(name));
    fs::write(&scenes, scenes_file()).unwrap();
    let mut flicker = 0;
    let draw = |scenes: &[Scene]| -> Result<Vec<Pixel>, _> {
        match scenes.iter().map(|scene| scene.state.raster.depth_bias as u32).collect::<Vec<_>>()[..] {
            [3, 4] => Ok(vec![[3; 4], [3; 4]]),
            [5] => Err(DriverError::Crash("the device was lost".into())),
            [6] => {
                flicker += 1;
                Ok(vec![[flicker; 4]])
            }
            ref numbers => Ok(numbers.iter().map(|&number| [number; 4]).collect()),
        }
    };
    let device = Device { name: "Voodoo".into(), capabilities: Capabilities::full(), ..Device::default() };
    let recorded = record_capture(&scenes, &capture, &device, draw).unwrap();
    assert_eq!(recorded, Recorded { requests: 4, without_pixels: 1, earlier: None });
    fs::read(capture).unwrap()
}

fn capture_text() -> String {
    String::from_utf8(capture_bytes("capture.jsonl")).unwrap()
}

/// The same capture as version 1 had it: without scenes, and with an `error` for a crash.
fn version_1_text() -> String {
    let without_scenes = |line: &str| {
        let mut line: serde_json::Value = serde_json::from_str(line).unwrap();
        line.get_mut("answer").map(|answer| answer.as_object_mut().unwrap().remove("scenes"));
        format!("{line}\n")
    };
    let text: String = capture_text().lines().map(without_scenes).collect();
    text.replace(r#""fogcheck_capture":2"#, r#""fogcheck_capture":1"#).replace(r#""crash""#, r#""error""#)
}

fn refusal(capture: &[u8]) -> String {
    format!("{:#}", Capture::read(capture, scenes_of).err().expect("the capture was accepted"))
}

#[test]
fn a_capture_answers_as_the_driver_did() {
    let from_notepad = format!("\u{feff}{}\r\n", capture_text().replace('\n', "\r\n"));
    for bytes in [capture_bytes("capture.jsonl"), capture_bytes("capture.jsonl.gz"), from_notepad.into()] {
        let capture = Capture::read(&bytes[..], |_| None).unwrap();
        assert_eq!(capture.device().name, "Voodoo");
        assert_eq!(capture.draw(&[scene(1), scene(2)]).unwrap(), [[1; 4], [2; 4]]);
        assert_eq!(capture.draw(&[scene(2)]).unwrap(), [[2; 4]]);
        assert_eq!(capture.draw(&[scene(3), scene(4)]).unwrap(), [[3; 4], [3; 4]]);
        assert_eq!(capture.draw(&[scene(4)]).unwrap(), [[4; 4]]);
        assert!(matches!(capture.draw(&[scene(5)]), Err(DriverError::Crash(why)) if why == "the device was lost"));
        assert_eq!(capture.draw(&[scene(6)]).unwrap(), [[1; 4]]);
        assert_eq!(capture.draw(&[scene(6)]).unwrap(), [[2; 4]]);
        assert!(matches!(capture.draw(&[scene(7)]), Err(DriverError::Fatal(_))));
    }
}

#[test]
fn a_capture_that_is_cut_anywhere_keeps_its_whole_answers() {
    for bytes in [capture_text().trim_end().into(), capture_bytes("capture.jsonl.gz"), version_1_text().trim().into()] {
        let mut answers = Vec::new();
        for length in 0..bytes.len() {
            match Capture::read(&bytes[..length], scenes_of) {
                Ok(capture) => {
                    assert!(!capture.is_whole, "at {length}");
                    assert_eq!(capture.draw(&[scene(1), scene(2)]).unwrap(), [[1; 4], [2; 4]]);
                    assert!(matches!(capture.draw(&[scene(7)]), Err(DriverError::NotDrawn(_))));
                    answers.push(capture.requests.len());
                }
                Err(error) => assert!(answers.is_empty() && error.to_string().contains("it is truncated"), "{error}"),
            }
        }
        answers.dedup();
        assert_eq!(answers, [1, 2, 3, 4]);
    }
}

#[test]
fn a_new_capture_replaces_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let [scenes, capture, earlier] = ["scenes", "capture", "earlier-1-capture"].map(|name| folder.path().join(name));
    fs::write(&scenes, scenes_file()).unwrap();
    fs::write(&capture, capture_text()).unwrap();
    let record = |capture| record_capture(&scenes, capture, &Device::default(), |_| unreachable!("it has no targets"));
    assert_eq!(record(&capture).unwrap().earlier.as_ref(), Some(&earlier));
    assert_eq!(fs::read_to_string(&earlier).unwrap(), capture_text());
    assert!(format!("{:#}", record(&scenes).unwrap_err()).contains("is no capture"));
    assert_eq!(fs::read(&scenes).unwrap(), scenes_file());
}

#[test]
fn a_scenes_file_that_is_cut_or_edited_is_refused() {
    let text = String::from_utf8(scenes_file()).unwrap();
    let reason = |text: &str| read_scenes(&mut text.as_bytes()).unwrap_err().to_string();
    for length in 0..text.trim_end().len() {
        assert!(reason(&text[..length]).contains("it is truncated"), "at {length}");
    }
    assert!(reason(&text.replace("6.0", "7.0")).contains("changed after it was exported"));
}

#[test]
fn a_version_1_capture_opens_with_its_own_scenes_only() {
    let capture = Capture::read(version_1_text().as_bytes(), scenes_of).unwrap();
    assert_eq!(capture.draw(&[scene(4)]).unwrap(), [[4; 4]]);
    assert!(refusal(version_1_text().replace("steady", "ready").as_bytes()).contains("the unknown case ready"));
    let changed = |name: &str| scenes_of(name).map(|scenes| vec![scene(9); scenes.len()]);
    let error = Capture::read(version_1_text().as_bytes(), changed).err().unwrap().to_string();
    assert!(error.contains("made from other scenes") && error.contains("suite version 7"), "{error}");
}

#[test]
fn a_damaged_capture_is_refused_with_the_reason() {
    let text = capture_text();
    for (old, new, words) in [
        ("stale", "steady", "it holds steady twice"),
        ("[1,1,1,1],", "", "damaged at steady: it gave 1 pixels for 2 samples"),
        ("[4,4,4,4]", "[4,4,4,400]", "damaged at stale"),
        (r#""answers":4"#, r#""answers":5"#, "it holds 4 of its 5 answers"),
        (r#""fogcheck_capture":2"#, r#""fogcheck_capture":3"#, "format version 3"),
    ] {
        let reason = refusal(text.replace(old, new).as_bytes());
        assert!(reason.contains(words), "{reason}");
    }
    assert!(refusal(&scenes_file()).contains("not a fogcheck capture"));
}

/// Edits that each put some bytes in place of up to eight others.
fn edits() -> impl Strategy<Value = Vec<(Index, usize, Vec<u8>)>> {
    let json = "[0-9\\[\\]{},:\"\n-]{0,12}".prop_map(String::into_bytes);
    vec((any::<Index>(), 0..8_usize, prop_oneof![vec(any::<u8>(), 0..8), json]), 1..4)
}

fn edited(original: &[u8], edits: &[(Index, usize, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for (start, length, new) in edits {
        let start = start.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + length), new.iter().copied());
    }
    bytes
}

fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() }
}

#[test]
fn fuzzed_captures_are_refused_or_give_a_pixel_for_each_sample() {
    let originals = [capture_bytes("capture.jsonl"), capture_bytes("capture.jsonl.gz")];
    proptest!(seeded(), |(edits in edits())| for original in &originals {
        match Capture::read(&edited(original, &edits)[..], scenes_of) {
            Ok(capture) => for scenes in capture.requests.values().flatten() {
                let samples: usize = scenes.iter().map(|scene| scene.sample_area().area()).sum();
                prop_assert!(capture.draw(scenes).map_or(true, |pixels| pixels.len() == samples));
            },
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control), "{error}"),
        }
    });
}

#[test]
fn fuzzed_scenes_files_are_refused_or_hold_the_same_scenes() {
    let original = scenes_file();
    let (_, expected) = read_scenes(&mut &original[..]).unwrap();
    proptest!(seeded(), |(edits in edits())| {
        if let Ok((_, requests)) = read_scenes(&mut &edited(&original, &edits)[..]) {
            prop_assert_eq!(&requests, &expected);
        }
    });
}

#[test]
fn fuzzed_messages_are_read_or_refused_in_one_short_line() {
    let device = Device { capabilities: Capabilities::full(), ..Device::default() };
    let originals = [
        encode(&Reply::Hello { protocol: 1, device }).unwrap(),
        encode(&Reply::Pixels(vec![[1, 2, 3, u32::MAX]; 3])).unwrap(),
        encode(&Request::Draw(vec![scene(1)].into())).unwrap(),
    ];
    proptest!(seeded(), |(edits in edits())| for original in &originals {
        let line = edited(original, &edits);
        let errors = [read_message::<Reply>(&mut &line[..]).err(), read_message::<Request>(&mut &line[..]).err()];
        for error in errors.iter().flatten().map(ToString::to_string) {
            prop_assert!(error.len() < 2000 && !error.contains(char::is_control), "{error:?}");
        }
    });
}
