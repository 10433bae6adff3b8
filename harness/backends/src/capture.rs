//! A backend that answers from a capture, so that a far machine's pixels are judged exactly as live ones are.

mod pixel_file;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use fogcheck_exec::{check_pixels, checked_device, printable};
use fogcheck_oracle::{Pixel, Scene};
use fogcheck_protocol::{
    Answer, CaptureReader, Drawn, FileError, MOST_SCENES_AND_LIGHTS, NamedScenes, Origin, RequestDigest, check_request,
    encode, scenes_and_lights, sha256,
};
use fogcheck_reports::USERS_PREFIX;
use pixel_file::{PixelFile, Span};

use crate::{Backend, Device, DriverError};

pub struct Capture {
    pub origin: Origin,
    /// Whether it has its end marker. If not, the probe was stopped or the copy is incomplete.
    pub is_whole: bool,
    /// The scenes of each request, by its name. A capture of version 1 has only the names.
    pub requests: BTreeMap<String, Option<Vec<Scene>>>,
    device: Device,
    /// What was drawn, by the [`key`] of its scenes.
    records: HashMap<String, Record>,
    pixels: PixelFile,
}

struct Record {
    first: Stored,
    repeat: Option<Stored>,
    was_asked_for: AtomicBool,
}

/// A [`Drawn`] whose pixels are in the [`PixelFile`].
#[derive(Clone)]
enum Stored {
    Pixels(Span),
    Error(fn(String) -> DriverError, String),
}

impl Capture {
    /// Reads a capture. If it holds no scenes, `scenes_of` has to give those that a request of each name drew.
    pub fn open(path: &Path, scenes_of: impl Fn(&str) -> Option<Vec<Scene>>) -> Result<Self> {
        let read = || Self::read(BufReader::new(File::open(path)?), scenes_of);
        read().with_context(|| format!("can't use the capture {}", path.display()))
    }

    pub fn read(reader: impl BufRead, scenes_of: impl Fn(&str) -> Option<Vec<Scene>>) -> Result<Self> {
        let mut reader = CaptureReader::new(reader)?;
        let mut capture = Self {
            origin: reader.origin.clone(),
            is_whole: true,
            requests: BTreeMap::new(),
            // A capture holds no formula's values, whatever its device could do when live.
            device: checked_device(Device { formulas: Vec::new(), ..reader.device.clone() })?,
            records: HashMap::new(),
            pixels: PixelFile::new()?,
        };
        if reader.version == 1 {
            capture.read_named(&mut reader, scenes_of)?;
        } else {
            capture.read_with_scenes(&mut reader)?;
        }
        Ok(capture)
    }

    fn read_with_scenes(&mut self, reader: &mut CaptureReader) -> Result<()> {
        let mut count = 0;
        while let Some(mut answer) = self.next_answer(reader)? {
            let (name, scenes) = (printable(&answer.name), std::mem::take(&mut answer.scenes).into_owned());
            count += scenes_and_lights(&scenes);
            ensure!(
                count <= MOST_SCENES_AND_LIGHTS,
                "it holds more than {MOST_SCENES_AND_LIGHTS} scenes and lights, which is the limit: export in shards"
            );
            check_scenes(&scenes)
                .and_then(|()| self.record(&scenes, answer))
                .with_context(|| format!("it is damaged at {name}"))?;
            self.requests.insert(name, Some(scenes));
        }
        Ok(())
    }

    /// Reads version 1, where only a digest of all the scenes shows that they are the ones that `scenes_of` gives.
    fn read_named(&mut self, reader: &mut CaptureReader, scenes_of: impl Fn(&str) -> Option<Vec<Scene>>) -> Result<()> {
        let (mut digest, mut users_keys) = (RequestDigest::default(), HashSet::new());
        while let Some(answer) = self.next_answer(reader)? {
            let name = printable(&answer.name);
            let scenes = scenes_of(&answer.name)
                .with_context(|| self.other_scenes(&format!("it has the unknown case {name}")))?;
            digest.add(&NamedScenes { name: answer.name.as_str().into(), scenes: scenes.as_slice().into() });
            self.record(&scenes, answer).with_context(|| format!("it is damaged at {name}, or of other scenes"))?;
            if name.starts_with(USERS_PREFIX) {
                users_keys.insert(key(&scenes)?);
            }
            self.requests.insert(name, None);
        }
        if self.is_whole {
            ensure!(digest.finish() == self.origin.digest, self.other_scenes("their digests differ"));
        } else {
            // The suite's cases never change, but a user's file may have.
            self.records.retain(|key, _| !users_keys.contains(key));
        }
        Ok(())
    }

    /// The next answer, or `None` where the capture ends or breaks off.
    fn next_answer(&mut self, reader: &mut CaptureReader) -> Result<Option<Answer<'static>>> {
        match reader.next_answer() {
            Err(FileError::Truncated) if !self.requests.is_empty() => {
                self.is_whole = false;
                Ok(None)
            }
            Ok(Some(answer)) if self.requests.contains_key(&printable(&answer.name)) => {
                Err(anyhow!("it holds {} twice", printable(&answer.name)))
            }
            answer => Ok(answer?),
        }
    }

    fn record(&mut self, scenes: &[Scene], answer: Answer) -> Result<()> {
        let Answer { first, repeat, mut alone, .. } = answer;
        let first = self.store(scenes, first)?;
        let repeat = repeat.map(|repeat| self.store(scenes, repeat)).transpose()?;
        let mut rest = first.clone();
        for (index, scene) in scenes.chunks(1).enumerate() {
            let in_sequence = match &mut rest {
                Stored::Pixels(span) => Stored::Pixels(span.split_off_first(scene[0].sample_area().area())),
                error => error.clone(),
            };
            let first = match alone.remove(&index) {
                Some(drawn) => self.store(scene, drawn)?,
                None => in_sequence,
            };
            self.records.entry(key(scene)?).or_insert(Record { first, repeat: None, was_asked_for: false.into() });
        }
        self.records.insert(key(scenes)?, Record { first, repeat, was_asked_for: false.into() });
        Ok(())
    }

    fn store(&mut self, scenes: &[Scene], drawn: Drawn) -> Result<Stored> {
        Ok(match drawn {
            Drawn::Pixels(pixels) => {
                check_pixels(scenes, &pixels)?;
                Stored::Pixels(self.pixels.append(&pixels)?)
            }
            Drawn::Error(reason) => Stored::Error(DriverError::Refused, printable(&reason)),
            Drawn::Crash(reason) => Stored::Error(DriverError::Crash, printable(&reason)),
            Drawn::Timeout(reason) => Stored::Error(DriverError::Timeout, printable(&reason)),
            Drawn::NotDrawn(reason) => Stored::Error(DriverError::NotDrawn, printable(&reason)),
        })
    }

    fn other_scenes(&self, sign: &str) -> String {
        format!(
            "it was made from other scenes ({sign}), at suite version {}: name the scene files that were exported, \
             or export and capture again",
            printable(&self.origin.suite_version)
        )
    }
}

fn check_scenes(scenes: &[Scene]) -> Result<()> {
    ensure!(!scenes.is_empty(), "it has no scenes");
    check_request(scenes).map_err(anyhow::Error::msg)?;
    Ok(scenes.iter().try_for_each(Scene::check)?)
}

/// Comparing scenes would not do, as some hold NaN.
fn key(scenes: &[Scene]) -> Result<String> {
    Ok(sha256(&encode(&scenes)?))
}

impl Backend for Capture {
    fn device(&self) -> &Device {
        &self.device
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        let Some(record) = self.records.get(&key(scenes)?) else {
            return Err(match self.is_whole {
                true => anyhow!("the capture was made without these scenes").into(),
                false => DriverError::NotDrawn("the capture is truncated, and ends before this case".into()),
            });
        };
        let is_repeat = record.was_asked_for.swap(true, Ordering::Relaxed);
        match record.repeat.as_ref().filter(|_| is_repeat).unwrap_or(&record.first) {
            Stored::Pixels(span) => Ok(self.pixels.read(*span)?),
            Stored::Error(error, reason) => Err(error(reason.clone())),
        }
    }
}
