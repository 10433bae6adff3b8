//! The capture: what a device drew for each request of a scenes file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use fogcheck_oracle::{Pixel, Scene};
use serde::{Deserialize, Serialize};

use crate::scenes_file::read_header;
use crate::wire::{encode, read_message};
use crate::{Device, FileError, NamedScenes, Origin};

/// The name that the probe gives a capture when it is given none.
pub const CAPTURE_FILE_NAME: &str = "fogcheck-capture.jsonl.gz";

/// In version 1 an answer has no scenes, and only `pixels` or an `error`.
const CAPTURE_VERSION: u32 = 2;

/// The first byte of a gzip file, which no JSON text starts with.
const GZIP_MARK: u8 = 0x1f;

/// The outcome of one draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Drawn {
    Pixels(Vec<Pixel>),
    /// The driver refused a call.
    Error(String),
    Crash(String),
    Timeout(String),
    /// The driver was not asked.
    NotDrawn(String),
}

/// What a device drew for one request. The optional parts answer what a live run asks about a failing case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer<'a> {
    pub name: String,
    #[serde(default)]
    pub scenes: Cow<'a, [Scene]>,
    pub first: Drawn,
    /// The request drawn again, if that gave something else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Drawn>,
    /// The scenes that gave something else when drawn alone, by their position in the request.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub alone: BTreeMap<usize, Drawn>,
}

impl<'a> Answer<'a> {
    pub fn new(request: &'a NamedScenes, first: Drawn) -> Self {
        let (name, scenes) = (request.name.to_string(), Cow::Borrowed(&request.scenes[..]));
        Self { name, scenes, first, repeat: None, alone: BTreeMap::new() }
    }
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
enum Line<'a> {
    Answer(Answer<'a>),
    End { answers: usize },
}

/// Reads a capture, plain or gzipped, one answer at a time.
pub struct CaptureReader<'a> {
    pub version: u32,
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
        let Header { fogcheck_capture: version, origin, mut device } =
            read_header(&mut reader, "capture", CAPTURE_VERSION)?;
        if version == 1 {
            // The probe said so only in words.
            device.capabilities.software_vertex_processing |= device.driver.ends_with("software vertex processing");
        }
        Ok(Self { version, origin, device, reader, answers: 0 })
    }

    /// The next answer, or `None` once the end marker has shown that the capture is whole.
    pub fn next_answer(&mut self) -> Result<Option<Answer<'static>>, FileError> {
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

/// Writes a capture so that it can be read up to its last answer at any moment.
pub struct CaptureWriter {
    file: File,
    is_gzip: bool,
    answers: usize,
}

impl CaptureWriter {
    /// The file is gzipped if its name ends in `.gz`.
    pub fn create(path: &Path, origin: Origin, device: &Device) -> io::Result<Self> {
        let is_gzip = path.extension().is_some_and(|extension| extension == "gz");
        let mut writer = Self { file: File::create(path)?, is_gzip, answers: 0 };
        writer.write_line(&Header { fogcheck_capture: CAPTURE_VERSION, origin, device: device.clone() })?;
        Ok(writer)
    }

    pub fn write(&mut self, answer: Answer) -> io::Result<()> {
        self.answers += 1;
        self.write_line(&Line::Answer(answer))
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write_line(&Line::End { answers: self.answers })
    }

    /// Each line is a gzip member of its own, and is on the disk before the driver can bring the machine down.
    fn write_line(&mut self, message: &impl Serialize) -> io::Result<()> {
        let mut line = encode(message)?;
        if self.is_gzip {
            let mut zipped = GzEncoder::new(Vec::new(), Compression::new(3));
            zipped.write_all(&line)?;
            line = zipped.finish()?;
        }
        self.file.write_all(&line)?;
        self.file.sync_data()
    }
}
