//! A transport that answers from memory, for what a server cannot show: order, pauses and other hosts.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::task::Poll;

use percent_encoding::percent_decode_str;
use prowlens::prow::{FetchError, Request, Transport};
use serde_json::json;

const OBJECTS: &str = "/storage/v1/b/";

#[derive(Default)]
pub struct Memory {
    /// By `BUCKET/NAME`, or outside storage by URL.
    pub bodies: BTreeMap<String, Result<String, FetchError>>,
    /// What the listing gives in place of the true size.
    pub sizes: BTreeMap<String, u64>,
    pub asked: RefCell<Vec<String>>,
    pub pauses: RefCell<Vec<u32>>,
    pub most_in_flight: Cell<usize>,
    in_flight: Cell<usize>,
}

impl Memory {
    pub fn add(&mut self, folder: &str, files: &[(&str, &str)]) {
        self.bodies.extend(files.iter().map(|(path, text)| (format!("{folder}/{path}"), Ok(text.to_string()))));
    }

    fn answer(&self, url: &str) -> Result<String, FetchError> {
        let url = percent_decode_str(url).decode_utf8_lossy();
        let in_storage = url.split_once(OBJECTS).and_then(|(_, rest)| rest.split_once("/o"));
        let name = match in_storage {
            Some((bucket, rest)) if rest.starts_with('?') => return Ok(self.listing(bucket, rest)),
            Some((bucket, rest)) => format!("{bucket}{}", rest.trim_end_matches("?alt=media")),
            None => url.to_string(),
        };
        self.asked.borrow_mut().push(name.clone());
        self.bodies.get(&name).cloned().unwrap_or(Err(FetchError::Status(404)))
    }

    fn listing(&self, bucket: &str, query: &str) -> String {
        let prefix = format!("{bucket}/{}", query.trim_start_matches("?prefix=").split('&').next().unwrap());
        let items = self.bodies.iter().filter(|(name, _)| name.starts_with(&prefix)).map(|(name, body)| {
            let size = self.sizes.get(name).copied().unwrap_or(body.as_ref().map_or(1, |text| text.len() as u64));
            json!({ "name": name[bucket.len() + 1..], "size": size.to_string() })
        });
        json!({ "items": items.collect::<Vec<_>>() }).to_string()
    }
}

impl Transport for Memory {
    async fn get(&self, request: &Request<'_>, sink: &mut dyn FnMut(&[u8]) -> bool) -> Result<(), FetchError> {
        let answer = self.answer(request.url);
        self.in_flight.update(|count| count + 1);
        self.most_in_flight.update(|most| most.max(self.in_flight.get()));
        let_others_run().await;
        self.in_flight.update(|count| count - 1);
        answer?.as_bytes().chunks(7).all(sink);
        Ok(())
    }

    async fn sleep(&self, milliseconds: u32) {
        self.pauses.borrow_mut().push(milliseconds);
    }
}

async fn let_others_run() {
    let mut turns = 8;
    std::future::poll_fn(|context| {
        turns -= 1;
        context.waker().wake_by_ref();
        if turns == 0 { Poll::Ready(()) } else { Poll::Pending }
    })
    .await
}
