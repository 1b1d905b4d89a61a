//! Standard output and standard error.

use std::io::{self, Write};

use prowlens::export::words::one_line;
use prowlens::export::{Secrets, masked};
use prowlens::prow::Failure;

use crate::text::{BAD, NOTABLE};

/// Why the command cannot go on, and what to do about it.
pub struct Error {
    message: String,
    advice: String,
}

impl Error {
    pub fn new(message: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { message: message.into(), advice: advice.into() }
    }

    pub fn print(&self) {
        let advice = if self.advice.is_empty() { String::new() } else { format!("{}\n", safe(&self.advice)) };
        write!(anstream::stderr(), "{BAD}error:{BAD:#} {}\n{advice}", safe(&self.message)).ok();
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::new(failure.message, failure.advice)
    }
}

/// Whether anything still reads standard output.
#[derive(PartialEq)]
pub enum Reader {
    Present,
    Gone,
}

/// Drops the colours unless a terminal wants them.
pub fn styled(text: &str) -> Result<Reader, Error> {
    write(anstream::stdout(), text)
}

pub fn data(text: &str) -> Result<Reader, Error> {
    write(io::stdout(), text)
}

pub fn pieces(pieces: impl Iterator<Item = String>) -> Result<Reader, Error> {
    for piece in pieces {
        if data(&piece)? == Reader::Gone {
            return Ok(Reader::Gone);
        }
    }
    Ok(Reader::Present)
}

pub fn note(text: &str) {
    writeln!(anstream::stderr(), "{NOTABLE}note:{NOTABLE:#} {}", safe(text)).ok();
}

fn write(mut stream: impl Write, text: &str) -> Result<Reader, Error> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Ok(()) => Ok(Reader::Present),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Reader::Gone),
        Err(error) => Err(Error::new(format!("The output could not be written: {error}."), "")),
    }
}

/// Messages quote the inputs, which can hold anything.
fn safe(text: &str) -> String {
    one_line(&masked(&text.to_string(), Secrets::Masked))
}
