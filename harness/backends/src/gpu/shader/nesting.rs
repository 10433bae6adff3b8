//! Refuses a shader that nests too deeply. naga recurses once for each level, and its stack is finite.

use pp_rs::pp::Preprocessor;
use pp_rs::token::{Punct, TokenValue};

const MAX_DEPTH: usize = 1000;
/// A few macros that each use the next twice expand without practical end.
const MAX_TOKENS: usize = 1 << 20;

/// Where in the text the limit was passed, and which.
type Refusal = (usize, String);

/// What a token does to the depth.
#[derive(Clone, Copy, PartialEq)]
enum Token {
    Open,
    /// `)` or `]`, after which a chain such as `a[0][0]` or `if (a) if (b)` may go on.
    Close,
    CloseBlock,
    Comma,
    Semicolon,
    Else,
    /// An operator, or a keyword that a statement follows.
    Step,
    Other,
}

impl Token {
    fn of_word(word: &str) -> Self {
        match word {
            "else" => Self::Else,
            "do" => Self::Step,
            _ => Self::Other,
        }
    }
}

/// The depth so far, counted generously: each operator of an expression may be a level.
#[derive(Default)]
struct Depth {
    depth: usize,
    /// For each open bracket, the depth just inside it and the `elses` outside it.
    brackets: Vec<(usize, usize)>,
    /// How long the present chain of `else` is. Each one nests the statement after it.
    elses: usize,
    is_after_statement: bool,
}

impl Depth {
    fn take(&mut self, token: Token, offset: usize) -> Result<(), Refusal> {
        let floor = self.brackets.last().map_or(0, |&(inside, _)| inside);
        if self.is_after_statement {
            self.elses = if token == Token::Else { self.elses + 1 } else { 0 };
            self.depth = floor + self.elses;
        }
        self.is_after_statement = matches!(token, Token::Semicolon | Token::CloseBlock);
        match token {
            Token::Open => {
                self.depth += 1;
                self.brackets.push((self.depth, std::mem::take(&mut self.elses)));
            }
            Token::Close | Token::CloseBlock => (self.depth, self.elses) = self.brackets.pop().unwrap_or_default(),
            Token::Comma => self.depth = floor + self.elses,
            Token::Step => self.depth += 1,
            Token::Semicolon | Token::Else | Token::Other => {}
        }
        if self.depth > MAX_DEPTH {
            return Err((offset, format!("brackets and operators nest deeper than the limit of {MAX_DEPTH}")));
        }
        Ok(())
    }
}

pub fn check_wgsl(text: &str) -> Result<(), Refusal> {
    check_as_written(text, true)
}

/// The text as written guards the preprocessor, and its output the parser.
pub fn check_glsl(text: &str) -> Result<(), Refusal> {
    check_as_written(text, false)?;
    let mut depth = Depth::default();
    // naga stops at the preprocessor's first error too, and words it.
    for (count, token) in Preprocessor::new(text).map_while(Result::ok).enumerate() {
        let offset = token.location.start as usize;
        if count == MAX_TOKENS {
            return Err((offset, format!("macros expand to more than the limit of {MAX_TOKENS} tokens")));
        }
        let token = match token.value {
            TokenValue::Punct(Punct::LeftBrace | Punct::LeftParen | Punct::LeftBracket) => Token::Open,
            TokenValue::Punct(Punct::RightParen | Punct::RightBracket) => Token::Close,
            TokenValue::Punct(Punct::RightBrace) => Token::CloseBlock,
            TokenValue::Punct(Punct::Comma) => Token::Comma,
            TokenValue::Punct(Punct::Semicolon) => Token::Semicolon,
            TokenValue::Punct(_) => Token::Step,
            TokenValue::Ident(word) => Token::of_word(&word),
            _ => Token::Other,
        };
        depth.take(token, offset)?;
    }
    Ok(())
}

fn check_as_written(text: &str, comments_nest: bool) -> Result<(), Refusal> {
    let (mut depth, mut offset) = (Depth::default(), 0);
    while let Some(first) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || (c == '.' && first.is_ascii_digit());
        let (length, token) = match first {
            _ if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), None),
            _ if rest.starts_with("/*") => (comment_length(rest, comments_nest), None),
            _ if first.is_whitespace() => (first.len_utf8(), None),
            _ if is_in_word(first) => {
                let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
                (length, Some(Token::of_word(&rest[..length])))
            }
            '(' | '[' | '{' => (1, Some(Token::Open)),
            ')' | ']' => (1, Some(Token::Close)),
            '}' => (1, Some(Token::CloseBlock)),
            ',' => (1, Some(Token::Comma)),
            // A directive of the preprocessor has no semicolon before it.
            ';' | '#' => (1, Some(Token::Semicolon)),
            _ => (first.len_utf8(), Some(Token::Step)),
        };
        if let Some(token) = token {
            depth.take(token, offset)?;
        }
        offset += length;
    }
    Ok(())
}

/// The length of the block comment that `text` begins with.
fn comment_length(text: &str, comments_nest: bool) -> usize {
    let (mut open, mut length) = (1, 2);
    while open > 0 && length < text.len() {
        match &text.as_bytes()[length..] {
            [b'*', b'/', ..] => (open, length) = (open - 1, length + 2),
            [b'/', b'*', ..] if comments_nest => (open, length) = (open + 1, length + 2),
            _ => length += 1,
        }
    }
    length
}
