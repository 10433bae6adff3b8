//! The tests write a shader's lines with `|` between them.

mod files;
mod flow;
mod intervals;
mod refusals;
mod tokens;
mod values;

use super::run::Outputs;
use super::{Program, Semantic, Shader, ShaderError};
use crate::Undefined;
use crate::bounds::FP32;
use crate::forks::Forks;
use crate::interval::Interval;
use crate::number::Number;

const TEXEL: [f32; 4] = [0.25, 0.5, 0.75, 1.0];
const ANYTHING: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

fn parse(lines: &str) -> Result<Shader, ShaderError> {
    Shader::parse(&lines.replace('|', "\n"))
}

fn program(lines: &str) -> Program {
    parse(lines).unwrap_or_else(|error| panic!("{lines}: {error}")).into()
}

fn semantic(name: &str) -> Semantic {
    Semantic::parse(name).unwrap()
}

/// A shader in which r0, r1 and r2 start as 0, and r3 to r5 as the inputs 0 to 2. Its colour is r0.
fn around(version: &str, body: &str) -> Program {
    let (main, subroutines) = body.split_once("|ret|").map_or((body, String::new()), |(a, b)| (a, format!("|ret|{b}")));
    let declared = "dcl_texcoord0 v0|dcl_texcoord1 v1|dcl_texcoord2 v2";
    let (declared, file, end) = match version {
        "vs_3_0" => (format!("{declared}|dcl_position o0|dcl_color o1"), 'v', "mov o0, c31|mov o1, r0"),
        "ps_2_0" => ("dcl t0|dcl t1|dcl t2|dcl_2d s0".into(), 't', "mov oC0, r0"),
        "ps_3_0" => (format!("{declared}|dcl_2d s0"), 'v', "mov oC0, r0"),
        _ => (declared.into(), 'v', "mov oPos, c31|mov oD0, r0"),
    };
    let start = format!("mov r0, c31|mov r1, c31|mov r2, c31|mov r3, {file}0|mov r4, {file}1|mov r5, {file}2");
    let (defined, main): (Vec<_>, Vec<_>) = main.split('|').partition(|line| line.starts_with("def"));
    let (defined, main) = (defined.join("|"), main.join("|"));
    program(&format!("{version}|{declared}|{defined}|{start}|{main}|{end}{subroutines}"))
}

/// An input's index picks its value.
fn run<N: Number>(program: &Program, inputs: &[[N; 4]], forks: &mut Forks) -> Result<Outputs<N>, Undefined> {
    let new = |value| N::new(value, FP32.vertex);
    let input = |semantic: Semantic| inputs.get(usize::from(semantic.index)).copied().unwrap_or([new(0.0); 4]);
    program.run(input, TEXEL.map(new), FP32.vertex, forks)
}

/// The ends of the colour in each outcome, for inputs that may be off by `error`.
fn outcomes(program: &Program, inputs: &[[f32; 4]], error: f64) -> Vec<[[f64; 2]; 4]> {
    let blur = |value| Interval::new(value, FP32.vertex).give_or_take(error);
    let inputs = Vec::from_iter(inputs.iter().map(|input| input.map(blur)));
    let color = |outputs: Outputs<Interval>| outputs[&semantic("color")].map(|value| value.unwrap().ends());
    Forks::outcomes(|forks| color(run(program, &inputs, forks).unwrap())).unwrap()
}

/// The reference colour, which must be accepted.
#[track_caller]
fn color(program: &Program, inputs: &[[f32; 4]]) -> [f32; 4] {
    let color = run(program, inputs, &mut Forks::default()).unwrap()[&semantic("color")].map(Option::unwrap);
    let holds = |ends: [f64; 2], value: f32| ends == ANYTHING || (ends[0]..=ends[1]).contains(&value.into());
    let outcomes = outcomes(program, inputs, 0.0);
    assert!(outcomes.iter().any(|ends| (0..4).all(|i| holds(ends[i], color[i]))), "{color:?} in {outcomes:?}");
    color
}
