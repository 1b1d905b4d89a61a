//! Stopping work that JavaScript started.

use std::cell::RefCell;

use futures_util::future::{AbortHandle, abortable};

use crate::prow::Failure;

#[derive(Default)]
pub struct Canceller(RefCell<Vec<AbortHandle>>);

impl Canceller {
    /// Cancelled work is dropped, which closes its connections, and counts as no failure.
    pub async fn run(&self, work: impl Future<Output = Result<(), Failure>>) -> Result<(), Failure> {
        let (work, handle) = abortable(work);
        self.0.borrow_mut().push(handle);
        work.await.unwrap_or(Ok(()))
    }

    pub fn cancel(&self) {
        self.0.take().iter().for_each(AbortHandle::abort);
    }
}
