//! `fogcheck explain`: what a case checks, what a rule says, or what a fault is.

use std::process::ExitCode;

use anyhow::Context;
use fogcheck_backends::software::Fault;
use fogcheck_cases::{Case, Work, suite};
use fogcheck_files::scene_file;
use fogcheck_oracle::{Expectation, Member, Quirk, Rule, Set, Setting};
use fogcheck_reports::plain;

use super::terminal::print;
use crate::report::scene_inputs;
use crate::repro::is_judged;
use crate::selection::one_case;

/// Say what a case checks and why; or what a rule says, or what a fault is
#[derive(clap::Args)]
pub struct Args {
    /// The name of a case, a rule or a fault, or a scene file
    name: String,
    /// Print the case's scene with this number as a scene file; failures.csv counts them from 0
    #[arg(long, value_name = "N")]
    scene: Option<usize>,
}

pub fn run(Args { name, scene }: Args) -> anyhow::Result<ExitCode> {
    let text = if let Some(index) = scene {
        let case = one_case(&name)?;
        let scenes = case.scenes();
        let missing = || format!("the case has {} scenes, counted from 0", scenes.len());
        scene_file::to_text(scenes.get(index..=index).with_context(missing)?)
    } else if let Some(&rule) = Rule::ALL.iter().find(|rule| rule.id == name) {
        let cases: String =
            suite().iter().filter(|case| case.rule == rule).map(|case| format!("  {}\n", case.name)).collect();
        format!("{}\nCases:\n{cases}", describe_rule(rule))
    } else if let Some(fault) = Fault::ALL.iter().find(|fault| fault.name == name) {
        let source = fault.source.map_or(String::new(), |source| format!("Seen in: {source}\n"));
        let beneath =
            fault.cause_beneath().map_or(String::new(), |cause| format!("It may come from beneath: {cause}.\n"));
        format!("{name}\n{}\n{source}{beneath}\n{}", fault.cause, describe_rule(fault.rule))
    } else {
        describe_case(
            &one_case(&name).context("no rule or fault has this name (see `fogcheck list --rules` and `--faults`)")?,
            &name,
        )
    };
    print(text)?;
    Ok(ExitCode::SUCCESS)
}

fn describe_rule(rule: Rule) -> String {
    let mut text =
        format!("Rule {} ({}): {}\nEvidence: {}\n", rule.id, rule.grade.name(), rule.statement, rule.evidence);
    text.extend(rule.contrary.map(|contrary| format!("Against it: {contrary}\n")));
    text.extend(rule.sources.iter().map(|source| format!("  {}: {}\n", source.title, source.url)));
    for quirk in Quirk::ALL.iter().filter(|quirk| quirk.rule == rule) {
        let word = if quirk.is_variant() { "Variant" } else { "Candidate" };
        text += &format!("{word} {}: {}; otherwise {}\n", quirk.name, quirk.effect, quirk.usual);
    }
    let faults: Vec<_> = Fault::ALL.iter().filter(|fault| fault.rule == rule).map(|fault| fault.name).collect();
    if !faults.is_empty() {
        text += &format!("Catalogued faults: {}\n", faults.join(", "));
    }
    text
}

/// `given` is the case's name, or the path of its file.
fn describe_case(case: &Case, given: &str) -> String {
    let name = &case.name;
    let heading = format!("{name}\n{}\n\n{}", plain(&case.description), describe_rule(case.rule));
    let scenes = match case.work() {
        Work::Scenes(scenes) => scenes,
        Work::Curves(curves) => {
            let samples: usize = curves.iter().map(|curve| curve.inputs.len()).sum();
            let count = format!("{} sets of parameters, {samples} samples", curves.len());
            return format!("{heading}\n{count}. The first set: {:?}\n", curves[0].formula);
        }
    };
    let expect = |scene| Expectation::new(scene, Setting::default());
    let rules: Set<Rule> = scenes.iter().flat_map(|scene| expect(scene).rules().iter()).collect();
    let other_rules: Vec<_> = rules.iter().filter(|&rule| rule != case.rule).map(|rule| rule.id).collect();
    let samples: usize = scenes.iter().map(|scene| scene.sample_area().area()).sum();
    let (scene, area) = (&scenes[0], scenes[0].sample_area());
    let expectation = expect(scene);
    let sample = expectation.sample([area.x, area.y]);
    let (red, accepted) = (scene.state.target.decode(sample.reference)[0], sample.accepted[0]);
    let verdict = if is_judged(case, &expectation, [area.x, area.y]) {
        format!("red should be {red}, and fp32 accepts {} to {}", accepted.low, accepted.high)
    } else if expectation.is_open() || case.rule.grade.is_settled() {
        let cause = expectation.why_undecided([area.x, area.y]);
        format!("the reference has red at {red}, and a run accepts any value, as {cause}")
    } else {
        format!("the reference has red at {red}, and a run accepts any value")
    };
    let given = &plain(given);
    let word = shlex::try_quote(given).expect("plain text has no NUL");
    let file = if given == name { String::new() } else { format!(" {word}") };
    format!(
        "{heading}Also relies on: {}\n\n\
         {} scenes on {:?}, {samples} samples. The first sample, at ({}, {}):\n  {}\n  {verdict}\n\n\
         Step by step: fogcheck explain {word} --scene 0 | fogcheck eval scene -\n\
         Run it alone: fogcheck run{file} --filter {name}\n",
        other_rules.join(", "),
        scenes.len(),
        scene.state.target,
        area.x,
        area.y,
        scene_inputs(scene, &expectation, [area.x, area.y], 0),
    )
}
