//! A greedy search for the fewest faults that fit all the samples of one case.

use fogcheck_backends::software::{Driver, Fault, Faults};
use fogcheck_oracle::{Member, Setting};

use crate::Suspects;
use crate::prediction::driver;

/// With more faults than this at once, a match would say little.
const MAX_FAULTS: usize = 5;
/// How many faults a step adds, and how many pairs of samples it tries to explain so. The first is preferred.
const STEPS: [(usize, usize); 2] = [(1, 4), (2, 2)];

/// How many ways to go on are tried, by the number of faults so far. In a case of few samples the best is often a dead end.
const BREADTHS: [usize; MAX_FAULTS + 1] = [16, 3, 1, 1, 1, 0];

struct Search<'a> {
    setting: Setting,
    samples: usize,
    fits: &'a dyn Fn(&Driver, usize) -> bool,
}

/// `fits` tells whether a driver would have given one of the `samples` samples. The wrong ones come first.
pub fn search(
    setting: Setting,
    known: Option<Faults>,
    samples: usize,
    fits: impl Fn(&Driver, usize) -> bool,
) -> Suspects {
    let search = Search { setting, samples, fits: &fits };
    let fits_all = |faults| search.misfits(faults).next().is_none();
    let fitting = match known {
        Some(known) if fits_all(known) => Some(known),
        // A driver may be spared one of its faults on a path that no case singles out.
        Some(known) => known.iter().map(|fault| known.toggled(fault)).find(|&others| fits_all(others)),
        None => search.complete(Faults::EMPTY),
    };
    let Some(mut faults) = fitting else { return Suspects::default() };
    for fault in faults.iter() {
        if fits_all(faults.toggled(fault)) {
            faults = faults.toggled(fault);
        }
    }
    let mut suspects = Suspects::default();
    for fault in faults.iter() {
        let others = faults.toggled(fault);
        let stands_in =
            |&other: &Fault| other == fault || (known.is_none() && !others.has(other) && fits_all(others.with(other)));
        suspects.0.push(Fault::ALL.iter().copied().filter(stands_in).collect());
    }
    suspects
}

impl Search<'_> {
    fn misfits(&self, faults: Faults) -> impl Iterator<Item = usize> {
        let driver = driver(faults, self.setting);
        (0..self.samples).filter(move |&sample| !(self.fits)(&driver, sample))
    }

    /// Adds faults until every sample fits: one of the best, or if that leads nowhere, two.
    fn complete(&self, faults: Faults) -> Option<Faults> {
        let open: Vec<_> = self.misfits(faults).collect();
        if open.is_empty() {
            return Some(faults);
        }
        for (added, pairs) in STEPS {
            // Where several faults meet, some samples show just one or two. Neighbours may be a pixel's alpha and colour.
            let spread = open.chunks(open.len().div_ceil(pairs)).flat_map(|stretch| stretch.iter().take(2));
            let better = spread.flat_map(|&sample| self.steps(faults, added, sample, open.len()));
            let mut tried = Vec::new();
            for set in better {
                if tried.len() == BREADTHS[faults.iter().count()] {
                    break;
                }
                if !tried.contains(&set)
                    && let Some(complete) = self.complete(*tried.push_mut(set))
                {
                    return Some(complete);
                }
            }
        }
        None
    }

    /// The sets with `added` more faults that fit `sample` and have fewer than `open` misfits, the fewest first.
    fn steps(&self, faults: Faults, added: usize, sample: usize, open: usize) -> Vec<Faults> {
        let mut steps = Vec::new();
        for set in self.extensions(faults, added, sample) {
            if set.iter().count() <= MAX_FAULTS && (self.fits)(&driver(set, self.setting), sample) {
                steps.push((self.misfits(set).count(), set));
            }
        }
        steps.retain(|&(left, _)| left < open);
        steps.sort_by_key(|&(left, _)| left);
        steps.into_iter().map(|(_, set)| set).collect()
    }

    /// Each set with `added` more faults, of those that could change the sample.
    fn extensions(&self, faults: Faults, added: usize, sample: usize) -> Vec<Faults> {
        if added == 0 {
            return vec![faults];
        }
        let before = driver(faults, self.setting);
        (self.fits)(&before, sample);
        let more = before.faults_in_question().iter().filter(|&fault| !faults.has(fault));
        more.flat_map(|fault| self.extensions(faults.with(fault), added - 1, sample)).collect()
    }
}
