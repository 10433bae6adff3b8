//! The source of a case's values. It uses no platform maths, so every machine gets the same scenes.

use fogcheck_oracle::reference;
use fogcheck_oracle::scene::Argb;

/// With a case's name, this seeds the values that the case sweeps.
pub const SEED: u64 = 9;

/// A stream of choices. Zero always picks the first or the smallest.
#[derive(Clone)]
pub enum Dice {
    /// SplitMix64.
    Seeded(u64),
    /// Choices that proptest made and may shrink, then zeros.
    Scripted(std::vec::IntoIter<u16>),
}

impl Dice {
    pub fn for_name(name: &str) -> Self {
        Self::Seeded(name.bytes().fold(SEED, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)))
    }

    /// From 0 up to 1, which is left out.
    fn unit(&mut self) -> f64 {
        match self {
            Self::Seeded(state) => {
                *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
                let mixed = (*state ^ *state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
                let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
                (mixed >> 32) as f64 / (1u64 << 32) as f64
            }
            Self::Scripted(choices) => f64::from(choices.next().unwrap_or(0)) / 65536.0,
        }
    }

    /// Evenly between two values.
    pub fn between(&mut self, from: f32, to: f32) -> f32 {
        (f64::from(from) + self.unit() * (f64::from(to) - f64::from(from))) as f32
    }

    /// Between two positive values, with every order of magnitude as likely.
    pub fn magnitude(&mut self, from: f32, to: f32) -> f32 {
        from * reference::power(to / from, self.unit() as f32)
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[(self.unit() * options.len() as f64) as usize]
    }

    /// True once in `times`.
    pub fn one_in(&mut self, times: u32) -> bool {
        self.unit() * f64::from(times) >= f64::from(times - 1)
    }

    pub fn sign(&mut self) -> f32 {
        self.pick(&[1.0, -1.0])
    }

    /// A colour without a channel at 0 or 255, which would hide mistakes.
    pub fn color(&mut self) -> Argb {
        Argb(u32::from_be_bytes([(); 4].map(|()| self.between(8.0, 248.0) as u8)))
    }

    /// A colour that is far from `other` in every channel.
    pub fn color_unlike(&mut self, other: Argb) -> Argb {
        Argb(u32::from_be_bytes(other.0.to_be_bytes().map(|byte| byte.wrapping_add(self.between(104.0, 152.0) as u8))))
    }

    pub fn channels(&mut self, from: f32, to: f32) -> [f32; 4] {
        [(); 4].map(|()| self.between(from, to))
    }
}
