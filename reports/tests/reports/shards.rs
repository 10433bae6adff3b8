//! Splitting and merging.

use fogcheck_reports::{Run, Shard, StoredRun, merge_shards};

use crate::sample::{failing, mixed, run};

fn shard(index: u32, count: u32) -> Shard {
    format!("{index}/{count}").parse().unwrap()
}

fn shards() -> Vec<Run> {
    let part = |index| {
        let whole = mixed();
        let mut part = run(whole.rows.into_iter().filter(|row| shard(index, 3).contains(&row.case)).collect());
        part.setup.shard = Some(shard(index, 3));
        part
    };
    [3, 1, 2].map(part).to_vec()
}

fn stored(folder: &str, runs: Vec<Run>) -> Vec<StoredRun> {
    runs.into_iter().zip(0..).map(|(run, n)| StoredRun { path: format!("{folder}/{n}").into(), run }).collect()
}

#[test]
fn only_k_of_n_parses() {
    assert_eq!(shard(2, 3).to_string(), "2/3");
    for text in ["0/3", "4/3", "1/0", "3", "a/b", "1/2/3", "-1/3", ""] {
        assert!(text.parse::<Shard>().unwrap_err().to_string().contains("K/N"), "{text}");
    }
}

#[test]
fn each_case_is_in_one_shard_and_shards_are_even() {
    let mut sizes = [0; 4];
    for case in (0..4000).map(|n| format!("fog.case.{n}")) {
        let owners: Vec<_> = (1..=4).filter(|&index| shard(index, 4).contains(&case)).collect();
        assert_eq!(owners.len(), 1);
        sizes[owners[0] as usize - 1] += 1;
    }
    assert!(sizes.iter().all(|size| (900..1100).contains(size)), "{sizes:?}");
}

#[test]
fn a_name_keeps_its_shard_in_every_release() {
    let owners = ["fog.linear", "light.spot", "a"].map(|case| (1..=97).find(|&k| shard(k, 97).contains(case)).unwrap());
    assert_eq!(owners, [84, 23, 17]);
}

#[test]
fn merged_shards_equal_the_whole_run() {
    let merged = Run::merge(shards()).unwrap();
    assert_eq!(merged.results_csv(), mixed().results_csv());
    assert_eq!(merged, mixed());
}

#[test]
fn a_missing_doubled_or_foreign_shard_is_named() {
    let problem = |spoil: fn(&mut Vec<Run>)| {
        let mut shards = shards();
        spoil(&mut shards);
        merge_shards(stored("ci", shards)).unwrap_err().to_string()
    };
    assert!(problem(|shards| drop(shards.pop())).contains("shard 2/3 is missing"));
    assert!(problem(|shards| shards.push(shards[0].clone())).contains("shard 3/3 is there twice"));
    assert!(problem(|shards| shards[1].setup.profile = "fp16".into()).contains("differ in profile"));
    assert!(problem(|shards| shards[1].setup.variants.clear()).contains("differ in variants"));
}

#[test]
fn shards_of_two_runs_merge_into_two() {
    let runs = [stored("old", shards()), stored("whole", vec![mixed()]), stored("new", shards())].concat();
    let merged = merge_shards(runs).unwrap();
    assert_eq!(
        merged.iter().map(|stored| stored.path.to_str().unwrap()).collect::<Vec<_>>(),
        ["old", "whole/0", "new"]
    );
    assert!(merged.iter().all(|stored| stored.run == mixed()));
}

#[test]
fn a_fault_refuted_in_one_shard_is_refuted_in_the_whole() {
    for refuting in 0..2 {
        let mut shards = vec![run(vec![failing("a", "f")]), run(vec![failing("b", "f")])];
        (shards[0].setup.shard, shards[1].setup.shard) = (Some(shard(1, 2)), Some(shard(2, 2)));
        shards[refuting].notes.faults.get_mut("f").unwrap().refuted_by = Some("c".into());
        assert_eq!(Run::merge(shards).unwrap().notes.faults["f"].refuted_by.as_deref(), Some("c"));
    }
}
