//! Which scenes of a sequence can share one render target and one readback.

use fogcheck_oracle::scene::{Group, LARGEST_SQUARE_TARGET, Path, Rect};
use fogcheck_oracle::{Scene, TargetFormat};

/// Targets come in multiples of this size, so that a backend needs few of them.
const SIZE_STEP: u32 = 256;
/// Each scene is held against those before it on its page, so their number needs a limit.
const MOST_SCENES: usize = 2048;

/// How a scene's device is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceKind {
    Plain,
    Ex,
    Pure,
    Mixed,
    Software,
    Multithreaded,
}

impl DeviceKind {
    pub fn of(scene: &Scene) -> Self {
        match scene.route.of_group(Group::Device) {
            Some(Path::ExDevice | Path::AfterResetEx) => Self::Ex,
            Some(Path::PureDevice) => Self::Pure,
            Some(Path::SoftwareDevice) => Self::Software,
            Some(Path::Multithreaded) => Self::Multithreaded,
            Some(_) => Self::Mixed,
            None if scene.programs.software_processing => Self::Mixed,
            None => Self::Plain,
        }
    }

    /// The `D3DCREATE` flags, by name and value. `is_software` is the user's choice, or the adapter's lack.
    pub fn flags(self, is_software: bool) -> Vec<(&'static str, u32)> {
        let processing = match self {
            Self::Mixed => ("D3DCREATE_MIXED_VERTEXPROCESSING", 0x80),
            _ if is_software || self == Self::Software => ("D3DCREATE_SOFTWARE_VERTEXPROCESSING", 0x20),
            _ => ("D3DCREATE_HARDWARE_VERTEXPROCESSING", 0x40),
        };
        let precise = ("D3DCREATE_FPU_PRESERVE", 0x2);
        match self {
            Self::Multithreaded => vec![processing, ("D3DCREATE_MULTITHREADED", 0x4)],
            Self::Pure => vec![processing, precise, ("D3DCREATE_PUREDEVICE", 0x10)],
            Self::Plain | Self::Ex | Self::Mixed | Self::Software => vec![processing, precise],
        }
    }
}

/// Consecutive scenes that fit on one target of one device without touching each other.
#[derive(Clone, Copy, Debug)]
pub struct Page<'a> {
    pub format: TargetFormat,
    /// The target's width and height.
    pub size: [u32; 2],
    pub scenes: &'a [Scene],
}

/// Splits `scenes` into pages, in order.
pub fn pages(mut scenes: &[Scene]) -> impl Iterator<Item = Page<'_>> {
    let kind =
        |it: &Scene| (it.state.target, it.state.second_target, it.route.of_group(Group::Target), DeviceKind::of(it));
    std::iter::from_fn(move || {
        let first = scenes.first()?;
        let mut taken = vec![first.state.viewport];
        for scene in scenes.iter().take(MOST_SCENES).skip(1) {
            let loses_target = scene.state.transforms.projection_never_set || scene.route.has(Path::Reset);
            if kind(scene) != kind(first) || loses_target || taken.iter().any(|&it| overlap(it, scene.state.viewport)) {
                break;
            }
            taken.push(scene.state.viewport);
        }
        let extent =
            |edge: fn(Rect) -> u32| taken.iter().copied().map(edge).fold(0, u32::max).next_multiple_of(SIZE_STEP);
        let (width, height) = (extent(Rect::right), extent(Rect::bottom));
        // Any kind of target can be a square, and a large one is too costly to round up.
        let size = if width.max(height) <= LARGEST_SQUARE_TARGET { [width.max(height); 2] } else { [width, height] };
        Some(Page { format: first.state.target, size, scenes: scenes.split_off(..taken.len())? })
    })
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}
