//! A greedy search for the fewest faults that fit all the evidence of one case.

use std::cmp::Reverse;

use fogcheck_oracle::{Member, Setting};

use super::Diagnosis;
use crate::backend::software::{Driver, Fault, Faults};

/// With more faults than this at once, a match would say little.
const MAX_FAULTS: usize = 5;

pub fn driver(faults: Faults, setting: Setting) -> Driver {
    Driver::new(faults, setting.quirks, setting.has_w_fog)
}

/// `fits` tells whether a driver would have given one of the `clue_count` samples. The wrong samples come first.
pub fn search(setting: Setting, clue_count: usize, fits: impl Fn(&Driver, usize) -> bool) -> Diagnosis {
    let misfits = |faults| {
        let (driver, fits) = (driver(faults, setting), &fits);
        (0..clue_count).filter(move |&clue| !fits(&driver, clue))
    };
    // Each set with one more fault, of those that could change the clue.
    let extensions = |faults: Faults, clue| {
        let before = driver(faults, setting);
        fits(&before, clue);
        let added = before.faults_in_question().iter().filter(move |&fault| !faults.has(fault));
        added.map(move |fault| faults.with(fault))
    };

    let mut faults = Faults::EMPTY;
    while let Some(clue) = misfits(faults).next() {
        let remaining = misfits(faults).count();
        let best = |sets: &mut dyn Iterator<Item = Faults>| {
            let fitting = sets.filter(|&set| fits(&driver(set, setting), clue));
            fitting
                .map(|set| (misfits(set).count(), set))
                .filter(|&(count, _)| count < remaining)
                .min_by_key(|&(count, _)| count)
        };
        let pairs = &mut extensions(faults, clue).flat_map(|one| extensions(one, clue));
        match best(&mut extensions(faults, clue)).or_else(|| best(pairs)) {
            Some((_, set)) if set.iter().count() <= MAX_FAULTS => faults = set,
            _ => return Diagnosis::default(),
        }
    }

    let fits_all = |faults| misfits(faults).next().is_none();
    for fault in faults.iter() {
        if fits_all(faults.toggled(fault)) {
            faults = faults.toggled(fault);
        }
    }
    let alternatives = |fault| {
        let others = faults.toggled(fault);
        Fault::ALL.iter().copied().filter(|&other| !others.has(other) && fits_all(others.with(other))).collect()
    };
    let mut parts: Vec<Faults> = faults.iter().map(alternatives).collect();
    parts.sort_by_key(|part| Reverse(part.iter().count() == 1));
    Diagnosis(parts)
}
