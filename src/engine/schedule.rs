//! Runs jobs side by side, so that slow ones cannot use up the time of the others.
//!
//! Under a deadline, jobs take turns. A job whose turn is over while others wait is stopped, and
//! starts again at the back of the queue. Its first turn is short, so that little work is lost and
//! every quick job finishes. A later turn is a fair share of the time that is left.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::lang::syntax::Located;
use crate::{Control, Error, Stop};

/// A first turn, as a part of a fair share.
const FIRST_TURN: f64 = 0.25;
/// Less than this would go on starting and stopping.
const SHORTEST_TURN: Duration = Duration::from_millis(20);
/// How long after the deadline a job that has not stopped yet is reported without its own word.
const PATIENCE: Duration = Duration::from_millis(200);

struct Job {
    index: usize,
    /// In its earlier turns.
    time: Duration,
}

struct Turn {
    job: Job,
    control: Control,
    started: Instant,
    /// `None` if there is no deadline, or once the job has been told to stop.
    ends: Option<Instant>,
}

impl Turn {
    /// `share` is the part of the time left that is fair to this job.
    fn new(job: Job, outer: &Control, share: f64) -> Self {
        let started = Instant::now();
        let share = if job.time.is_zero() { share * FIRST_TURN } else { share };
        let length = |deadline: Instant| deadline.saturating_duration_since(started).mul_f64(share);
        let ends = outer.deadline().map(|deadline| started + length(deadline).max(SHORTEST_TURN));
        // Progress is told in jobs, and not in the steps of each.
        let control = Control::new().with_progress(|_, _| ()).under(outer);
        Self { job, control, started, ends }
    }

    fn into_job(self) -> Job {
        Job { time: self.job.time + self.started.elapsed(), ..self.job }
    }
}

/// Calls `work` for each index below `jobs`, with the control that it must obey, and passes each
/// result to `finish` with its index and the time that it took.
pub(super) fn share_out<T: Send>(
    control: &Control,
    jobs: usize,
    work: impl Fn(usize, &Control) -> Located<T> + Sync,
    mut finish: impl FnMut(usize, Located<T>, Duration),
) {
    let workers = thread::available_parallelism().map_or(1, NonZero::get).clamp(2, 16);
    let mut waiting: VecDeque<Job> =
        (0..jobs).map(|index| Job { index, time: Duration::ZERO }).collect();
    let mut running: Vec<Turn> = Vec::new();
    let mut finish = |job: Job, result| finish(job.index, result, job.time);
    let stopped = |stop: Stop| Err(Error::Stopped(stop).into());
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        loop {
            if let Some(stop) = control.reason_to_stop() {
                waiting.drain(..).for_each(|job| finish(job, stopped(stop)));
            }
            while running.len() < workers
                && let Some(job) = waiting.pop_front()
            {
                let unfinished = 1 + running.len() + waiting.len();
                let turn = Turn::new(job, control, (workers as f64 / unfinished as f64).min(1.0));
                let (index, control, sender, work) =
                    (turn.job.index, turn.control.clone(), sender.clone(), &work);
                match thread::Builder::new()
                    .spawn_scoped(scope, move || _ = sender.send((index, work(index, &control))))
                {
                    Ok(_) => running.push(turn),
                    Err(error) => finish(
                        turn.job,
                        Err(Error::Invalid(format!("cannot start a thread: {error}")).into()),
                    ),
                }
            }
            if running.is_empty() {
                return;
            }
            let next_end =
                running.iter().filter_map(|turn| turn.ends).min().filter(|_| !waiting.is_empty());
            let last_call = control.deadline().map(|deadline| deadline + PATIENCE);
            let wait = next_end
                .or(last_call)
                .map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
            match receiver.recv_timeout(wait) {
                Ok((index, result)) => {
                    let at = running.iter().position(|turn| turn.job.index == index);
                    let job =
                        running.swap_remove(at.expect("only a running job reports")).into_job();
                    match result {
                        Err(error) if matches!(error.cause(), Error::Stopped(_)) => {
                            waiting.push_back(job)
                        }
                        result => finish(job, result),
                    }
                }
                Err(_) if next_end.is_some() => {
                    for turn in running.iter_mut().filter(|turn| turn.ends == next_end) {
                        turn.ends = None;
                        turn.control.cancel();
                    }
                }
                // One operation on huge numbers cannot be interrupted, and need not hold up the report.
                Err(_) => {
                    let jobs = running.drain(..).map(Turn::into_job).chain(waiting.drain(..));
                    return jobs.for_each(|job| finish(job, stopped(Stop::OutOfTime)));
                }
            }
        }
    });
}
