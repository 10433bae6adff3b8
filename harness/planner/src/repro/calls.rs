//! The probe's calls as C statements.

use super::literal::{self, float, group};
use crate::{Argument, Call, Data, Instruction, Interface, Method, Object, Primitive, Value};

pub fn statement(call: &Call) -> String {
    let mut definitions = Vec::new();
    let statement = match call {
        Call::Must(on, called) => format!("CHECK({});", method(*on, called, &mut definitions)),
        Call::Try(on, called) => format!("result = {};", method(*on, called, &mut definitions)),
        Call::Write(data) => {
            definitions.push(definition(data));
            "memcpy(locked.pBits, &data, sizeof data);".into()
        }
        Call::Read => "read_pixel();".into(),
        Call::Release(object) => format!("{}_Release({});", object.0.0, variable(*object)),
    };
    let (objects, data): (Vec<_>, Vec<_>) = definitions.into_iter().partition(|line| line.starts_with("IDirect"));
    let block = if data.is_empty() { statement } else { nested("{", data.into_iter().chain([statement]), "}") };
    [objects, vec![block]].concat().join("\n")
}

fn variable(Object(&Interface(_, name, _), number): Object) -> String {
    if number == 0 { name.into() } else { format!("{name}{number}") }
}

/// Adds the variables that the call needs to `definitions`.
fn method(on: Object, Method(name, arguments): &Method, definitions: &mut Vec<String>) -> String {
    let mut words = vec![variable(on)];
    for argument in arguments {
        words.push(match argument {
            Argument::Value(Value::Float(value)) => format!("bits_of({})", float(value.0)),
            Argument::Value(value) => literal::value(*value),
            Argument::Float(value) => float(*value),
            Argument::Succeeded => "SUCCEEDED(result)".into(),
            Argument::Object(None) => "NULL".into(),
            Argument::Data(data) => {
                definitions.push(definition(data));
                if matches!(data, Data::Struct(..)) { "&data" } else { "data" }.into()
            }
            // C does not know that a texture is a base texture.
            Argument::Object(Some(it)) if it.0.1 == "texture" => format!("(void *){}", variable(*it)),
            Argument::Object(Some(object)) => variable(*object),
            Argument::New(object) => {
                definitions.push(format!("{} *{};", object.0.0, variable(*object)));
                format!("&{}", variable(*object))
            }
            Argument::LockedRect => "&locked".into(),
            Argument::LockedBits => "&locked.pBits".into(),
        });
    }
    format!("{}_{name}({})", on.0.0, words.join(", "))
}

/// `lines` indented between `open` and `close`.
pub fn nested(open: &str, lines: impl IntoIterator<Item = String>, close: &str) -> String {
    let body = lines.into_iter().collect::<Vec<_>>().join("\n").replace('\n', "\n    ");
    format!("{open}\n    {body}\n{close}")
}

fn definition(data: &Data) -> String {
    let list = |values: &[Value]| group(values.iter().copied().map(literal::value));
    match data {
        Data::Struct(c_type, fields) => {
            // C makes the other fields zero.
            let is_needed = |index: usize, values: &[Value]| index == 0 || values.iter().any(|it| it.bits() != 0);
            let needed = fields.0.iter().enumerate().filter(|(index, (_, values))| is_needed(*index, values));
            nested(
                &format!("{c_type} data = {{"),
                needed.map(|(_, (name, it))| format!(".{name} = {},", list(it))),
                "};",
            )
        }
        Data::Array(values) => {
            let c_type = if matches!(values[0], Value::Float(_)) { "float" } else { "DWORD" };
            format!("{c_type} data[] = {{{}}};", list(values).trim_matches(['{', '}']))
        }
        Data::Elements(layout) => {
            let elements = layout.0.iter().map(|it| {
                format!(
                    "{{0, {}, {}, D3DDECLMETHOD_DEFAULT, {}, {}}},",
                    it.offset, it.kind.0, it.usage.0, it.usage_index
                )
            });
            nested("D3DVERTEXELEMENT9 data[] = {", elements.chain(["D3DDECL_END()".into()]), "};")
        }
        Data::Code(instructions) => {
            let lines = instructions.iter().map(|Instruction { text, tokens }| {
                let tokens: String = tokens.iter().map(|token| format!("{token:#010x}, ")).collect();
                format!("{tokens:48}/* {text} */")
            });
            nested("DWORD data[] = {", lines, "};")
        }
        Data::Vertices(primitive) => vertices(primitive),
    }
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
    nested(&format!("struct {{ {}}} data[] = {{", members.collect::<String>()), rows, "};")
}
