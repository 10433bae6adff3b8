//! Users' scene files: JSON that holds one scene, or an array of scenes that are drawn in order.

use std::path::Path;

use anyhow::{anyhow, ensure};
use fogcheck_oracle::Scene;
use fogcheck_reports::{plain, write_atomically};
use rayon::prelude::*;
use serde_json::value::RawValue;

/// The largest file that is read, as UTF-8: 50,000 to 300,000 scenes.
pub const MAX_BYTES: usize = 64 << 20;
/// The longest text of one scene. With all its lights, and indented, a scene takes a thirtieth of this.
const MAX_SCENE_BYTES: usize = 1 << 20;
/// An object or array is written on one line if it ends by this column.
const LINE_WIDTH: usize = 120;
const SYNTAX_HINT: &str = r#" (JSON has no comments, and hex and NaN go in quotes, as "0x7fc00000")"#;

/// Reads at least one scene, each of which passes [`Scene::check`]. The path `-` is standard input.
pub fn read(path: &Path) -> anyhow::Result<Vec<Scene>> {
    let (text, name) = crate::input::read_text(path, MAX_BYTES)?;
    ensure!(!text.contains(char::REPLACEMENT_CHARACTER), "{name} is not text; save it as UTF-8");
    let scenes = parse(&text).map_err(|problem| anyhow!("{name}, {}", plain(&problem)))?;
    ensure!(!scenes.is_empty(), "{name} holds no scene");
    Ok(scenes)
}

/// Replaces the file at `path`, wholly or not at all.
pub fn write(path: &Path, scenes: &[Scene]) -> anyhow::Result<()> {
    Ok(write_atomically(path, to_text(scenes).as_bytes())?)
}

/// What [`write`] writes: indented JSON, with each short object or array on one line.
pub fn to_text(scenes: &[Scene]) -> String {
    let indented = match scenes {
        [scene] => serde_json::to_string_pretty(scene),
        _ => serde_json::to_string_pretty(scenes),
    };
    let (mut lines, mut opened) = (Vec::<String>::new(), Vec::new());
    for line in indented.expect("scenes are plain data").lines() {
        lines.push(line.to_owned());
        if line.ends_with(['{', '[']) {
            opened.push(lines.len() - 1);
        } else if line.trim_start().starts_with(['}', ']']) {
            let first = opened.pop().expect("brackets come in pairs");
            let inside: Vec<_> = lines[first + 1..lines.len() - 1].iter().map(|line| line.trim_start()).collect();
            let joined = [&lines[first], &inside.join(" "), line.trim_start()].concat();
            if joined.len() <= LINE_WIDTH {
                lines.splice(first.., [joined]);
            }
        }
    }
    lines.join("\n") + "\n"
}

/// An error begins with the line that it was found on.
fn parse(text: &str) -> Result<Vec<Scene>, String> {
    match text.trim_start().chars().next() {
        None => Ok(Vec::new()),
        Some('[') => {
            let parts: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| located(&error, ""))?;
            let parse_alone = |part: &&RawValue| parse_scene(part.get(), part.get()).ok();
            parts.par_iter().map(parse_alone).collect::<Option<_>>().ok_or_else(|| {
                // Finding a mistake's line takes long, so it is done only for the first.
                let first = parts.par_iter().find_first(|part| parse_alone(part).is_none());
                first.and_then(|part| parse_scene(part.get(), text).err()).expect("a scene has a mistake")
            })
        }
        Some('{') => parse_scene(text.trim_start(), text).map(|scene| vec![scene]),
        Some(_) => Err("line 1: a scene file is JSON without comments, and begins with { or [".to_owned()),
    }
}

/// `part` is a slice of `file`.
fn parse_scene(part: &str, file: &str) -> Result<Scene, String> {
    let before = &file[..part.as_ptr().addr() - file.as_ptr().addr()];
    let refusal = |cause: &dyn std::fmt::Display| format!("the scene at line {}: {cause}", before.split('\n').count());
    if part.trim_end().len() > MAX_SCENE_BYTES {
        return Err(refusal(&"it is longer than 1 MiB, which is the limit"));
    }
    let mut scene: Scene = serde_json::from_str(part).map_err(|error| located(&error, before))?;
    scene.check().map_err(|cause| refusal(&cause))?;
    scene.geometry.vertices.shrink_to_fit();
    scene.state.lighting.lights.shrink_to_fit();
    Ok(scene)
}

/// The error with its place in the file, for a parser that began after the text `before`.
fn located(error: &serde_json::Error, before: &str) -> String {
    let line = before.matches('\n').count() + error.line();
    let indent = before.rsplit('\n').next().filter(|_| error.line() == 1).map_or(0, str::len);
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
    let hint = if error.is_syntax() && cause != "trailing comma" { SYNTAX_HINT } else { "" };
    format!("line {line}, column {}: {cause}{hint}", indent + error.column())
}
