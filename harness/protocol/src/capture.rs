//! The capture: what a device drew for each request of a scenes file.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use fogcheck_oracle::{Pixel, Scene};
use serde::{Deserialize, Serialize};

use crate::scenes_file::read_header;
use crate::wire::{read_message, write_message};
use crate::{Device, FILE_VERSION, FileError, NamedScenes, Origin, read_scenes};

/// The name that the probe gives a capture when it is given none.
pub const CAPTURE_FILE_NAME: &str = "fogcheck-capture.jsonl.gz";

/// The first byte of a gzip file, which no JSON text starts with.
const GZIP_MARK: u8 = 0x1f;

/// The outcome of one draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Drawn {
    Pixels(Vec<Pixel>),
    Error(String),
}

/// What a device drew for one request. The optional parts answer what a live run asks about a failing case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub name: String,
    pub first: Drawn,
    /// The request drawn again, if that gave something else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Drawn>,
    /// The scenes that gave something else when drawn alone, by their position in the request.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub alone: BTreeMap<usize, Drawn>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    fogcheck_capture: u32,
    #[serde(flatten)]
    origin: Origin,
    device: Device,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Answer(Answer),
    End { answers: usize },
}

/// Reads a capture, plain or gzipped, one answer at a time.
pub struct CaptureReader<'a> {
    pub origin: Origin,
    pub device: Device,
    reader: Box<dyn BufRead + 'a>,
    answers: usize,
}

impl<'a> CaptureReader<'a> {
    pub fn new(mut reader: impl BufRead + 'a) -> Result<Self, FileError> {
        let is_gzip = reader.fill_buf().is_ok_and(|start| start.first() == Some(&GZIP_MARK));
        let mut reader: Box<dyn BufRead> =
            if is_gzip { Box::new(BufReader::new(MultiGzDecoder::new(reader))) } else { Box::new(reader) };
        let Header { origin, device, .. } = read_header(&mut reader, "capture")?;
        Ok(Self { origin, device, reader, answers: 0 })
    }

    /// The next answer, or `None` once the end marker has shown that the capture is whole.
    pub fn next_answer(&mut self) -> Result<Option<Answer>, FileError> {
        match read_message(&mut self.reader)?.ok_or(FileError::Truncated)? {
            Line::Answer(answer) => {
                self.answers += 1;
                Ok(Some(answer))
            }
            Line::End { answers } if answers != self.answers => {
                Err(FileError::Damaged(format!("it holds {} of its {answers} answers", self.answers)))
            }
            Line::End { .. } => match read_message::<Line>(&mut self.reader)? {
                Some(_) => Err(FileError::Damaged("it goes on after its end marker".into())),
                None => Ok(None),
            },
        }
    }
}

/// Why [`capture_file`] made no capture.
#[derive(Debug, thiserror::Error)]
pub enum JobError {
    #[error("can't read the scenes file {}: {cause}", path.display())]
    Scenes { path: PathBuf, cause: FileError },
    #[error("can't write the capture {}: {cause}", path.display())]
    Capture { path: PathBuf, cause: io::Error },
}

/// What [`capture_file`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub requests: usize,
    /// The requests that the device claims to support and couldn't draw. Their errors are in the capture.
    pub errors: usize,
}

/// Draws a scenes file and writes its capture, gzipped if the name ends in `.gz`.
///
/// `draw` resets every state and draws the scenes in order. An error is recorded, and `draw` is called again with the
/// next request. An earlier capture is replaced only when the new one is whole.
pub fn capture_file<E: Display>(
    scenes: &Path,
    capture: &Path,
    device: &Device,
    draw: impl FnMut(&[Scene]) -> Result<Vec<Pixel>, E>,
) -> Result<Tally, JobError> {
    let (origin, requests) = File::open(scenes)
        .map_err(|error| FileError::Wire(error.into()))
        .and_then(|file| read_scenes(&mut BufReader::new(file)))
        .map_err(|cause| JobError::Scenes { path: scenes.into(), cause })?;
    let write = || {
        let unfinished = capture.with_added_extension("part");
        let mut file = File::create(&unfinished)?;
        let tally = if capture.extension().is_some_and(|extension| extension == "gz") {
            let mut zipped = GzEncoder::new(&mut file, Compression::new(3));
            let tally = write_capture(&mut zipped, origin, device, &requests, draw)?;
            zipped.finish()?;
            tally
        } else {
            write_capture(&mut file, origin, device, &requests, draw)?
        };
        file.sync_all()?;
        drop(file);
        std::fs::rename(unfinished, capture)?;
        Ok(tally)
    };
    write().map_err(|cause| JobError::Capture { path: capture.into(), cause })
}

/// Draws `requests` and writes their capture as plain text.
pub fn write_capture<E: Display>(
    writer: &mut impl Write,
    origin: Origin,
    device: &Device,
    requests: &[NamedScenes],
    mut draw: impl FnMut(&[Scene]) -> Result<Vec<Pixel>, E>,
) -> io::Result<Tally> {
    let mut draw = |scenes: &[Scene]| draw(scenes).map_or_else(|error| Drawn::Error(error.to_string()), Drawn::Pixels);
    write_message(writer, &Header { fogcheck_capture: FILE_VERSION, origin, device: device.clone() })?;
    let mut errors = 0;
    for request in requests {
        // A live run skips such a case, and never shows it to the driver.
        let missing = request.scenes.iter().find_map(|scene| scene.missing_capability(&device.capabilities));
        let answer = match &missing {
            Some(reason) => answer(request, |_| Drawn::Error(reason.clone())),
            None => answer(request, &mut draw),
        };
        errors += usize::from(missing.is_none() && matches!(answer.first, Drawn::Error(_)));
        write_message(writer, &Line::Answer(answer))?;
    }
    write_message(writer, &Line::End { answers: requests.len() })?;
    Ok(Tally { requests: requests.len(), errors })
}

/// Nothing here knows which cases fail, so each is drawn in every way that a live run draws a failing one.
fn answer(request: &NamedScenes, mut draw: impl FnMut(&[Scene]) -> Drawn) -> Answer {
    let scenes = &request.scenes[..];
    let mut answer = Answer { name: request.name.to_string(), first: draw(scenes), repeat: None, alone: [].into() };
    answer.repeat = Some(draw(scenes)).filter(|repeat| *repeat != answer.first);
    if let (Drawn::Pixels(pixels), [_, _, ..]) = (&answer.first, scenes) {
        for (index, (scene, in_sequence)) in pixels_by_scene(scenes, pixels).enumerate() {
            match draw(std::slice::from_ref(scene)) {
                Drawn::Pixels(alone) if alone == in_sequence => {}
                other => _ = answer.alone.insert(index, other),
            }
        }
    }
    answer
}

/// Pairs each scene with its share of `pixels`, for as long as they last.
pub fn pixels_by_scene<'a>(
    scenes: &'a [Scene],
    mut pixels: &'a [Pixel],
) -> impl Iterator<Item = (&'a Scene, &'a [Pixel])> {
    scenes.iter().map_while(move |scene| Some((scene, pixels.split_off(..scene.sample_area().area())?)))
}
