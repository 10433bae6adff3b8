//! How scene files write a value. A float is a number, or a `"0x"` bit pattern, as NaN and the infinities have to be.

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The value of `0x` and exactly eight hex digits. Fewer digits could mean an integer, or a colour without alpha.
pub fn hex_word(text: &str) -> Option<u32> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).filter(|digits| digits.len() == 8)?;
    // `from_str_radix` would take a plus sign for a digit.
    digits.chars().try_fold(0, |word, digit| Some(word * 16 + digit.to_digit(16)?))
}

#[derive(Clone, Copy)]
pub struct Float(f32);

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A reader rounds a decimal to binary64 first, which changes the shortest form of this one float.
        const ROUNDS_TWICE: f32 = 7.038531e-26;
        if self.0.is_finite() && self.0.abs() != ROUNDS_TWICE {
            serializer.serialize_f32(self.0)
        } else {
            serializer.collect_str(&format_args!("{:#010x}", self.0.to_bits()))
        }
    }
}

impl<'de> Deserialize<'de> for Float {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FloatVisitor).map(Float)
    }
}

struct FloatVisitor;

impl Visitor<'_> for FloatVisitor {
    type Value = f32;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a number, or a bit pattern such as \"0x3f800000\"")
    }

    fn visit_f64<E>(self, value: f64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_i64<E>(self, value: i64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_u64<E>(self, value: u64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f32, E> {
        hex_word(text).map(f32::from_bits).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

/// A float, or an array, a list or an option of them.
pub trait Floats: Clone {
    type Text;
    fn to_text(self) -> Self::Text;
    fn from_text(text: Self::Text) -> Self;
}

impl Floats for f32 {
    type Text = Float;

    fn to_text(self) -> Float {
        Float(self)
    }

    fn from_text(text: Float) -> Self {
        text.0
    }
}

impl<T: Floats, const N: usize> Floats for [T; N] {
    type Text = [T::Text; N];

    fn to_text(self) -> Self::Text {
        self.map(T::to_text)
    }

    fn from_text(text: Self::Text) -> Self {
        text.map(T::from_text)
    }
}

impl<T: Floats> Floats for Option<T> {
    type Text = Option<T::Text>;

    fn to_text(self) -> Self::Text {
        self.map(T::to_text)
    }

    fn from_text(text: Self::Text) -> Self {
        text.map(T::from_text)
    }
}

impl<T: Floats> Floats for Vec<T> {
    type Text = Vec<T::Text>;

    fn to_text(self) -> Self::Text {
        self.into_iter().map(T::to_text).collect()
    }

    fn from_text(text: Self::Text) -> Self {
        text.into_iter().map(T::from_text).collect()
    }
}

pub fn serialize<T: Floats<Text: Serialize>, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.clone().to_text().serialize(serializer)
}

pub fn deserialize<'de, T: Floats<Text: Deserialize<'de>>, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    T::Text::deserialize(input).map(T::from_text)
}
