//! A greedy search for the fewest faults that fit all the evidence of one case.

use fogcheck_oracle::{Member, Setting};

use super::Diagnosis;
use crate::backend::software::{Driver, Fault, Faults};

/// With more faults than this at once, a match would say little.
const MAX_FAULTS: usize = 5;
/// How many pairs of clues the search tries to explain with one more fault, and with two more, before it gives up.
const CLUES_FOR_ONE: usize = 4;
const CLUES_FOR_TWO: usize = 2;

pub fn driver(faults: Faults, setting: Setting) -> Driver {
    Driver::new(faults, setting.quirks, setting.has_w_fog)
}

struct Search<'a> {
    setting: Setting,
    clue_count: usize,
    fits: &'a dyn Fn(&Driver, usize) -> bool,
}

/// `fits` tells whether a driver would have given one of the `clue_count` samples. The wrong samples come first.
pub fn search(
    setting: Setting,
    known: Option<Faults>,
    clue_count: usize,
    fits: impl Fn(&Driver, usize) -> bool,
) -> Diagnosis {
    let search = Search { setting, clue_count, fits: &fits };
    let fits_all = |faults| search.misfits(faults).next().is_none();
    let fitting = match known {
        // A driver may be spared one of its faults on a path that no case singles out.
        Some(known) => {
            [known].into_iter().chain(known.iter().map(|fault| known.toggled(fault))).find(|&set| fits_all(set))
        }
        None => search.complete(Faults::EMPTY),
    };
    let Some(mut faults) = fitting else { return Diagnosis::default() };
    for fault in faults.iter() {
        if fits_all(faults.toggled(fault)) {
            faults = faults.toggled(fault);
        }
    }
    let alternatives = |fault| {
        let others = faults.toggled(fault);
        let stands_in = |other| known.is_none() && !others.has(other) && fits_all(others.with(other));
        Fault::ALL.iter().copied().filter(|&other| other == fault || stands_in(other)).collect()
    };
    Diagnosis(faults.iter().map(alternatives).collect())
}

impl Search<'_> {
    fn misfits(&self, faults: Faults) -> impl Iterator<Item = usize> {
        let driver = driver(faults, self.setting);
        (0..self.clue_count).filter(move |&clue| !(self.fits)(&driver, clue))
    }

    /// Each set with one more fault, of those that could change the clue.
    fn extensions(&self, faults: Faults, clue: usize) -> impl Iterator<Item = Faults> {
        let before = driver(faults, self.setting);
        (self.fits)(&before, clue);
        let added = before.faults_in_question().iter().filter(move |&fault| !faults.has(fault));
        added.map(move |fault| faults.with(fault))
    }

    /// Adds faults until every clue fits: the best one, or if that leads nowhere, the best two.
    fn complete(&self, faults: Faults) -> Option<Faults> {
        let open: Vec<_> = self.misfits(faults).collect();
        if open.is_empty() {
            return Some(faults);
        }
        let best = |clue, sets: &mut dyn Iterator<Item = Faults>| {
            let fitting =
                sets.filter(|&set| set.iter().count() <= MAX_FAULTS && (self.fits)(&driver(set, self.setting), clue));
            let (left, set) = fitting.map(|set| (self.misfits(set).count(), set)).min_by_key(|&(left, _)| left)?;
            (left < open.len()).then_some(set)
        };
        // Where several faults meet, some clues show just one or two of them. Neighbours may be one sample's alpha and colour.
        let spread = |count| open.chunks(open.len().div_ceil(count)).flat_map(|part| part.iter().copied().take(2));
        let one_more = |clue| best(clue, &mut self.extensions(faults, clue));
        let two_more = |clue| best(clue, &mut self.extensions(faults, clue).flat_map(|one| self.extensions(one, clue)));
        let by_one = spread(CLUES_FOR_ONE).find_map(one_more).and_then(|set| self.complete(set));
        by_one.or_else(|| self.complete(spread(CLUES_FOR_TWO).find_map(two_more)?))
    }
}
