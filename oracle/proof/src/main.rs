//! Checks the oracle's reference formulas against MPFR. Exits with 1 if any result differs.

mod check;
mod constructed;
#[path = "../../src/reference/tests/curve.rs"]
mod curve;
mod draw;
mod seeded;
mod truth;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use fogcheck_oracle::reference::batch::Level;
use fogcheck_oracle::{self as oracle, Fog, FogMode};
use rayon::prelude::*;

use check::Counts;
use curve::Curve;
use draw::{Draw, Formula};

/// Checks the reference formulas against MPFR.
#[derive(Parser)]
struct Options {
    /// Check a hundredth of the inputs, and a thousandth of all distances.
    #[arg(long)]
    short: bool,
    /// Chooses the inputs.
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

const SEEDED_INPUTS: u32 = 10_000_000;
const CONSTRUCTED_INPUTS: u32 = 200_000;
/// Has a full significand, so that no product with it is short.
const SWEEP_DENSITY: f32 = 0.1;
/// The sweep takes distances in blocks of this many bit patterns. None holds both signs.
const SWEEP_BLOCK: u32 = 1 << 14;

fn main() -> ExitCode {
    let options = Options::parse();
    let started = Instant::now();
    let levels: Vec<_> = Level::available().into_iter().map(|(name, _)| name).collect();
    println!("seed {}; SIMD levels: {}", options.seed, levels.join(", "));
    print_row(["check", "inputs", "by MPFR", "ties", "near-ties", "mismatches", "seconds"].map(String::from));

    let draw = |index: u32| Draw(fastrand::Rng::with_seed(u64::from(options.seed) << 32 | u64::from(index)));
    let (share, sweep_step) = if options.short { (100, 1009) } else { (1, 1) };
    let pinned = curve::pinned();
    let mut mismatches = run("The unit tests' cases", pinned.len() as u32, |index| {
        let (curve, x, result) = pinned[index as usize];
        let mut counts = Counts::of_each(&curve, &[x]);
        counts.compare(&curve, x, ("pinned.txt", result), curve.single(x).to_bits());
        counts
    });
    for formula in Formula::ALL {
        let curves = (SEEDED_INPUTS / share).div_ceil(seeded::INPUTS as u32);
        mismatches += run(&format!("{formula:?}, seeded"), curves, |index| {
            let (curve, xs) = seeded::inputs(formula, &mut draw(index));
            Counts::of_each(&curve, &xs)
        });
        mismatches += run(&format!("{formula:?}, constructed"), CONSTRUCTED_INPUTS / share, |index| {
            let (curve, x) = constructed::input(formula, &mut draw(index));
            Counts::of_each(&curve, &[x])
        });
    }
    for mode in [FogMode::Exp, FogMode::Exp2] {
        let curve = Curve::Fog(Fog { density: SWEEP_DENSITY, ..Fog::new(mode) });
        mismatches += run(&format!("{mode:?}, sweep"), (u32::MAX / SWEEP_BLOCK + 1) / sweep_step, |index| {
            let first = index * sweep_step * SWEEP_BLOCK;
            let distances: Vec<f32> = (0..SWEEP_BLOCK).map(|offset| f32::from_bits(first + offset)).collect();
            Counts::of_monotonic(&curve, &distances)
        });
    }
    println!("{mismatches} mismatches in {:.0} s", started.elapsed().as_secs_f64());
    ExitCode::from(u8::from(mismatches > 0))
}

/// Runs the parts of one check, prints its row, and returns its mismatches.
fn run(name: &str, parts: u32, part: impl Fn(u32) -> Counts + Sync + Send) -> u64 {
    let started = Instant::now();
    let counts = (0..parts).into_par_iter().map(part).reduce(Counts::default, Counts::merge);
    let [inputs, evaluated, ties, near_ties, mismatches] =
        [counts.inputs, counts.evaluated, counts.ties, counts.near_ties, counts.mismatches]
            .map(|count| count.to_string());
    let seconds = format!("{:.1}", started.elapsed().as_secs_f64());
    print_row([name.to_owned(), inputs, evaluated, ties, near_ties, mismatches, seconds]);
    for example in &counts.examples {
        println!("  {example}");
    }
    counts.mismatches
}

fn print_row([name, cells @ ..]: [String; 7]) {
    println!("{name:<26}{}", cells.map(|cell| format!("{cell:>12}")).concat());
}
