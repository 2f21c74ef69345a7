//! Running the engine on another thread, while the calling one stays awake for Python.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use calibrex::engine::Answer;
use calibrex::{Control, Engine, Error, Stop};
use pyo3::prelude::*;

use crate::errors::{Located, panic_message, raised};

/// How often the calling thread looks for Ctrl-C, and shows progress.
const TICK: Duration = Duration::from_millis(50);
/// How long stopped work is waited for. One operation on huge numbers may need longer, and is then
/// left to end by itself.
const GRACE: Duration = Duration::from_millis(600);
/// As large as a main thread's.
const STACK_BYTES: usize = 8 << 20;

/// Its clones share what successive questions about one loss have in common.
static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::new);

enum Event {
    /// Work for the calling thread, which holds Python's state for the user's code.
    Errand(Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>),
    Finished,
}

#[derive(Default)]
struct News {
    progress: Option<(usize, usize)>,
    warnings: Vec<String>,
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What work sees of its runner. It touches nothing of Python's.
pub(crate) struct Worker {
    pub(crate) engine: Engine,
    pub(crate) control: Control,
    news: Arc<Mutex<News>>,
    events: Sender<Event>,
}

impl Worker {
    pub(crate) fn warn(&self, warnings: impl IntoIterator<Item = String>) {
        locked(&self.news).warnings.extend(warnings);
    }

    pub(crate) fn heed<T>(&self, answer: Answer<T>) -> T {
        self.warn(answer.warnings);
        answer.value
    }

    /// Has the calling thread do `errand`. If that raises, the exception ends the whole call.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> calibrex::Result<T> {
        let (reply, replied) = mpsc::channel();
        let errand = move |py: Python<'_>| errand(py).map(|value| _ = reply.send(value));
        _ = self.events.send(Event::Errand(Box::new(errand)));
        replied.recv().map_err(|_| Error::Stopped(Stop::Cancelled))
    }
}

/// glibc keeps what the threads of a run have freed, unless it is told otherwise.
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it has no precondition, and takes the allocator's locks itself.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The deadline, the progress and the warnings of one call from Python.
#[pyclass(frozen, module = "calibrex._native")]
pub(crate) struct Runner {
    control: Control,
    news: Arc<Mutex<News>>,
    /// Called on each tick with the steps done and their total, or with `None`.
    show_progress: Py<PyAny>,
}

#[pymethods]
impl Runner {
    #[new]
    fn new(seconds: Option<f64>, show_progress: Py<PyAny>) -> Self {
        let news = Arc::<Mutex<News>>::default();
        let heard = news.clone();
        let mut control = Control::new()
            .with_progress(move |done, total| locked(&heard).progress = Some((done, total)));
        if let Some(Ok(timeout)) =
            seconds.map(|seconds| Duration::try_from_secs_f64(seconds.max(0.0)))
        {
            control = control.with_timeout(timeout);
        }
        Self { control, news, show_progress }
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        locked(&self.news).warnings.clone()
    }
}

impl Runner {
    /// Does `work` without the GIL. An exception on this thread, such as that of Ctrl-C, stops it.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Worker) -> Located<T> + Send + 'static,
    ) -> PyResult<T> {
        let (events, mut inbox) = mpsc::channel();
        let (deliver, delivered) = mpsc::channel();
        let control = self.control.clone();
        let engine = ENGINE.clone().with_control(control.clone());
        let worker = Worker { engine, control, news: self.news.clone(), events };
        let serve = move || {
            let started = Instant::now();
            let result = catch_unwind(AssertUnwindSafe(|| work(&worker)))
                .unwrap_or_else(|payload| Err(Error::Bug(panic_message(&*payload)).into()));
            _ = deliver.send(result);
            if started.elapsed() > TICK {
                return_freed_memory();
            }
            _ = worker.events.send(Event::Finished);
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(serve)?;

        if let Err(interruption) = self.attend(py, &mut inbox) {
            self.control.cancel();
            drop(delivered);
            // Dropping an errand tells the worker that no reply will come.
            py.detach(move || while let Ok(Event::Errand(_)) = inbox.recv_timeout(GRACE) {});
            return Err(interruption);
        }
        delivered.recv().expect("the result comes before the last event").map_err(raised)
    }

    fn attend(&self, py: Python<'_>, inbox: &mut mpsc::Receiver<Event>) -> PyResult<()> {
        let mut last_shown = Instant::now();
        loop {
            let inbox = &mut *inbox;
            match py.detach(move || inbox.recv_timeout(TICK)) {
                Ok(Event::Finished) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Ok(Event::Errand(errand)) => errand(py)?,
                Err(RecvTimeoutError::Timeout) => {}
            }
            py.check_signals()?;
            if last_shown.elapsed() >= TICK {
                let progress = locked(&self.news).progress;
                self.show_progress.call1(py, (progress,))?;
                last_shown = Instant::now();
            }
        }
    }
}

/// Counts the entries that are converted under the GIL, and now and then lets Ctrl-C and other
/// threads in.
#[derive(Default)]
pub(crate) struct Pace {
    entries: usize,
}

impl Pace {
    pub(crate) fn step(&mut self, py: Python<'_>) -> PyResult<()> {
        self.entries += 1;
        if self.entries.is_multiple_of(1 << 14) {
            py.detach(|| ());
            py.check_signals()?;
        }
        Ok(())
    }
}
