//! The values of a shader's constant registers.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::file_form::Floats;

/// Constants by their registers' numbers. The others are 0. A file holds them as one object:
/// `{"c0": [1, 0, 0, 0], "i0": [4, 0, 1, 0], "b1": true}`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Constants {
    /// `c#`.
    pub floats: BTreeMap<u32, [f32; 4]>,
    /// `i#`: a loop's count, start and step.
    pub ints: BTreeMap<u32, [i32; 4]>,
    /// `b#`.
    pub bools: BTreeMap<u32, bool>,
}

impl Constants {
    /// Whether none is set.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Serialize for Constants {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        for (index, values) in &self.floats {
            object.serialize_entry(&format!("c{index}"), &values.to_text())?;
        }
        for (index, values) in &self.ints {
            object.serialize_entry(&format!("i{index}"), values)?;
        }
        for (index, value) in &self.bools {
            object.serialize_entry(&format!("b{index}"), value)?;
        }
        object.end()
    }
}

impl<'de> Deserialize<'de> for Constants {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ConstantsVisitor)
    }
}

struct ConstantsVisitor;

impl<'de> Visitor<'de> for ConstantsVisitor {
    type Value = Constants;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(r#"constants by register, such as {"c0": [1, 0, 0, 0], "i0": [4, 0, 1, 0], "b0": true}"#)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Constants, A::Error> {
        let mut constants = Constants::default();
        while let Some(name) = object.next_key::<String>()? {
            let number = |letter| name.strip_prefix(letter).and_then(|digits| digits.parse().ok());
            let is_new = if let Some(index) = number('c') {
                constants.floats.insert(index, Floats::from_text(four(&name, object.next_value()?)?)).is_none()
            } else if let Some(index) = number('i') {
                constants.ints.insert(index, four(&name, object.next_value()?)?).is_none()
            } else if let Some(index) = number('b') {
                constants.bools.insert(index, object.next_value()?).is_none()
            } else {
                return Err(Error::custom(format_args!("{name:?} is not a constant register, such as c0, i0 or b0")));
            };
            if !is_new {
                return Err(Error::custom(format_args!("{name} is set twice")));
            }
        }
        Ok(constants)
    }
}

fn four<T, E: Error>(name: &str, values: Vec<T>) -> Result<[T; 4], E> {
    let count = values.len();
    values.try_into().map_err(|_| E::custom(format_args!("{name} needs 4 numbers, not {count}")))
}
