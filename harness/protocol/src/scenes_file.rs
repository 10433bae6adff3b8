//! The scenes file: named requests, for a machine that fogcheck itself doesn't run on.

use std::borrow::Cow;
use std::io::{self, BufRead, Write};

use fogcheck_oracle::Scene;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::wire::{WireError, encode, read_message, reason, write_message};

/// The name that `fogcheck export` gives the file, and that the probe looks for.
pub const SCENES_FILE_NAME: &str = "fogcheck-scenes.jsonl";

/// The version of the scenes file and of the capture.
pub const FILE_VERSION: u32 = 1;

/// Scenes that are drawn in order, after every state was reset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedScenes<'a> {
    pub name: Cow<'a, str>,
    pub scenes: Cow<'a, [Scene]>,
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
    #[error("it has format version {0}, and this program reads version {FILE_VERSION}: use a later release")]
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
    let mut hash = Sha256::new();
    for request in requests {
        hash.update(encode(request).expect("scenes are plain data"));
    }
    hex(&hash.finalize())
}

/// The SHA-256 of `bytes`, in hex.
pub fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn write_scenes(writer: &mut impl Write, origin: Origin, requests: &[NamedScenes]) -> io::Result<()> {
    write_message(writer, &Header { fogcheck_scenes: FILE_VERSION, origin, requests: requests.len() })?;
    requests.iter().try_for_each(|request| write_message(writer, request))
}

/// Reads a whole scenes file, and checks that it is as it was exported.
pub fn read_scenes(reader: &mut impl BufRead) -> Result<(Origin, Vec<NamedScenes<'static>>), FileError> {
    let header: Header = read_header(reader, "scenes")?;
    let mut requests = Vec::new();
    while let Some(request) = read_message::<NamedScenes>(reader)? {
        if let Err(error) = request.scenes.iter().try_for_each(Scene::validate) {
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
pub(crate) fn read_header<T: DeserializeOwned>(reader: &mut impl BufRead, kind: &'static str) -> Result<T, FileError> {
    let header: serde_json::Value = match read_message(reader) {
        Err(WireError::Malformed { .. }) => return Err(FileError::OtherKind(kind)),
        line => line?.ok_or(FileError::Truncated)?,
    };
    let version = header[format!("fogcheck_{kind}")].as_u64().ok_or(FileError::OtherKind(kind))?;
    if version != u64::from(FILE_VERSION) {
        return Err(FileError::Version(version));
    }
    serde_json::from_value(header).map_err(|error| FileError::Damaged(format!("in its first line, {}", reason(&error))))
}
