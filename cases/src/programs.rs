//! Shaders as games write them, in place of a stage's fixed function.
//!
//! A vertex program has the position in v0, the diffuse colour in v1, and four numbers from 0.3 to 0.85 in v2. Its
//! constants are the whole transformation in c0 to c3, the way to eye space in c4 to c6, and the fog's values in c7:
//! 1 / (start - end), end / (end - start), density / ln 2, and density / sqrt(ln 2).

use fogcheck_oracle::scene::{Argb, Matrix, PixelShader, VertexShader};
use fogcheck_oracle::shader::{Program, Shader};

use crate::dice::Dice;
use crate::geometry::product;
use crate::stage::Stage;

/// The three formulas on the eye's z. Instructions are parted by `|`.
pub const LINEAR: &str = "dp4 r0.z, v0, c6 | mad oFog, r0.z, c7.x, c7.y";
pub const EXP: &str = "dp4 r0.z, v0, c6 | mul r0.x, r0.z, c7.z | exp oFog, -r0.x";
pub const EXP2: &str = "dp4 r0.z, v0, c6 | mul r0.x, r0.z, c7.w | mul r0.x, r0.x, r0.x | exp oFog, -r0.x";
pub const RANGE: &str = "m4x3 r0.xyz, v0, c4 | dp3 r0.w, r0, r0 | rsq r0.w, r0.w | rcp r0.w, r0.w \
    | mad oFog, r0.w, c7.x, c7.y";

/// What a game's ps_3_0 does about fog, with the eye's z in v1.x, the fog's values in c7 and its colour in c4. It
/// leaves the factor in r1.x.
pub const OWN_LINEAR: &str = "mad_sat r1.x, v1.x, c7.x, c7.y";
pub const OWN_EXP: &str = "mul r1.x, v1.x, c7.z | exp_sat r1.x, -r1.x";

/// A pixel shader that tints the diffuse colour.
pub const TINT: &str = "dcl v0 | mul r0, v0, c1 | add r0, r0, c2 | mov oC0, r0";

fn program(model: &str, parts: &[&str]) -> Program {
    let lines: Vec<_> = [model].iter().chain(parts).flat_map(|part| part.split('|')).map(str::trim).collect();
    Shader::parse(&lines.join("\n")).unwrap_or_else(|error| panic!("{lines:?}: {error}")).into()
}

impl Stage {
    /// Binds a vertex program that places the vertices and copies their colour, and then runs `body`. In model 3,
    /// o2 is its first set of texture coordinates. A `body` with a `def` or a `dcl` has those before a `||`.
    pub fn vertex_program(&mut self, model: VertexShader, body: &str, dice: &mut Dice) {
        let (setup, body) = body.split_once("||").unwrap_or(("", body));
        let inputs = "dcl_position v0 | dcl_color v1 | dcl_texcoord v2";
        let start = match model {
            VertexShader::Vs30 => "dcl_position o0 | dcl_color o1 | dcl_texcoord o2 | m4x4 o0, v0, c0 | mov o1, v1",
            _ => "m4x4 oPos, v0, c0 | mov oD0, v1",
        };
        let mut program = program(model.name(), &[setup, inputs, start, body]);
        let transforms = &self.scene.state.transforms;
        let to_eye = product(&transforms.world, &transforms.view);
        let columns = |matrix: Matrix| [0, 1, 2, 3].map(|column| matrix.map(|row| row[column]));
        let floats = &mut program.constants.floats;
        floats.extend((0..).zip(columns(product(&to_eye, &transforms.projection))));
        floats.extend((4..7).zip(columns(to_eye)));
        floats.insert(7, self.fog_values());
        floats.extend([(8, [0.1, 0.5, 0.25, 0.95]), (9, [0.3, 0.2, 0.4, 0.1]), (10, [0.0, 1.0, 2.0, 3.0])]);
        floats.extend((12..20).map(|number| (number, dice.channels(0.1, 0.9))));
        if body.contains("c255") {
            program.constants.floats.insert(255, dice.channels(0.5, 0.9));
        }
        self.scene.programs.bind(program);
        let mut numbers = dice.channels(0.3, 0.85);
        let is_level = self.corners.iter().all(|corner| corner.diffuse == self.corners[0].diffuse);
        self.each_vertex(|vertex| {
            vertex.texcoord = Some(numbers);
            numbers = if is_level { numbers } else { dice.channels(0.3, 0.85) };
        });
    }

    /// Binds a pixel program. Its c1 and c3 hold numbers from 0.3 to 0.7, c2 smaller ones, and c4 a colour.
    pub fn pixel_program(&mut self, version: &str, body: &str, dice: &mut Dice) {
        let mut program = program(version, &[body]);
        let floats = &mut program.constants.floats;
        floats.extend([(1, dice.channels(0.3, 0.7)), (2, dice.channels(0.05, 0.25)), (3, dice.channels(0.3, 0.7))]);
        // Not the fog's own, which Direct3D must leave out after model 3.
        floats.insert(4, dice.color().rgba().map(|byte| f32::from(byte) / 255.0));
        if !program.code.version().is_ps_1_x() {
            floats.insert(7, self.fog_values());
        }
        if !program.code.samplers().is_empty() {
            self.scene.state.blend.texture = Some(Argb(dice.color().0 | 0x8080_8080));
        }
        self.scene.programs.bind(program);
    }

    /// Binds a pair of model 3 that does its own fog, with the `factor` that the pixel shader computes.
    pub fn own_fog(&mut self, factor: &str, dice: &mut Dice) {
        self.vertex_program(VertexShader::Vs30, "dp4 o2, v0, c6", dice);
        let (start, end) =
            ("dcl_color v0 | dcl_texcoord v1.x", "lrp r0.xyz, r1.x, v0, c4 | mov r0.w, v0.w | mov oC0, r0");
        self.pixel_program(PixelShader::Ps30.name(), &[start, factor, end].join("|"), dice);
    }

    /// Sets the integer and Boolean constants of the programs that have such registers: i0 counts three rounds from 1
    /// in steps of 2, i1 counts `rounds`, and b0 is `is_set`.
    pub fn set_flow(&mut self, rounds: i32, is_set: bool) {
        let programs = &mut self.scene.programs;
        for program in programs.vertex_program.iter_mut().chain(&mut programs.pixel_program) {
            let read = program.constants_read();
            let ints = [(0, [3, 1, 2, 0]), (1, [rounds, 0, 0, 0])];
            program.constants.ints.extend(ints.into_iter().filter(|(number, _)| read.ints.contains(number)));
            program.constants.bools.extend(read.bools.contains(&0).then_some((0, is_set)));
        }
    }

    fn fog_values(&self) -> [f32; 4] {
        const ROOT_OF_LOG2_E: f32 = 1.201_122_4;
        let fog = &self.scene.state.fog;
        let length = fog.end - fog.start;
        [-1.0 / length, fog.end / length, fog.density * std::f32::consts::LOG2_E, fog.density * ROOT_OF_LOG2_E]
    }
}
