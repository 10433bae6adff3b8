//! `fogcheck sweep` on the software backend, directly and as a program.

#[path = "support/cli.rs"]
mod cli;

use cli::{FOGCHECK, fogcheck};

const EXP: &str = "fog --mode exp --density 0.66 --from 1 --to 1.125";

#[track_caller]
fn expect(words: &str, status: i32, text: &str) -> String {
    cli::expect(&mut fogcheck(".", &format!("sweep {words}")), status, text)
}

#[test]
fn a_correct_backend_passes_each_formula() {
    for formula in [
        "fog --mode linear --stage vertex --start -1 --end 0x3f700000",
        "fog --mode exp2 --density 3",
        "attenuation --range 0.95 --att0 1 --att1 0.3 --att2 0.07",
        "spot --theta 0.5 --phi 0.8 --falloff 2.5",
        "blend --color 0.8 --fog-color 0.3",
    ] {
        expect(&format!("{formula} --from 0.9 --to 1"), 0, "rejected by fp32: 0");
    }
}

#[test]
fn a_fault_or_a_stricter_profile_fails() {
    expect(&format!("{EXP} --fault exp-base-2"), 1, "rejected by fp32: 1,048,577\n  first at 1.0 (0x3f800000)");
    expect(&format!("{EXP} --profile exact"), 1, " ULP at 1.");
}

#[test]
fn a_program_gets_the_same_summary() {
    let count = "inputs: 1,048,577 (1.0 to 1.125)";
    let direct = expect(EXP, 0, count);
    let piped =
        cli::expect(fogcheck(".", &format!("sweep {EXP} --backend exec --")).args([FOGCHECK, "serve"]), 0, count);
    // The time stands before the first blank line.
    assert_eq!(direct.split_once("\n\n").unwrap().1, piped.split_once("\n\n").unwrap().1);
}

#[test]
fn a_sweep_that_would_check_nothing_is_refused() {
    for (words, message) in [
        ("fog --mode exp", "--density is needed"),
        ("fog --mode exp --density 0,5", "--density: \"0,5\" is not a number"),
        ("fog --mode exp --density 1 --att0 1", "--att0 is not a parameter"),
        ("fog --mode exp --density -1", "any value would pass"),
        ("fog --mode exp --density 1 --from 2 --to 1", "the range is empty"),
        ("fog --mode exp --density 1 --to nan", "can't end at a NaN"),
        ("fog --mode exp --density 1 --from inf --to inf", "nothing was checked"),
    ] {
        expect(words, 2, message);
    }
}
