//! A capture's pixels, kept in a nameless temporary file. They unpack to hundreds of times the size of a capture.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use anyhow::Context;
use fogcheck_oracle::Pixel;

const FAILURE: &str = "can't keep its pixels in the temporary folder";

pub struct PixelFile {
    file: Mutex<File>,
    length: usize,
}

/// Consecutive pixels of the file.
#[derive(Clone, Copy)]
pub struct Span {
    first: usize,
    count: usize,
}

impl Span {
    pub fn split_off_first(&mut self, count: usize) -> Self {
        let front = Self { first: self.first, count };
        (self.first, self.count) = (self.first + count, self.count - count);
        front
    }
}

impl PixelFile {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self { file: Mutex::new(tempfile::tempfile().context(FAILURE)?), length: 0 })
    }

    /// All pixels are appended before any is read.
    pub fn append(&mut self, pixels: &[Pixel]) -> anyhow::Result<Span> {
        self.file.get_mut().expect("no holder panics").write_all(bytemuck::cast_slice(pixels)).context(FAILURE)?;
        self.length += pixels.len();
        Ok(Span { first: self.length - pixels.len(), count: pixels.len() })
    }

    pub fn read(&self, span: Span) -> anyhow::Result<Vec<Pixel>> {
        let (mut file, mut pixels) = (self.file.lock().expect("no holder panics"), vec![Pixel::default(); span.count]);
        file.seek(SeekFrom::Start((span.first * size_of::<Pixel>()) as u64)).context(FAILURE)?;
        file.read_exact(bytemuck::cast_slice_mut(&mut pixels)).context(FAILURE)?;
        Ok(pixels)
    }
}
