//! Where the bytes of a run come from in a browser.

use std::cell::RefCell;

use futures_util::future::{Either, select};
use gloo::net::http;
use gloo::timers::future::TimeoutFuture;
use js_sys::{Date, Function, Promise, Uint8Array};
use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Blob, ReferrerPolicy, RequestCache, RequestCredentials};

use super::helpers::Helpers;
use super::reason;
use super::stream::{BlobWriter, Sink, read_blob, read_stream};
use crate::Job;
use crate::prow::{FetchError, Request, Transport};

/// The job's page hands over each file whole, and Deck's own route gives up after 90 s.
const PAGE_PATIENCE_SECONDS: u32 = 100;

pub enum Origin {
    Network,
    /// The page on which the bookmarklet was clicked: given a path, it promises a Blob or an HTTP status.
    Page(Function),
    Files(FxHashMap<String, Blob>),
}

pub struct BrowserTransport {
    origin: Origin,
    /// The artifacts fetched so far, if they are wanted for the viewer.
    fetched: Option<RefCell<FxHashMap<String, Blob>>>,
    helpers: Option<Helpers>,
}

impl BrowserTransport {
    pub fn new(origin: Origin, keeps_text: bool) -> Self {
        Self { origin, fetched: keeps_text.then(RefCell::default), helpers: None }
    }

    pub fn helped_by(self, helpers: Option<Helpers>) -> Self {
        Self { helpers, ..self }
    }

    pub fn blob(&self, path: &str) -> Option<Blob> {
        match &self.origin {
            Origin::Files(files) => files.get(path).cloned(),
            _ => self.fetched.as_ref()?.borrow().get(path).cloned(),
        }
    }
}

impl Transport for BrowserTransport {
    async fn get(&self, request: &Request<'_>, sink: Sink<'_>) -> Result<(), FetchError> {
        let path = request.artifact.unwrap_or_default();
        let fetched = self.fetched.as_ref().filter(|_| request.artifact.is_some());
        let blob = match &self.origin {
            Origin::Network => {
                let mut kept = fetched.map(|_| BlobWriter::default());
                download(request, sink, &mut |chunk| kept.iter_mut().for_each(|kept| kept.push(chunk))).await?;
                kept.map(BlobWriter::finish)
            }
            Origin::Page(ask) => {
                let blob = ask_page(ask, path).await?;
                read_file(&blob, sink).await?;
                Some(blob)
            }
            Origin::Files(files) => return read_file(files.get(path).ok_or(FetchError::Status(404))?, sink).await,
        };
        if let (Some(fetched), Some(blob)) = (fetched, blob) {
            fetched.borrow_mut().insert(path.into(), blob);
        }
        Ok(())
    }

    fn offer(&self, job: Job) -> Option<Job> {
        match &self.helpers {
            Some(helpers) => helpers.offer(job),
            None => Some(job),
        }
    }

    fn network_clock_ms(&self) -> Option<u64> {
        matches!(self.origin, Origin::Network).then(|| Date::now() as u64)
    }

    async fn sleep(&self, milliseconds: u32) {
        TimeoutFuture::new(milliseconds).await;
    }
}

async fn read_file(blob: &Blob, sink: Sink<'_>) -> Result<(), FetchError> {
    read_blob(blob, sink).await.map_err(|error| FetchError::File(reason(&error)))
}

async fn download(wanted: &Request<'_>, sink: Sink<'_>, keep: &mut dyn FnMut(&Uint8Array)) -> Result<(), FetchError> {
    let connection = Connection(AbortController::new().map_err(lost)?);
    // A cached answer can carry the CORS header that another site was given.
    let request = http::Request::get(wanted.url)
        .cache(RequestCache::NoStore)
        .credentials(RequestCredentials::Omit)
        .referrer_policy(ReferrerPolicy::NoReferrer)
        .abort_signal(Some(&connection.0.signal()));
    let response = request.send().await.map_err(|error| match error {
        gloo::net::Error::JsError(error) => FetchError::Connection(error.message),
        other => FetchError::Connection(other.to_string()),
    })?;
    let header = |name| response.headers().get(name);
    if !response.ok() {
        let seconds_until = |date: &str| Some((Date::parse(date) - Date::now()) / 1000.0).filter(|wait| *wait > 0.0);
        return Err(FetchError::of_status(response.status(), header("retry-after").as_deref(), &seconds_until));
    }
    if let Some(body) = response.body() {
        let mut decoded = 0;
        let mut count = |chunk: &Uint8Array| {
            decoded += u64::from(chunk.length());
            keep(chunk);
        };
        read_stream(&body, sink, &mut count).await.map_err(lost)?;
        // Another origin cannot see Content-Encoding, but a body that outgrows its length was encoded.
        let length = header("content-length").and_then(|length| length.parse().ok());
        length.filter(|length| decoded > *length).map_or(Ok(()), |length| wanted.check_gzipped_length(length))?;
    }
    Ok(())
}

async fn ask_page(ask: &Function, path: &str) -> Result<Blob, FetchError> {
    let answer: Promise = ask.call1(&JsValue::NULL, &path.into()).map_err(lost)?.unchecked_into();
    let timeout = TimeoutFuture::new(PAGE_PATIENCE_SECONDS * 1000);
    let Either::Left((answer, _)) = select(JsFuture::from(answer), timeout).await else {
        return Err(FetchError::Stalled { seconds: PAGE_PATIENCE_SECONDS.into() });
    };
    answer.map_err(lost)?.dyn_into().map_err(|other| match other.as_f64() {
        Some(status @ 100.0..600.0) => FetchError::Status(status as u16),
        _ => FetchError::Connection("the job's page is closed, or could not reach its server".into()),
    })
}

fn lost(exception: JsValue) -> FetchError {
    FetchError::Connection(reason(&exception))
}

/// Ends its request when dropped.
struct Connection(AbortController);

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.abort();
    }
}
