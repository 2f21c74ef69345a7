//! Runs jobs side by side, so that slow ones cannot use up the time of the others.
//!
//! Under a deadline, jobs take turns. A job whose turn is over while others wait is stopped, and
//! starts again at the back of the queue. Its first turn is short, so that little work is lost and
//! every quick job finishes. A later turn is a fair share of the time that is left.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::lang::limits::STACK_BYTES;
use crate::lang::syntax::Located;
use crate::{Control, Error, Stop, control};

/// A first turn, as a part of a fair share.
const FIRST_TURN: f64 = 0.25;
/// How often the turns are looked at. None is shorter.
const TICK: Duration = Duration::from_millis(2);
/// How long after the deadline a job that has not stopped yet is reported without its own word.
const PATIENCE: Duration = Duration::from_millis(200);

struct Job {
    index: usize,
    /// In its earlier turns.
    time: Duration,
}

struct Turn {
    job: Job,
    /// That of the worker.
    control: Control,
    started: Instant,
    ends: Option<Instant>,
}

struct Queue {
    workers: usize,
    waiting: VecDeque<Job>,
    running: Vec<Turn>,
}

impl Queue {
    /// Starts the turn of the next job, and returns its index.
    fn begin(&mut self, control: &Control) -> Option<usize> {
        let unfinished = self.running.len() + self.waiting.len();
        let job = self.waiting.pop_front()?;
        let fair = (self.workers as f64 / unfinished as f64).min(1.0);
        let share = if job.time.is_zero() { fair * FIRST_TURN } else { fair };
        let started = Instant::now();
        let length = |deadline: Instant| deadline.saturating_duration_since(started).mul_f64(share);
        let ends = control.deadline().map(|deadline| started + length(deadline).max(TICK));
        let index = job.index;
        self.running.push(Turn { job, control: control.clone(), started, ends });
        Some(index)
    }

    fn end(&mut self, index: usize) -> Job {
        let at = self.running.iter().position(|turn| turn.job.index == index);
        let Turn { job, started, .. } = self.running.swap_remove(at.expect("the job has begun"));
        Job { time: job.time + started.elapsed(), ..job }
    }

    fn stop_overdue(&self) {
        let now = Instant::now();
        let overdue = self.running.iter().filter(|turn| turn.ends.is_some_and(|end| end <= now));
        overdue.take(self.waiting.len()).for_each(|turn| turn.control.cancel());
    }
}

fn lock(queue: &Mutex<Queue>) -> MutexGuard<'_, Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes jobs until none is left. Starting a run costs more than a small job does, so one run serves
/// job after job, until it is stopped or meets a bug.
fn serve<T: Send>(
    outer: &Control,
    queue: &Mutex<Queue>,
    work: &(impl Fn(usize) -> Located<T> + Sync),
    results: &Sender<(Job, Located<T>)>,
) {
    while outer.reason_to_stop().is_none() {
        // Progress is told in jobs, and not in the steps of each.
        let control = Control::new().with_progress(|_, _| ()).under(outer);
        let begin = || lock(queue).begin(&control);
        let mut current = begin();
        if current.is_none() {
            return;
        }
        let ended: Located<()> = control.run_on_stack(STACK_BYTES, || {
            while let Some(index) = current {
                let result = match work(index) {
                    Err(bug) if matches!(bug.cause(), Error::Bug(_)) => return Err(bug),
                    result => control::poll().map(|()| result)?,
                };
                let job = lock(queue).end(index);
                _ = results.send((job, result));
                current = begin();
            }
            Ok(())
        });
        if let (Err(error), Some(index)) = (ended, current) {
            let mut queue = lock(queue);
            let job = queue.end(index);
            match error.cause() {
                Error::Stopped(_) => queue.waiting.push_back(job),
                _ => _ = results.send((job, Err(error))),
            }
        }
    }
}

/// Calls `work` for each index below `jobs`, under `control`, and passes each result to `finish` with
/// its index and the time that it took.
pub(super) fn share_out<T: Send>(
    control: &Control,
    jobs: usize,
    work: impl Fn(usize) -> Located<T> + Sync,
    mut finish: impl FnMut(usize, Located<T>, Duration),
) {
    let workers = thread::available_parallelism().map_or(1, NonZero::get).clamp(2, 16).min(jobs);
    let waiting = (0..jobs).map(|index| Job { index, time: Duration::ZERO }).collect();
    let queue = Mutex::new(Queue { workers, waiting, running: Vec::new() });
    let (sender, receiver) = mpsc::channel();
    let mut is_finished = vec![false; jobs];
    // One operation on huge numbers cannot be interrupted, and need not hold up the report.
    let is_too_late =
        || control.deadline().is_some_and(|deadline| Instant::now() > deadline + PATIENCE);
    let wait = control.deadline().map_or(Duration::MAX, |_| TICK);
    thread::scope(|scope| {
        let mut trouble = None;
        for sender in vec![sender; workers] {
            let (queue, work) = (&queue, &work);
            let started = thread::Builder::new()
                .spawn_scoped(scope, move || serve(control, queue, work, &sender));
            trouble = trouble.or(started.err());
        }
        loop {
            match receiver.recv_timeout(wait) {
                Ok((job, result)) => {
                    is_finished[job.index] = true;
                    finish(job.index, result, job.time);
                }
                Err(RecvTimeoutError::Timeout) if !is_too_late() => {}
                Err(_) => break,
            }
            lock(&queue).stop_overdue();
        }
        let reason = match (control.reason_to_stop(), trouble) {
            (None, Some(error)) => Error::Invalid(format!("cannot start a thread: {error}")),
            (stop, _) => Error::Stopped(stop.unwrap_or(Stop::Cancelled)),
        };
        let mut times = vec![Duration::ZERO; jobs];
        lock(&queue).waiting.iter().for_each(|job| times[job.index] = job.time);
        for index in (0..jobs).filter(|&index| !is_finished[index]) {
            finish(index, Err(reason.clone().into()), times[index]);
        }
    });
}
