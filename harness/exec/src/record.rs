//! Draws a scenes file into a capture, and goes on whatever the driver does.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fogcheck_oracle::{Pixel, Scene};
use fogcheck_protocol::{
    Answer, CaptureReader, CaptureWriter, Device, Drawn, NamedScenes, pixels_by_scene, read_scenes,
};

use crate::{DriverError, Hangs, tell};

/// What [`record_capture`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recorded {
    pub requests: usize,
    /// The requests that the device claims to support and gave no pixels for. The capture says why.
    pub without_pixels: usize,
    /// Where the capture that had the same name is now.
    pub earlier: Option<PathBuf>,
}

/// Writes the capture of a scenes file, gzipped if the name ends in `.gz`. Each answer is written as it comes, so even
/// a crash of the whole machine leaves the earlier ones.
///
/// `draw` resets every state and draws the scenes in order.
pub fn record_capture(
    scenes: &Path,
    capture: &Path,
    device: &Device,
    draw: impl FnMut(&[Scene]) -> Result<Vec<Pixel>, DriverError>,
) -> Result<Recorded> {
    let read = || anyhow::Ok(read_scenes(&mut BufReader::new(File::open(scenes)?))?);
    let (origin, requests) = read().with_context(|| format!("can't read the scenes file {}", scenes.display()))?;
    let cannot_write = || format!("can't write the capture {}", capture.display());
    let earlier = move_aside(capture).with_context(cannot_write)?;
    let mut writer = CaptureWriter::create(capture, origin, device).with_context(cannot_write)?;

    let mut recorder = Recorder { draw, hangs: Hangs::default() };
    let mut without_pixels = 0;
    for request in &requests {
        let missing = request.scenes.iter().find_map(|scene| scene.missing_capability(&device.capabilities));
        let answer = match &missing {
            Some(missing) => Answer::new(request, Drawn::NotDrawn(format!("the device lacks {missing}"))),
            None => recorder.answer(request).with_context(|| {
                format!(
                    "{} ends before {}, and `fogcheck verify` judges what it holds",
                    capture.display(),
                    request.name
                )
            })?,
        };
        without_pixels += usize::from(missing.is_none() && !matches!(answer.first, Drawn::Pixels(_)));
        writer.write(answer).with_context(cannot_write)?;
    }
    writer.finish().with_context(cannot_write)?;
    Ok(Recorded { requests: requests.len(), without_pixels, earlier })
}

/// Frees the name for a new capture. The one that had it may be of another card, and can't be made again.
fn move_aside(capture: &Path) -> Result<Option<PathBuf>> {
    if !capture.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(None);
    }
    let is_capture = CaptureReader::new(BufReader::new(File::open(capture)?)).is_ok();
    ensure!(is_capture, "a file of that name exists and is no capture: choose another name");
    let name = capture.file_name().unwrap_or_default().display();
    let numbered = (1..).map(|number| capture.with_file_name(format!("earlier-{number}-{name}")));
    let free = numbered.into_iter().find(|path| !path.exists()).expect("the numbers don't end");
    fs::rename(capture, &free)?;
    Ok(Some(free))
}

struct Recorder<F> {
    draw: F,
    hangs: Hangs,
}

impl<F: FnMut(&[Scene]) -> Result<Vec<Pixel>, DriverError>> Recorder<F> {
    /// Nothing here knows which cases fail, so each is drawn in every way that a live run draws a failing one.
    fn answer<'a>(&mut self, request: &'a NamedScenes) -> Result<Answer<'a>> {
        let scenes = &request.scenes[..];
        let mut answer = Answer::new(request, self.draw(&request.name, scenes)?);
        if matches!(answer.first, Drawn::Error(_)) && scenes.iter().any(Scene::may_be_refused) {
            for (index, scene) in scenes.iter().enumerate().filter(|(_, scene)| !scene.may_be_refused()) {
                answer.alone.insert(index, self.draw(&request.name, std::slice::from_ref(scene))?);
            }
        }
        let Drawn::Pixels(pixels) = &answer.first else { return Ok(answer) };
        answer.repeat = Some(self.draw(&request.name, scenes)?).filter(|repeat| *repeat != answer.first);
        if scenes.len() > 1 {
            for (index, (scene, in_sequence)) in pixels_by_scene(scenes, pixels).enumerate() {
                match self.draw(&request.name, std::slice::from_ref(scene))? {
                    Drawn::Pixels(alone) if alone == in_sequence => {}
                    other => _ = answer.alone.insert(index, other),
                }
            }
        }
        Ok(answer)
    }

    fn draw(&mut self, name: &str, scenes: &[Scene]) -> Result<Drawn> {
        Ok(match self.hangs.guard(scenes, || (self.draw)(scenes)) {
            Ok(pixels) => Drawn::Pixels(pixels),
            Err(DriverError::Timeout(reason)) => {
                tell(format!("The driver hung on {name}. Going on."));
                Drawn::Timeout(reason)
            }
            Err(DriverError::Crash(reason)) => {
                tell(format!("The driver crashed on {name}. Going on."));
                Drawn::Crash(reason)
            }
            Err(DriverError::Refused(reason)) => Drawn::Error(reason),
            Err(DriverError::NotDrawn(reason)) => Drawn::NotDrawn(reason),
            Err(DriverError::Fatal(error)) => return Err(error),
        })
    }
}
