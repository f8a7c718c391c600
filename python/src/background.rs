//! Works on a thread of its own, while the caller's thread shows progress and listens for Ctrl-C.

use crate::exception;
use entlab::{
    error::{Error, Result},
    native::Watcher,
};
use pyo3::prelude::*;
use std::{
    sync::{
        Arc, Mutex, MutexGuard,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

/// How often the caller's thread takes the GIL back.
const TICK: Duration = Duration::from_millis(50);

/// As the main thread of the command line has.
const STACK_BYTES: usize = 8 << 20;

/// What the two threads tell each other.
#[derive(Default)]
struct News {
    warnings: Vec<String>,
    /// Units done and in all, once they have begun.
    progress: Option<(u64, u64)>,
    is_abandoned: bool,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<News>>);

impl Shared {
    fn news(&self) -> MutexGuard<'_, News> {
        self.0.lock().expect("nothing panics with the news in hand")
    }

    fn show(&self, display: &Bound<'_, PyAny>) -> PyResult<()> {
        let warnings = std::mem::take(&mut self.news().warnings);
        let progress = self.news().progress;
        warnings.into_iter().try_for_each(|warning| display.call_method1("warn", (warning,)).map(drop))?;
        progress.map_or(Ok(()), |progress| display.call_method1("progress", progress).map(drop))
    }
}

impl Watcher for Shared {
    fn warn(&self, message: String) {
        self.news().warnings.push(message);
    }

    fn progress(&self, done: u64, total: u64) {
        self.news().progress = Some((done, total));
    }

    fn is_wanted(&self) -> bool {
        !self.news().is_abandoned
    }
}

/// `display` is an `entlab._display.Display`. An exception from it or from a signal's handler is raised at once, and
/// the work ends by itself when it next asks whether it is wanted. It never touches Python, so it may outlive the call.
pub fn in_background<T: Send + 'static>(
    display: &Bound<'_, PyAny>,
    work: impl FnOnce(&dyn Watcher) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (shared, (sender, mut receiver)) = (Shared::default(), mpsc::channel());
    let watcher = shared.clone();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || _ = sender.send(work(&watcher)))?;
    let mut wait = || loop {
        let receiver = &mut receiver;
        let outcome = display.py().detach(move || receiver.recv_timeout(TICK));
        display.py().check_signals()?;
        shared.show(display)?;
        match outcome {
            Ok(result) => return result.map_err(exception),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(exception(Error::failed("entlab crashed, and wrote the cause to stderr.")));
            }
        }
    };
    wait().inspect_err(|_| shared.news().is_abandoned = true)
}
