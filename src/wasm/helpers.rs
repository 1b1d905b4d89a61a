//! The other workers of a page, which scan for the one that is reading and unpacking.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::Job;

/// How much text may be out with each helper. With less one idles, as the reader sees answers only between its own jobs.
const BYTES_A_HELPER: isize = 5 << 20;

#[derive(Clone)]
pub struct Helpers {
    /// Given a job's question, it promises the answer.
    ask: Function,
    /// How many more bytes they may be given.
    room: Rc<Cell<isize>>,
}

impl Helpers {
    pub fn new(ask: Function, count: usize) -> Self {
        Self { ask, room: Rc::new(Cell::new(count as isize * BYTES_A_HELPER)) }
    }

    pub fn offer(&self, job: Job) -> Option<Job> {
        if self.room.get() <= 0 {
            return Some(job);
        }
        let question = job.question();
        let Ok(asked) = self.ask.call1(&JsValue::NULL, &Uint8Array::from(&question[..])) else { return Some(job) };
        let (room, bytes) = (self.room.clone(), question.len() as isize);
        room.update(|room| room - bytes);
        spawn_local(async move {
            let answer = JsFuture::from(asked.unchecked_into::<Promise>()).await.and_then(JsCast::dyn_into);
            // Helpers that keep failing run out of room.
            if answer.is_ok() {
                room.update(|room| room + bytes);
            }
            job.settle(answer.ok().map(|bytes: Uint8Array| bytes.to_vec()).as_deref());
        });
        None
    }
}

#[wasm_bindgen(js_name = answerJob)]
pub fn answer_job(question: Vec<u8>) -> Option<Vec<u8>> {
    Job::answer(question)
}
