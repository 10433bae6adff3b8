//! Two draws that together write each channel of each pixel once, so that a mask or a test needs no luck to pass.

use fogcheck_oracle::scene::Path;

use super::extras::undo;
use super::inventory::{ALPHAFUNC, ALPHAREF, ALPHATESTENABLE, COLORWRITEENABLE, ZFUNC};
use super::states::{EQUAL, GREATER, GREATEREQUAL, LESS, LESSEQUAL, NOTEQUAL, ON, render};
use crate::{Command, Float, Value};

/// Makes the `draw` twice, and leaves the states as it found them.
pub fn in_two_passes(path: Path, draw: &[Command]) -> Vec<Command> {
    let mask = |channels: u32| render([(COLORWRITEENABLE, channels.into())]);
    let alpha =
        |test: Value, reference: u32| render([(ALPHATESTENABLE, ON), (ALPHAFUNC, test), (ALPHAREF, reference.into())]);
    let depth = |test: Value| render([(ZFUNC, test)]);
    let (cleared_to, first, second) = match path {
        Path::MaskedPasses => (None, mask(0b0101), mask(0b1010)),
        Path::AlphaPass => (None, mask(0b0111), mask(0b1000)),
        Path::AlphaGreater => (None, alpha(GREATER, 8), alpha(LESSEQUAL, 8)),
        Path::AlphaLess => (None, alpha(LESS, 248), alpha(GREATEREQUAL, 248)),
        Path::AlphaUnequal => (None, alpha(NOTEQUAL, 0), alpha(EQUAL, 0)),
        // The opposite test comes first, as it would pass on the depth that the other one writes.
        Path::DepthLess => (Some(1.0), depth(GREATEREQUAL), depth(LESS)),
        Path::DepthGreater => (Some(0.0), depth(LESSEQUAL), depth(GREATER)),
        Path::DepthEqual => (None, mask(0), [mask(0b1111), depth(EQUAL)].concat()),
        _ => unreachable!("{} has one pass", path.name),
    };
    let clear = Vec::from_iter(cleared_to.map(|depth| Command::ClearDepth(Float(depth))));
    let restore = Vec::from_iter(second.iter().map(undo));
    [&clear, &first, draw, &second, draw, &restore].concat()
}
