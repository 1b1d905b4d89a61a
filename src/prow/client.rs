//! Requests to the storage JSON API, with retries.

use std::cell::Cell;
use std::pin::pin;

use futures_util::future::{Either, select};
use serde::Deserialize;

use super::failure::{Failure, FailureKind};
use super::location::Location;
use super::patience::Patience;
use super::request::{Body, FetchError, Request};
use super::url::{Url, encode, with_scheme};
use crate::known::Rules;
use crate::{Job, Source, SourceReader};

const STORAGE: &str = "https://storage.googleapis.com";
/// The pause before each retry.
const BACKOFF_MS: [u32; 3] = [500, 1000, 2000];
/// How often a download is looked at.
const TICK_MS: u32 = 500;
/// A body that drips more slowly than this between two signs of life would never end.
const SIGN_OF_LIFE_BYTES: usize = 256;
const MAX_DOCUMENT_BYTES: usize = 16 << 20;
/// A page holds up to 1,000 names.
const MAX_PAGES: usize = 200;
const LISTING_FIELDS: &str = "items(name,size,contentEncoding),prefixes,nextPageToken";

/// Moves bytes, and decides nothing. It sends no credentials.
#[expect(async_fn_in_trait, reason = "every caller polls on one thread")]
pub trait Transport {
    /// Hands the body to `sink` as it comes, and stops early, with `Ok`, once `sink` returns false.
    async fn get(&self, request: &Request<'_>, sink: &mut dyn FnMut(&[u8]) -> bool) -> Result<(), FetchError>;

    /// Reads the body into a source, telling the length of each chunk. One that has threads may do so on another.
    async fn read_source(
        &self,
        request: &Request<'_>,
        name: &str,
        rules: &Rules,
        on_bytes: &mut dyn FnMut(usize),
    ) -> Result<Source, FetchError> {
        let offer = |job| self.offer(job);
        let (mut reader, mut body) = (SourceReader::new(name).with_rules(rules).sharing(&offer), Body::default());
        let mut sink = |bytes: &[u8]| {
            reader.push(bytes);
            on_bytes(bytes.len());
            body.see(bytes, reader.wants_more())
        };
        self.get(request, &mut sink).await?;
        body.check(request)?;
        Ok(reader.finish().await)
    }

    /// Hands a job to another thread or worker, or gives it back if none is free.
    fn offer(&self, job: Job) -> Option<Job> {
        Some(job)
    }

    /// How many files of a run to read side by side.
    fn requests_at_once(&self) -> usize {
        4
    }

    /// The time, from any start, if bodies stream from a network. Only then does silence mean a stall.
    fn network_clock_ms(&self) -> Option<u64> {
        None
    }

    async fn sleep(&self, milliseconds: u32);
}

/// Takes one attempt at a download.
pub(super) trait Sink {
    /// Returns whether it wants more.
    fn push(&mut self, bytes: &[u8]) -> bool;
}

impl Sink for Vec<u8> {
    fn push(&mut self, bytes: &[u8]) -> bool {
        self.extend_from_slice(bytes);
        self.len() <= MAX_DOCUMENT_BYTES
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Listing {
    pub items: Vec<Object>,
    pub prefixes: Vec<String>,
    next_page_token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Object {
    pub name: String,
    pub size: Option<String>,
    pub content_encoding: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Children,
    Descendants,
}

pub struct Client<T> {
    transport: T,
    mirror: Option<String>,
    patience: Patience,
    stalls: Cell<usize>,
}

impl<T: Transport> Client<T> {
    /// `storage_endpoint` replaces Google's. A bare `host:port` means http, as for `STORAGE_EMULATOR_HOST`.
    pub fn new(transport: T, storage_endpoint: Option<&str>) -> Result<Self, Failure> {
        let endpoint = storage_endpoint.map(str::trim).filter(|text| !text.is_empty());
        let mirror =
            endpoint.map(|text| with_scheme(text.trim_end_matches('/').trim_end_matches("/storage/v1"), "http"));
        if mirror.as_ref().is_some_and(|text| !Url::parse(text).is_some_and(|url| url.is_http())) {
            let advice = "Give an address such as https://mirror.example.com, or none for Google Cloud Storage.";
            return Err(Failure::new(FailureKind::BadLink, "The storage endpoint is not an http(s) address.", advice));
        }
        Ok(Self {
            transport,
            mirror: mirror.filter(|mirror| mirror != STORAGE),
            patience: Patience::default(),
            stalls: Cell::new(0),
        })
    }

    pub fn transport(&self) -> &T {
        &self.transport
    }

    /// How many attempts have stalled so far.
    pub(super) fn stalls(&self) -> usize {
        self.stalls.get()
    }

    pub(super) fn uses_mirror(&self) -> bool {
        self.mirror.is_some()
    }

    fn objects_url(&self, bucket: &str) -> String {
        format!("{}/storage/v1/b/{}/o", self.mirror.as_deref().unwrap_or(STORAGE), encode(bucket))
    }

    pub(super) fn media_url(&self, object: &Location) -> String {
        format!("{}/{}?alt=media", self.objects_url(&object.bucket), encode(&object.path))
    }

    /// Each attempt gets a new sink, so a half-read body never counts.
    pub(super) async fn download<S: Sink>(
        &self,
        request: &Request<'_>,
        new_sink: impl Fn() -> S,
    ) -> Result<S, FetchError> {
        let attempt = async |on_bytes: &dyn Fn(usize)| {
            let (mut sink, mut body) = (new_sink(), Body::default());
            let mut take = |bytes: &[u8]| {
                on_bytes(bytes.len());
                body.see(bytes, sink.push(bytes))
            };
            self.transport.get(request, &mut take).await?;
            body.check(request).map(|()| sink)
        };
        self.retrying(attempt, &|| ()).await
    }

    /// An attempt tells how many bytes it receives, which shows that it has not stalled.
    pub(super) async fn retrying<R>(
        &self,
        attempt: impl AsyncFn(&dyn Fn(usize)) -> Result<R, FetchError>,
        on_retry: &dyn Fn(),
    ) -> Result<R, FetchError> {
        let mut backoff = BACKOFF_MS.into_iter();
        loop {
            let (received, silent_ms) = (Cell::new(0), Cell::new(0));
            let on_bytes = |count: usize| received.update(|bytes: usize| bytes.saturating_add(count));
            let error = match select(pin!(attempt(&on_bytes)), pin!(self.stall(&received, &silent_ms))).await {
                Either::Left((Ok(result), _)) => return Ok(result),
                Either::Left((Err(error), _)) | Either::Right((error, _)) => error,
            };
            let pause = self.pause_after(&error, silent_ms.get(), backoff.next()).ok_or(error)?;
            on_retry();
            self.transport.sleep(pause).await;
        }
    }

    /// Ends once a download has been silent for too long. It counts ticks, as time that this thread spends on parsing
    /// is not the server's silence.
    async fn stall(&self, received: &Cell<usize>, silent_ms: &Cell<u64>) -> FetchError {
        while let Some(now_ms) = self.transport.network_clock_ms() {
            if silent_ms.get() >= self.patience.longest_silence_ms(now_ms) {
                self.stalls.update(|count| count + 1);
                return FetchError::Stalled { seconds: silent_ms.get() / 1000 };
            }
            self.transport.sleep(TICK_MS).await;
            silent_ms.update(|ms| ms + u64::from(TICK_MS));
            if received.get() >= SIGN_OF_LIFE_BYTES {
                received.set(0);
                silent_ms.set(0);
            }
        }
        std::future::pending().await
    }

    /// None if the request is not to be made again.
    fn pause_after(&self, error: &FetchError, silent_ms: u64, backoff_ms: Option<u32>) -> Option<u32> {
        let now_ms = self.transport.network_clock_ms().unwrap_or(0);
        error.is_transient().then(|| self.patience.lose(now_ms.saturating_sub(silent_ms), now_ms))?;
        let pause_ms = match error {
            FetchError::Busy { seconds, .. } => backoff_ms?.max(seconds.saturating_mul(1000)),
            FetchError::Stalled { .. } if !self.patience.allows_another_stall(now_ms) => return None,
            _ => backoff_ms?,
        };
        let is_allowed = self.patience.allows_pause(now_ms, pause_ms.into());
        is_allowed.then(|| self.patience.lose(now_ms, now_ms + u64::from(pause_ms))).map(|()| pause_ms)
    }

    pub(super) async fn text(&self, url: &str, artifact: Option<&str>) -> Result<String, FetchError> {
        let bytes = self.download(&Request::new(url, artifact), Vec::new).await?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Lists a folder, with names relative to it. One that holds nothing was not found.
    pub(super) async fn list(&self, subject: &str, folder: &Location, reach: Reach) -> Result<Listing, Failure> {
        let prefix = format!("{}/", folder.path);
        let delimiter = if reach == Reach::Children { "&delimiter=%2F" } else { "" };
        let objects = self.objects_url(&folder.bucket);
        let first_page = format!("{objects}?prefix={}{delimiter}&fields={}", encode(&prefix), encode(LISTING_FIELDS));
        let failure = |error| Failure::in_storage(subject, folder, &error);
        let relative = |name: &str| name.strip_prefix(&prefix).filter(|name| !name.is_empty()).map(String::from);

        let (mut listing, mut url) = (Listing::default(), first_page.clone());
        for _ in 0..MAX_PAGES {
            let text = self.text(&url, None).await.map_err(failure)?;
            let page: Listing = serde_json::from_str(&text).map_err(|_| Failure::unexpected("a storage listing"))?;
            let files = page.items.into_iter().filter(|item| !item.name.ends_with('/'));
            listing.items.extend(files.filter_map(|item| Some(Object { name: relative(&item.name)?, ..item })));
            listing.prefixes.extend(page.prefixes.iter().filter_map(|name| relative(name.trim_end_matches('/'))));
            match page.next_page_token.filter(|token| !token.is_empty()) {
                Some(token) => url = format!("{first_page}&pageToken={}", encode(&token)),
                None if listing.items.is_empty() && listing.prefixes.is_empty() => {
                    return Err(failure(FetchError::Status(404)));
                }
                None => return Ok(listing),
            }
        }
        let message = format!("{subject} has more than {MAX_PAGES} pages of files, which is the limit.");
        Err(Failure::new(FailureKind::Unavailable, message, "Download the files that matter and analyse those."))
    }
}

/// Tries a retired bucket's successor too. If that fails as well, the first failure is the one that explains.
pub(super) async fn or_successor<R>(
    location: &Location,
    attempt: impl AsyncFn(&Location) -> Result<R, Failure>,
) -> Result<R, Failure> {
    match (attempt(location).await, location.successor()) {
        (Err(failure), Some(successor)) if matches!(failure.kind, FailureKind::NeedsLogin | FailureKind::NotFound) => {
            attempt(&successor).await.map_err(|_| failure)
        }
        (result, _) => result,
    }
}
