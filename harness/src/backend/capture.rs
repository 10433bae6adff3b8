//! A backend that answers from a capture, so that a far machine's pixels are judged exactly as live ones are.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, anyhow, ensure};
use fogcheck_oracle::{Formula, Pixel, Scene};
use fogcheck_protocol::{Answer, CaptureReader, Drawn, NamedScenes, Origin, digest, encode, pixels_by_scene, sha256};

use super::answer::{check_pixels, checked_device};
use super::process::printable;
use super::{Backend, Device, Mishap};

pub struct Capture {
    pub origin: Origin,
    /// The names of its requests.
    pub names: HashSet<String>,
    device: Device,
    /// What was drawn, by the [`key`] of its scenes.
    records: HashMap<String, Record>,
}

struct Record {
    first: Drawn,
    repeat: Option<Drawn>,
    was_asked_for: AtomicBool,
}

impl Capture {
    /// Reads a capture. `scenes_of` gives the scenes of a request by its name, and they must be the ones that it drew.
    pub fn open(path: &Path, scenes_of: impl Fn(&str) -> Option<Vec<Scene>>) -> anyhow::Result<Self> {
        let read = || Self::read(BufReader::new(File::open(path)?), scenes_of);
        read().with_context(|| format!("can't use the capture {}", path.display()))
    }

    pub fn read(reader: impl BufRead, scenes_of: impl Fn(&str) -> Option<Vec<Scene>>) -> anyhow::Result<Self> {
        let mut reader = CaptureReader::new(reader)?;
        let mut requests: Vec<NamedScenes> = Vec::new();
        let (mut answers, mut names) = (Vec::new(), HashSet::new());
        while let Some(answer) = reader.next_answer()? {
            let name = printable(&answer.name);
            let scenes = scenes_of(&answer.name)
                .with_context(|| other_scenes(&reader.origin, &format!("it has the unknown case {name}")))?;
            ensure!(names.insert(answer.name.clone()), "it holds {name} twice");
            requests.push(NamedScenes { name: answer.name.clone().into(), scenes: scenes.into() });
            answers.push(answer);
        }
        ensure!(digest(&requests) == reader.origin.digest, other_scenes(&reader.origin, "their digests differ"));

        // A capture holds no formula's values, whatever its device could do when live.
        let device = checked_device(Device { formulas: Vec::new(), ..reader.device })?;
        let mut capture = Self { origin: reader.origin, names, device, records: HashMap::new() };
        for (request, answer) in requests.iter().zip(answers) {
            capture.record(&request.scenes, answer).with_context(|| format!("it is damaged at {}", request.name))?;
        }
        Ok(capture)
    }

    fn record(&mut self, scenes: &[Scene], answer: Answer) -> anyhow::Result<()> {
        let Answer { first, repeat, mut alone, .. } = answer;
        let whole = Record::checked(scenes, first, repeat)?;
        if let Drawn::Pixels(pixels) = &whole.first {
            for (index, (scene, in_sequence)) in pixels_by_scene(scenes, pixels).enumerate() {
                let scene = std::slice::from_ref(scene);
                let drawn = alone.remove(&index).unwrap_or_else(|| Drawn::Pixels(in_sequence.into()));
                self.records.entry(key(scene)?).or_insert(Record::checked(scene, drawn, None)?);
            }
        }
        self.records.insert(key(scenes)?, whole);
        Ok(())
    }
}

impl Record {
    fn checked(scenes: &[Scene], first: Drawn, repeat: Option<Drawn>) -> anyhow::Result<Self> {
        for drawn in std::iter::once(&first).chain(&repeat) {
            if let Drawn::Pixels(pixels) = drawn {
                check_pixels(scenes, pixels)?;
            }
        }
        Ok(Self { first, repeat, was_asked_for: AtomicBool::new(false) })
    }
}

fn other_scenes(origin: &Origin, sign: &str) -> String {
    let version = printable(&origin.suite_version);
    format!(
        "it was made from other scenes ({sign}): verify it with the fogcheck and the scene files that exported them, \
         at suite version {version}, or export and capture again"
    )
}

/// Comparing scenes would not do, as some hold NaN.
fn key(scenes: &[Scene]) -> anyhow::Result<String> {
    Ok(sha256(&encode(&scenes)?))
}

impl Backend for Capture {
    fn device(&self) -> &Device {
        &self.device
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, Mishap> {
        let record = self.records.get(&key(scenes)?).context("the capture was made without these scenes")?;
        let is_repeat = record.was_asked_for.swap(true, Ordering::Relaxed);
        match record.repeat.as_ref().filter(|_| is_repeat).unwrap_or(&record.first) {
            Drawn::Pixels(pixels) => Ok(pixels.clone()),
            Drawn::Error(reason) => Err(Mishap::Crash(printable(reason))),
        }
    }

    fn evaluate(&self, _: &Formula, _: &[f32]) -> Result<Vec<f32>, Mishap> {
        Err(anyhow!("a capture holds no values of single formulas").into())
    }
}
