//! The other workers of a page, which scan for the one that is reading and unpacking.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::Job;

/// Behind those that are being done. With fewer a helper idles, as the reader sees answers only between its own jobs.
const WAITING_JOBS: usize = 5;

#[derive(Clone)]
pub struct Helpers {
    /// Given a job's question, it promises the answer.
    ask: Function,
    /// How many more jobs they can be given.
    room: Rc<Cell<usize>>,
}

impl Helpers {
    pub fn new(ask: Function, count: usize) -> Self {
        Self { ask, room: Rc::new(Cell::new(count + WAITING_JOBS)) }
    }

    pub fn offer(&self, job: Job) -> Option<Job> {
        let Some(left) = self.room.get().checked_sub(1) else { return Some(job) };
        let Ok(asked) = self.ask.call1(&JsValue::NULL, &Uint8Array::from(&job.question()[..])) else {
            return Some(job);
        };
        self.room.set(left);
        let room = self.room.clone();
        spawn_local(async move {
            let answer = JsFuture::from(asked.unchecked_into::<Promise>()).await.and_then(JsCast::dyn_into);
            // A helper that has failed is not given another job.
            room.set(room.get() + usize::from(answer.is_ok()));
            job.settle(answer.ok().map(|bytes: Uint8Array| bytes.to_vec()).as_deref());
        });
        None
    }
}

#[wasm_bindgen(js_name = answerJob)]
pub fn answer_job(question: Vec<u8>) -> Option<Vec<u8>> {
    Job::answer(question)
}
