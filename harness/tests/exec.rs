//! The exec backend against shell scripts that misbehave.
#![cfg(unix)]

use std::time::Duration;

use fogcheck_backends::{DriverError, Exec};
use fogcheck_oracle::{Fog, FogMode, Formula, Pixel, Scene};

const HELLO: &str =
    r#"echo '{"hello":{"protocol":1,"device":{"formulas":["fog"],"capabilities":{"targets":["A8R8G8B8"]}}}}'"#;
const ANSWER: &str = r#"echo '{"pixels":[[1,2,3,4]]}'"#;
const PATIENT: Duration = Duration::from_secs(60);
const IMPATIENT: Duration = Duration::from_secs(1);

fn start(script: &str, timeout: Duration) -> anyhow::Result<Exec> {
    Exec::start("sh".as_ref(), &["-c".into(), script.into()], timeout, None)
}

/// A program that runs `misdeed` for a scene with flat shading, and answers any other.
fn picky(misdeed: &str, timeout: Duration) -> Exec {
    let script = format!("{HELLO}; while read -r line; do case $line in *flat*) {misdeed};; *) {ANSWER};; esac; done");
    start(&script, timeout).unwrap()
}

fn draw_plain(backend: &Exec) -> Result<Vec<Pixel>, DriverError> {
    backend.draw(&[Scene::default()])
}

fn draw_flat(backend: &Exec) -> Result<Vec<Pixel>, DriverError> {
    backend.draw(&[Scene::default().with(|it| it.state.raster.flat_shading = true)])
}

#[track_caller]
fn assert_fatal<T: std::fmt::Debug>(result: Result<T, DriverError>, words: &str) {
    let Err(DriverError::Fatal(error)) = result else { panic!("not fatal: {result:?}") };
    assert!(format!("{error:#}").contains(words), "{error:#}");
}

#[test]
fn a_crash_costs_one_call_and_quotes_standard_error() {
    for (misdeed, words) in [
        (r"printf 'bad \033[31mstate\n' >&2; kill -SEGV $$", "; its last output: bad  [31mstate"),
        ("exit 0", "it ended without an answer"),
        ("sleep 1000 & exit 3", "it ended without an answer (exit status: 3)"),
        (r#"printf '{"pixels":[[1,2'; exit 1"#, "it ended in the middle of an answer"),
        ("exec >&-; sleep 1000", "it closed its output"),
    ] {
        let backend = picky(misdeed, PATIENT);
        let result = draw_flat(&backend);
        assert!(matches!(&result, Err(DriverError::Crash(why)) if why.contains(words)), "{misdeed}: {result:?}");
        assert_eq!(draw_plain(&backend).unwrap(), [[1, 2, 3, 4]]);
    }
}

#[test]
fn a_refusal_is_no_crash_and_costs_one_call() {
    let backend = picky(r#"echo '{"error":"invalid call"}'; exit 2"#, PATIENT);
    assert!(matches!(draw_flat(&backend), Err(DriverError::Refused(why)) if why == "invalid call"));
    assert_eq!(draw_plain(&backend).unwrap(), [[1, 2, 3, 4]]);
}

#[test]
fn a_hang_costs_one_call() {
    for misdeed in ["sleep 1000", "while :; do printf ' '; sleep 0.1; done", "yes >&2"] {
        let backend = picky(misdeed, IMPATIENT);
        let result = draw_flat(&backend);
        assert!(
            matches!(&result, Err(DriverError::Timeout(why)) if why.contains("within 1 s")),
            "{misdeed}: {result:?}"
        );
        assert_eq!(draw_plain(&backend).unwrap(), [[1, 2, 3, 4]]);
    }
}

#[test]
fn many_crashes_in_a_row_do_not_end_the_run_of_a_driver_that_can_draw() {
    let backend = picky("exit 1", PATIENT);
    for _ in 0..10 {
        assert!(matches!(draw_flat(&backend), Err(DriverError::Crash(_))));
    }
}

#[test]
fn a_restart_may_fail_once_but_not_twice() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!(
        "cd '{}'; printf x >> starts; case $(cat starts) in xx|xxxx*) exit 9;; esac
        {HELLO}; read -r line; {ANSWER}; read -r line",
        folder.path().display()
    );
    let backend = start(&script, PATIENT).unwrap();
    for _ in 0..2 {
        assert!(draw_plain(&backend).is_ok());
        assert!(matches!(draw_plain(&backend), Err(DriverError::Crash(_))));
    }
    assert_fatal(draw_plain(&backend), "the driver had to be restarted: the driver did not start");
}

#[test]
fn a_driver_that_cannot_draw_at_all_ends_the_run_at_its_first_case() {
    let backend = start(&format!("{HELLO}; read -r line; echo 'assertion failed' >&2; exit 1"), PATIENT).unwrap();
    assert_fatal(draw_plain(&backend), "can't draw even a plain triangle: it ended without an answer");
    assert_fatal(draw_plain(&backend), "assertion failed");
}

#[test]
fn a_program_that_never_reads_a_large_request_times_out() {
    let backend = start(&format!("{HELLO}; sleep 1000"), IMPATIENT).unwrap();
    assert_fatal(backend.draw(&vec![Scene::default(); 5000]), "no answer within 1 s");
}

#[test]
fn a_broken_answer_ends_the_run_with_its_cause() {
    for (misdeed, words) in [
        ("echo Segmentation fault", r#"starts with "Segmentation fault" is not a valid message"#),
        (r"printf '\377\376\033\n'", "is not a valid message"),
        (r#"echo '{"pixels":[]}'"#, "it gave 0 pixels for 1 samples"),
        (r#"echo '{"pixels":[[1,2,3,4],[1,2,3,4]]}'"#, "it gave 2 pixels for 1 samples"),
        (r#"echo '{"pixels":[[1,2,3]]}'"#, "invalid length 3"),
        (r#"echo '{"pixels":[[1,256,3,4]]}'"#, "whose channels go up to [255, 255, 255, 255]"),
        (r#"echo '{"pixels":[[1,2,3,18446744073709551615]]}'"#, "expected u32"),
        (r#"echo '{"values":[1]}'"#, "did not answer `draw` with `pixels`"),
        (r#"printf '{"pixels":[[1,2,3,4]]}\n{"pixels":[[1,2,3,4]]}\n'"#, "more than one line for a request"),
        ("cat /dev/zero", "longer than the limit of 64 MiB"),
        ("yes ''", "longer than the limit of 64 MiB"),
        ("yes", "is not a valid message"),
    ] {
        assert_fatal(draw_flat(&picky(misdeed, PATIENT)), words);
    }
}

#[test]
fn too_few_values_end_the_run() {
    let backend = start(&format!(r#"{HELLO}; read -r line; echo '{{"values":[0]}}'; cat"#), PATIENT).unwrap();
    assert_fatal(backend.evaluate(&Formula::Fog(Fog::new(FogMode::Exp)), &[1.0, 2.0]), "1 values for 2 inputs");
}

#[test]
fn a_bad_start_is_refused_with_its_cause() {
    for (script, words) in [
        ("echo 'no GPU found' >&2; exit 7", "(exit status: 7); its last output: no GPU found"),
        ("sleep 1000", "no answer within 1 s"),
        (r#"echo '{"error":"no adapter 3"}'"#, "the driver did not start: no adapter 3"),
        (r#"echo '{"hello":{"protocol":2,"device":{}}}'"#, "version 2 of the protocol"),
        (r#"echo '{"hello":{"protocol":1,"device":{}}}'"#, "nothing to test"),
        (r#"echo '{"hello":{"protocol":1,"device":{"formulas":["fgo"]}}}'"#, r#"the formula "fgo""#),
        (r#"echo '{"hello":{"protocol":1,"device":{"nmae":""}}}'"#, "unknown field `nmae`"),
        (ANSWER, "its first message is not `hello`"),
    ] {
        let error = start(script, IMPATIENT).err().expect(script);
        assert!(format!("{error:#}").contains(words), "{script}: {error:#}");
    }
}

#[test]
fn windows_line_ends_and_a_byte_order_mark_are_accepted() {
    let script = format!(r#"printf '\357\273\277'; {HELLO}; read -r line; printf '{{"pixels": [[1, 2, 3, 4]]}}\r\n'"#);
    assert_eq!(draw_plain(&start(&script, PATIENT).unwrap()).unwrap(), [[1, 2, 3, 4]]);
}
