//! Warnings on stderr, with a progress bar where that is a terminal.

use entlab::native::Watcher;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::{sync::OnceLock, time::Duration};

/// The bar starts with the first news of units, and is cleared when this is dropped.
#[derive(Default)]
pub struct Terminal(OnceLock<ProgressBar>);

impl Watcher for Terminal {
    fn warn(&self, message: String) {
        eprintln!("entlab: {message}");
    }

    fn progress(&self, done: u64, total: u64) {
        let start = || {
            let style = ProgressStyle::with_template("{wide_bar} {percent}% · {elapsed} gone · {eta} left")
                .expect("a valid template");
            let bar = ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear);
            bar.enable_steady_tick(Duration::from_millis(200));
            bar
        };
        self.0.get_or_init(start).set_position(done);
    }
}
