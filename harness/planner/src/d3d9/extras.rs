//! The commands for the states that only some scenes set: bystanders above all.

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{Argb, FillMode, IDENTITY, Path};
use fogcheck_oracle::shader::{Model, Program};

use super::inventory::*;
use super::stages::{SAMPLER_STATES, neutral_stages, stage};
use super::states::{EQUAL, GREATEREQUAL, LESSEQUAL, ODD_MATRIX, OFF, ON, SETUP, WORLDS, named, render, transform};
use crate::{Bank, Command, Constant, Float, Texture, Value};

pub fn extras(scene: &Scene) -> Vec<Command> {
    let (transforms, vertex) = (&scene.state.transforms, scene.geometry.vertices.first());
    let mut commands: Vec<_> = scene.route.iter().flat_map(|path| of_path(path, scene)).collect();
    commands.extend(WORLDS[2..].iter().zip(&transforms.more_worlds).map(|(&which, &world)| transform(which, world)));
    let is_indexed = scene.is_fixed_function() && vertex.is_some_and(|vertex| vertex.indices.is_some());
    let states = [
        transforms.tween_factor.map(|factor| (TWEENFACTOR, Value::float(factor))),
        is_indexed.then_some((INDEXEDVERTEXBLENDENABLE, ON)),
        match scene.state.raster.fill_mode {
            FillMode::Solid => None,
            FillMode::Wireframe => Some((FILLMODE, named("D3DFILL_WIREFRAME", 2))),
            FillMode::Point => Some((FILLMODE, named("D3DFILL_POINT", 1))),
        },
    ];
    commands.extend(render(states.into_iter().flatten()));
    commands.extend(scene.programs.o_depth.map(|z| Command::Constant(Bank::PixelFloats, 1, [Value::float(z); 4])));
    for program in scene.programs.programs() {
        commands.extend(constants(program));
        let samplers = program.code.samplers().into_iter();
        commands
            .extend(samplers.map(|sampler| Command::Texture(sampler, scene.state.blend.texture.map(Texture::Plane))));
    }
    commands
}

/// Those that the program sets, and a 0 for each other one that it reads.
fn constants(program: &Program) -> Vec<Command> {
    let (mut read, set) = (program.constants_read(), &program.constants);
    read.floats.extend(set.floats.keys());
    read.ints.extend(set.ints.keys());
    read.bools.extend(set.bools.keys());
    let [floats, ints, bools] = match program.code.model() {
        Model::Vertex(_) => [Bank::VertexFloats, Bank::VertexInts, Bank::VertexBools],
        Model::Pixel(_) => [Bank::PixelFloats, Bank::PixelInts, Bank::PixelBools],
    };
    let mut commands = Vec::new();
    for number in read.floats {
        commands.push(Command::Constant(
            floats,
            number,
            set.floats.get(&number).unwrap_or(&[0.0; 4]).map(Value::float),
        ));
    }
    for number in read.ints {
        commands.push(Command::Constant(ints, number, set.ints.get(&number).unwrap_or(&[0; 4]).map(Value::Signed)));
    }
    for number in read.bools {
        let is_true = set.bools.get(&number) == Some(&true);
        commands.push(Command::Constant(bools, number, [Value::Signed(is_true.into()); 4]));
    }
    commands
}

/// The command that gives a state its value on a new device, after the setup.
pub fn undo(command: &Command) -> Command {
    let default = |table: &[(Constant, u32)], state| table.iter().find(|(it, _)| *it == state).map_or(0, |it| it.1);
    match *command {
        Command::RenderState(state, _) => {
            let of_setup = SETUP.iter().find(|set| set.slot() == command.slot());
            of_setup.cloned().unwrap_or(Command::RenderState(state, default(RENDER_STATES, state).into()))
        }
        Command::StageState(stage @ 1.., op @ (COLOROP | ALPHAOP), _) => {
            Command::StageState(stage, op, named("D3DTOP_DISABLE", 1))
        }
        Command::StageState(stage, TEXCOORDINDEX, _) => Command::StageState(stage, TEXCOORDINDEX, stage.into()),
        Command::StageState(stage, state, _) => Command::StageState(stage, state, default(STAGE_STATES, state).into()),
        Command::SamplerState(stage, state, _) => {
            Command::SamplerState(stage, state, default(SAMPLER_STATES, state).into())
        }
        Command::Texture(stage, _) => Command::Texture(stage, None),
        Command::Transform(which, _) => transform(which, IDENTITY),
        Command::ClipPlane(_) => Command::ClipPlane([Float(0.0); 4]),
        Command::Constant(bank @ (Bank::VertexFloats | Bank::PixelFloats), number, _) => {
            Command::Constant(bank, number, [Value::float(0.0); 4])
        }
        Command::Constant(bank, number, _) => Command::Constant(bank, number, [Value::Signed(0); 4]),
        _ => unreachable!("every scene sets {command:?}"),
    }
}

fn of_path(path: Path, scene: &Scene) -> Vec<Command> {
    use Path::*;
    let float = Value::float;
    let fog_enable = |value: u32| render(scene.state.fog.enable.then_some((FOGENABLE, value.into())));
    let alpha_test =
        |test, reference: u32| render([(ALPHATESTENABLE, ON), (ALPHAFUNC, test), (ALPHAREF, reference.into())]);
    match path {
        FogEnable2 => fog_enable(2),
        FogEnable255 => fog_enable(0xff),
        FogEnableHigh => fog_enable(0xffff_ff00),
        OtherTruths => other_truths(scene),
        AlphaAtLeast => alpha_test(GREATEREQUAL, 0),
        AlphaAtMost => alpha_test(LESSEQUAL, 255),
        OpaqueBlend => render([(ALPHABLENDENABLE, ON)]),
        SeparateBlend => separate_blend(),
        WhiteTexture | WhiteCube | WhiteVolume | WhiteCompressed | WhiteSrgb | BlackTexture | BumpMap | EightStages
        | FourStages | PositionCoordinates | NormalCoordinates | SphereCoordinates | StageArithmetic | NoStages => {
            neutral_stages(path)
        }
        IdleStages => {
            let bump = [BUMPENVMAT00, BUMPENVMAT01, BUMPENVMAT10, BUMPENVMAT11, BUMPENVLSCALE, BUMPENVLOFFSET];
            let bump = bump.map(|state| (state, float(0.5))).into_iter().chain([(CONSTANT, Argb(0x8040_2010).into())]);
            let wraps = RENDER_STATES.iter().filter(|(state, _)| state.0.contains("_WRAP"));
            [stage(5, bump), render(wraps.map(|&(state, _)| (state, named("D3DWRAPCOORD_0", 1))))].concat()
        }
        DepthTest => render([(ZFUNC, LESSEQUAL)]),
        NoDepthWrite => render([(ZWRITEENABLE, OFF)]),
        Stencil => stencil(),
        Culling if scene.is_clockwise() => render([(CULLMODE, named("D3DCULL_CCW", 3))]),
        Culling => render([(CULLMODE, named("D3DCULL_CW", 2))]),
        ClipPlane => {
            let plane = Command::ClipPlane([0.0, 0.0, 0.0, 1.0].map(Float));
            [vec![plane], render([(CLIPPLANEENABLE, named("D3DCLIPPLANE0", 1))])].concat()
        }
        NoScissor => render([(SCISSORTESTENABLE, OFF)]),
        Dither => render([(DITHERENABLE, ON)]),
        SlopeBias => render([(SLOPESCALEDEPTHBIAS, float(0.125))]),
        LargePoints => {
            let sizes = [(POINTSIZE, 2.5), (POINTSIZE_MIN, 2.0), (POINTSIZE_MAX, 3.0)];
            let scale = [(POINTSCALE_A, 2.0), (POINTSCALE_B, 0.01), (POINTSCALE_C, 0.01)];
            render(
                [sizes, scale]
                    .concat()
                    .into_iter()
                    .map(|(it, value)| (it, float(value)))
                    .chain([(POINTSCALEENABLE, ON)]),
            )
        }
        IdleSprites => render([(POINTSPRITEENABLE, ON)]),
        IdleRaster => {
            let off = [LASTPIXEL, MULTISAMPLEANTIALIAS, COLORWRITEENABLE1, COLORWRITEENABLE2, COLORWRITEENABLE3];
            let others = [(ANTIALIASEDLINEENABLE, ON), (MULTISAMPLEMASK, 0xffff.into()), (DEBUGMONITORTOKEN, 1.into())];
            render(off.map(|state| (state, OFF)).into_iter().chain(others))
        }
        IdlePatches => {
            let levels = [
                MINTESSELLATIONLEVEL,
                MAXTESSELLATIONLEVEL,
                ADAPTIVETESS_X,
                ADAPTIVETESS_Y,
                ADAPTIVETESS_Z,
                ADAPTIVETESS_W,
            ];
            let styles = [(PATCHEDGESTYLE, 1.into()), (POSITIONDEGREE, 1.into()), (NORMALDEGREE, 2.into())];
            render(levels.map(|state| (state, float(2.0))).into_iter().chain(styles))
        }
        IdleMatrices => {
            let others = [
                Constant("D3DTS_WORLDMATRIX(255)", 511),
                Constant("D3DTS_TEXTURE0", 16),
                Constant("D3DTS_TEXTURE7", 23),
            ];
            let unused = WORLDS.into_iter().skip(scene.state.transforms.worlds().count()).chain(others);
            // The scene's own tween factor comes later, and overrules this one.
            unused.map(|which| transform(which, ODD_MATRIX)).chain(render([(TWEENFACTOR, float(0.5))])).collect()
        }
        IdleConstants => idle_constants(),
        // The script, the draw or the target follows these.
        IndexedUp | IndexedUp32 | VertexBuffer | Indexed | Indexed32 | StartVertex | BaseVertex | NegativeBase
        | StreamOffset | Managed | SystemMemory | Discarded | Appended | Rewritten | LargeBuffer | Fvf | WideFvf
        | FloatColors | SoftwareDevice | AfterLines | Streams | SparseStreams | Shuffled | SpareElements
        | Instanced | BackBuffer | SwapChain | TextureTarget | MipTarget | CubeTarget | Multisampled | CopiedTarget
        | NoDepthBuffer | Depth16 | ExDevice | PureDevice | MixedDevice | AfterSoftware | Multithreaded
        | RecordedBlock | CapturedBlock | VertexBlock | PixelBlock | RecapturedBlock | RecapturedAll | ReusedBlock
        | BlockEach | SetTwice | SetAgain | Reset | MultipliedWorld | MultipliedView | MultipliedProjection
        | SparseLights | HighLights | EnabledFirst | Relit | IdleLights | Alone | Redrawn | AfterUnfogged
        | AfterUnlit | AfterPretransformed | AfterShaders | AfterModel3 | AfterBuffers | AfterInstancing
        | AfterProcessing | AfterRecording | AfterOtherBlock | AfterPresent | AfterEndScene | AfterClear
        | AfterOtherTarget | AfterCopies | AfterReadback | AfterGetters | AfterUpkeep | InQuery | MaskedPasses
        | AlphaPass | AlphaGreater | AlphaLess | AlphaUnequal | DepthLess | DepthGreater | DepthEqual | IdleWeights
        | LongNormals | AfterResetEx | OutsideScene | WholeBlock | ReadAndSet => Vec::new(),
    }
}

fn other_truths(Scene { state, .. }: &Scene) -> Vec<Command> {
    let switches = [
        (RANGEFOGENABLE, state.fog.range),
        (LIGHTING, state.lighting.enable),
        (COLORVERTEX, state.lighting.color_vertex),
        (LOCALVIEWER, state.lighting.local_viewer),
        (NORMALIZENORMALS, state.lighting.normalize_normals),
        (SPECULARENABLE, state.blend.specular_enable),
    ];
    render(switches.map(|(switch, is_on)| (switch, Value::Number(if is_on { 0x80 } else { 0 }))))
}

/// The factor's alpha is 0, so its inverse is 1 for the alpha channel too.
fn separate_blend() -> Vec<Command> {
    let subtract = named("D3DBLENDOP_SUBTRACT", 2);
    render([
        (ALPHABLENDENABLE, ON),
        (BLENDFACTOR, Argb(0x00ff_ffff).into()),
        (SRCBLEND, named("D3DBLEND_BLENDFACTOR", 14)),
        (DESTBLEND, named("D3DBLEND_INVBLENDFACTOR", 15)),
        (BLENDOP, subtract),
        (SEPARATEALPHABLENDENABLE, ON),
        (SRCBLENDALPHA, named("D3DBLEND_INVBLENDFACTOR", 15)),
        (DESTBLENDALPHA, named("D3DBLEND_BLENDFACTOR", 14)),
        (BLENDOPALPHA, subtract),
    ])
}

/// With a mask of 0, any value equals the reference.
fn stencil() -> Vec<Command> {
    let mut states = vec![(STENCILENABLE, ON), (TWOSIDEDSTENCILMODE, ON), (STENCILREF, 5.into())];
    states.extend([(STENCILMASK, 0.into()), (STENCILWRITEMASK, 0x0f.into())]);
    states.extend([STENCILFUNC, CCW_STENCILFUNC].map(|state| (state, EQUAL)));
    let ops = [STENCILPASS, STENCILFAIL, STENCILZFAIL, CCW_STENCILPASS, CCW_STENCILFAIL, CCW_STENCILZFAIL];
    states.extend(ops.map(|state| (state, named("D3DSTENCILOP_INCR", 7))));
    render(states)
}

/// A layer keeps the states of fixed function in constants of its own, which must not be these.
fn idle_constants() -> Vec<Command> {
    let mut commands = Vec::new();
    for (bank, count) in [(Bank::VertexFloats, 96), (Bank::PixelFloats, 8)] {
        commands.extend((0..count).map(|number| Command::Constant(bank, number, [Value::float(0.375); 4])));
    }
    for bank in [Bank::VertexInts, Bank::VertexBools, Bank::PixelInts, Bank::PixelBools] {
        commands.extend((0..16).map(|number| Command::Constant(bank, number, [Value::Signed(1); 4])));
    }
    commands
}
