//! The threads that scan for whichever thread is reading and unpacking.

use std::sync::LazyLock;
use std::sync::mpsc::{self, SyncSender, TrySendError};

use prowlens::Job;

use crate::pool::{spawn_for, thread_count};

/// A reader keeps one core busy itself. Where the system grants no thread, the queue is closed.
static JOBS: LazyLock<SyncSender<Job>> = LazyLock::new(|| {
    let helpers = thread_count() - 1;
    // Enough to last them while the reader does a job of its own.
    let (jobs, queue) = mpsc::sync_channel(helpers + 1);
    spawn_for(queue, helpers, Job::run);
    jobs
});

pub fn offer(job: Job) -> Option<Job> {
    JOBS.try_send(job).err().map(|(TrySendError::Full(job) | TrySendError::Disconnected(job))| job)
}
