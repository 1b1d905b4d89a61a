//! Passages that another thread or worker may scan.

use std::sync::{Arc, Weak};

use futures_channel::oneshot;
use postcard::ser_flavors::Size;

use crate::parse::{Passage, Scanned};

/// Hands a job to a helper, or gives it back if none is free. The reader then does it, and so never has to wait.
pub type Offer<'a> = &'a dyn Fn(Job) -> Option<Job>;

/// Whoever takes one must `run` or `settle` it.
pub struct Job {
    passages: Arc<Vec<Passage>>,
    answer: oneshot::Sender<Vec<Scanned>>,
}

/// What the reader keeps of a job.
pub(super) struct Receipt {
    passages: Weak<Vec<Passage>>,
    answer: oneshot::Receiver<Vec<Scanned>>,
}

impl Job {
    pub(super) fn new(passages: Vec<Passage>) -> (Self, Receipt) {
        let (passages, (sender, receiver)) = (Arc::new(passages), oneshot::channel());
        let receipt = Receipt { passages: Arc::downgrade(&passages), answer: receiver };
        (Self { passages, answer: sender }, receipt)
    }

    pub fn run(self) {
        if !self.answer.is_canceled() {
            self.answer.send(scan(&self.passages)).ok();
        }
    }

    /// For a worker, which shares no memory with the reader. Only the same build can read it.
    pub fn question(&self) -> Vec<u8> {
        // Measured first, as a buffer that grew would copy the text again and again.
        let mut bytes = vec![0; postcard::serialize_with_flavor(&*self.passages, Size::default()).unwrap_or(0)];
        postcard::to_slice(&*self.passages, &mut bytes).ok();
        bytes
    }

    /// What that worker does.
    pub fn answer(question: Vec<u8>) -> Option<Vec<u8>> {
        let passages: Vec<Passage> = postcard::from_bytes(&question).ok()?;
        drop(question);
        postcard::to_allocvec(&scan(&passages)).ok()
    }

    /// Takes the worker's answer. Without one, as when the worker has died, the job is done here.
    pub fn settle(self, answer: Option<&[u8]>) {
        match answer.and_then(|bytes| postcard::from_bytes(bytes).ok()) {
            Some(scanned) => drop(self.answer.send(scanned)),
            None => self.run(),
        }
    }
}

impl Receipt {
    /// With `is_overdue`, a job that is still out is done here.
    pub async fn answer(&mut self, is_overdue: bool) -> Vec<Scanned> {
        match self.passages.upgrade().filter(|_| is_overdue) {
            Some(passages) => scan(&passages),
            None => (&mut self.answer).await.expect("a job that was taken is run or settled"),
        }
    }
}

fn scan(passages: &[Passage]) -> Vec<Scanned> {
    passages.iter().map(Passage::scan).collect()
}
