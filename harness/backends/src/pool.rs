//! Several processes of one driver. One that has no GPU compiles its shaders on a single core, and spends a run on that.

use std::num::NonZeroUsize;
use std::path::Path;
use std::thread;

use anyhow::ensure;
use fogcheck_exec::tell;

use crate::Backend;

/// Each process costs memory, and compiles some of the others' shaders again.
const MOST_BY_DEFAULT: usize = 4;
/// With less work than this for it, a further process does not earn its start.
const PARTS_FOR_EACH: usize = 16;

/// How Linux offers a GPU: through DRM, NVIDIA's driver, WSL, and Android's two.
const GPU_DEVICES: [&str; 5] = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/kgsl-3d0", "/dev/mali0"];

/// One process wherever there may be a GPU, since a case that hangs it would crash the others' cases too.
pub fn usual_count(parts: usize, cores_for_each: usize) -> usize {
    if !cfg!(target_os = "linux") || GPU_DEVICES.iter().any(|device| Path::new(device).exists()) {
        return 1;
    }
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    (cores / cores_for_each).clamp(1, MOST_BY_DEFAULT).min(parts.div_ceil(PARTS_FOR_EACH))
}

/// Starts `count` processes side by side. Gives at least one, since a driver may refuse to run twice.
pub fn open(
    count: usize,
    open_one: impl Fn() -> anyhow::Result<Box<dyn Backend>> + Sync,
) -> anyhow::Result<Vec<Box<dyn Backend>>> {
    let (mut started, mut errors) = (Vec::new(), Vec::new());
    thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|_| scope.spawn(&open_one)).collect();
        for thread in threads {
            match thread.join().expect("no start panics") {
                Ok(backend) => started.push(backend),
                Err(error) => errors.push(error),
            }
        }
    });
    match errors.pop() {
        Some(error) if started.is_empty() => return Err(error),
        Some(error) => tell(format!("Going on with {} of {count} processes, as {error:#}", started.len())),
        None => {}
    }
    let is_alike = started.iter().all(|process| process.device() == started[0].device());
    ensure!(is_alike, "the driver's processes describe different devices: use --jobs 1");
    Ok(started)
}
