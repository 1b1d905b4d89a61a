//! Where the credentials in a text are.
//!
//! Exports [`mask`] them. A secret is mostly known by what stands around it, so whatever cuts or rewords log text
//! passes the result through [`excerpt`].

mod echoes;
mod encoded;
mod keys;
mod labelled;
mod looks;
mod shapes;

use std::ops::Range;

pub use echoes::Echoes;

use crate::parse::text;

pub const MASK: &str = "****";
/// How far from a secret its label may be, as a Secret's kind is from its values.
const REACH: usize = 1 << 10;

pub type Span = Range<usize>;

/// In order and apart. Each kind is looked for by itself, so that no match can swallow another.
pub fn spans(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    if shapes::has_clue(text) {
        labelled::find(text, &mut spans);
        shapes::find(text, &mut spans);
    }
    encoded::find(text, &mut spans);
    spans.iter_mut().for_each(|span| span.end = encoded::end_of_wrapped(text, span));
    spans.retain(|span| !looks::is_placeholder(&text[span.clone()]));
    joined(spans)
}

fn joined(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    spans
}

pub fn mask(text: &str) -> String {
    hide(text, spans(text))
}

pub fn hide(text: &str, spans: Vec<Span>) -> String {
    let (mut hidden, mut copied) = (String::new(), 0);
    for span in joined(spans) {
        hidden.extend([&text[copied..span.start], MASK]);
        copied = span.end;
    }
    hidden + &text[copied..]
}

/// `part` was made from `whole`, by cutting or in any other way. What it has of a secret, and no longer shows to be
/// one, is hidden for good. A secret that keeps its label is left to the export, which may show it.
pub fn excerpt(whole: &str, part: String) -> String {
    without_lost(whole, &spans(whole), part)
}

/// Likewise for several parts of one text.
pub fn excerpts<const N: usize>(whole: &str, parts: [String; N]) -> [String; N] {
    let secrets = spans(whole);
    parts.map(|part| without_lost(whole, &secrets, part))
}

fn without_lost(whole: &str, secrets: &[Span], part: String) -> String {
    if secrets.is_empty() {
        return part;
    }
    let known = spans(&part);
    let mut lost = Echoes::of(secrets.iter().map(|span| &whole[span.clone()])).in_excerpt(&part);
    lost.retain(|piece| !known.iter().any(|span| span.start <= piece.start && piece.end <= span.end));
    let torn =
        known.into_iter().filter(|span| lost.iter().any(|piece| piece.start < span.end && span.start < piece.end));
    let torn: Vec<_> = torn.collect();
    hide(&part, [lost, torn].concat())
}

/// Whether the words just before a place may label a secret after it. It is quick, for places that are many.
pub fn may_follow_label(whole: &str, at: usize) -> bool {
    shapes::has_clue(text::before(whole, at, 40))
}

/// As much of a long text as can tell whether a range of it holds a secret.
pub fn surroundings<'t>(whole: &'t str, range: &Span) -> &'t str {
    let start = range.start - text::before(whole, range.start, REACH).len();
    text::after(whole, start, range.end - start + REACH / 4)
}
