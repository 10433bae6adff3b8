//! The syntax of one instruction: `+ (predicate) opcode_modifiers destination, sources`.

use super::error::require;
use super::instruction::{Comparison, Destination, Immediate, Instruction, Mask, XYZW};
use super::opcode::Opcode;
use super::operand;
use super::semantic::Semantic;
use super::statements::Statement;
use super::version::Version;
use crate::Member;

pub fn instruction(statement: Statement, version: Version) -> Result<Instruction, String> {
    let lower = statement.text.to_ascii_lowercase();
    let mut rest = lower.strip_prefix('+').unwrap_or(&lower).trim_start();
    let mut predicate = None;
    if let Some((inside, after)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        predicate = Some(operand::source(&inside.replace(' ', ""), version)?);
        rest = after.trim_start();
    }
    let (mnemonic, operands) = rest.split_once(' ').unwrap_or((rest, ""));
    let mut suffixes = Vec::from_iter(mnemonic.split('_'));
    let (opcode, comparison) = opcode(&mut suffixes, version)?;

    let operands = operands.replace(' ', "");
    let mut operands = if operands.is_empty() { Vec::new() } else { Vec::from_iter(operands.split(',')) };
    let after_destination = match opcode {
        Opcode::Def | Opcode::Defi => 4,
        Opcode::Defb => 1,
        _ => opcode.source_count(version),
    };
    let (needed, given) = (usize::from(opcode.has_destination()) + after_destination, operands.len());
    require!(given == needed, "{} takes {needed} operands in {version}, not {given}", opcode.name);

    let mut destination = None;
    if opcode.has_destination() {
        destination = Some(operand::destination(operands.remove(0), version)?);
    }
    let immediate = match opcode {
        Opcode::Dcl => declaration(&mut suffixes)?,
        Opcode::Def => Some(Immediate::Floats(four(&operands, operand::float)?)),
        Opcode::Defi => Some(Immediate::Ints(four(&operands, operand::int)?)),
        Opcode::Defb => Some(Immediate::Bool(operand::bool(operands[0])?)),
        _ => None,
    };
    for suffix in suffixes {
        let is_known = destination.as_mut().is_some_and(|destination| modify(destination, suffix));
        require!(is_known, "{} can't take the modifier _{suffix}", opcode.name);
    }
    let mut sources = Vec::new();
    for text in &operands[..opcode.source_count(version)] {
        sources.push(operand::source(text, version)?);
    }

    let (Statement { line, text }, coissue) = (statement, lower.starts_with('+'));
    let mut instruction =
        Instruction { line, text, opcode, comparison, coissue, predicate, destination, sources, immediate, target: 0 };
    if version == Version::Vs11 {
        spell_out(&mut instruction);
    }
    Ok(instruction)
}

/// Takes the name, and a comparison if one follows it, from the front of `words`.
fn opcode(words: &mut Vec<&str>, version: Version) -> Result<(Opcode, Option<Comparison>), String> {
    let mut name = words.remove(0).to_owned();
    let comparison = Comparison::ALL.into_iter().find(|comparison| words.first() == Some(&comparison.name()));
    if comparison.is_some() {
        words.remove(0);
        name += "_comp";
    }
    let opcode = Opcode::ALL.iter().find(|opcode| opcode.name == name && opcode.is_in(version));
    Ok((*opcode.ok_or_else(|| format!("{name} is not supported in {version}"))?, comparison))
}

/// Takes what `dcl` declares from the front of its `suffixes`.
fn declaration(suffixes: &mut Vec<&str>) -> Result<Option<Immediate>, String> {
    let declared = match suffixes.first().copied() {
        None | Some("pp" | "centroid") => return Ok(None),
        Some("2d") => Immediate::Sampler2d,
        Some(name) => Immediate::Semantic(Semantic::parse(name).ok_or_else(|| format!("dcl_{name} is not supported"))?),
    };
    suffixes.remove(0);
    Ok(Some(declared))
}

fn four<T>(operands: &[&str], parse: fn(&str) -> Result<T, String>) -> Result<[T; 4], String> {
    Ok([parse(operands[0])?, parse(operands[1])?, parse(operands[2])?, parse(operands[3])?])
}

/// Whether `suffix` is a modifier that the destination can still take.
fn modify(destination: &mut Destination, suffix: &str) -> bool {
    let shifts = [("d8", -3), ("d4", -2), ("d2", -1), ("x2", 1), ("x4", 2), ("x8", 3)];
    match (suffix, shifts.into_iter().find(|&(name, _)| name == suffix)) {
        ("sat", _) => destination.saturate = true,
        ("pp", _) => destination.partial_precision = true,
        ("centroid", _) => destination.centroid = true,
        (_, Some((_, shift))) if destination.shift == 0 => destination.shift = shift,
        _ => return false,
    }
    true
}

/// Shaders from Direct3D 8's time leave out the `.w` of a scalar source, the `.x` of what goes to a scalar output, and
/// the mask of a matrix macro. Direct3D 9 needs them written out.
fn spell_out(instruction: &mut Instruction) {
    if instruction.opcode.takes_scalars() && instruction.sources[0].swizzle == XYZW {
        instruction.sources[0].swizzle = [3; 4];
    }
    let writes_a_scalar = instruction.destination.is_some_and(|destination| destination.register.kind.is_scalar());
    if writes_a_scalar && !instruction.opcode.takes_scalars() && !instruction.opcode.is_dot_product() {
        for source in &mut instruction.sources {
            source.swizzle = [source.swizzle[0]; 4];
        }
    }
    if let (Some((_, rows)), Some(destination)) = (instruction.opcode.matrix(), &mut instruction.destination)
        && destination.mask == Mask::ALL
    {
        destination.mask = Mask::first(rows);
    }
}
