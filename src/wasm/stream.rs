//! Bytes between JavaScript's memory and the core's.

use std::pin::pin;

use futures_util::future::{Either, select};
use gloo::timers::future::TimeoutFuture;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStream, ReadableStreamDefaultReader, ReadableStreamReadResult};

/// How much is in WASM memory at once. It fits the processor's cache, and bounds what one piece of gzip can expand to.
const PIECE_BYTES: u32 = 128 << 10;
/// Above the 90 s after which Deck's own route gives up.
const PATIENCE_SECONDS: u32 = 100;

pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> bool;

/// Feeds a Blob to the sink for as long as that wants more.
pub async fn read_blob(blob: &Blob, sink: Sink<'_>) -> Result<(), JsValue> {
    read_stream(&blob.stream(), sink, &mut |_| ()).await
}

/// Feeds a stream to the sink for as long as that wants more, showing each chunk to `keep` first.
pub async fn read_stream(
    stream: &ReadableStream,
    sink: Sink<'_>,
    keep: &mut dyn FnMut(&Uint8Array),
) -> Result<(), JsValue> {
    let reader = ReadableStreamDefaultReader::new(stream)?;
    let mut piece = Vec::new();
    loop {
        let result: ReadableStreamReadResult = patiently(JsFuture::from(reader.read())).await?.unchecked_into();
        if result.get_done() == Some(true) {
            return Ok(());
        }
        let chunk: Uint8Array = result.get_value().unchecked_into();
        keep(&chunk);
        if !feed(&chunk, &mut piece, sink) {
            return Ok(());
        }
    }
}

fn feed(chunk: &Uint8Array, piece: &mut Vec<u8>, sink: Sink) -> bool {
    (0..chunk.length()).step_by(PIECE_BYTES as usize).all(|start| {
        let part = chunk.subarray(start, start + PIECE_BYTES);
        piece.resize(part.length() as usize, 0);
        part.copy_to(piece);
        sink(piece)
    })
}

pub fn blob_of(text: &str) -> Blob {
    join(&Array::of1(&Uint8Array::from(text.as_bytes())))
}

/// One Blob of byte arrays and Blobs.
pub fn join(parts: &Array) -> Blob {
    Blob::new_with_u8_array_sequence(parts).expect_throw("bytes make a Blob")
}

/// Gives up on a silent peer, which a browser never does by itself.
pub async fn patiently<T>(answer: impl Future<Output = Result<T, JsValue>>) -> Result<T, JsValue> {
    match select(pin!(answer), TimeoutFuture::new(PATIENCE_SECONDS * 1000)).await {
        Either::Left((answer, _)) => answer,
        Either::Right(_) => Err(JsError::new(&format!("nothing came for {PATIENCE_SECONDS} s")).into()),
    }
}
