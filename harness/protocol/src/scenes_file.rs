//! The scenes file: named requests, for a machine that fogcheck itself doesn't run on.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Write};

use fogcheck_oracle::Scene;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::check_request;
use crate::wire::{WireError, encode, read_message, reason, write_message};

/// The name that `fogcheck export` gives the file, and that the probe looks for.
pub const SCENES_FILE_NAME: &str = "fogcheck-scenes.jsonl";

const SCENES_VERSION: u32 = 1;

/// The most scenes and lights, taken together, in a scenes file or a capture. They are held in memory.
pub const MOST_SCENES_AND_LIGHTS: usize = 1 << 19;

/// A header names one device and a few filters.
const MAX_HEADER_BYTES: u64 = 1 << 20;

/// Scenes that are drawn in order, after every state was reset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedScenes<'a> {
    pub name: Cow<'a, str>,
    pub scenes: Cow<'a, [Scene]>,
}

/// What `scenes` count towards [`MOST_SCENES_AND_LIGHTS`].
pub fn scenes_and_lights(scenes: &[Scene]) -> usize {
    scenes.iter().map(|scene| 1 + scene.state.lighting.lights.len()).sum()
}

/// Which scenes a file holds, or was made from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub suite_version: String,
    /// The [`digest`] of the requests.
    pub digest: String,
    /// The globs that selected the cases; empty for all of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<String>,
    /// The shard that selected them, as `K/N`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<String>,
}

/// Why a scenes file or a capture is refused.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Wire(WireError),
    #[error("it is not a fogcheck {0} file")]
    OtherKind(&'static str),
    #[error("it has format version {0}, which this program does not read: use a later release")]
    Version(u64),
    #[error("it is truncated: the program that wrote it was stopped, or the copy is incomplete")]
    Truncated,
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl From<WireError> for FileError {
    fn from(error: WireError) -> Self {
        match error {
            WireError::CutShort => Self::Truncated,
            WireError::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => Self::Truncated,
            error => Self::Wire(error),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    fogcheck_scenes: u32,
    #[serde(flatten)]
    origin: Origin,
    requests: usize,
}

/// The SHA-256 of the requests' lines, in hex.
pub fn digest(requests: &[NamedScenes]) -> String {
    let mut digest = RequestDigest::default();
    requests.iter().for_each(|request| digest.add(request));
    digest.finish()
}

/// The [`digest`] of requests that come one at a time.
#[derive(Default)]
pub struct RequestDigest(Sha256);

impl RequestDigest {
    pub fn add(&mut self, request: &NamedScenes) {
        self.0.update(encode(request).expect("scenes are plain data"));
    }

    pub fn finish(self) -> String {
        hex::encode(self.0.finalize())
    }
}

/// The SHA-256 of `bytes`, in hex.
pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn write_scenes(writer: &mut impl Write, origin: Origin, requests: &[NamedScenes]) -> io::Result<()> {
    write_message(writer, &Header { fogcheck_scenes: SCENES_VERSION, origin, requests: requests.len() })?;
    requests.iter().try_for_each(|request| write_message(writer, request))
}

/// Reads a whole scenes file, and checks that it is as it was exported.
pub fn read_scenes(reader: &mut impl BufRead) -> Result<(Origin, Vec<NamedScenes<'static>>), FileError> {
    let header: Header = read_header(reader, "scenes", SCENES_VERSION)?;
    let mut requests = Vec::new();
    while let Some(request) = read_message::<NamedScenes>(reader)? {
        if let Err(error) = check_request(&request.scenes) {
            return Err(FileError::Damaged(format!("in {:?}, {error}", request.name)));
        }
        requests.push(request);
    }
    if requests.len() < header.requests {
        return Err(FileError::Truncated);
    }
    if digest(&requests) != header.origin.digest {
        return Err(FileError::Damaged("its scenes were changed after it was exported".into()));
    }
    Ok((header.origin, requests))
}

/// Reads the first line of a file of this `kind`. The version comes first, as other fields may change with it.
pub(crate) fn read_header<T: DeserializeOwned>(
    reader: &mut impl BufRead,
    kind: &'static str,
    latest: u32,
) -> Result<T, FileError> {
    let header: serde_json::Value = match read_message(&mut reader.take(MAX_HEADER_BYTES)) {
        Err(WireError::Malformed { .. }) => return Err(FileError::OtherKind(kind)),
        line => line?.ok_or(FileError::Truncated)?,
    };
    let version = header[format!("fogcheck_{kind}")].as_u64().ok_or(FileError::OtherKind(kind))?;
    if !(1..=latest.into()).contains(&version) {
        return Err(FileError::Version(version));
    }
    serde_json::from_value(header).map_err(|error| FileError::Damaged(format!("in its first line, {}", reason(&error))))
}
