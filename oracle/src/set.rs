//! Small sets of rules or quirks.

use std::marker::PhantomData;

/// A fieldless enum. A [`Set`] that is too small for it does not compile:
///
/// ```compile_fail,E0080
/// use fogcheck_oracle::{Member, Set};
///
/// #[derive(Clone, Copy)]
/// struct Many(usize);
///
/// impl Member for Many {
///     const ALL: &[Self] = &[Self(0); 129];
///
///     fn index(self) -> usize {
///         self.0
///     }
/// }
///
/// let _ = Set::<Many>::EMPTY;
/// ```
pub trait Member: Copy + 'static {
    /// Every value, in order.
    const ALL: &[Self];

    /// The value's position in [`Self::ALL`].
    fn index(self) -> usize;
}

/// A set of the values of an enum, with room for 128 in each of its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Set<T, const WORDS: usize = 1>([u128; WORDS], PhantomData<T>);

const BITS: usize = u128::BITS as usize;

impl<T: Member, const WORDS: usize> Set<T, WORDS> {
    /// The set without members.
    pub const EMPTY: Self = {
        // Every set grows from this one.
        assert!(T::ALL.len() <= BITS * WORDS, "the Set has too few words");
        Self([0; WORDS], PhantomData)
    };

    /// Whether `member` is in the set.
    pub fn has(self, member: T) -> bool {
        self.0[member.index() / BITS] >> (member.index() % BITS) & 1 == 1
    }

    /// The set with `member` added.
    #[must_use]
    pub fn with(mut self, member: T) -> Self {
        self.0[member.index() / BITS] |= 1 << (member.index() % BITS);
        self
    }

    /// The set with `member` added if it was absent, and removed if it was present.
    #[must_use]
    pub fn toggled(mut self, member: T) -> Self {
        self.0[member.index() / BITS] ^= 1 << (member.index() % BITS);
        self
    }

    /// The members, in order.
    pub fn iter(self) -> impl Iterator<Item = T> {
        self.0.into_iter().zip(T::ALL.chunks(BITS)).flat_map(|(word, members)| {
            let without_first = |bits: &u128| Some(bits & bits.wrapping_sub(1));
            let rests = std::iter::successors(Some(word), without_first).take_while(|&bits| bits != 0);
            rests.map(|bits| members[bits.trailing_zeros() as usize])
        })
    }
}

impl<T: Member, const WORDS: usize> Default for Set<T, WORDS> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Member, const WORDS: usize> FromIterator<T> for Set<T, WORDS> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        members.into_iter().fold(Self::EMPTY, Self::with)
    }
}

/// Declares an enum and a row of data for each of its values, in one list. A value dereferences to its row.
#[doc(hidden)]
#[macro_export]
macro_rules! table {
    ($(#[$doc:meta])* $name:ident: $row:ident $fields:tt $($value:ident($($cell:expr),+ $(,)?),)+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs, reason = "each value's row describes it")]
        pub enum $name { $($value),+ }

        impl $crate::Member for $name {
            const ALL: &[Self] = &[$(Self::$value),+];

            fn index(self) -> usize {
                self as usize
            }
        }

        impl std::ops::Deref for $name {
            type Target = $row;

            fn deref(&self) -> &$row {
                static ROWS: &[$row] = &[$($crate::table!(@row $row $fields $($cell),+)),+];
                &ROWS[*self as usize]
            }
        }
    };
    (@row $row:ident { $($field:ident),+ } $($cell:expr),+) => { $row { $($field: $cell),+ } };
}

/// Declares an enum whose values each have a name in files, in reports or on the command line.
#[doc(hidden)]
#[macro_export]
macro_rules! named {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $value:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$doc])* #[serde(rename = $text)] $value),+ }

        impl $name {
            /// Every value.
            pub const ALL: [Self; [$($text),+].len()] = [$(Self::$value),+];

            /// The name that users know it by.
            pub fn name(self) -> &'static str {
                match self { $(Self::$value => $text),+ }
            }
        }
    };
}
