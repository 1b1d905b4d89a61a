//! Bytes between JavaScript's memory and the core's.

use js_sys::{Array, Date, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, MessageChannel, ReadableStream, ReadableStreamByobReader, ReadableStreamDefaultReader,
    ReadableStreamReadResult,
};

/// How much is in WASM memory at once. It fits the processor's cache, and bounds what one piece of gzip can expand to.
const PIECE_BYTES: u32 = 128 << 10;
const BUFFER_BYTES: f64 = 512.0 * 1024.0;
/// How much stays on the JavaScript heap before it moves to a Blob, which a browser can page to disk.
const LOOSE_BYTES: u32 = 8 << 20;
const TURN_MS: f64 = 8.0;

pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> bool;

/// Feeds a Blob to the sink for as long as that wants more.
pub async fn read_blob(blob: &Blob, sink: Sink<'_>) -> Result<(), JsValue> {
    // Chromium's own word for this is "network error".
    let why = "it has changed or moved since it was chosen, or may not be opened";
    feed_blob(blob, sink).await.map_err(|_| JsError::new(why).into())
}

/// Reading into one buffer again and again saves the browser an allocation a chunk, which is a good part of the whole
/// analysis. Not every browser has such a reader.
async fn feed_blob(blob: &Blob, sink: Sink<'_>) -> Result<(), JsValue> {
    let stream = blob.stream();
    let Ok(reader) = ReadableStreamByobReader::new(&stream) else {
        return read_stream(&stream, sink, &mut |_| ()).await;
    };
    let mut feeder = Feeder::new(sink);
    let mut unread = blob.size();
    let mut buffer = Uint8Array::new_with_length(unread.min(BUFFER_BYTES) as u32);
    while unread > 0.0 {
        let Some(chunk) = chunk_of(JsFuture::from(reader.read_with_array_buffer_view(&buffer)).await?) else { break };
        unread -= f64::from(chunk.length());
        buffer = Uint8Array::new(&chunk.buffer());
        if !feeder.feed(&chunk).await {
            break;
        }
    }
    Ok(())
}

/// Feeds a stream to the sink for as long as that wants more, showing each chunk to `keep` first.
pub async fn read_stream(
    stream: &ReadableStream,
    sink: Sink<'_>,
    keep: &mut dyn FnMut(&Uint8Array),
) -> Result<(), JsValue> {
    let reader = ReadableStreamDefaultReader::new(stream)?;
    let mut feeder = Feeder::new(sink);
    while let Some(chunk) = chunk_of(JsFuture::from(reader.read()).await?) {
        keep(&chunk);
        if !feeder.feed(&chunk).await {
            break;
        }
    }
    Ok(())
}

fn chunk_of(result: JsValue) -> Option<Uint8Array> {
    let result: ReadableStreamReadResult = result.unchecked_into();
    (result.get_done() != Some(true)).then(|| result.get_value().unchecked_into())
}

struct Feeder<'a> {
    sink: Sink<'a>,
    piece: Vec<u8>,
    last_pause_ms: f64,
}

impl<'a> Feeder<'a> {
    fn new(sink: Sink<'a>) -> Self {
        Self { sink, piece: Vec::new(), last_pause_ms: Date::now() }
    }

    /// Returns whether the sink wants more.
    async fn feed(&mut self, chunk: &Uint8Array) -> bool {
        for start in (0..chunk.length()).step_by(PIECE_BYTES as usize) {
            let part = chunk.subarray(start, start.saturating_add(PIECE_BYTES));
            self.piece.resize(part.length() as usize, 0);
            part.copy_to(&mut self.piece);
            if !(self.sink)(&self.piece) {
                return false;
            }
            // A stream that is always ready would leave the thread no turn for helpers, progress or cancelling.
            if Date::now() - self.last_pause_ms > TURN_MS {
                take_turn().await;
                self.last_pause_ms = Date::now();
            }
        }
        true
    }
}

/// Lets the thread's other tasks run. A timer would idle for 4 ms each time.
async fn take_turn() {
    let Ok(channel) = MessageChannel::new() else { return };
    let heard = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        JsFuture::from(heard).await.ok();
    }
    channel.port1().close();
}

pub fn blob_of(text: &str) -> Blob {
    join(&Array::of1(&Uint8Array::from(text.as_bytes())))
}

/// One Blob of byte arrays and Blobs.
fn join(parts: &Array) -> Blob {
    Blob::new_with_u8_array_sequence(parts).expect_throw("bytes make a Blob")
}

#[derive(Default)]
pub struct BlobWriter {
    parts: Array,
    loose_bytes: u32,
}

impl BlobWriter {
    pub fn finish(self) -> Blob {
        join(&self.parts)
    }

    pub fn push(&mut self, chunk: &Uint8Array) {
        self.parts.push(chunk);
        self.loose_bytes += chunk.length();
        if self.loose_bytes > LOOSE_BYTES {
            *self = Self { parts: Array::of1(&join(&self.parts)), loose_bytes: 0 };
        }
    }
}
