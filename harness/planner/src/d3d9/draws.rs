//! The four draw calls, with their buffers and offsets.

use fogcheck_oracle::scene::{Group, Path};

use super::interfaces::*;
use crate::Argument::{LockedBits, New};
use crate::recorder::{Purpose, Recorder};
use crate::{Call, Constant, Data, Draw, Fvf, Object, Stream, Value};

/// The size of a vertex buffer that is used again. The largest stream takes less than half of it.
const KEPT_BYTES: u32 = 512 << 10;
const DISCARD: Constant = Constant("D3DLOCK_DISCARD", 0x2000);
const NO_OVERWRITE: Constant = Constant("D3DLOCK_NOOVERWRITE", 0x1000);

/// Where a draw's own vertices and indices begin.
#[derive(Default)]
struct Offsets {
    /// How many other vertices lie before them, and how many of those `SetStreamSource` passes over.
    padding: u32,
    skipped: u32,
    /// `BaseVertexIndex`, and what is added to each index.
    base: i32,
    least_index: u32,
    first_index: u32,
}

impl Offsets {
    fn of(path: Option<Path>) -> Self {
        match path {
            Some(Path::StartVertex) => Self { padding: 2, least_index: 2, ..Self::default() },
            Some(Path::BaseVertex) => Self { padding: 3, base: 2, least_index: 1, first_index: 3, skipped: 0 },
            Some(Path::NegativeBase) => Self { base: -5, least_index: 5, ..Self::default() },
            Some(Path::StreamOffset) => Self { padding: 1, skipped: 1, ..Self::default() },
            _ => Self::default(),
        }
    }
}

/// The indices as they lie in memory, and their format.
fn index_data(draw: &Draw, offsets: &Offsets) -> (Data, Constant) {
    let mut indices = vec![0; offsets.first_index as usize];
    indices.extend(draw.indices.iter().map(|index| index + offsets.least_index));
    if draw.route.has(Path::Indexed32) || draw.route.has(Path::IndexedUp32) {
        return (Data::LongIndices(indices), Constant("D3DFMT_INDEX32", 102));
    }
    indices.resize(indices.len().next_multiple_of(2), 0);
    (Data::ShortIndices(indices), Constant("D3DFMT_INDEX16", 101))
}

/// The usage and the pool of a draw's buffers.
fn storage(draw: &Draw) -> (Vec<Constant>, Constant) {
    let mut usage = vec![Constant("D3DUSAGE_WRITEONLY", 8)];
    usage.extend(draw.is_in_software.then_some(Constant("D3DUSAGE_SOFTWAREPROCESSING", 0x10)));
    match draw.route.of_group(Group::Pool) {
        Some(Path::Managed) => (usage, MANAGED),
        Some(Path::SystemMemory) => (usage, SYSTEM_MEMORY),
        Some(Path::Discarded | Path::Appended) => ([usage, vec![DYNAMIC]].concat(), DEFAULT_POOL),
        _ => (usage, DEFAULT_POOL),
    }
}

fn size(stream: &Stream) -> u32 {
    stream.vertices().len() as u32 * stream.stride()
}

impl Recorder {
    pub(super) fn draw(&mut self, mut draw: Draw) {
        let (offsets, count) =
            (Offsets::of(draw.route.of_group(Group::Offset)), draw.streams[0].vertices().len() as u32);
        draw.streams.iter_mut().for_each(|stream| stream.pad(offsets.padding));
        // DrawPrimitiveUP has no vertex to start from.
        if draw.route.iter().any(Path::uses_buffers) || (offsets.padding > 0 && draw.indices.is_empty()) {
            return self.draw_from_buffers(draw, offsets, count);
        }
        let (kind, primitives, stride) = (draw.kind, draw.primitives, draw.streams[0].stride());
        let vertices = Data::Vertices(draw.streams.remove(0));
        if draw.indices.is_empty() {
            return self.device(call!(DrawPrimitiveUP(kind, primitives, vertices, stride)));
        }
        let ((indices, format), least) = (index_data(&draw, &offsets), offsets.least_index);
        self.device(call!(DrawIndexedPrimitiveUP(kind, least, count, primitives, indices, format, vertices, stride)));
    }

    fn draw_from_buffers(&mut self, draw: Draw, offsets: Offsets, count: u32) {
        let (kind, primitives, (usage, pool)) = (draw.kind, draw.primitives, storage(&draw));
        let (first, lock_flags) = self.find_room(&draw);
        let mut made = Vec::new();
        for stream in &draw.streams {
            let is_kept =
                matches!(draw.route.of_group(Group::Pool), Some(Path::Discarded | Path::Appended | Path::Rewritten));
            let (number, stride, bytes) =
                (stream.number, stream.stride(), if is_kept { KEPT_BYTES } else { size(stream) });
            let create = |it: &mut Self| {
                it.make(&VERTICES, |new| call!(CreateVertexBuffer(bytes, usage.clone(), 0, pool, New(new), NULL)))
            };
            let purpose = Purpose::Buffer(number, usage.iter().map(|flag| flag.1).sum());
            let buffer = if is_kept { self.keep(purpose, create) } else { *made.push_mut(create(self)) };
            let lock = call!(Lock(first * stride, size(stream), LockedBits, lock_flags.clone()));
            self.fill(buffer, lock, Data::Vertices(stream.clone()), call!(Unlock()));
            self.device(call!(SetStreamSource(number, buffer, offsets.skipped * stride, stride)));
        }
        if draw.indices.is_empty() {
            self.device(call!(DrawPrimitive(kind, first + offsets.least_index, primitives)));
        } else {
            made.push(self.set_indices(&draw, &offsets));
            let is_instanced = draw.route.has(Path::Instanced);
            let frequencies =
                [("D3DSTREAMSOURCE_INDEXEDDATA | 1", 0x4000_0001), ("D3DSTREAMSOURCE_INSTANCEDATA | 1", 0x8000_0001)];
            for (stream, (name, bits)) in (0..).zip(frequencies).filter(|_| is_instanced) {
                self.device(call!(SetStreamSourceFreq(stream, Constant(name, bits))));
            }
            let base = Value::Signed(first.cast_signed() + offsets.base);
            self.device(call!(DrawIndexedPrimitive(
                kind,
                base,
                offsets.least_index,
                count,
                offsets.first_index,
                primitives
            )));
            for stream in (0..2).filter(|_| is_instanced) {
                self.device(call!(SetStreamSourceFreq(stream, 1)));
            }
        }
        // The buffers stay bound, as a game leaves them.
        self.calls.extend(made.into_iter().map(Call::Release));
    }

    /// The vertex from which the buffers are to be filled, and the flags of their locks.
    fn find_room(&mut self, draw: &Draw) -> (u32, Vec<Constant>) {
        let strides = || draw.streams.iter().map(Stream::stride);
        let (narrowest, widest) = (strides().min().unwrap_or(4), strides().max().unwrap_or(4));
        let (next, count) = (self.filled.div_ceil(narrowest), draw.streams[0].vertices().len() as u32);
        let (first, flag) = match draw.route.of_group(Group::Pool) {
            Some(Path::Appended) if (next + count) * widest <= KEPT_BYTES => (next, NO_OVERWRITE),
            Some(Path::Appended | Path::Discarded) => (0, DISCARD),
            _ => return (0, Vec::new()),
        };
        if first == 0 && draw.route.has(Path::Appended) && next > 0 {
            // The streams that this draw lacks begin anew too.
            self.release(|purpose| matches!(purpose, Purpose::Buffer(..)));
            self.filled = 0;
        }
        self.filled = self.filled.max((first + count) * widest);
        (first, vec![flag])
    }

    fn set_indices(&mut self, draw: &Draw, offsets: &Offsets) -> Object {
        let ((data, format), (usage, pool)) = (index_data(draw, offsets), storage(draw));
        let (bytes, flags) =
            (4 * data.words().len() as u32, Vec::from_iter(usage.contains(&DYNAMIC).then_some(DISCARD)));
        let buffer = self.make(&INDICES, |new| call!(CreateIndexBuffer(bytes, usage, format, pool, New(new), NULL)));
        self.fill(buffer, call!(Lock(0, 0, LockedBits, flags)), data, call!(Unlock()));
        self.device(call!(SetIndices(buffer)));
        buffer
    }

    /// In system memory, `ProcessVertices` can read and write on any device.
    pub(super) fn process_and_draw(&mut self, mut draw: Draw, Fvf(fvf, processed_stride): Fvf) {
        let stream = draw.streams.remove(0);
        let (count, stride) = (stream.vertices().len() as u32, stream.stride());
        let [source, processed] = [(stride, Vec::new()), (processed_stride, fvf.clone())].map(|(stride, fvf)| {
            self.make(&VERTICES, |new| call!(CreateVertexBuffer(count * stride, 0, fvf, SYSTEM_MEMORY, New(new), NULL)))
        });
        self.fill(source, call!(Lock(0, 0, LockedBits, 0)), Data::Vertices(stream), call!(Unlock()));
        self.device(call!(SetStreamSource(0, source, 0, stride)));
        self.device(call!(ProcessVertices(0, 0, count, processed, NULL, 0)));
        self.device(call!(SetFVF(fvf)));
        self.device(call!(SetStreamSource(0, processed, 0, processed_stride)));
        self.device(call!(DrawPrimitive(draw.kind, 0, draw.primitives)));
        self.device(call!(SetStreamSource(0, NULL, 0, 0)));
        self.calls.extend([source, processed].map(Call::Release));
    }
}
