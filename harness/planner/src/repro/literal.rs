//! Values and text as C source.

use crate::{Float, Value};

/// An expression with exactly these bits.
pub fn float(value: f32) -> String {
    match value {
        f32::INFINITY => "INFINITY".into(),
        f32::NEG_INFINITY => "-INFINITY".into(),
        _ if value.is_nan() => format!("float_of({:#010x})", value.to_bits()),
        _ => format!("{value:?}f"),
    }
}

/// One item alone, or several in braces.
pub fn group(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().collect();
    if items.len() == 1 { items.concat() } else { format!("{{{}}}", items.join(", ")) }
}

pub fn floats(values: impl IntoIterator<Item = f32>) -> String {
    group(values.into_iter().map(float))
}

pub fn value(value: Value) -> String {
    match value {
        Value::Number(number @ ..=0xffff) => number.to_string(),
        Value::Number(number) => format!("{number:#x}"),
        Value::Signed(number) => number.to_string(),
        Value::Bool(value) => if value { "TRUE" } else { "FALSE" }.into(),
        Value::Float(Float(value)) => float(value),
        Value::Color(color) => color.into(),
        Value::Constant(constant) => constant.0.into(),
    }
}

/// The inner lines of a block comment that holds `text`, which can neither end it nor make a compiler warn.
pub fn comment_lines(text: &str) -> String {
    let visible = |c: char| if c.is_ascii_graphic() { c.to_string() } else { c.escape_debug().to_string() };
    let lines = text.lines().map(|line| {
        let line: String = line.chars().map(visible).collect();
        let line = line.replace("/*", "/ *").replace("*/", "* /").replace("??/", "?? /");
        format!(" * {line}").trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_keep_their_bits() {
        let values = [1.0, -0.0, 0.1, 1e-45, 3e38, f32::NEG_INFINITY, f32::from_bits(0xffc0_0001)];
        assert_eq!(floats(values), "{1.0f, -0.0f, 0.1f, 1e-45f, 3e38f, -INFINITY, float_of(0xffc00001)}");
    }

    #[test]
    fn text_cannot_leave_its_comment() {
        assert_eq!(comment_lines("a */ b /*/\n*\\\r/ é\u{202e}??/"), " * a * / b / * /\n * *\\\\r/ é\\u{202e}?? /");
    }
}
