//! Inputs built to land on a tie or next to one, to cancel, or to sit at a cone's edge.

use std::f32::consts::PI;

use fogcheck_oracle::{Attenuation, Fog, FogMode, Spot};

use crate::curve::Curve;
use crate::draw::{Draw, Formula};
use crate::truth::{distance_to_tie, wide};

pub fn input(formula: Formula, draw: &mut Draw) -> (Curve, f32) {
    match formula {
        Formula::Linear => linear(draw),
        Formula::Exp => {
            let distance = draw.scaled(-8..12);
            let density = tune(draw, -f64::from(distance), 1);
            (Curve::Fog(Fog { density, ..Fog::new(FogMode::Exp) }), distance)
        }
        Formula::Exp2 => {
            let distance = draw.scaled(-8..12);
            let density = tune(draw, -f64::from(distance).powi(2), 2);
            (Curve::Fog(Fog { density, ..Fog::new(FogMode::Exp2) }), distance)
        }
        Formula::Attenuation => attenuation(draw),
        Formula::Spot if draw.0.bool() => spot_at_edge(draw),
        Formula::Spot => spot_near_tie(draw),
        Formula::Blend => blend(draw),
        Formula::Range => range(draw),
        Formula::Power => power(draw),
    }
}

/// The point halfway from `value` to the next binary32 number.
fn tie_above(value: f32) -> f64 {
    (f64::from(value) + f64::from(value.next_up())) / 2.0
}

/// Searches for a parameter p that puts e^(scale * p^degree) next to a tie.
fn tune(draw: &mut Draw, scale: f64, degree: i32) -> f32 {
    let tie = tie_above((-draw.scaled(-24..7).min(103.0)).exp().min(1f32.next_down()));
    let ratio = tie.ln() / scale;
    let first = (ratio.abs().powf(1.0 / f64::from(degree)).copysign(ratio) as f32).to_bits();
    let tries = if draw.one_in(256) { 1 << 21 } else { 1 << 10 };
    let miss = |&p: &f32| distance_to_tie((scale * f64::from(p).powi(degree)).exp()).to_bits();
    (first..first + tries).map(f32::from_bits).min_by_key(miss).expect("there are tries")
}

/// A short span makes exact ties, and a speck for the start or the distance moves them by a hair.
fn linear(draw: &mut Draw) -> (Curve, f32) {
    let end = f32::from(draw.pick(&[1u8, 1, 3, 5, 7])) * 2f32.powi(draw.0.i32(-20..20));
    let (start, end, distance) = match draw.0.u32(..3) {
        0 => (draw.speck(), end, draw.uniform(0.25, 0.5) * end),
        1 => (draw.speck(), -end, draw.uniform(0.0, 0.5) * -end),
        _ => (-2f32.powi(100), draw.speck(), -draw.short(-52..-24)),
    };
    (Curve::Fog(Fog { start, end, ..Fog::new(FogMode::Linear) }), distance)
}

/// Each coefficient takes up what the ones before it left of the wanted denominator.
fn attenuation(draw: &mut Draw) -> (Curve, f32) {
    let (wanted, distance) = match draw.0.u32(..8) {
        0 => (wide(0.0), draw.short(-20..20)),
        // The ties at the two ends of the format: underflow to 0 and overflow.
        1 => (wide(2f64.powi(150)), draw.short(30..60)),
        2 => (wide(2f64.powi(128) - 2f64.powi(103)).recip(), draw.scaled(-60..-40)),
        3 => (wide(tie_above(draw.scaled(-149..-126))).recip(), draw.scaled(30..60)),
        _ => (wide(tie_above(draw.scaled(-30..30))).recip(), draw.scaled(-10..10)),
    };
    let square = wide(distance).square();
    let att2 = if wanted.is_zero() { draw.short(-20..20) } else { (wanted.clone() / &square).to_f32() };
    let rest = wanted - square * att2;
    let att1 = (rest.clone() / distance).to_f32();
    let att0 = (rest - wide(att1) * distance).to_f32();
    let att0 = if draw.0.bool() { att0 } else { draw.near(att0) };
    (Curve::Attenuation(Attenuation { range: f32::MAX, att0, att1, att2 }), distance)
}

fn half_cosine(angle: f32) -> f64 {
    (f64::from(angle) / 2.0).cos()
}

/// Rho within three steps of an edge whose cosine is itself close to a binary32 number.
fn spot_at_edge(draw: &mut Draw) -> (Curve, f32) {
    let starts = [draw.uniform(0.0, PI), draw.scaled(-11..0), draw.near(PI), draw.scaled(2..127)];
    let first = draw.pick(&starts).to_bits();
    let miss = |&angle: &f32| (half_cosine(angle) - f64::from(half_cosine(angle) as f32)).abs().to_bits();
    let tries = 1 << draw.0.u32(..14);
    let edge = (first..first + tries).map(f32::from_bits).min_by_key(miss).expect("there are tries");
    let others = [0.0, draw.speck(), draw.near(edge), draw.uniform(0.0, PI), draw.uniform(0.0, PI)];
    let other = draw.pick(&others);
    let (theta, phi) = if half_cosine(edge) > half_cosine(other) { (edge, other) } else { (other, edge) };
    let falloffs = [0.0, 1.0, draw.scaled(-6..4), draw.scaled(4..50), -draw.scaled(-6..3), draw.wild()];
    let rho = half_cosine(edge) as f32;
    (Curve::Spot(Spot { theta, phi, falloff: draw.pick(&falloffs) }), if draw.0.bool() { rho } else { draw.near(rho) })
}

fn spot_near_tie(draw: &mut Draw) -> (Curve, f32) {
    let phi = draw.uniform(0.1, PI);
    let theta = draw.uniform(0.0, 0.9 * phi);
    let (inner, outer) = (half_cosine(theta), half_cosine(phi));
    let rho = (outer + (inner - outer) * f64::from(draw.uniform(0.01, 0.99))) as f32;
    let falloff = tune(draw, ((f64::from(rho) - outer) / (inner - outer)).ln(), 1);
    (Curve::Spot(Spot { theta, phi, falloff }), rho)
}

fn blend(draw: &mut Draw) -> (Curve, f32) {
    let factor = draw.short(-4..0);
    let (color, fog_color) = match draw.0.u32(..4) {
        0 => (draw.short(-4..4), draw.speck()),
        1 => (draw.speck(), draw.short(-4..4)),
        2 => (draw.short(-149..-120), -draw.short(-149..-120)),
        _ => {
            let fog_color = draw.short(-100..100);
            (draw.near(fog_color - fog_color / factor), fog_color)
        }
    };
    (Curve::Blend { color, fog_color }, factor)
}

fn range(draw: &mut Draw) -> (Curve, f32) {
    if draw.0.bool() {
        // A Pythagorean triple whose hypotenuse is often an odd number of 25 bits.
        let (a, b) = (draw.0.i32(3500..4096), draw.0.i32(1500..3500));
        let scale = 2f32.powi(draw.0.i32(-30..104));
        return (Curve::Range { y: (2 * a * b) as f32 * scale, z: draw.speck() }, (a * a - b * b) as f32 * scale);
    }
    // Each coordinate takes up what the ones before it left of a tie's square.
    let x = if draw.one_in(64) { f32::MAX } else { draw.scaled(-149..127) };
    let tie = if x == f32::MAX { 2f64.powi(128) - 2f64.powi(103) } else { tie_above(x) };
    let rest = wide(tie).square() - wide(x).square();
    let y = rest.clone().sqrt().to_f32().next_down();
    let z = (rest - wide(y).square()).sqrt().to_f32();
    (Curve::Range { y, z: draw.near(z) }, x)
}

fn power(draw: &mut Draw) -> (Curve, f32) {
    let (base, exponent) = match draw.0.u32(..4) {
        0 => {
            let base = draw.scaled(-8..8);
            (base, tune(draw, f64::from(base).ln(), 1))
        }
        1 => {
            let twos = draw.0.i32(-149..128);
            (2f64.powi(twos) as f32, -150.0 / twos as f32)
        }
        _ => {
            // A root whose nth power has about 25 bits, given as that root's square, fourth power or eighth.
            let (n, order) = (draw.0.i32(2..16), draw.pick(&[1, 1, 2, 4, 8]));
            let odd = ((24.0 + draw.0.f64()) / f64::from(n)).exp2() as u32 | 1;
            let root = f64::from(odd) * 2f64.powi(draw.0.i32(-160 / n..100 / n));
            (root.powi(order) as f32, n as f32 / order as f32)
        }
    };
    (Curve::Power { exponent }, base)
}
