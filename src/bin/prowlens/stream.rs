//! Reads one file or pipe into a source.

use std::io::{self, Read};

use prowlens::known::Rules;
use prowlens::{Source, SourceReader};

use crate::helpers;

/// Small enough to stay in the processor's cache between reading and parsing.
const CHUNK_BYTES: usize = 256 << 10;

pub type Stream = Box<dyn Read + Send>;

/// `on_bytes` is told the length of each chunk.
pub fn read(stream: impl Read, name: &str, rules: &Rules, on_bytes: &dyn Fn(usize)) -> io::Result<Source> {
    let mut reader = SourceReader::new(name).with_rules(rules).sharing(&helpers::offer);
    pump(stream, &mut |bytes| {
        reader.push(bytes);
        on_bytes(bytes.len());
        reader.wants_more()
    })?;
    Ok(futures_executor::block_on(reader.finish()))
}

/// Feeds a stream to the sink for as long as that wants more.
pub fn pump(mut stream: impl Read, sink: &mut dyn FnMut(&[u8]) -> bool) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        match stream.read(&mut buffer) {
            Ok(length) if length == 0 || !sink(&buffer[..length]) => return Ok(()),
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
            _ => {}
        }
    }
}
