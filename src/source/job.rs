//! Passages that another thread or worker may scan.

use futures_channel::oneshot;
use postcard::ser_flavors::Size;

use crate::parse::{Passage, Scanned};

/// Hands a job to a helper, or gives it back if none is free. The reader then does it, and so never has to wait.
pub type Offer<'a> = &'a dyn Fn(Job) -> Option<Job>;

pub struct Job {
    passages: Vec<Passage>,
    answer: oneshot::Sender<Vec<Scanned>>,
}

impl Job {
    pub(super) fn new(passages: Vec<Passage>) -> (Self, oneshot::Receiver<Vec<Scanned>>) {
        let (answer, answered) = oneshot::channel();
        (Self { passages, answer }, answered)
    }

    pub fn run(self) {
        let scanned = self.passages.iter().map(Passage::scan).collect();
        // A reader that was dropped wants no answer.
        self.answer.send(scanned).ok();
    }

    /// For a worker, which shares no memory with the reader. Only the same build can read it.
    pub fn question(&self) -> Vec<u8> {
        // Measured first, as a buffer that grew would copy the text again and again.
        let mut bytes = vec![0; postcard::serialize_with_flavor(&self.passages, Size::default()).unwrap_or(0)];
        postcard::to_slice(&self.passages, &mut bytes).ok();
        bytes
    }

    /// What that worker does.
    pub fn answer(question: Vec<u8>) -> Option<Vec<u8>> {
        let passages: Vec<Passage> = postcard::from_bytes(&question).ok()?;
        drop(question);
        postcard::to_allocvec(&passages.iter().map(Passage::scan).collect::<Vec<_>>()).ok()
    }

    /// Takes the worker's answer. Without a good one, as when the worker has died, the job is done here.
    pub fn settle(self, answer: Option<&[u8]>) {
        let scanned = answer.and_then(|bytes| postcard::from_bytes::<Vec<Scanned>>(bytes).ok());
        match scanned.filter(|scanned| scanned.len() == self.passages.len()) {
            Some(scanned) => drop(self.answer.send(scanned)),
            None => self.run(),
        }
    }
}
