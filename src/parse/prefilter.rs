//! Finds hundreds of phrases at once, so that a dull line costs almost nothing.
//!
//! It hashes five bytes at every fourth place. Any eight bytes hold one such sample whole, so each phrase is entered
//! by the four samples of a stretch of eight. This needs no SIMD, which many-literal searchers lack in WASM.

use std::ops::Range;

const SAMPLE_BYTES: usize = 5;
const STRIDE: usize = 4;
const STRETCH_BYTES: usize = SAMPLE_BYTES + STRIDE - 1;
const TABLE_BITS: u32 = 17;

/// Words that fill real logs. A stretch that shares samples with them would be looked at too often.
const COMMON: &str = r#"time="20 level=info msg="operator status: processing event" namespace/openshift-cluster-version
 condition/Progressing Degraded Available reason/ status/True status/False container/ kubernetes.io machine-config
 controller-manager apiserver deployment/ the node is not ready for [sig-network] [Suite:openshift/conformance/parallel]
 should be interval currentCondition.Type checking failed error upgrade "message": "reason": Timestamp         "#;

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
    /// In order of hash.
    hashes: Vec<u32>,
    entries: Vec<Entry>,
}

impl Prefilter {
    /// Takes the phrases of each owner in turn. Each phrase has at least eight bytes.
    pub fn new(owners: impl Iterator<Item = &'static [&'static str]>) -> Self {
        let phrases = owners.enumerate().flat_map(|(owner, phrases)| phrases.iter().map(move |phrase| (phrase, owner)));
        let common: rustc_hash::FxHashSet<&[u8]> = COMMON.as_bytes().windows(SAMPLE_BYTES).collect();
        let mut entries = Vec::new();
        for (phrase, owner) in phrases {
            let phrase = phrase.as_bytes();
            for stretch_at in stretches(phrase, |sample| common.contains(sample)) {
                let stretch = word_at(phrase, stretch_at);
                entries.extend((0..STRIDE).map(|lead| Entry { phrase, owner, stretch_at, stretch, lead }));
            }
        }
        let hash_of = |entry: &Entry| hash(entry.stretch >> (8 * entry.lead));
        entries.sort_by_key(hash_of);
        let hashes: Vec<u32> = entries.iter().map(hash_of).collect();
        let mut present = Box::new([0; _]);
        for hash in &hashes {
            present[*hash as usize / 8] |= 1 << (hash % 8);
        }
        Self { present, hashes, entries }
    }

    /// Adds the hits whose stretch starts in `range`, in no order and perhaps twice.
    pub fn search(&self, text: &[u8], range: Range<usize>, hits: &mut Vec<Hit>) {
        const BATCH: usize = 8 * STRIDE;
        let end = (range.end + STRIDE - 1).min(text.len());
        let mut at = range.start;
        while let Some(batch) = text[at.min(end)..].first_chunk::<{ BATCH + 8 }>().filter(|_| at + BATCH <= end) {
            let mut found = 0_u32;
            for sample in 0..BATCH / STRIDE {
                found |= self.presence(hash(word_at(batch, sample * STRIDE))) << sample;
            }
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
            hits.extend(range.clone().filter_map(|at| entry.hit_at(text, at)));
        }
    }

    fn presence(&self, hash: u32) -> u32 {
        u32::from(self.present[hash as usize / 8] >> (hash % 8)) & 1
    }

    fn verify(&self, text: &[u8], at: usize, range: &Range<usize>, hits: &mut Vec<Hit>) {
        let hash = hash(word_at(text, at));
        let first = self.hashes.partition_point(|&other| other < hash);
        for (_, entry) in
            self.hashes[first..].iter().zip(&self.entries[first..]).take_while(|(other, _)| **other == hash)
        {
            let stretch_start = at.checked_sub(entry.lead).filter(|start| range.contains(start));
            hits.extend(stretch_start.and_then(|start| entry.hit_at(text, start)));
        }
    }
}

impl Entry {
    fn hit_at(&self, text: &[u8], stretch_start: usize) -> Option<Hit> {
        if word_at(text, stretch_start) != self.stretch {
            return None;
        }
        let stretch_end = stretch_start + STRETCH_BYTES;
        let (head, tail) = (&self.phrase[..self.stretch_at], &self.phrase[self.stretch_at + STRETCH_BYTES..]);
        let start = stretch_start - spelled(head.iter().rev(), text[..stretch_start].iter().rev())?;
        let end = stretch_end + spelled(tail.iter(), text[stretch_end..].iter())?;
        Some(Hit { start, owner: self.owner, end })
    }
}

/// How many bytes of the text spell the phrase, where a space may have become a wrapped line.
fn spelled<'a>(phrase: impl Iterator<Item = &'a u8>, text: impl Iterator<Item = &'a u8>) -> Option<usize> {
    let mut text = text.take(400).peekable();
    let mut length = 0;
    for wanted in phrase {
        let before = length;
        if *wanted == b' ' {
            length += std::iter::from_fn(|| text.next_if(|byte| byte.is_ascii_whitespace())).count();
        } else if text.next() == Some(wanted) {
            length += 1;
        }
        if length == before {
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
#[inline]
fn word_at(text: &[u8], at: usize) -> u64 {
    let rest = text.get(at..).unwrap_or_default();
    match rest.first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Of the word's first five bytes, which are all that the shifted multiplier leaves of it.
#[inline]
fn hash(word: u64) -> u32 {
    (word.wrapping_mul(0x9E37_79B9_7F << (64 - 8 * SAMPLE_BYTES)) >> (64 - TABLE_BITS)) as u32
}
