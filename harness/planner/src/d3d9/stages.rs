//! Texture stages that leave the colour as it is.

use fogcheck_oracle::scene::{Argb, Path};

use super::inventory::*;
use super::states::{MODULATE, ODD_MATRIX, ON, named, render, transform};
use crate::{Command, Constant, Texture, Value};

const WHITE: Texture = Texture::Plane(Argb(0xffff_ffff));
const SECOND_ARGUMENT: Value = named("D3DTOP_SELECTARG2", 3);

const ADDRESSU: Constant = Constant("D3DSAMP_ADDRESSU", 1);
const ADDRESSV: Constant = Constant("D3DSAMP_ADDRESSV", 2);
const MAGFILTER: Constant = Constant("D3DSAMP_MAGFILTER", 5);
const MINFILTER: Constant = Constant("D3DSAMP_MINFILTER", 6);
const MIPFILTER: Constant = Constant("D3DSAMP_MIPFILTER", 7);
const MAXANISOTROPY: Constant = Constant("D3DSAMP_MAXANISOTROPY", 10);
const SRGBTEXTURE: Constant = Constant("D3DSAMP_SRGBTEXTURE", 11);
/// Those that are set here and whose default is not 0.
pub const SAMPLER_STATES: &[(Constant, u32)] =
    &[(ADDRESSU, 1), (ADDRESSV, 1), (MAGFILTER, 1), (MINFILTER, 1), (MAXANISOTROPY, 1)];

/// For a path of the group `Texture`.
pub fn neutral_stages(path: Path) -> Vec<Command> {
    let generated = |number, from| [white(number, WHITE), stage(number, [(TEXCOORDINDEX, from)])].concat();
    let linear = named("D3DTEXF_LINEAR", 2);
    match path {
        Path::WhiteTexture => sampled(&[
            (ADDRESSU, named("D3DTADDRESS_CLAMP", 3)),
            (ADDRESSV, named("D3DTADDRESS_MIRROR", 2)),
            (MAGFILTER, linear),
            (MINFILTER, linear),
            (MIPFILTER, named("D3DTEXF_POINT", 1)),
            (MAXANISOTROPY, 2.into()),
        ]),
        Path::WhiteSrgb => sampled(&[(SRGBTEXTURE, ON)]),
        Path::WhiteCube => white(0, Texture::WhiteCube),
        Path::WhiteVolume => white(0, Texture::WhiteVolume),
        Path::WhiteCompressed => white(0, Texture::WhiteCompressed),
        Path::BlackTexture => textured(0, [named("D3DTOP_ADD", 7); 2], Texture::Plane(Argb(0))),
        Path::BumpMap => {
            let bump = textured(1, [named("D3DTOP_BUMPENVMAP", 22), SECOND_ARGUMENT], Texture::Flat);
            [white(0, WHITE), bump, white(2, WHITE)].concat()
        }
        Path::FourStages => (0..4).flat_map(|number| white(number, WHITE)).collect(),
        Path::EightStages => {
            // A stage whose first argument is a texture that it lacks would end the chain.
            let passing = (0..7).flat_map(|number| textured(number, [SECOND_ARGUMENT; 2], WHITE));
            passing.chain(white(7, WHITE)).collect()
        }
        Path::PositionCoordinates => {
            let projected = stage(0, [(TEXTURETRANSFORMFLAGS, named("D3DTTFF_COUNT3 | D3DTTFF_PROJECTED", 0x103))]);
            [generated(0, named("D3DTSS_TCI_CAMERASPACEPOSITION", 0x2_0000)), projected].concat()
        }
        Path::NormalCoordinates => {
            let first = generated(0, named("D3DTSS_TCI_CAMERASPACENORMAL", 0x1_0000));
            [first, generated(1, named("D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR", 0x3_0000))].concat()
        }
        Path::SphereCoordinates => {
            let mut commands = generated(0, named("D3DTSS_TCI_SPHEREMAP", 0x4_0000));
            commands.extend(stage(0, [(TEXTURETRANSFORMFLAGS, named("D3DTTFF_COUNT2", 2))]));
            commands.push(transform(Constant("D3DTS_TEXTURE0", 16), ODD_MATRIX));
            commands
        }
        Path::StageArithmetic => stage_arithmetic(),
        Path::NoStages => stage(0, [COLOROP, ALPHAOP].map(|op| (op, named("D3DTOP_DISABLE", 1)))),
        _ => unreachable!("{} sets no stages", path.name),
    }
}

pub fn stage(number: u32, states: impl IntoIterator<Item = (Constant, Value)>) -> Vec<Command> {
    states.into_iter().map(|(state, value)| Command::StageState(number, state, value)).collect()
}

fn textured(number: u32, [color, alpha]: [Value; 2], texture: Texture) -> Vec<Command> {
    [stage(number, [(COLOROP, color), (ALPHAOP, alpha)]), vec![Command::Texture(number, Some(texture))]].concat()
}

/// A stage that multiplies colour and alpha by a white texture.
fn white(number: u32, texture: Texture) -> Vec<Command> {
    textured(number, [MODULATE.into(); 2], texture)
}

fn sampled(states: &[(Constant, Value)]) -> Vec<Command> {
    let mut commands = white(0, WHITE);
    commands.extend(states.iter().map(|&(state, value)| Command::SamplerState(0, state, value)));
    commands
}

/// The first stage makes temp = diffuse + 0, and the second temp + diffuse * 0.
fn stage_arithmetic() -> Vec<Command> {
    let (diffuse, factor, temp) = (named("D3DTA_DIFFUSE", 0), named("D3DTA_TFACTOR", 3), named("D3DTA_TEMP", 5));
    let mut commands = [render([(TEXTUREFACTOR, Argb(0).into())]), stage(0, [(RESULTARG, temp)])].concat();
    for [op, zeroth, first, second] in
        [[COLOROP, COLORARG0, COLORARG1, COLORARG2], [ALPHAOP, ALPHAARG0, ALPHAARG1, ALPHAARG2]]
    {
        commands.extend(stage(0, [(op, named("D3DTOP_ADD", 7)), (first, diffuse), (second, factor)]));
        commands.extend(stage(
            1,
            [(op, named("D3DTOP_MULTIPLYADD", 25)), (zeroth, temp), (first, diffuse), (second, factor)],
        ));
    }
    commands
}
