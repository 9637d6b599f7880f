//! The progress bar, which appears only on a terminal and only once a job proves long.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::search::{Control, lock};

const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Progress(Mutex<Option<Watched>>);

struct Watched {
    control: Control,
    start: Instant,
    status: String,
    bar: Option<ProgressBar>,
}

impl Progress {
    fn watched(&self) -> MutexGuard<'_, Option<Watched>> {
        lock(&self.0)
    }

    /// Follows the search under this control.
    pub fn watch(&self, control: &Control) {
        self.clear();
        if io::stderr().is_terminal() {
            *self.watched() =
                Some(Watched { control: control.clone(), start: Instant::now(), status: String::new(), bar: None });
        }
    }

    /// Shows a few words beside the bar, such as the best objective so far.
    pub fn say(&self, status: impl FnOnce() -> String) {
        if let Some(watched) = &mut *self.watched() {
            watched.status = status();
        }
    }

    /// Redraws the bar, or a spinner when the search cannot tell how far it is.
    pub fn tick(&self) {
        let mut watched = self.watched();
        let Some(watched) = watched.as_mut().filter(|watched| watched.start.elapsed() > PATIENCE) else { return };
        let (done, steps) = watched.control.monitor().progress();
        let template = if steps > 0 { "{elapsed} [{bar:30}] {percent}% {msg}" } else { "{elapsed} {spinner} {msg}" };
        let bar = watched.bar.get_or_insert_with(|| ProgressBar::new(0).with_elapsed(watched.start.elapsed()));
        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> "));
        bar.update(|state| {
            state.set_len(steps);
            state.set_pos(done);
        });
        bar.set_message(watched.status.clone());
    }

    /// Hides the bar while something else is written.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.watched().as_ref().and_then(|watched| watched.bar.as_ref()) {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn clear(&self) {
        if let Some(Watched { bar: Some(bar), .. }) = self.watched().take() {
            bar.finish_and_clear();
        }
    }
}
