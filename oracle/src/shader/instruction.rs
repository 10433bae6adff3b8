//! One parsed instruction, as plain data.

use std::fmt;

use super::opcode::Opcode;
use super::register::Register;
use super::semantic::Semantic;

/// The swizzle of a source that has none written.
pub const XYZW: [usize; 4] = [0, 1, 2, 3];

/// Some of x, y, z and w, as the bits 1, 2, 4 and 8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mask(pub u8);

impl Mask {
    pub(super) const NONE: Self = Self(0);
    pub(super) const X: Self = Self(1);
    pub(super) const Y: Self = Self(2);
    pub(super) const XY: Self = Self(3);
    pub(super) const XYZ: Self = Self(7);
    pub(super) const W: Self = Self(8);
    pub(super) const XYW: Self = Self(11);
    pub(super) const ALL: Self = Self(15);

    /// The first `count` components.
    pub(super) fn first(count: usize) -> Self {
        (0..count).collect()
    }

    /// Whether it has `component`, which is 0 for x.
    pub fn has(self, component: usize) -> bool {
        self.0 >> component & 1 == 1
    }

    /// Its components, in order.
    pub fn components(self) -> impl Iterator<Item = usize> {
        (0..4).filter(move |&component| self.has(component))
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether it is .x, .xy, .xyz or .xyzw, or empty.
    pub(super) fn has_no_gap(self) -> bool {
        self == Self::first(self.components().count())
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl FromIterator<usize> for Mask {
    fn from_iter<I: IntoIterator<Item = usize>>(components: I) -> Self {
        components.into_iter().fold(Self::NONE, |mask, component| mask.with(Self(1 << component)))
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, ".{}", String::from_iter(self.components().map(|component| ['x', 'y', 'z', 'w'][component])))
    }
}

crate::named! {
    /// `D3DSHADER_COMPARISON`, in its order.
    #[expect(missing_docs, reason = "the names say it all")]
    pub enum Comparison {
        Greater = "gt",
        Equal = "eq",
        GreaterEqual = "ge",
        Less = "lt",
        NotEqual = "ne",
        LessEqual = "le",
    }
}

crate::named! {
    /// What is done to a source before it is negated.
    pub enum Modifier {
        /// x - 0.5
        Bias = "_bias",
        /// 2 * (x - 0.5)
        SignedScale = "_bx2",
        /// 1 - x
        Invert = "1-",
        /// 2 * x
        Double = "_x2",
        /// x and y are divided by z.
        DivideByZ = "_dz",
        /// x and y are divided by w.
        DivideByW = "_dw",
        /// |x|
        Abs = "_abs",
        /// The opposite of a condition.
        Not = "!",
    }
}

/// What is added to a register's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relative {
    /// This component of `a0`.
    Address(usize),
    /// `aL`.
    Loop,
}

/// An operand that is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    /// The register, before any relative address.
    pub register: Register,
    /// Its relative address.
    pub relative: Option<Relative>,
    /// The register's component for each of x, y, z and w.
    pub swizzle: [usize; 4],
    /// It follows the swizzle.
    pub modifier: Option<Modifier>,
    /// It follows the modifier.
    pub negate: bool,
}

impl Source {
    pub(super) fn is_replicated(&self) -> bool {
        self.swizzle == [self.swizzle[0]; 4]
    }

    pub(super) fn is_modified(&self) -> bool {
        self.negate || self.modifier.is_some()
    }

    /// Whether it has neither a swizzle nor a modifier.
    pub(super) fn is_plain(&self) -> bool {
        self.swizzle == XYZW && !self.is_modified()
    }
}

/// An operand that is written or declared, with the instruction's modifiers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Destination {
    /// The register, before any relative address.
    pub register: Register,
    /// Its relative address.
    pub relative: Option<Relative>,
    /// The components that are written. A scalar register has x.
    pub mask: Mask,
    /// The result is multiplied by 2 to this power: `_x4` is 2, and `_d2` is -1.
    pub shift: i32,
    /// `_sat`, which follows the shift.
    pub saturate: bool,
    /// `_pp`.
    pub partial_precision: bool,
    /// `_centroid`.
    pub centroid: bool,
}

/// What a declaration or a definition holds beside its register.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Immediate {
    /// `dcl_texcoord1`.
    Semantic(Semantic),
    /// `dcl_2d`.
    Sampler2d,
    /// `def`.
    Floats([f32; 4]),
    /// `defi`.
    Ints([i32; 4]),
    /// `defb`.
    Bool(bool),
}

/// One line of a shader, after its version.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// Counted from 1.
    pub line: usize,
    /// The line without its comments.
    pub text: String,
    /// What it does.
    pub opcode: Opcode,
    /// For `if_comp`, `break_comp` and `setp_comp`.
    pub comparison: Option<Comparison>,
    /// It has a `+`: it reads its sources before the instruction above it writes.
    pub coissue: bool,
    /// Only the components for which this holds are written.
    pub predicate: Option<Source>,
    /// What it writes or declares.
    pub destination: Option<Destination>,
    /// What it reads.
    pub sources: Vec<Source>,
    /// What it declares or defines.
    pub immediate: Option<Immediate>,
    /// The place among the instructions of the `else` or `endif` of an `if`, the `endif` of an `else`, the other end
    /// of a loop, or the label of a call. Else 0.
    pub target: usize,
}
