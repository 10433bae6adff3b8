//! `fogcheck list`: the names of the cases, the rules, the faults or the paths.

use std::process::ExitCode;

use fogcheck_backends::software::Fault;
use fogcheck_oracle::scene::Path;
use fogcheck_oracle::{Member, Rule};
use fogcheck_reports::plain;

use super::terminal::print;
use crate::report::rule_note;
use crate::selection::Selection;

/// List the cases, one name a line
#[derive(clap::Args)]
pub struct Args {
    /// Add each case's rule and description, separated by tabs
    #[arg(long)]
    long: bool,
    /// List the rules instead
    #[arg(long, conflicts_with_all = ["faults", "Selection"])]
    rules: bool,
    /// List the catalogued faults instead
    #[arg(long, conflicts_with = "Selection")]
    faults: bool,
    /// List the routes and bystanders instead
    #[arg(long, conflicts_with_all = ["rules", "faults", "Selection"])]
    paths: bool,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let lines: String = if args.rules {
        Rule::ALL
            .iter()
            .map(|rule| format!("{}\t{}\t{}\n", rule.id, rule.grade.name(), rule_note(*rule).with_contrary()))
            .collect()
    } else if args.faults {
        Fault::ALL.iter().map(|fault| format!("{}\t{}\t{}\n", fault.name, fault.rule.id, fault.cause)).collect()
    } else if args.paths {
        Path::ALL.iter().map(|path| format!("{}\t{}\t{}\n", path.name, path.rule.id, path.description)).collect()
    } else {
        let known = args.selection.known_cases()?;
        let line = |case: &fogcheck_cases::Case| match args.long {
            true => format!("{}\t{}\t{}\n", case.name, case.rule.id, plain(&case.description)),
            false => format!("{}\n", case.name),
        };
        args.selection.pick(&known)?.into_iter().map(line).collect()
    };
    print(lines)?;
    Ok(ExitCode::SUCCESS)
}
