//! The syntax of operands. Their text is in lower case, without spaces.

use super::error::require;
use super::instruction::{Destination, Mask, Modifier, Relative, Source, XYZW};
use super::register::{Register, RegisterKind};
use super::version::Version;
use crate::Member;

/// What may follow a register's name, in any order.
const MARKS: [char; 3] = ['[', '_', '.'];

/// A register and all that follows its name.
struct Operand {
    register: Register,
    relative: Option<Relative>,
    modifier: Option<Modifier>,
    components: Option<Vec<usize>>,
}

pub fn source(text: &str, version: Version) -> Result<Source, String> {
    let (prefix, rest) = match (text.strip_prefix("1-"), text.strip_prefix('!')) {
        (Some(rest), _) => (Some(Modifier::Invert), rest),
        (_, Some(rest)) => (Some(Modifier::Not), rest),
        _ => (None, text.strip_prefix('-').unwrap_or(text)),
    };
    let Operand { register, relative, modifier, components } = operand(rest, version)?;
    require!(prefix.is_none() || modifier.is_none(), "{text} has two modifiers");
    // A short swizzle repeats its last component.
    let swizzle = components.map_or(XYZW, |given| XYZW.map(|place| given[place.min(given.len() - 1)]));
    Ok(Source { register, relative, swizzle, modifier: prefix.or(modifier), negate: text.starts_with('-') })
}

pub fn destination(text: &str, version: Version) -> Result<Destination, String> {
    let Operand { register, relative, modifier, components } = operand(text, version)?;
    require!(modifier.is_none(), "the destination {text} has a source's modifier");
    let whole = if register.kind.is_scalar() { Mask::X } else { Mask::ALL };
    let components = components.unwrap_or_else(|| whole.components().collect());
    require!(components.is_sorted_by(|a, b| a < b), "the mask of {text} is not in the order xyzw");
    let mask = Mask::from_iter(components);
    require!(mask.without(whole) == Mask::NONE, "{register} is a scalar, and takes no mask");
    Ok(Destination { register, relative, mask, shift: 0, saturate: false, partial_precision: false, centroid: false })
}

fn operand(text: &str, version: Version) -> Result<Operand, String> {
    let (name, mut rest) = text.split_at(text.find(MARKS).unwrap_or(text.len()));
    let (mut address, mut modifier, mut components) = (None, None, None);
    while !rest.is_empty() {
        let is_first = if let Some((inside, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            rest = after;
            address.replace(inside).is_none()
        } else {
            let (part, after) = rest.split_at(rest[1..].find(MARKS).map_or(rest.len(), |end| end + 1));
            rest = after;
            match part.strip_prefix('.') {
                Some(letters) => components.replace(swizzle(letters)?).is_none(),
                None => modifier.replace(suffix(part)?).is_none(),
            }
        };
        require!(is_first, "{text} has two addresses, swizzles or modifiers");
    }
    let (offset, relative) = address.map_or(Ok((0, None)), |inside| relative_address(inside, version))?;
    let register = register(name, address.is_some())?.plus(offset);
    require!(register.kind != RegisterKind::Sampler || version.is_pixel(), "{name}: vertex textures are not supported");
    register.check(version)?;
    Ok(Operand { register, relative, modifier, components })
}

/// The number may be left out before an address, as in `c[10]`.
fn register(text: &str, has_address: bool) -> Result<Register, String> {
    let name = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let kind = RegisterKind::ALL.iter().copied().find(|kind| kind.name.eq_ignore_ascii_case(name));
    let index = match (kind.is_some_and(RegisterKind::has_number), &text[name.len()..]) {
        (true, "") if has_address => Some(0),
        (true, digits) => digits.parse::<u16>().ok(),
        (false, digits) => (digits.is_empty() && !has_address).then_some(0),
    };
    match (kind, index, text) {
        (Some(kind), Some(index), _) => Ok(Register { kind, index: index.into() }),
        (_, _, "vpos") => Err("vPos is not supported".into()),
        (_, _, "vface") => Err("vFace is not supported".into()),
        _ => Err(format!("\"{text}\" is not a register")),
    }
}

/// A sum of whole numbers, and of at most one of `a0.x` to `a0.w` and `aL`.
fn relative_address(text: &str, version: Version) -> Result<(u32, Option<Relative>), String> {
    let (mut offset, mut relative) = (0, None);
    for term in text.split('+') {
        if let Ok(number) = term.parse::<u16>() {
            offset += u32::from(number);
            continue;
        }
        let (kind, named) = match term.strip_prefix("a0.").and_then(|letters| swizzle(letters).ok()).as_deref() {
            Some(&[component]) => (RegisterKind::Address, Relative::Address(component)),
            _ if term == "al" => (RegisterKind::Loop, Relative::Loop),
            _ => return Err(format!("[{text}] is not a sum of whole numbers and aL or a component of a0")),
        };
        Register { kind, index: 0 }.check(version)?;
        require!(relative.replace(named).is_none(), "[{text}] adds two registers");
    }
    Ok((offset, relative))
}

fn swizzle(letters: &str) -> Result<Vec<usize>, String> {
    let among = |names: &str| letters.chars().map(|letter| names.find(letter)).collect::<Option<Vec<_>>>();
    let components = among("xyzw").or_else(|| among("rgba")).filter(|found| (1..=4).contains(&found.len()));
    components.ok_or_else(|| format!(".{letters} is not a swizzle or a mask"))
}

fn suffix(text: &str) -> Result<Modifier, String> {
    match text {
        "_db" => Ok(Modifier::DivideByZ),
        "_da" => Ok(Modifier::DivideByW),
        _ => {
            let known = Modifier::ALL.into_iter().find(|modifier| modifier.name() == text && text.starts_with('_'));
            known.ok_or_else(|| format!("{text} is not a source's modifier"))
        }
    }
}

/// A float as C writes it, or as Microsoft's `printf` does.
pub fn float(text: &str) -> Result<f32, String> {
    let (sign, rest) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    match rest {
        "1.#inf" => Ok(sign * f32::INFINITY),
        "1.#qnan" | "1.#ind" => Ok(f32::NAN),
        _ => {
            let number = text.parse().ok().or_else(|| text.strip_suffix('f')?.parse().ok());
            number.ok_or_else(|| format!("\"{text}\" is not a number"))
        }
    }
}

pub fn int(text: &str) -> Result<i32, String> {
    text.parse().map_err(|_| format!("\"{text}\" is not a whole number"))
}

pub fn bool(text: &str) -> Result<bool, String> {
    text.parse().map_err(|_| format!("\"{text}\" is neither true nor false"))
}
