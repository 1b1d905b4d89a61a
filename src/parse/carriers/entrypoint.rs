//! The line with which Prow's entrypoint reports a failed container. What stands above it is that container's error.

use std::ops::Range;

use crate::facts::JobFact;
use crate::parse::page::Page;
use crate::parse::text;

pub fn read(page: &mut Page, brace: &Range<usize>) -> Option<usize> {
    page.text[brace.start..].strip_prefix(r#"{"component":"entrypoint","error":"wrapped process failed"#)?;
    let line = text::line_around(page.text, brace.start, 600);
    let has_words = |line: &Range<usize>| {
        let words = page.text[line.clone()].trim_start();
        !words.starts_with(['+', '{']) && words.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word.len() > 2)
    };
    let above = text::lines_before(page.text, line.start, 600).take(6).find(has_words);
    page.state(JobFact::LastWords, above.unwrap_or(line));
    None
}
