//! Lets a long unit of work report progress and hear Stop.

use crate::error::{Error, Result};
use serde_json::Value;
use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    pin::Pin,
    time::Duration,
};
use web_time::Instant;

/// A boxed future, for the methods of traits that are used as objects.
pub type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// Short enough that a slider move finds every worker free before the next frame but one.
const STEP: Duration = Duration::from_millis(25);

/// Whatever runs a unit: a web worker, or a native thread.
pub trait Host {
    /// Passes on live news, such as a training loss. It never enters a report.
    fn publish(&self, event: &Value);

    /// Yields to the host's event loop, and tells whether the work is still wanted.
    fn pause(&self) -> Pending<'_, bool>;
}

pub struct Pace<'a> {
    host: Option<&'a dyn Host>,
    last_pause: Cell<Instant>,
    notes: RefCell<BTreeSet<String>>,
}

impl<'a> Pace<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host: Some(host), ..Self::unattended() }
    }

    /// For work that nobody watches or stops.
    pub fn unattended() -> Self {
        Self { host: None, last_pause: Cell::new(Instant::now()), notes: RefCell::default() }
    }

    pub fn publish(&self, event: &Value) {
        if let Some(host) = self.host {
            host.publish(event);
        }
    }

    /// Adds a sentence to the report's notes, such as the device used. Repeats count once.
    pub fn note(&self, note: String) {
        self.notes.borrow_mut().insert(note);
    }

    pub fn take_notes(&self) -> BTreeSet<String> {
        self.notes.take()
    }

    /// Call this every few milliseconds of work; it costs a clock reading unless a pause is due.
    pub async fn pause_if_due(&self) -> Result<()> {
        let Some(host) = self.host.filter(|_| self.last_pause.get().elapsed() >= STEP) else {
            return Ok(());
        };
        let wanted = host.pause().await;
        self.last_pause.set(Instant::now());
        if wanted { Ok(()) } else { Err(Error::stopped()) }
    }
}
