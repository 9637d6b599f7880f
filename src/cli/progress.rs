//! The progress bar, which appears only on a terminal and only once a job proves long.

use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal::IS_WATCHED;
use crate::report::Run;
use crate::search::lock;

const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Progress(Mutex<Option<ProgressBar>>);

impl Progress {
    /// Redraws the bar, or a spinner when the search cannot tell how far it is.
    pub fn show(&self, run: &Run) {
        if !*IS_WATCHED || run.elapsed() < PATIENCE {
            return;
        }
        let ((done, steps), mut bar) = (run.control().monitor().progress(), lock(&self.0));
        let template = if steps > 0 { "{elapsed} [{bar:30}] {percent}% {msg}" } else { "{elapsed} {spinner} {msg}" };
        let bar = bar.get_or_insert_with(|| ProgressBar::new(0).with_elapsed(run.elapsed()));
        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> "));
        bar.update(|state| {
            state.set_len(steps);
            state.set_pos(done);
        });
        bar.set_message(run.status());
    }

    /// Hides the bar while something else is written.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        match &*lock(&self.0) {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn clear(&self) {
        if let Some(bar) = lock(&self.0).take() {
            bar.finish_and_clear();
        }
    }
}
