//! `fogcheck deqp`: the command line and the output of a dEQP test program, so that Mesa's deqp-runner can drive it.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use fogcheck_cases::{SUITE_VERSION, suite};
use fogcheck_files::output::check_apart;
use fogcheck_oracle::Profile;
use fogcheck_reports::{Row, Setup, Status, plain};
use fogcheck_runner::Runner;

use super::backend_flags::BackendFlags;
use super::terminal::print;
use crate::check::check;

const FLAGS: [&str; 3] = ["--deqp-case", "--deqp-caselist-file", "--deqp-log-filename"];
const MAX_LIST_BYTES: usize = 64 << 20;

/// Run cases as a dEQP test program does, for deqp-runner. Any --deqp-* flag selects this command
#[derive(clap::Args)]
pub struct Args {
    /// The cases to run, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', required_unless_present = "deqp_caselist_file")]
    deqp_case: Vec<String>,
    /// A file with one case a line
    #[arg(long, value_name = "FILE")]
    deqp_caselist_file: Option<PathBuf>,
    /// Where to write the log
    #[arg(long, value_name = "FILE")]
    deqp_log_filename: Option<PathBuf>,
    /// The error to allow: exact, fp32, fp16 or legacy
    #[arg(long, value_name = "NAME", default_value = "fp32")]
    profile: Profile,
    #[command(flatten)]
    backend: BackendFlags,
}

/// deqp-runner adds its flags after the user's words, even after `-- PROGRAM`, and names no command. This puts the
/// command and the flags that matter first, and drops the others.
pub fn rearrange(mut given: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let starts_with = |word: &OsString, start: &str| word.as_encoded_bytes().starts_with(start.as_bytes());
    let (mut flags, mut words, mut is_deqp) = (Vec::new(), Vec::new(), false);
    while let Some(word) = given.next() {
        is_deqp |= starts_with(&word, "--deqp-");
        if FLAGS.iter().any(|known| word == *known) {
            flags.extend([word].into_iter().chain(given.next()));
        } else if FLAGS.iter().any(|known| starts_with(&word, &format!("{known}="))) {
            flags.push(word);
        } else if !starts_with(&word, "--deqp-") {
            words.push(word);
        }
    }
    if is_deqp {
        let has_command = words.get(1).is_some_and(|word| word == "deqp" || word == "run");
        words.splice(1..1 + usize::from(has_command), ["deqp".into()].into_iter().chain(flags));
    }
    words
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.backend.check_log_apart_from(args.deqp_caselist_file.as_deref())?;
    if let Some(log) = &args.deqp_log_filename {
        let inputs = args.backend.files();
        check_apart("--deqp-log-filename", log, inputs.iter().chain(&args.deqp_caselist_file).map(PathBuf::as_path))?;
    }
    let mut names = args.deqp_case;
    if let Some(path) = &args.deqp_caselist_file {
        let (list, _) = fogcheck_files::input::read_text(path, MAX_LIST_BYTES)?;
        names.extend(list.split_whitespace().map(String::from));
    }
    names.retain(|name| !name.is_empty());
    ensure!(!names.is_empty(), "the list of cases is empty: `fogcheck list` shows their names");
    let (suite, backend) = (suite(), args.backend.open()?);
    let (device, mut runner) = (backend.device(), Runner::start(&*backend, args.profile)?);
    // A case that was left out would pass for one that is not supported.
    runner.keep_going(true);
    let (mut log, mut has_failed) = (String::new(), false);
    print(format!("dEQP Core fogcheck-{} (suite {SUITE_VERSION}) starting..\n", env!("CARGO_PKG_VERSION")))?;
    for name in &names {
        // The runner blames a crash or a hang on the last case that was announced.
        print(format!("\nTest case '{}'..\n", plain(name)))?;
        let (word, text) = match (suite.iter().find(|case| case.name == *name), name.split_once(".info.")) {
            (Some(case), _) => verdict(&check(&runner, Setup::default(), &[case], || ())?.rows[0]),
            (None, Some((_, "renderer"))) => ("Pass", device.name.clone()),
            (None, Some((_, "version"))) => ("Pass", device.driver.clone()),
            (None, Some((_, "extensions"))) => ("Pass", String::new()),
            (None, _) => ("Fail", "the suite has no such case".into()),
        };
        has_failed |= !matches!(word, "Pass" | "NotSupported");
        // With its quotes, a driver's message could pass for the start of a case.
        print(format!("  {word} ({})\n", plain(&text).replace('\'', "`")))?;
        log += &log_entry(name, word, &text);
    }
    if let Some(path) = &args.deqp_log_filename {
        fs::write(path, log).with_context(|| format!("can't write {}", path.display()))?;
    }
    print("\nDONE!\n")?;
    Ok(ExitCode::from(u8::from(has_failed)))
}

fn verdict(row: &Row) -> (&'static str, String) {
    let word = match row.status {
        Status::Pass | Status::Info => "Pass",
        Status::Fail | Status::Flaky => "Fail",
        Status::Skip => "NotSupported",
        Status::Crash => "Crash",
        Status::Timeout => "Timeout",
    };
    let failure = (row.failed_samples > 0)
        .then(|| format!("{} of {} samples, rule {}", row.failed_samples, row.samples, row.rule));
    let parts = [row.status.name(), &failure.unwrap_or_default(), &row.fault.to_string(), &row.detail];
    (word, parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": "))
}

/// One case in dEQP's log format, which the runner reads for its renderer check and keeps for each failure.
fn log_entry(name: &str, word: &str, text: &str) -> String {
    let [name, text] = [name, text].map(|text| quick_xml::escape::escape(plain(text)).replace('#', "&#35;"));
    format!(
        "#beginTestCaseResult {name}\n<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <TestCaseResult Version=\"0.3.4\" CasePath=\"{name}\" CaseType=\"SelfValidate\">\n\
         <Text>{text}</Text>\n<Result StatusCode=\"{word}\">{word}</Result>\n</TestCaseResult>\n#endTestCaseResult\n"
    )
}
