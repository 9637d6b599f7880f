//! A solver that can be walked away from.
//!
//! On a large problem a solver may go for seconds without looking at its interrupt, and take as long again to free
//! its memory. It then lives on a thread of its own, where it winds down after its caller has returned.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use crate::encode::Halt;
use crate::search::{Control, Failure};

/// The time between looks at the control. A stopped solver gets this long to hand in its statistics.
const POLL: Duration = Duration::from_millis(10);

type Task<S> = Box<dyn FnOnce(&mut S) + Send>;

/// Owns a solver, which need not be `Send`, and runs tasks on it one at a time.
pub(super) enum Worker<S> {
    Here(S),
    Apart(Sender<Task<S>>),
}

impl<S: 'static> Worker<S> {
    pub fn new(is_large: bool, make: impl FnOnce() -> Result<S, Halt> + Send + 'static) -> Result<Self, Halt> {
        if !is_large {
            return make().map(Self::Here);
        }
        let ((tasks, inbox), (report, made)) = (mpsc::channel::<Task<S>>(), mpsc::channel());
        thread::Builder::new().spawn(move || match make() {
            Ok(mut solver) => {
                _ = report.send(Ok(()));
                inbox.into_iter().for_each(|task| task(&mut solver));
            }
            Err(halt) => _ = report.send(Err(halt)),
        })?;
        made.recv().map_err(|_| crashed())?.map(|()| Self::Apart(tasks))
    }

    /// Runs a task. It must itself return some time after the control stops.
    pub fn call<T: Send + 'static>(
        &mut self,
        control: &Control,
        task: impl FnOnce(&mut S) -> Result<T, Halt> + Send + 'static,
    ) -> Result<T, Halt> {
        let tasks = match self {
            Self::Here(solver) => return task(solver),
            Self::Apart(tasks) => tasks,
        };
        let (report, result) = mpsc::channel();
        tasks.send(Box::new(move |solver| _ = report.send(task(solver)))).map_err(|_| crashed())?;
        loop {
            let is_last_wait = control.stopped();
            match result.recv_timeout(POLL) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Disconnected) => return Err(crashed()),
                Err(RecvTimeoutError::Timeout) if is_last_wait => return Err(Halt::Stopped),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

fn crashed() -> Halt {
    Failure::Broken("the solver crashed".into()).into()
}

#[test]
fn a_solver_that_ignores_the_control_is_left_behind() {
    let (control, (release, held)) = (Control::default(), mpsc::channel::<()>());
    let mut worker = Worker::new(true, || Ok(std::rc::Rc::new(7))).unwrap();
    assert_eq!(worker.call(&control, |solver| Ok(**solver)).unwrap(), 7);
    control.cancel();
    assert!(matches!(worker.call(&control, move |_| Ok(held.recv())), Err(Halt::Stopped)));
    drop(release);
}
