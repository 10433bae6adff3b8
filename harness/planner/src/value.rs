//! The arguments of calls, each with what a C program would write for it.

use fogcheck_oracle::scene::Argb;

/// A constant of Direct3D's headers: its name and its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Constant(pub &'static str, pub u32);

/// A float that compares by its bits: a NaN is no change from itself, and -0 is a change from 0.
#[derive(Clone, Copy, Debug)]
pub struct Float(pub f32);

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

/// A 32-bit value, with what it means.
#[derive(Clone, Copy, Debug, derive_more::From, PartialEq)]
pub enum Value {
    Number(u32),
    #[from(skip)]
    Signed(i32),
    Bool(bool),
    Float(Float),
    Color(Argb),
    Constant(Constant),
}

impl Value {
    pub fn float(value: f32) -> Self {
        Self::Float(Float(value))
    }

    /// What Direct3D receives.
    pub fn bits(self) -> u32 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Signed(value) => value.cast_unsigned(),
            Self::Float(Float(value)) => value.to_bits(),
            Self::Number(bits) | Self::Color(Argb(bits)) | Self::Constant(Constant(_, bits)) => bits,
        }
    }
}

/// The fields of a C struct, in order: each one's name and values.
#[derive(Clone, Debug, PartialEq)]
pub struct Fields(pub Vec<(&'static str, Vec<Value>)>);

impl Fields {
    pub(crate) fn of_floats(fields: &[(&'static str, &[f32])]) -> Self {
        Self(fields.iter().map(|&(name, floats)| (name, floats.iter().copied().map(Value::float).collect())).collect())
    }

    pub(crate) fn of<const N: usize>(names: [&'static str; N], values: [Value; N]) -> Self {
        Self(names.into_iter().zip(values.map(|value| vec![value])).collect())
    }
}
