//! What to search for.

use regex::bytes::{Regex, RegexBuilder};

use super::ViewError;
use crate::report::schema;

const MAX_COMPILED_BYTES: usize = 1 << 20;
const QUOTE_WORDS: usize = 24;
/// What a quote may have lost or changed: escapes, a wrapper's time stamps, punctuation and white space.
const BETWEEN_WORDS: &str = r"(?:\\[nrt]|\\u[0-9a-f]{4}|\[[0-9:.TZ-]+\]|[^0-9A-Za-z])+";

schema! {
    pub struct Query {
        pub pattern: String,
        pub regex: bool,
        /// Only ASCII letters have cases here.
        pub case_sensitive: bool,
    }
}

impl Query {
    pub(super) fn compile(&self) -> Result<Regex, ViewError> {
        let pattern = if self.regex { self.pattern.clone() } else { regex::escape(&self.pattern) };
        RegexBuilder::new(&pattern)
            .unicode(false)
            .multi_line(true)
            .case_insensitive(!self.case_sensitive)
            .size_limit(MAX_COMPILED_BYTES)
            .build()
            .map_err(|error| {
                // The lines before the last draw the pattern with a caret under it.
                let error = error.to_string();
                ViewError::BadPattern(error.lines().last().unwrap_or_default().trim_start_matches("error: ").into())
            })
    }
}

/// Finds a quote by its first words.
pub(super) fn for_quote(quote: &str) -> Option<Regex> {
    let quote = quick_xml::escape::unescape(quote).unwrap_or(quote.into());
    let words = quote.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(QUOTE_WORDS);
    let pattern = words.collect::<Vec<_>>().join(BETWEEN_WORDS);
    if pattern.is_empty() { None } else { Query { pattern, regex: true, case_sensitive: true }.compile().ok() }
}
