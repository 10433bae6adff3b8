//! The shaders that scenes ask for.

mod assembler;

pub use assembler::Instruction;
use assembler::{Assembler, Register};
use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{PixelShader, Programs, VertexShader, VertexType};

use crate::vertex::{COLOR, FOG, POSITION, TEXCOORD};

const R0: Register = Register::new("r#", 0, 0);
const WHITE: Register = Register::new("c#", 2, 0);
const DEPTH: Register = Register::new("c#", 2, 1);
const T0: Register = Register::new("t#", 3, 0);
const S0: Register = Register::new("s#", 10, 0);

const fn input(number: u32) -> Register {
    Register::new("v#", 1, number)
}

/// A vertex shader that copies each input to its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VertexProgram {
    model: VertexShader,
    has_diffuse: bool,
    has_texcoord: bool,
    writes_fog: bool,
    writes_specular: bool,
}

impl VertexProgram {
    pub(crate) fn of(scene: &Scene) -> Option<Self> {
        let (model, vertex) = (scene.programs.vertex_shader?, scene.geometry.vertices.first()?);
        Some(Self {
            model,
            has_diffuse: vertex.diffuse.is_some(),
            has_texcoord: scene.state.blend.texture.is_some(),
            writes_fog: vertex.o_fog.is_some(),
            writes_specular: vertex.o_d1.is_some(),
        })
    }

    pub fn assemble(self) -> Vec<Instruction> {
        let mut shader = match self.model {
            VertexShader::Vs11 => Assembler::vertex(1, 1),
            VertexShader::Vs20 => Assembler::vertex(2, 0),
            VertexShader::Vs30 => Assembler::vertex(3, 0),
        };
        if !self.has_diffuse {
            shader.define_white(WHITE);
        }
        shader.declare(POSITION, 0, input(0));
        if self.has_diffuse {
            shader.declare(COLOR, 0, input(1));
        }
        // Each output's usage and index in model 3, its register in earlier ones, and its source.
        let mut outputs = vec![
            (POSITION, 0, Register::new("oPos", 4, 0), input(0)),
            (COLOR, 0, Register::new("oD#", 5, 0), if self.has_diffuse { input(1) } else { WHITE }),
        ];
        let from_texcoords = [
            self.has_texcoord.then_some((TEXCOORD, 0, Register::new("oT#", 6, 0))),
            self.writes_fog.then_some((FOG, 0, Register::new("oFog", 4, 1))),
            self.writes_specular.then_some((COLOR, 1, Register::new("oD#", 5, 1))),
        ];
        for (set, (usage, index, register)) in (0..).zip(from_texcoords.into_iter().flatten()) {
            let source = input(2 + set);
            shader.declare(TEXCOORD, set, source);
            outputs.push((usage, index, register, if usage == FOG { source.only("x") } else { source }));
        }
        if self.model == VertexShader::Vs30 {
            for (number, (usage, index, register, _)) in (0..).zip(&mut outputs) {
                *register = Register::new("o#", 6, number).only(if *usage == FOG { "x" } else { "" });
                shader.declare(*usage, *index, *register);
            }
        }
        for (_, _, register, source) in outputs {
            shader.mov(register, source);
        }
        shader.finish()
    }
}

/// A pixel shader that outputs the diffuse colour, times the texture if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PixelProgram {
    model: PixelShader,
    /// No vertex stage runs that would make up a missing diffuse colour.
    lacks_diffuse: bool,
    is_textured: bool,
    shows_specular_alpha: bool,
    writes_depth: bool,
    writes_second_target: bool,
}

impl PixelProgram {
    pub(crate) fn of(scene: &Scene) -> Option<Self> {
        let Programs {
            vertex_shader: _,
            process_vertices,
            software_processing: _,
            pixel_shader,
            show_specular_alpha,
            o_depth,
        } = scene.programs;
        let model = pixel_shader?;
        let is_unprocessed =
            scene.geometry.vertex_type == VertexType::XyzRhw || process_vertices && !scene.state.lighting.enable;
        let shows_color = !show_specular_alpha;
        Some(Self {
            model,
            lacks_diffuse: shows_color && is_unprocessed && scene.geometry.vertices.first()?.diffuse.is_none(),
            is_textured: shows_color && scene.state.blend.texture.is_some(),
            shows_specular_alpha: show_specular_alpha,
            writes_depth: o_depth.is_some(),
            writes_second_target: scene.state.second_target,
        })
    }

    pub fn assemble(self) -> Vec<Instruction> {
        let mut shader = match self.model {
            PixelShader::Ps11 => Assembler::pixel(1, 1),
            PixelShader::Ps14 => Assembler::pixel(1, 4),
            PixelShader::Ps20 => Assembler::pixel(2, 0),
            PixelShader::Ps30 => Assembler::pixel(3, 0),
        };
        let color = self.declare_color(&mut shader);
        if self.is_textured {
            let texel = self.sample(&mut shader);
            shader.mul(R0, texel, color);
        } else {
            shader.mov(R0, color);
        }
        // Model 1 outputs r0. Later ones take only a plain `mov` to an output.
        if self.model >= PixelShader::Ps20 {
            for number in 0..=u32::from(self.writes_second_target) {
                shader.mov(Register::new("oC#", 8, number), R0);
            }
        }
        if self.writes_depth {
            shader.mov(Register::new("oDepth", 9, 0), DEPTH.only("x"));
        }
        shader.finish()
    }

    fn declare_color(self, shader: &mut Assembler) -> Register {
        if self.lacks_diffuse {
            shader.define_white(WHITE);
            return WHITE;
        }
        let color = input(self.shows_specular_alpha.into());
        match self.model {
            PixelShader::Ps11 | PixelShader::Ps14 => {}
            PixelShader::Ps20 => shader.declare_input(color),
            PixelShader::Ps30 => shader.declare(COLOR, 0, color),
        }
        if self.shows_specular_alpha { color.only("w") } else { color }
    }

    /// Returns the register that holds the texel.
    fn sample(self, shader: &mut Assembler) -> Register {
        match self.model {
            PixelShader::Ps11 => {
                shader.sample(T0, &[]);
                return T0;
            }
            PixelShader::Ps14 => shader.sample(R0, &[T0]),
            PixelShader::Ps20 => {
                shader.declare_input(T0.only("xy"));
                shader.declare_sampler(S0);
                shader.sample(R0, &[T0, S0]);
            }
            PixelShader::Ps30 => {
                shader.declare(TEXCOORD, 0, input(1).only("xy"));
                shader.declare_sampler(S0);
                shader.sample(R0, &[input(1), S0]);
            }
        }
        R0
    }
}
