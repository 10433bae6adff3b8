//! Who draws which part of a run, and when. With as many drivers, each gets the same requests every time.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use fogcheck_cases::{Case, Part, Work};
use rayon::prelude::*;

use crate::runner::Attempt;
use crate::{CaseResult, Judgement, Runner};

/// How often each of several drivers gets a stretch of neighbouring parts. Neighbours share shaders, so longer stretches
/// compile fewer twice, and shorter ones spread the work more evenly.
const TURNS: usize = 32;
/// How much memory a driver's answers may hold while they wait for a judge.
const WAITING_BYTES: usize = 32 << 20;

type Progress<'a> = &'a (dyn Fn() + Sync);

impl Runner<'_> {
    /// Draws and judges each case, and calls `progress` after each of its parts.
    pub fn judge_cases<'c>(&self, cases: &[&'c Case], progress: Progress) -> anyhow::Result<Vec<CaseResult<'c>>> {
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

    fn judge_part(&self, part: Part, progress: Progress) -> anyhow::Result<Judgement> {
        let attempt = self.attempt(part, None)?;
        let judgement = self.judge(&attempt);
        progress();
        self.confirm(attempt, judgement)
    }

    fn share_out(&self, parts: &[Part], progress: Progress) -> anyhow::Result<Vec<Judgement>> {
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

    /// Keeps the driver drawing while other threads judge. It stops early if the run `is_over`.
    fn judge_in_order(
        &self,
        parts: &[Part],
        is_over: &AtomicBool,
        progress: Progress,
    ) -> anyhow::Result<Vec<Judgement>> {
        let finish = |judged: Receiver<(Attempt, Judgement)>| {
            let (attempt, judgement) = judged.recv().expect("no judge panics");
            self.confirm(attempt, judgement)
        };
        rayon::in_place_scope_fifo(|scope| {
            let (mut judgements, mut waiting, mut waiting_bytes) = (Vec::new(), VecDeque::new(), 0);
            let mut unanswered = HashMap::new();
            for &part in parts.iter().take_while(|_| !is_over.load(Ordering::Relaxed)) {
                let attempt = self.attempt(part, unanswered.get(&part.case.name).cloned())?;
                if let Err(no_answer) = &attempt.answer {
                    unanswered.insert(&part.case.name, no_answer.clone());
                }
                let (bytes, (sender, judged)) = (bytes_held(&attempt.work), mpsc::channel());
                scope.spawn_fifo(move |_| {
                    let judgement = self.judge(&attempt);
                    _ = sender.send((attempt, judgement));
                    progress();
                });
                waiting.push_back((judged, bytes));
                waiting_bytes += bytes;
                while let Some((judged, bytes)) = waiting.pop_front_if(|_| waiting_bytes > WAITING_BYTES) {
                    judgements.push(finish(judged)?);
                    waiting_bytes -= bytes;
                }
            }
            for (judged, _) in waiting {
                judgements.push(finish(judged)?);
            }
            Ok(judgements)
        })
    }
}

/// Roughly, for the work and its answer.
fn bytes_held(work: &Work) -> usize {
    match work {
        Work::Scenes(scenes) => scenes.iter().map(|scene| 1024 + 16 * scene.sample_area().area()).sum(),
        Work::Curves(curves) => curves.iter().map(|curve| 8 * curve.inputs.len()).sum(),
    }
}
