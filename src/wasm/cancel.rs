//! Stopping work that JavaScript started.

use std::cell::RefCell;

use futures_util::future::{AbortHandle, abortable};

#[derive(Default)]
pub struct Canceller(RefCell<Vec<AbortHandle>>);

impl Canceller {
    /// Cancelled work is dropped, which closes its connections, and gives nothing.
    pub async fn run<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let (work, handle) = abortable(work);
        self.0.borrow_mut().push(handle);
        work.await.ok()
    }

    pub fn cancel(&self) {
        self.0.take().iter().for_each(AbortHandle::abort);
    }
}
