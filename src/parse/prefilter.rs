//! Finds hundreds of phrases at once, so that a dull line costs almost nothing.
//!
//! It hashes five bytes at every fourth place. Any eight bytes hold one such sample whole, so each phrase is entered
//! by the four samples of a stretch of eight. This needs no SIMD, which many-literal searchers lack in WASM.

use std::ops::Range;

const SAMPLE_BYTES: usize = 5;
const STRIDE: usize = 4;
const STRETCH_BYTES: usize = SAMPLE_BYTES + STRIDE - 1;
const TABLE_BITS: u32 = 17;
const BUCKET_BITS: u32 = 12;

/// Words that fill real logs. A stretch that shares samples with them would be looked at too often.
const COMMON: &str = r#"time="20 level=info msg="operator status: processing event" namespace/openshift-cluster-version
 condition/Progressing Degraded Available reason/ status/True status/False container/ kubernetes.io machine-config
 controller-manager apiserver deployment/ the node is not ready for [sig-network] [Suite:openshift/conformance/parallel]
 should be interval currentCondition.Type checking failed error upgrade "message": "reason": Timestamp         "
 Operator alertstate/pending Pending monitoring Monitor Namespace started: waiting running connect openshift.io/ Version"#;

/// One place where one owner's phrase stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit {
    pub start: usize,
    pub owner: usize,
    pub end: usize,
}

struct Entry {
    phrase: &'static [u8],
    owner: usize,
    stretch_at: usize,
    /// The stretch's bytes as one word.
    stretch: u64,
    /// Where in the stretch this entry's sample starts.
    lead: usize,
}

pub struct Prefilter {
    /// One bit for each hash, small enough to stay in the nearest cache.
    present: Box<[u8; 1 << (TABLE_BITS - 3)]>,
    /// Where the entries start whose hashes begin with each run of bits.
    buckets: Vec<u16>,
    entries: Vec<Entry>,
}

/// Whether a line may have been wrapped in the middle of a phrase. Allowing for that makes the search slower.
#[derive(Clone, Copy, PartialEq)]
pub enum Lines {
    Wrapped,
    Whole,
}

impl Prefilter {
    /// Takes the phrases of each owner in turn. Each phrase has at least eight bytes.
    pub fn new(owners: impl Iterator<Item = &'static [&'static str]>, lines: Lines) -> Self {
        let common: rustc_hash::FxHashSet<&[u8]> = COMMON.as_bytes().windows(SAMPLE_BYTES).collect();
        let mut entries = Vec::new();
        for (owner, phrases) in owners.enumerate() {
            for phrase in phrases.iter().map(|phrase| phrase.as_bytes()) {
                let wanted = if lines == Lines::Wrapped { 2 } else { 1 };
                for stretch_at in stretches(phrase, |sample| common.contains(sample)).take(wanted) {
                    let stretch = word_at(phrase, stretch_at);
                    entries.extend((0..STRIDE).map(|lead| Entry { phrase, owner, stretch_at, stretch, lead }));
                }
            }
        }
        let hash_of = |entry: &Entry| hash(entry.stretch >> (8 * entry.lead));
        entries.sort_by_key(hash_of);
        let mut present = Box::new([0; _]);
        for hash in entries.iter().map(hash_of) {
            present[hash as usize / 8] |= 1 << (hash % 8);
        }
        let start_of = |wanted| entries.partition_point(|entry| bucket(hash_of(entry)) < wanted) as u16;
        Self { present, buckets: (0..=1 << BUCKET_BITS).map(start_of).collect(), entries }
    }

    /// Adds the hits whose stretch starts in `range`, in no order and perhaps twice.
    pub fn search(&self, text: &[u8], range: Range<usize>, hits: &mut Vec<Hit>) {
        const BATCH: usize = 8 * STRIDE;
        let end = (range.end + STRIDE - 1).min(text.len());
        let mut at = range.start;
        while let Some(batch) = text[at.min(end)..].first_chunk::<{ BATCH + 8 }>().filter(|_| at + BATCH <= end) {
            // Written out, so that it is unrolled in a build for size too.
            let bit = |sample| self.presence(batch, sample);
            let mut found = bit(0) | bit(1) | bit(2) | bit(3) | bit(4) | bit(5) | bit(6) | bit(7);
            while found != 0 {
                self.verify(text, at + found.trailing_zeros() as usize * STRIDE, &range, hits);
                found &= found - 1;
            }
            at += BATCH;
        }
        for at in (at..end).step_by(STRIDE) {
            self.verify(text, at, &range, hits);
        }
    }

    /// Gives what `search` gives, by trying every phrase at every place.
    pub fn search_plainly(&self, text: &[u8], range: Range<usize>, hits: &mut Vec<Hit>) {
        for entry in self.entries.iter().filter(|entry| entry.lead == 0) {
            hits.extend(
                range.clone().filter(|&at| word_at(text, at) == entry.stretch).filter_map(|at| entry.hit_at(text, at)),
            );
        }
    }

    /// One bit, in the sample's own place, that tells whether any phrase has its hash.
    #[inline(always)]
    fn presence(&self, batch: &[u8], sample: usize) -> u32 {
        let hash = hash(word_at(batch, sample * STRIDE));
        (u32::from(self.present[hash as usize / 8] >> (hash % 8)) & 1) << sample
    }

    fn verify(&self, text: &[u8], at: usize, range: &Range<usize>, hits: &mut Vec<Hit>) {
        let bucket = bucket(hash(word_at(text, at)));
        for entry in &self.entries[self.buckets[bucket].into()..self.buckets[bucket + 1].into()] {
            let start = at.wrapping_sub(entry.lead);
            if word_at(text, start) == entry.stretch && range.contains(&start) {
                hits.extend(entry.hit_at(text, start));
            }
        }
    }
}

impl Entry {
    /// Given that its stretch stands there.
    fn hit_at(&self, text: &[u8], stretch_start: usize) -> Option<Hit> {
        let stretch_end = stretch_start + STRETCH_BYTES;
        let (head, tail) = (&self.phrase[..self.stretch_at], &self.phrase[self.stretch_at + STRETCH_BYTES..]);
        let is_space = |at: usize| self.phrase[self.stretch_at + at] == b' ';
        let start = stretch_start - spelled(head.iter().rev(), text[..stretch_start].iter().rev(), is_space(0))?;
        let end = stretch_end + spelled(tail.iter(), text[stretch_end..].iter(), is_space(STRETCH_BYTES - 1))?;
        Some(Hit { start, owner: self.owner, end })
    }
}

/// How many bytes of the text spell the phrase, where a space may have become a wrapped line.
fn spelled<'a>(
    phrase: impl Iterator<Item = &'a u8>,
    text: impl Iterator<Item = &'a u8>,
    mut after_space: bool,
) -> Option<usize> {
    let mut length = 0;

    let mut text = text.take(400);
    for &wanted in phrase {
        let mut byte = *text.next()?;
        length += 1;
        while after_space && wanted != b' ' && byte.is_ascii_whitespace() {
            byte = *text.next()?;
            length += 1;
        }
        after_space = wanted == b' ';
        if byte != wanted && !(after_space && byte.is_ascii_whitespace()) {
            return None;
        }
    }
    Some(length)
}

/// The phrase's rarest stretch and, if a wrapped line could break that, another which the same wrap would not.
fn stretches(phrase: &[u8], is_common: impl Fn(&[u8]) -> bool) -> impl Iterator<Item = usize> {
    let spaces = |at: usize| (at..at + STRETCH_BYTES).filter(|&index| phrase[index] == b' ');
    let cost = |&at: &usize| {
        let common = phrase[at..at + STRETCH_BYTES].windows(SAMPLE_BYTES).filter(|sample| is_common(sample)).count();
        (common, spaces(at).count())
    };
    let places = 0..=phrase.len() - STRETCH_BYTES;
    let best = places.clone().min_by_key(cost).unwrap_or(0);
    let shares_no_space = |&at: &usize| spaces(at).all(|space| !spaces(best).any(|other| other == space));
    let spare = spaces(best).next().and_then(|_| places.filter(shares_no_space).min_by_key(cost));
    [Some(best), spare].into_iter().flatten()
}

/// Eight bytes as one word, or zero-padded at the end of the text.
#[inline(always)]
fn word_at(text: &[u8], at: usize) -> u64 {
    let rest = text.get(at..).unwrap_or_default();
    match rest.first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Of the word's first five bytes, which are all that the shifted multiplier leaves of it.
#[inline(always)]
fn hash(word: u64) -> u32 {
    (word.wrapping_mul(0x9E_3779_B97F << (64 - 8 * SAMPLE_BYTES)) >> (64 - TABLE_BITS)) as u32
}

fn bucket(hash: u32) -> usize {
    (hash >> (TABLE_BITS - BUCKET_BITS)) as usize
}
