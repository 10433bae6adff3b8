//! Who draws which part of a run, and when. With as many drivers, each gets the same requests every time.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use fogcheck_cases::{Case, Part, Work};
use rayon::prelude::*;

use super::parts::join;
use super::{Attempt, Checked, Runner};

/// How often each of several drivers gets a stretch of neighbouring parts. Neighbours share shaders, so longer stretches
/// compile fewer twice, and shorter ones spread the work more evenly.
const TURNS: usize = 32;
/// How much memory a driver's answers may hold while they wait for a judge.
const WAITING_BYTES: usize = 32 << 20;

type Progress<'a> = &'a (dyn Fn() + Sync);

impl Runner<'_> {
    pub(super) fn check_all(&self, cases: &[&Case], progress: Progress) -> anyhow::Result<Vec<Checked>> {
        let by_case: Vec<_> = cases.iter().map(|case| case.parts()).collect();
        let parts = by_case.concat();
        let checked = if self.backend.is_parallel() {
            parts.into_par_iter().map(|part| self.check_part(part).inspect(|_| progress())).collect()
        } else {
            self.share_out(&parts, progress)
        };
        let mut checked = checked?.into_iter();
        let of_case = |parts: &Vec<Part>| join(parts, checked.by_ref().take(parts.len()).collect(), self.setting);
        Ok(by_case.iter().map(of_case).collect())
    }

    fn check_part(&self, part: Part) -> anyhow::Result<Checked> {
        let attempt = self.attempt(part, None)?;
        let checked = self.judge(&attempt);
        self.confirm(attempt, checked)
    }

    fn share_out(&self, parts: &[Part], progress: Progress) -> anyhow::Result<Vec<Checked>> {
        let drivers: Vec<_> = [self.backend].into_iter().chain(self.twins.iter().map(Box::as_ref)).collect();
        let stretches = parts.len().min(drivers.len() * TURNS);
        let owners = || (0..parts.len()).map(|index| index * stretches / parts.len() % drivers.len());
        let is_over = &AtomicBool::new(false);
        let mut shares = thread::scope(|scope| {
            let start = |(number, &backend)| {
                let share =
                    parts.iter().zip(owners()).filter_map(move |(&part, owner)| (owner == number).then_some(part));
                let share = share.take_while(|_| !is_over.load(Ordering::Relaxed));
                scope.spawn(move || {
                    let checked = Runner { backend, ..self.clone() }.check_in_order(share, progress);
                    checked.map(Vec::into_iter).inspect_err(|_| is_over.store(true, Ordering::Relaxed))
                })
            };
            let threads: Vec<_> = drivers.iter().enumerate().map(start).collect();
            threads.into_iter().map(|thread| thread.join().expect("no thread panics")).collect::<Result<Vec<_>, _>>()
        })?;
        Ok(owners().filter_map(|owner| shares[owner].next()).collect())
    }

    /// Keeps the driver drawing while other threads judge.
    fn check_in_order<'p>(
        &self,
        parts: impl Iterator<Item = Part<'p>>,
        progress: Progress,
    ) -> anyhow::Result<Vec<Checked>> {
        let finish = |judged: Receiver<(Attempt, Checked)>| {
            let (attempt, checked) = judged.recv().expect("no judge panics");
            self.confirm(attempt, checked)
        };
        rayon::in_place_scope_fifo(|scope| {
            let (mut checked, mut waiting, mut waiting_bytes) = (Vec::new(), VecDeque::new(), 0);
            let mut unanswered = HashMap::new();
            for part in parts {
                let attempt = self.attempt(part, unanswered.get(&part.case.name).cloned())?;
                if let Err(no_answer) = &attempt.answer {
                    unanswered.insert(&part.case.name, no_answer.clone());
                }
                let (bytes, (sender, judged)) = (bytes_held(&attempt.work), mpsc::channel());
                scope.spawn_fifo(move |_| {
                    let checked = self.judge(&attempt);
                    _ = sender.send((attempt, checked));
                    progress();
                });
                waiting.push_back((judged, bytes));
                waiting_bytes += bytes;
                while let Some((judged, bytes)) = waiting.pop_front_if(|_| waiting_bytes > WAITING_BYTES) {
                    checked.push(finish(judged)?);
                    waiting_bytes -= bytes;
                }
            }
            checked.into_iter().map(Ok).chain(waiting.into_iter().map(|(judged, _)| finish(judged))).collect()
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
