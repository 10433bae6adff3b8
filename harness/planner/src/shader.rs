//! The shaders that scenes ask for: their own programs, or ones that copy.

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{PixelShader, Programs, VertexShader, VertexType};
use fogcheck_oracle::shader::{Line, Shader};

/// A shader is written out only when a device first needs it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VertexProgram {
    Given(Shader),
    /// It copies each input to its output.
    Copying {
        model: VertexShader,
        has_diffuse: bool,
        has_texcoord: bool,
        writes_fog: bool,
        writes_specular: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PixelProgram {
    Given(Shader),
    /// It outputs one colour, times the texture if it has one.
    Copying {
        model: PixelShader,
        color: Color,
        is_textured: bool,
        writes_depth: bool,
        writes_second_target: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Color {
    Diffuse,
    /// No vertex stage runs that would make up a missing diffuse colour.
    White,
    SpecularAlpha,
}

const DEFINE_WHITE: &str = "def c0, 1, 1, 1, 1";

fn assemble(lines: &[String]) -> Vec<Line> {
    Shader::parse(&lines.join("\n")).expect("a copying shader is valid").listing()
}

/// A compiler puts a comment after the version, so a driver meets one in nearly every shader of a game.
fn with_comment(mut lines: Vec<Line>) -> Vec<Line> {
    let words = [*b"fogc", *b"heck"].map(u32::from_le_bytes);
    let tokens = [0xfffe | (words.len() as u32) << 16].into_iter().chain(words).collect();
    lines.insert(1, Line { text: "a comment".into(), tokens });
    lines
}

impl VertexProgram {
    pub(crate) fn of(scene: &Scene) -> Option<Self> {
        if let Some(program) = &scene.programs.vertex_program {
            return Some(Self::Given(program.code.clone()));
        }
        let (model, vertex) = (scene.programs.vertex_shader?, scene.geometry.vertices.first()?);
        Some(Self::Copying {
            model,
            has_diffuse: vertex.diffuse.is_some(),
            has_texcoord: scene.state.blend.texture.is_some(),
            writes_fog: vertex.o_fog.is_some(),
            writes_specular: vertex.o_d1.is_some(),
        })
    }

    pub fn assemble(&self) -> Vec<Line> {
        let (model, has_diffuse, from_texcoords) = match *self {
            Self::Given(ref shader) => return with_comment(shader.listing()),
            Self::Copying { model, has_diffuse, has_texcoord, writes_fog, writes_specular } => {
                let outputs = [("texcoord0", "oT0"), ("fog0", "oFog"), ("color1", "oD1")];
                (model, has_diffuse, outputs.into_iter().zip([has_texcoord, writes_fog, writes_specular]))
            }
        };
        let mut lines = vec![model.name().to_owned()];
        lines.extend((!has_diffuse).then(|| DEFINE_WHITE.into()));
        lines.push("dcl_position0 v0".into());
        lines.extend(has_diffuse.then(|| "dcl_color0 v1".into()));
        // Each output's semantic in model 3, its register in earlier ones, and its source.
        let diffuse = if has_diffuse { "v1" } else { "c0" };
        let mut outputs = vec![("position0", "oPos", "v0".to_owned()), ("color0", "oD0", diffuse.to_owned())];
        for (set, ((semantic, register), _)) in from_texcoords.filter(|&(_, is_written)| is_written).enumerate() {
            lines.push(format!("dcl_texcoord{set} v{}", 2 + set));
            outputs.push((semantic, register, format!("v{}{}", 2 + set, if register == "oFog" { ".x" } else { "" })));
        }
        let mut copies = Vec::new();
        for (number, (semantic, register, source)) in outputs.into_iter().enumerate() {
            let mut register = register.to_owned();
            if model == VertexShader::Vs30 {
                register = format!("o{number}{}", if register == "oFog" { ".x" } else { "" });
                lines.push(format!("dcl_{semantic} {register}"));
            }
            copies.push(format!("mov {register}, {source}"));
        }
        assemble(&[lines, copies].concat())
    }
}

impl PixelProgram {
    pub(crate) fn of(scene: &Scene) -> Option<Self> {
        #[rustfmt::skip]
        let Programs { vertex_shader: _, vertex_program: _, process_vertices, software_processing: _, pixel_shader,
            ref pixel_program, show_specular_alpha, o_depth } = scene.programs;
        if let Some(program) = pixel_program {
            return Some(Self::Given(program.code.clone()));
        }
        let model = pixel_shader?;
        let is_unprocessed =
            scene.geometry.vertex_type == VertexType::XyzRhw || process_vertices && !scene.state.lighting.enable;
        let color = match scene.geometry.vertices.first()?.diffuse {
            _ if show_specular_alpha => Color::SpecularAlpha,
            None if is_unprocessed => Color::White,
            _ => Color::Diffuse,
        };
        Some(Self::Copying {
            model,
            color,
            is_textured: !show_specular_alpha && scene.state.blend.texture.is_some(),
            writes_depth: o_depth.is_some(),
            writes_second_target: scene.state.second_target,
        })
    }

    pub fn assemble(&self) -> Vec<Line> {
        let (model, color, is_textured, writes_depth, writes_second_target) = match *self {
            Self::Given(ref shader) => return with_comment(shader.listing()),
            Self::Copying { model, color, is_textured, writes_depth, writes_second_target } => {
                (model, color, is_textured, writes_depth, writes_second_target)
            }
        };
        let (declaration, color) = match (color, model) {
            (Color::White, _) => (DEFINE_WHITE, "c0"),
            (Color::SpecularAlpha, _) => ("dcl v1", "v1.w"),
            (Color::Diffuse, PixelShader::Ps11 | PixelShader::Ps14) => ("", "v0"),
            (Color::Diffuse, PixelShader::Ps20) => ("dcl v0", "v0"),
            (Color::Diffuse, PixelShader::Ps30) => ("dcl_color0 v0", "v0"),
        };
        let mut lines = vec![model.name().to_owned(), declaration.to_owned()];
        lines.push(match model {
            _ if !is_textured => format!("mov r0, {color}"),
            PixelShader::Ps11 => format!("tex t0 \n mul r0, t0, {color}"),
            PixelShader::Ps14 => format!("texld r0, t0 \n mul r0, r0, {color}"),
            PixelShader::Ps20 => format!("dcl t0.xy \n dcl_2d s0 \n texld r0, t0, s0 \n mul r0, r0, {color}"),
            PixelShader::Ps30 => format!("dcl_texcoord0 v1.xy \n dcl_2d s0 \n texld r0, v1, s0 \n mul r0, r0, {color}"),
        });
        // Model 1 outputs r0. Later ones take only a plain `mov` to an output.
        lines.extend((model >= PixelShader::Ps20).then(|| "mov oC0, r0".into()));
        lines.extend(writes_second_target.then(|| "mov oC1, r0".into()));
        lines.extend(writes_depth.then(|| "mov oDepth, c1.x".into()));
        assemble(&lines)
    }
}
