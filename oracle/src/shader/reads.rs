//! Which components of which registers an instruction reads, and which it leaves undefined.

use super::instruction::{Instruction, Mask, Relative, Source};
use super::opcode::{Opcode, OpcodeKind};
use super::register::{Register, RegisterKind};
use super::version::Version;

impl Instruction {
    /// Of a register with a relative address, it names only the address register.
    pub(super) fn reads(&self) -> Vec<(Register, Mask)> {
        let mut reads = Vec::new();
        let mut read = |source: &Source, rows: u32, used: Mask| match source.relative {
            Some(Relative::Address(component)) => {
                reads.push((Register { kind: RegisterKind::Address, index: 0 }, Mask::from_iter([component])));
            }
            Some(Relative::Loop) => {}
            None => {
                let mask = used.components().map(|component| source.swizzle[component]).collect();
                reads.extend((0..rows).map(|row| (source.register.plus(row), mask)));
            }
        };
        let written = self.destination.map_or(Mask::X, |destination| destination.mask);
        for (place, source) in self.sources.iter().enumerate() {
            // ps_1_4 does not declare its samplers, so a fetch may need z.
            let is_of_any_sampler = self.opcode == Opcode::Texld && self.sources.len() == 1;
            let used = if is_of_any_sampler { Mask::XYZ } else { used(self.opcode, place, written) };
            read(source, self.opcode.row_count(place), used);
        }
        if let Some(predicate) = &self.predicate {
            read(predicate, 1, written);
        }
        reads
    }

    /// The components that a macro may use as scratch space, or that a device may lose.
    pub(super) fn spoils(&self, version: Version) -> Vec<(Register, Mask)> {
        match (self.opcode, self.destination) {
            (Opcode::Sincos, Some(to)) if version.major() == 2 => vec![(to.register, Mask::XYZ.without(to.mask))],
            (Opcode::Texcrd, Some(to)) => vec![(to.register, Mask::ALL.without(to.mask))],
            (Opcode::Sgn, _) => self.sources[1..].iter().map(|source| (source.register, Mask::ALL)).collect(),
            (Opcode::Phase, _) => {
                let kind = RegisterKind::Temp;
                (0..kind.count(version)).map(|index| (Register { kind, index }, Mask::W)).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The components of the source at `place`, after its swizzle, that need a value for the `written` components.
fn used(opcode: Opcode, place: usize, written: Mask) -> Mask {
    match (opcode, place) {
        (Opcode::Dp2add, _) => Mask::XY,
        (Opcode::Crs | Opcode::Dp3, _) => Mask::XYZ,
        (Opcode::Dp4, _) => Mask::ALL,
        (Opcode::Nrm, _) => Mask::XYZ.with(written),
        (Opcode::Dst, 0) => Mask::XYZ.without(Mask::X),
        (Opcode::Dst, _) => Mask::Y.with(Mask::W),
        (Opcode::Lit, _) if written.has(2) => Mask::XYW,
        (Opcode::Lit, _) => Mask::X,
        (Opcode::Sgn, 1..) => Mask::NONE,
        (Opcode::Texldb | Opcode::Texldl | Opcode::Texldp, _) => Mask::XYW,
        _ if opcode.kind == OpcodeKind::Texture => Mask::XY,
        _ => opcode.matrix().map_or(written, |(length, _)| Mask::first(length)),
    }
}
