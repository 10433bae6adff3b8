//! The probe's calls as C statements.

use crate::{Call, Constant, Fields, Fvf, Instruction, Layout, Primitive, Storage, Target, Value};
use fogcheck_oracle::scene::{Argb, BACKGROUND};

use super::literal::{self, float, floats, group};

/// Writes the body of the program's `draw`.
#[derive(Default)]
pub struct Printer {
    lines: Vec<String>,
    has_second_target: bool,
    has_state_block: bool,
}

/// A checked call of one of the device's methods.
fn device(method: &str, arguments: &str) -> String {
    let comma = if arguments.is_empty() { "" } else { ", " };
    format!("CHECK(IDirect3DDevice9_{method}(device{comma}{arguments}));")
}

/// `lines` indented between `open` and `close`.
fn nested(open: &str, lines: impl IntoIterator<Item = String>, close: &str) -> String {
    let body = lines.into_iter().collect::<Vec<_>>().join("\n").replace('\n', "\n    ");
    format!("{open}\n    {body}\n{close}")
}

fn block(statements: impl IntoIterator<Item = String>) -> String {
    nested("{", statements, "}")
}

impl Printer {
    pub fn print(&mut self, calls: &[Call]) {
        for call in calls {
            let statement = self.statement(call);
            self.lines.extend(statement.lines().map(|line| format!("    {line}")));
            if matches!(call, Call::Clear | Call::Draw(_) | Call::ProcessAndDraw(..)) {
                self.lines.push(String::new());
            }
        }
    }

    pub fn finish(self) -> String {
        let declaration = if self.has_state_block { "    IDirect3DStateBlock9 *block;\n" } else { "" };
        declaration.to_owned() + self.lines.join("\n").trim_end()
    }

    fn statement(&mut self, call: &Call) -> String {
        match call {
            Call::RenderState(state, Value::Float(value)) => {
                format!("set_state({}, bits_of({}));", state.0, float(value.0))
            }
            Call::RenderState(state, value) => format!("set_state({}, {});", state.0, literal::value(*value)),
            Call::AlphaOp(op) => device("SetTextureStageState", &format!("0, D3DTSS_ALPHAOP, {}", op.0)),
            Call::Transform(which, rows) => block([
                nested("D3DMATRIX matrix = {.m = {", rows.map(|row| floats(row.map(|cell| cell.0)) + ","), "}};"),
                device("SetTransform", &format!("{}, &matrix", which.0)),
            ]),
            Call::Material(fields) => {
                block([structure("D3DMATERIAL9 material", None, fields), device("SetMaterial", "&material")])
            }
            Call::Light { index, kind, fields, then_enable } => {
                let set = format!("IDirect3DDevice9_SetLight(device, {index}, &light)");
                let call =
                    if *then_enable { device("LightEnable", &format!("{index}, SUCCEEDED({set})")) } else { set + ";" };
                block([structure("D3DLIGHT9 light", Some(*kind), fields), call])
            }
            Call::DisableLight(index) => device("LightEnable", &format!("{index}, FALSE")),
            Call::Viewport(rect) => format!("set_viewport({}, {}, {}, {});", rect.x, rect.y, rect.width, rect.height),
            Call::Declaration(layout) => declaration(layout),
            Call::VertexShader(program) => shader("Vertex", program.map(|program| program.assemble())),
            Call::PixelShader(program) => shader("Pixel", program.map(|program| program.assemble())),
            Call::DepthConstant(depth) => block([
                format!("float c1[4] = {};", floats([depth.0; 4])),
                device("SetPixelShaderConstantF", "1, c1, 1"),
            ]),
            Call::Texture(texel) => texel.map_or_else(|| device("SetTexture", "0, NULL"), texture),
            Call::BeginStateBlock => device("BeginStateBlock", ""),
            Call::EndStateBlock => device("EndStateBlock", "&block"),
            Call::CaptureStateBlock => device("CreateStateBlock", "D3DSBT_ALL, &block"),
            Call::ApplyStateBlock => {
                self.has_state_block = true;
                "CHECK(IDirect3DStateBlock9_Apply(block));".into()
            }
            Call::Target(target) => self.target(*target),
            Call::Clear => device("Clear", &format!("0, NULL, D3DCLEAR_TARGET, {}, 1.0f, 0", String::from(BACKGROUND))),
            Call::Draw(primitive) => block([
                vertices(primitive),
                device("DrawPrimitiveUP", &format!("{}, 1, vertices, sizeof *vertices", primitive.kind.0)),
            ]),
            Call::ProcessAndDraw(primitive, fvf) => process_and_draw(primitive, fvf),
        }
    }

    fn target(&mut self, target: Target) -> String {
        let format = Storage::of(target.format).format.0;
        let had_second = std::mem::replace(&mut self.has_second_target, target.has_second);
        let second = match (target.has_second, had_second) {
            (true, _) => format!("bind_target(1, {format});"),
            (false, true) => device("SetRenderTarget", "1, NULL"),
            (false, false) => String::new(),
        };
        format!("target = bind_target(0, {format});\n{second}")
    }
}

/// A struct's definition, without the fields that are zero.
fn structure(variable: &str, kind: Option<Constant>, fields: &Fields) -> String {
    let given = fields.0.iter().filter(|(_, values)| values.iter().any(|value| value.0.to_bits() != 0));
    let given = given.map(|(name, values)| format!(".{name} = {},", floats(values.iter().map(|value| value.0))));
    let lines: Vec<_> = kind.map(|kind| format!(".Type = {},", kind.0)).into_iter().chain(given).collect();
    if lines.is_empty() { format!("{variable} = {{0}};") } else { nested(&format!("{variable} = {{"), lines, "};") }
}

fn declaration(layout: &Layout) -> String {
    let elements = layout.0.iter().map(|element| {
        let (kind, usage) = (element.kind.0, element.usage.0);
        format!("{{0, {}, {kind}, D3DDECLMETHOD_DEFAULT, {usage}, {}}},", element.offset, element.usage_index)
    });
    block([
        nested("D3DVERTEXELEMENT9 elements[] = {", elements.chain(["D3DDECL_END()".into()]), "};"),
        "IDirect3DVertexDeclaration9 *declaration;".into(),
        device("CreateVertexDeclaration", "elements, &declaration"),
        device("SetVertexDeclaration", "declaration"),
    ])
}

fn shader(stage: &str, instructions: Option<Vec<Instruction>>) -> String {
    let set = |shader| device(&format!("Set{stage}Shader"), shader);
    let Some(instructions) = instructions else { return set("NULL") };
    let lines = instructions.iter().map(|Instruction { text, tokens }| {
        let tokens: String = tokens.iter().map(|token| format!("{token:#010x}, ")).collect();
        format!("{tokens:48}/* {text} */")
    });
    block([
        nested("DWORD code[] = {", lines, "};"),
        format!("IDirect3D{stage}Shader9 *shader;"),
        device(&format!("Create{stage}Shader"), "code, &shader"),
        set("shader"),
    ])
}

fn texture(texel: Argb) -> String {
    block([
        "IDirect3DTexture9 *texture;\nD3DLOCKED_RECT locked;".into(),
        device("CreateTexture", "1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &texture, NULL"),
        "CHECK(IDirect3DTexture9_LockRect(texture, 0, &locked, NULL, 0));".into(),
        format!("*(D3DCOLOR *)locked.pBits = {};", String::from(texel)),
        "CHECK(IDirect3DTexture9_UnlockRect(texture, 0));".into(),
        device("SetTexture", "0, (IDirect3DBaseTexture9 *)texture"),
    ])
}

fn vertices(primitive: &Primitive) -> String {
    let first = primitive.vertices().next().unwrap_or_default();
    let members = primitive.elements.iter().map(|(name, values)| match first[values.clone()] {
        [Value::Color(_)] => format!("D3DCOLOR {name}; "),
        [_] => format!("float {name}; "),
        _ => format!("float {name}[{}]; ", values.len()),
    });
    let rows = primitive.vertices().map(|vertex| {
        let elements = primitive
            .elements
            .iter()
            .map(|(_, values)| group(vertex[values.clone()].iter().copied().map(literal::value)));
        format!("{{{}}},", elements.collect::<Vec<_>>().join(", "))
    });
    nested(&format!("struct {{ {}}} vertices[] = {{", members.collect::<String>()), rows, "};")
}

fn process_and_draw(primitive: &Primitive, fvf: &Fvf) -> String {
    let (count, stride) = (primitive.vertices().len(), fvf.stride);
    block([
        vertices(primitive),
        format!("DWORD fvf = {};", fvf.flags.iter().map(|flag| flag.0).collect::<Vec<_>>().join(" | ")),
        "IDirect3DVertexBuffer9 *source, *processed;\nvoid *data;".into(),
        device("CreateVertexBuffer", "sizeof vertices, 0, 0, D3DPOOL_SYSTEMMEM, &source, NULL"),
        device("CreateVertexBuffer", &format!("{count} * {stride}, 0, fvf, D3DPOOL_SYSTEMMEM, &processed, NULL")),
        "CHECK(IDirect3DVertexBuffer9_Lock(source, 0, 0, &data, 0));".into(),
        "memcpy(data, vertices, sizeof vertices);".into(),
        "CHECK(IDirect3DVertexBuffer9_Unlock(source));".into(),
        device("SetStreamSource", "0, source, 0, sizeof *vertices"),
        device("ProcessVertices", &format!("0, 0, {count}, processed, NULL, 0")),
        device("SetFVF", "fvf"),
        device("SetStreamSource", &format!("0, processed, 0, {stride}")),
        device("DrawPrimitive", &format!("{}, 0, 1", primitive.kind.0)),
    ])
}
