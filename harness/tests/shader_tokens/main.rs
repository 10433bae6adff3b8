//! The oracle's tokens, beside those of Wine's `D3DXAssembleShader`.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use fogcheck_oracle::Member;
use fogcheck_oracle::shader::{Opcode, Shader, Version};

/// An empty line ends each.
fn shaders() -> Vec<Shader> {
    let parse = |text| Shader::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    include_str!("shaders.txt").split("\n\n").map(parse).collect()
}

/// A line of tokens in hex for each shader.
fn assemble_with_wine(shaders: &[Shader]) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("assemble.c"), include_str!("assemble.c")).unwrap();
    let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
    gcc.args(["-Wall", "-Werror", "assemble.c", "-o", "assemble.exe", "-ld3dx9"]).current_dir(&folder);
    assert!(gcc.status().unwrap().success());

    let mut wine = Command::new("wine");
    wine.arg("assemble.exe").current_dir(&folder);
    for (number, shader) in shaders.iter().enumerate() {
        let name = format!("{number}.txt");
        fs::write(folder.path().join(&name), format!("{}\n", shader.text())).unwrap();
        wine.arg(name);
    }
    wine.env("WINEPREFIX", Path::new(env!("CARGO_TARGET_TMPDIR")).join("assembler-prefix")).env("WINEDEBUG", "-all");
    let output = wine.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_shaders_have_every_version_and_instruction() {
    let shaders = shaders();
    assert_eq!(BTreeSet::from_iter(shaders.iter().map(Shader::version)), Version::ALL.into());
    let opcodes = shaders.iter().flat_map(Shader::instructions).map(|instruction| instruction.opcode);
    assert_eq!(BTreeSet::from_iter(opcodes), Opcode::ALL.iter().copied().collect());
}

#[test]
#[ignore = "needs Wine and mingw-w64"]
fn wine_assembles_the_same_tokens() {
    let shaders = shaders();
    let assembled = assemble_with_wine(&shaders);
    assert_eq!(assembled.lines().count(), shaders.len());
    let mut wrong = Vec::new();
    for (shader, from_wine) in shaders.iter().zip(assembled.lines()) {
        let mut rest = from_wine.split_whitespace();
        for line in shader.listing() {
            let ours = Vec::from_iter(line.tokens.iter().map(|token| format!("{token:08x}")));
            let theirs = Vec::from_iter(rest.by_ref().take(ours.len()));
            if ours != theirs {
                wrong.push(format!("{}, {}: {ours:?}, but Wine has {theirs:?}", shader.version(), line.text));
            }
        }
        assert_eq!(rest.next(), None, "{from_wine}");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
