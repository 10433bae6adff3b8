//! A user's shader file: its text, its module, and errors that point into it.

use std::error::Error;
use std::path::Path;

use anyhow::{anyhow, bail};
use fogcheck_exec::printable;
use naga::front::{glsl, wgsl};
use naga::valid::{Capabilities, FunctionError, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Module, Span};

use super::nesting;

const MAX_BYTES: usize = 1 << 20;

/// naga wants a `main`. The user's own, if there is one, is renamed to make room for this.
const GLSL_MAIN: &str = "\n#undef main\nvoid main() {}\n";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Wgsl,
    Glsl,
}

pub struct Source<'a> {
    path: &'a Path,
    pub language: Language,
    text: String,
}

impl<'a> Source<'a> {
    pub fn read(path: &'a Path) -> anyhow::Result<Self> {
        let language = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("wgsl") => Language::Wgsl,
            Some("glsl" | "frag" | "vert" | "comp") => Language::Glsl,
            _ => bail!("cannot tell the language of {}: name it *.wgsl or *.glsl", path.display()),
        };
        // naga refuses versions before 440, although such functions mean the same in all of them.
        let is_version = |line: &str| language == Language::Glsl && line.trim_start().starts_with("#version");
        let text = fogcheck_files::input::read_text(path, MAX_BYTES)?.0.replace("\r\n", "\n").replace('\r', "\n");
        let lines: Vec<_> = text.lines().map(|line| if is_version(line) { "" } else { line }).collect();
        Ok(Self { path, language, text: lines.join("\n") })
    }

    pub fn parse(&self) -> anyhow::Result<Module> {
        let checked = match self.language {
            Language::Wgsl => nesting::check_wgsl(&self.text),
            Language::Glsl => nesting::check_glsl(&self.text),
        };
        if let Err((offset, problem)) = checked {
            let line = self.text[..self.text.floor_char_boundary(offset)].split('\n').count();
            bail!("{}:{line}: {problem}", self.path.display());
        }
        match self.language {
            Language::Wgsl => wgsl::parse_str(&self.text).map_err(|error| {
                self.error(error.labels().next().map_or(Span::UNDEFINED, |(span, _)| span), error.message())
            }),
            Language::Glsl => {
                let mut options = glsl::Options::from(naga::ShaderStage::Fragment);
                options.defines.insert("main".into(), "users_main".into());
                let module = glsl::Frontend::default().parse(&options, &[&self.text, GLSL_MAIN].concat());
                module.map_err(|all| self.error(all.errors[0].meta, &all.errors[0].kind.to_string()))
            }
        }
    }

    pub fn validate(&self, module: &Module) -> anyhow::Result<ModuleInfo> {
        Validator::new(ValidationFlags::all(), Capabilities::default()).validate(module).map_err(|error| {
            // The spans and the causes both run from the whole function down to the fault.
            let span = error.spans().last().map_or(Span::UNDEFINED, |(span, _)| *span);
            if let ValidationError::Function { source: FunctionError::InvalidReturnType { .. }, .. } = error.as_inner()
            {
                return self.error(span, "every path must return a value of the function's type");
            }
            let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
            self.error(span, &causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
        })
    }

    /// An error in the form `file:line:column: message`.
    pub fn error(&self, span: Span, message: &str) -> anyhow::Error {
        let place = span.to_range().map(|range| {
            let before = &self.text[..self.text.floor_char_boundary(range.start)];
            let column = before.chars().rev().take_while(|&c| c != '\n').count();
            format!(":{}:{}", before.split('\n').count(), column + 1)
        });
        anyhow!("{}{}: {}", self.path.display(), place.unwrap_or_default(), printable(message))
    }
}
