//! From a shader's text to its statements: the lines that say something, without their comments.

use super::error::{ShaderError, on_line, require};

/// Far more than 32,768 instructions of the usual length take.
const MAX_TEXT: usize = 2 << 20;
/// It also limits what an error quotes.
const MAX_STATEMENT: usize = 256;

pub struct Statement {
    pub line: usize,
    /// Printable ASCII, with single spaces.
    pub text: String,
}

pub fn split(text: &str) -> Result<Vec<Statement>, ShaderError> {
    if text.len() > MAX_TEXT {
        return Err(on_line(1)(format!("the text is longer than {MAX_TEXT} bytes")));
    }
    let mut statements = Vec::new();
    let (mut open_comment, mut in_preshader) = (None, false);
    // A file may start with a byte order mark, and a disassembly ends with a NUL.
    for (line, raw) in (1..).zip(text.trim_matches(['\u{feff}', '\0']).lines()) {
        let code = without_comments(raw, line, &mut open_comment);
        let text = Vec::from_iter(without_number(&code).split_whitespace()).join(" ");
        // An effect runs its preshader on the CPU, and sets the results as constants.
        let is_version = text.starts_with("vs_") || text.starts_with("ps_");
        in_preshader = (in_preshader && !is_version) || (statements.is_empty() && text == "preshader");
        if !text.is_empty() && !in_preshader && !text.starts_with("#line ") {
            check(&text).map_err(on_line(line))?;
            statements.push(Statement { line, text });
        }
    }
    match open_comment {
        Some(line) => Err(on_line(line)("/* has no */".into())),
        None => Ok(statements),
    }
}

/// `open_comment` is the line of a `/*` that has not ended.
fn without_comments(raw: &str, line: usize, open_comment: &mut Option<usize>) -> String {
    let mut code = String::new();
    let mut letters = raw.chars().peekable();
    while let Some(letter) = letters.next() {
        match (*open_comment, letter, letters.peek()) {
            (None, ';', _) | (None, '/', Some('/')) => break,
            (None, '/', Some('*')) => {
                letters.next();
                code.push(' ');
                *open_comment = Some(line);
            }
            (None, _, _) => code.push(letter),
            (Some(_), '*', Some('/')) => {
                letters.next();
                *open_comment = None;
            }
            (Some(_), _, _) => {}
        }
    }
    code
}

/// A disassembler may number the instructions: `12: mov r0, v0`.
fn without_number(code: &str) -> &str {
    match code.split_once(':') {
        Some((number, rest)) if number.trim().parse::<u32>().is_ok() => rest,
        _ => code,
    }
}

fn check(text: &str) -> Result<(), String> {
    require!(text.len() <= MAX_STATEMENT, "the instruction is longer than {MAX_STATEMENT} bytes");
    for letter in text.chars() {
        require!(letter == ' ' || letter.is_ascii_graphic(), "U+{:04X} may stand only in a comment", u32::from(letter));
    }
    Ok(())
}
