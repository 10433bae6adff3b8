//! Matches the ends of branches and loops, and calls with their labels.

use std::collections::BTreeMap;

use super::error::{ShaderError, on_line, require};
use super::instruction::{Instruction, Relative};
use super::opcode::Opcode::{self, Break, Breakc, Breakp, Call, Callnz, Else, If, Ifc, Label, Loop, Rep, Ret};
use super::version::Version;

/// 24 on constants and 24 on computed values.
const MAX_BRANCH_DEPTH: usize = 48;
/// How many branches, loops and calls vs_2_0 may have.
const MAX_STATIC_FLOW: usize = 16;

#[derive(Clone, Copy, Default)]
struct Depth {
    loops: usize,
    calls: usize,
}

struct Linker<'a> {
    instructions: &'a mut [Instruction],
    version: Version,
    /// The place of each label, by its number.
    labels: BTreeMap<u32, usize>,
    /// The deepest call of each label so far, by its place. Calls go forward, so all are known when it is reached.
    callers: BTreeMap<usize, Depth>,
    /// The label of the subroutine that is being read.
    subroutine: Option<usize>,
    /// The places of the branches and loops that have not ended.
    open: Vec<usize>,
    static_flow: usize,
}

/// Sets each instruction's target.
pub fn link(instructions: &mut [Instruction], version: Version) -> Result<(), ShaderError> {
    let mut labels = BTreeMap::new();
    for (at, instruction) in instructions.iter().enumerate().filter(|(_, it)| it.opcode == Label) {
        let label = instruction.sources[0].register;
        if labels.insert(label.index, at).is_some() {
            return Err(on_line(instruction.line)(format!("{label} is a label already")));
        }
    }
    let (callers, open) = (BTreeMap::new(), Vec::new());
    let mut linker = Linker { instructions, version, labels, callers, subroutine: None, open, static_flow: 0 };
    for at in 0..linker.instructions.len() {
        linker.read(at).map_err(on_line(linker.instructions[at].line))?;
    }
    let has_returned = linker.instructions.last().is_some_and(|last| last.opcode == Ret);
    match linker.open.pop().or(linker.subroutine.filter(|_| !has_returned)) {
        Some(at) => Err(on_line(instructions[at].line)(format!("{} has no end", instructions[at].opcode.name))),
        None => Ok(()),
    }
}

impl Linker<'_> {
    fn read(&mut self, at: usize) -> Result<(), String> {
        let opcode = self.instructions[at].opcode;
        let follows_ret = self.instructions[..at].last().is_some_and(|previous| previous.opcode == Ret);
        require!(follows_ret == (opcode == Label), "a label must follow ret, and nothing else may");
        match opcode {
            If | Ifc | Loop | Rep => self.open.push(at),
            Else => {
                self.close(at, &[If, Ifc])?;
                self.open.push(at);
            }
            Opcode::Endif => _ = self.close(at, &[If, Ifc, Else])?,
            Opcode::Endloop => self.instructions[at].target = self.close(at, &[Loop])?,
            Opcode::Endrep => self.instructions[at].target = self.close(at, &[Rep])?,
            Break | Breakc | Breakp => {
                require!(self.count_open(&[Loop, Rep]) > 0, "{} is outside a loop", opcode.name);
            }
            Ret => {
                require!(self.open.is_empty(), "ret is inside a branch or a loop");
            }
            Label => {
                require!(self.callers.contains_key(&at), "nothing calls {}", self.instructions[at].sources[0].register);
                self.subroutine = Some(at);
            }
            Call | Callnz => self.call(at)?,
            _ => {}
        }
        if matches!(opcode, If | Else | Loop | Rep | Call | Callnz) && self.version == Version::Vs20 {
            self.static_flow += 1;
            require!(
                self.static_flow <= MAX_STATIC_FLOW,
                "vs_2_0 has only {MAX_STATIC_FLOW} branches, loops and calls"
            );
        }
        self.check_depth()?;
        self.check_counter(at)
    }

    /// Ends the innermost block, which one of `openers` must have started, and gives its start.
    fn close(&mut self, at: usize, openers: &[Opcode]) -> Result<usize, String> {
        let start = self.open.pop().filter(|&start| openers.contains(&self.instructions[start].opcode));
        let start = start.ok_or_else(|| format!("{} has no {}", self.instructions[at].opcode.name, openers[0].name))?;
        self.instructions[start].target = at;
        Ok(start)
    }

    fn call(&mut self, at: usize) -> Result<(), String> {
        let label = self.instructions[at].sources[0].register;
        let target = self.labels.get(&label.index).filter(|target| (at..).contains(*target));
        let target = *target.ok_or_else(|| format!("no label {label} follows the call"))?;
        self.instructions[at].target = target;
        let here = self.depth();
        let deepest = self.callers.entry(target).or_default();
        *deepest = Depth { loops: deepest.loops.max(here.loops), calls: deepest.calls.max(here.calls + 1) };
        Ok(())
    }

    fn count_open(&self, opcodes: &[Opcode]) -> usize {
        self.open.iter().filter(|&&start| opcodes.contains(&self.instructions[start].opcode)).count()
    }

    fn depth(&self) -> Depth {
        let caller = self.subroutine.and_then(|label| self.callers.get(&label).copied()).unwrap_or_default();
        Depth { loops: caller.loops + self.count_open(&[Loop, Rep]), ..caller }
    }

    fn check_depth(&self) -> Result<(), String> {
        let (depth, version) = (self.depth(), self.version);
        let most = if version == Version::Vs20 { 1 } else { 4 };
        require!(depth.loops <= most, "loops nest only {most} deep in {version}");
        require!(depth.calls <= most, "calls nest only {most} deep in {version}");
        require!(self.count_open(&[If, Ifc, Else]) <= MAX_BRANCH_DEPTH, "branches nest only {MAX_BRANCH_DEPTH} deep");
        Ok(())
    }

    /// A subroutine may use its caller's `aL`.
    fn check_counter(&self, at: usize) -> Result<(), String> {
        let Instruction { sources, destination, .. } = &self.instructions[at];
        let mut addresses = sources.iter().map(|source| source.relative).chain(destination.map(|it| it.relative));
        let has_counter = self.subroutine.is_some() || self.count_open(&[Loop]) > 0;
        require!(has_counter || !addresses.any(|it| it == Some(Relative::Loop)), "aL is used outside a loop");
        Ok(())
    }
}
