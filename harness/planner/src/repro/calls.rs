//! The probe's calls as C statements.

use fogcheck_oracle::shader::Line;

use super::literal::{self, float, group};
use crate::{Argument, Call, Data, Interface, Method, Object, Stream, Value};

pub fn statement(call: &Call) -> String {
    let mut definitions = Vec::new();
    let mut statement = match call {
        Call::Must(on, called) => format!("CHECK({});", method(*on, called, &mut definitions)),
        Call::Try(on, called) => format!("result = {};", method(*on, called, &mut definitions)),
        Call::Any(on, called) => format!("{};", method(*on, called, &mut definitions)),
        Call::Write(data) => {
            definitions.push(definition(data));
            format!("memcpy(locked.pBits, {0}, sizeof {0});", name_of(data))
        }
        Call::Read => "read_pixel();".into(),
        Call::Release(object) => format!("RELEASE({});", variable(*object)),
    };
    if matches!(call, Call::Must(_, Method(_, arguments)) if arguments.contains(&Argument::LockedBox)) {
        statement += "\nlocked.pBits = box.pBits;";
    }
    let (objects, data): (Vec<_>, Vec<_>) = definitions.into_iter().partition(|line| line.starts_with("IDirect"));
    let block = if data.is_empty() { statement } else { nested("{", data.into_iter().chain([statement]), "}") };
    [objects, vec![block]].concat().join("\n")
}

fn variable(Object(&Interface { variable: name, .. }, number): Object) -> String {
    if number == 0 { name.into() } else { format!("{name}{number}") }
}

/// Adds the variables that the call needs to `definitions`.
fn method(on: Object, Method(name, arguments): &Method, definitions: &mut Vec<String>) -> String {
    let mut words = vec![variable(on)];
    for argument in arguments {
        words.push(match argument {
            Argument::Value(Value::Float(value)) => format!("bits_of({})", float(value.0)),
            Argument::Value(value) => literal::value(*value),
            Argument::Flags(flags) if flags.is_empty() => "0".into(),
            Argument::Flags(flags) => flags.iter().map(|flag| flag.0).collect::<Vec<_>>().join(" | "),
            Argument::Float(value) => float(*value),
            Argument::Succeeded => "SUCCEEDED(result)".into(),
            Argument::Object(None) => "NULL".into(),
            Argument::Data(data) => {
                definitions.push(definition(data));
                if matches!(data, Data::Struct(..)) { "&data" } else { name_of(data) }.into()
            }
            // C does not know that a texture is a base texture.
            Argument::Object(Some(it)) if it.0.variable == "texture" => format!("(void *){}", variable(*it)),
            Argument::Object(Some(object)) => variable(*object),
            Argument::New(object) => {
                definitions.push(format!("{} *{} = NULL;", object.0.name, variable(*object)));
                format!("&{}", variable(*object))
            }
            Argument::LockedRect => "&locked".into(),
            Argument::LockedBox => "&box".into(),
            Argument::Scratch => "(void *)scratch".into(),
            Argument::Answer => "scratch[0]".into(),
            Argument::Presentation => "&parameters".into(),
            Argument::LockedBits => "&locked.pBits".into(),
        });
    }
    format!("{}_{name}({})", on.0.name, words.join(", "))
}

/// `lines` indented between `open` and `close`.
pub fn nested(open: &str, lines: impl IntoIterator<Item = String>, close: &str) -> String {
    let body = lines.into_iter().collect::<Vec<_>>().join("\n").replace('\n', "\n    ");
    format!("{open}\n    {body}\n{close}")
}

fn name_of(data: &Data) -> &'static str {
    if matches!(data, Data::ShortIndices(_) | Data::LongIndices(_)) { "order" } else { "data" }
}

fn definition(data: &Data) -> String {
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
            let c_type = c_type(values[0]);
            format!("{c_type} data[] = {{{}}};", list(values).trim_matches(['{', '}']))
        }
        Data::Elements(layout) => {
            let elements = layout.0.iter().map(|it| {
                format!(
                    "{{{}, {}, {}, D3DDECLMETHOD_DEFAULT, {}, {}}},",
                    it.stream, it.offset, it.kind.0, it.usage.0, it.usage_index
                )
            });
            nested("D3DVERTEXELEMENT9 data[] = {", elements.chain(["D3DDECL_END()".into()]), "};")
        }
        Data::Code(instructions) => {
            let lines = instructions.iter().map(|Line { text, tokens }| {
                let tokens: String = tokens.iter().map(|token| format!("{token:#010x}, ")).collect();
                format!("{tokens:48}/* {text} */")
            });
            nested("DWORD data[] = {", lines, "};")
        }
        Data::Vertices(stream) => vertices(stream),
        Data::ShortIndices(indices) => {
            format!("WORD order[] = {};", list(&Vec::from_iter(indices.iter().map(|&it| it.into()))))
        }
        Data::LongIndices(indices) => {
            format!("DWORD order[] = {};", list(&Vec::from_iter(indices.iter().map(|&it| it.into()))))
        }
    }
}

fn c_type(value: Value) -> &'static str {
    match value {
        Value::Float(_) => "float",
        Value::Signed(_) => "int",
        _ => "DWORD",
    }
}

fn vertices(stream: &Stream) -> String {
    let first = stream.vertices().next().unwrap_or_default();
    let members = stream.members.iter().enumerate().map(|(index, (name, values))| {
        let name = if name.is_empty() { format!("other{index}") } else { name.to_string() };
        let length = if values.len() == 1 { String::new() } else { format!("[{}]", values.len()) };
        format!("{} {name}{length}; ", c_type(first[values.start]))
    });
    let rows = stream.vertices().map(|vertex| {
        let members = stream.members.iter().map(|(_, values)| list(&vertex[values.clone()]));
        format!("{{{}}},", members.collect::<Vec<_>>().join(", "))
    });
    nested(&format!("struct {{ {}}} data[] = {{", members.collect::<String>()), rows, "};")
}

fn list(values: &[Value]) -> String {
    group(values.iter().copied().map(literal::value))
}
