//! Who draws which part of a run, and when. With as many drivers, each gets the same requests every time.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::Result;
use fogcheck_cases::{Case, Part};
use rayon::prelude::*;

use crate::{CaseResult, Judgement, Runner};

/// How often each of several drivers gets a stretch of neighbouring parts. Neighbours share shaders, so longer stretches
/// compile fewer twice, and shorter ones spread the work more evenly.
const TURNS: usize = 32;

type Progress<'a> = &'a (dyn Fn() + Sync);

impl Runner<'_> {
    /// Draws and judges each case, and calls `progress` after each of its parts.
    pub fn judge_cases<'c>(&self, cases: &[&'c Case], progress: Progress) -> Result<Vec<CaseResult<'c>>> {
        let parts: Vec<_> = cases.iter().flat_map(|case| case.parts()).collect();
        let judgements = if self.observer.backend.is_parallel() {
            parts.into_par_iter().map(|part| self.judge_part(part, progress)).collect()
        } else {
            self.share_out(&parts, progress)
        };
        let (mut judgements, mut results) = (judgements?.into_iter(), Vec::new());
        for case in cases {
            results.push(CaseResult::new(case, case.parts().into_iter().zip(&mut judgements).collect()));
        }
        Ok(results)
    }

    fn judge_part(&self, part: Part, progress: Progress) -> Result<Judgement> {
        let attempt = self.attempt(part, None)?;
        let judgement = self.judge(&attempt);
        progress();
        self.confirm(attempt, judgement)
    }

    fn share_out(&self, parts: &[Part], progress: Progress) -> Result<Vec<Judgement>> {
        let mut drivers = vec![(self.observer.backend, Vec::new())];
        drivers.extend(self.other_processes.iter().map(|backend| (&**backend, Vec::new())));
        let (stretches, count) = (parts.len().min(drivers.len() * TURNS), drivers.len());
        let owner = |index: usize| index * stretches / parts.len() % count;
        for (index, &part) in parts.iter().enumerate() {
            drivers[owner(index)].1.push(part);
        }
        let is_over = &AtomicBool::new(false);
        thread::scope(|scope| {
            let mut threads = Vec::new();
            for (backend, share) in &drivers {
                let mut runner = self.clone();
                runner.observer.backend = *backend;
                threads.push(scope.spawn(move || {
                    let judgements = runner.judge_in_order(share, is_over, progress);
                    is_over.fetch_or(judgements.is_err(), Ordering::Relaxed);
                    judgements
                }));
            }
            let mut shares = Vec::new();
            for thread in threads {
                shares.push(thread.join().expect("no thread panics")?.into_iter());
            }
            Ok((0..parts.len()).filter_map(|index| shares[owner(index)].next()).collect())
        })
    }

    /// Draws a part for each core, and judges those side by side. It stops early if the run `is_over`.
    fn judge_in_order(&self, parts: &[Part], is_over: &AtomicBool, progress: Progress) -> Result<Vec<Judgement>> {
        let (mut judgements, mut unanswered) = (Vec::new(), HashMap::new());
        for round in parts.chunks(rayon::current_num_threads()).take_while(|_| !is_over.load(Ordering::Relaxed)) {
            let mut attempts = Vec::new();
            for &part in round {
                let attempt = self.attempt(part, unanswered.get(&part.case.name).cloned())?;
                unanswered.extend(attempt.answer.as_ref().err().map(|it| (&part.case.name, it.clone())));
                attempts.push(attempt);
            }
            let judged: Vec<_> = attempts.par_iter().map(|attempt| self.judge(attempt)).collect();
            for (attempt, judgement) in attempts.into_iter().zip(judged) {
                judgements.push(self.confirm(attempt, judgement)?);
                progress();
            }
        }
        Ok(judgements)
    }
}
