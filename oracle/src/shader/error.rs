//! Why a shader's text is refused.

/// A line of a shader that is not valid, or not supported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct ShaderError {
    /// Counted from 1.
    pub line: usize,
    /// It names the instruction, the register or the rule.
    pub problem: String,
}

/// Puts a problem on its line.
pub fn on_line(line: usize) -> impl Fn(String) -> ShaderError {
    move |problem| ShaderError { line, problem }
}

/// Returns the problem, as `format!` writes it, unless the condition holds.
macro_rules! require {
    ($holds:expr, $($problem:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($problem)+));
        }
    };
}
pub(super) use require;
