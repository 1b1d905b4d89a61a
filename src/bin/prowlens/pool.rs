//! A few threads that last, as `regex` keeps what it has learnt for each thread apart.

use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use futures_channel::oneshot;

/// Each thread holds several megabytes of its source, so their number is bounded whatever the machine.
const MAX_THREADS: usize = 8;
/// As much as a main thread has, since parsers recurse.
const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce() + Send>;

pub fn thread_count() -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
}

/// Starts so many threads that work off the queue until it is closed, and tells how many the system granted.
pub fn spawn_for<T: Send + 'static>(queue: mpsc::Receiver<T>, threads: usize, work: fn(T)) -> usize {
    let queue = Arc::new(Mutex::new(queue));
    let start = |_: &usize| {
        let queue = queue.clone();
        let next = move || queue.lock().ok()?.recv().ok();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || std::iter::from_fn(next).for_each(work)).is_ok()
    };
    (0..threads).filter(start).count()
}

/// Its threads end when it is dropped.
pub struct Pool {
    jobs: mpsc::Sender<Job>,
    threads: usize,
}

impl Default for Pool {
    fn default() -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        Self { jobs, threads: spawn_for(queue, thread_count(), |job| job()) }
    }
}

impl Pool {
    /// How many jobs can run at once.
    pub fn threads(&self) -> usize {
        self.threads.max(1)
    }

    /// Where the system grants no thread, the work is done on this one.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        let (sender, result) = oneshot::channel();
        if let Err(mpsc::SendError(job)) = self.jobs.send(Box::new(|| drop(sender.send(work())))) {
            job();
        }
        result.await.expect("a job gives its result unless it has panicked")
    }
}
