//! Finds hundreds of phrases at once, so that a dull line costs almost nothing.
//!
//! Each phrase is entered by one stretch of eight bytes. The text is sampled, five bytes at every fourth place, and any
//! eight bytes hold one such sample whole. This needs no SIMD, which many-literal searchers lack in WASM.

use std::ops::Range;

use memchr::arch::all::is_prefix;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

const SAMPLE_BYTES: usize = 5;
const STRIDE: usize = 4;
pub const STRETCH_BYTES: usize = SAMPLE_BYTES + STRIDE - 1;
/// Places that are sifted at once, a bit each.
const BATCH: usize = u64::BITS as usize;
const HASH_BITS: u32 = 15;
/// How far into a phrase its stretch may start.
const LEAD_BYTES: usize = 24;
/// The most text that a wrapped phrase is taken to cover.
const WRAPPED_BYTES: usize = 400;

/// Words that fill real logs. A stretch that shares samples with them would be looked at too often.
const COMMON: &str = r#"time="20 level=info msg="operator status: processing event" namespace/openshift-cluster-version
 condition/Progressing Degraded Available reason/ status/True status/False container/ kubernetes.io machine-config
 controller-manager apiserver deployment/ the node is not ready for [sig-network] [Suite:openshift/conformance/parallel]
 should be interval currentCondition.Type checking failed error upgrade "message": "reason": Timestamp         "
 Operator alertstate/pending Pending monitoring Monitor Namespace started: waiting running connect openshift.io/ Version
 KubePodNotReady severity/warning severity=" with labels Release: connections monitorTest seconds condition came
 namespace: changed to Expected Installer resource testsuite skipping is not ready cluster upgrade precondition Failing
 credentials availability failed to create Upgradeable Operator Available for the cluster Starting finished"#;

/// What it costs a stretch that a sample of it is common, and that all of it is. Each is a bit of its own.
const COMMON_SAMPLE: u8 = 1;
const COMMON_STRETCH: u8 = 8;

/// One place where one owner's phrase stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    pub start: usize,
    pub owner: usize,
    pub end: usize,
}

/// How to look for the places worth parsing. Both ways find the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Search {
    #[default]
    Sampled,
    /// Looks at every place. Far slower, and there to check the sifting by.
    Exhaustive,
}

struct Entry {
    phrase: Box<[u8]>,
    owner: usize,
    stretch_at: usize,
}

type Table = [u8; 1 << HASH_BITS];

pub struct Prefilter {
    /// By a sample's hash, a bit for each of the four places, up to its own, at which a stretch may start.
    samples: Box<Table>,
    /// By a stretch's hash, one if there is such a stretch.
    stretches: Box<Table>,
    entries: FxHashMap<u64, Vec<Entry>>,
}

impl Prefilter {
    /// Takes the phrases of each owner in turn. Each phrase has at least eight bytes.
    pub fn new(owners: impl Iterator<Item = &'static [&'static str]>) -> Self {
        let owned = owners.enumerate().flat_map(|(owner, own)| own.iter().map(move |one| (owner, one.as_bytes())));
        Self::of_phrases(owned.collect())
    }

    /// Takes each phrase with its owner.
    pub fn of_phrases(phrases: Vec<(usize, &[u8])>) -> Self {
        let table = || Box::new([0; _]);
        let (mut common, mut prefilter): (Box<Table>, _) =
            (table(), Self { samples: table(), stretches: table(), entries: FxHashMap::default() });
        for word in (0..COMMON.len()).map(|at| word_at(COMMON.as_bytes(), at)) {
            common[sample_hash(word)] |= COMMON_SAMPLE;
            common[stretch_hash(word)] |= COMMON_STRETCH;
        }
        for (owner, phrase) in phrases {
            let samples = |stretch: u64| [0, 1, 2, 3].map(|lead| sample_hash(stretch >> (8 * lead)));
            let cost = |&at: &usize| {
                let stretch = word_at(phrase, at);
                let of_samples = samples(stretch).iter().map(|&hash| common[hash] & COMMON_SAMPLE).sum::<u8>();
                of_samples + (common[stretch_hash(stretch)] & COMMON_STRETCH)
            };
            let stretch_at = (0..LEAD_BYTES.min(phrase.len() - STRETCH_BYTES) + 1).min_by_key(cost).unwrap_or(0);
            let stretch = word_at(phrase, stretch_at);
            for (lead, hash) in samples(stretch).into_iter().enumerate() {
                prefilter.samples[hash] |= 1 << (STRIDE - 1 - lead);
            }
            prefilter.stretches[stretch_hash(stretch)] = 1;
            prefilter.entries.entry(stretch).or_default().push(Entry { phrase: phrase.into(), owner, stretch_at });
        }
        prefilter
    }

    /// Of the phrases that start in `range`. Before `wrapped_until`, a line may break within one.
    pub fn hits<'a>(&'a self, text: &'a [u8], range: Range<usize>, wrapped_until: usize, search: Search) -> Hits<'a> {
        let unsifted = range.start..text.len().min(range.end + LEAD_BYTES);
        Hits { prefilter: self, text, search, wrapped_until, unsifted, batch: (0, 0), found: Vec::new() }
    }

    #[inline(always)]
    fn sift_batch(&self, batch: &[u8; BATCH + STRETCH_BYTES]) -> u64 {
        // Written out, so that it is unrolled in a build for size too.
        macro_rules! sampled {
            ($($sample:literal)*) => {
                $(u64::from(self.samples[sample_hash(word_at(batch, $sample * STRIDE + STRIDE - 1))]) << ($sample * STRIDE))|*
            };
        }
        let (mut places, mut kept) = (sampled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15), 0);
        while places != 0 {
            let place = places.trailing_zeros() as usize % BATCH;
            kept |= u64::from(self.stretches[stretch_hash(word_at(batch, place))]) << place;
            places &= places - 1;
        }
        kept
    }

    fn sift_end(&self, text: &[u8]) -> u64 {
        let places = 0..BATCH.min(text.len());
        places.fold(0, |kept, place| kept | u64::from(self.stretches[stretch_hash(word_at(text, place))]) << place)
    }
}

/// Hits in the order of their starts. Text that the caller has moved past is never looked at.
pub struct Hits<'a> {
    prefilter: &'a Prefilter,
    text: &'a [u8],
    search: Search,
    wrapped_until: usize,
    unsifted: Range<usize>,
    /// Where the last batch starts, and a bit for each of its places that is left.
    batch: (usize, u64),
    /// The last first.
    found: Vec<Hit>,
}

impl Hits<'_> {
    /// The next hit that starts within `range`. No later range may start earlier.
    pub fn next_in(&mut self, range: Range<usize>) -> Option<Hit> {
        while self.found.pop_if(|hit| hit.start < range.start).is_some() {}
        // A phrase that starts before the first one found can have its stretch after it.
        let limit = |found: &[Hit]| found.last().map_or(range.end, |first| first.start.min(range.end)) + LEAD_BYTES + 1;
        while let Some(place) = self.next_place(range.start..limit(&self.found)) {
            self.look_at(place, range.start);
        }
        self.found.pop_if(|hit| hit.start < range.end)
    }

    fn next_place(&mut self, range: Range<usize>) -> Option<usize> {
        loop {
            let (start, bits) = &mut self.batch;
            *bits &= u64::MAX.unbounded_shl(range.start.saturating_sub(*start).min(BATCH) as u32);
            if *bits != 0 {
                let place = *start + bits.trailing_zeros() as usize;
                return (place < range.end.min(self.unsifted.end)).then(|| {
                    *bits &= *bits - 1;
                    place
                });
            }
            self.batch = self.next_batch(range.clone())?;
        }
    }

    /// The first that starts in the range and has a place where a stretch may be.
    fn next_batch(&mut self, range: Range<usize>) -> Option<(usize, u64)> {
        let (mut at, end) = (self.unsifted.start.max(range.start), self.unsifted.end.min(range.end));
        let mut bits = 0;
        while bits == 0 && at < end {
            let rest = &self.text[at..];
            bits = match rest.first_chunk() {
                _ if self.search == Search::Exhaustive => u64::MAX,
                Some(batch) => self.prefilter.sift_batch(batch),
                None => self.prefilter.sift_end(rest),
            };
            if at < self.wrapped_until {
                bits |= near_gaps(rest);
            }
            at += BATCH;
        }
        self.unsifted.start = at;
        (bits != 0).then(|| (at - BATCH, bits))
    }

    fn look_at(&mut self, place: usize, from: usize) {
        let plain = word_at(self.text, place);
        let unwrapped = (place < self.wrapped_until).then(|| unwrapped_at(self.text, place));
        for stretch in [Some(plain), unwrapped.filter(|&word| word != plain)] {
            let likely = stretch.filter(|&stretch| self.prefilter.stretches[stretch_hash(stretch)] != 0);
            let Some(entries) = likely.and_then(|stretch| self.prefilter.entries.get(&stretch)) else { continue };
            for entry in entries {
                if let Some(hit) = entry.hit_at(self.text, place).filter(|hit| hit.start >= from) {
                    self.keep(hit);
                }
            }
        }
    }

    /// An owner is called once for a place, however many of its phrases start there.
    fn keep(&mut self, hit: Hit) {
        let order = |hit: &Hit| (hit.start, hit.owner);
        let index = self.found.iter().take_while(|other| order(other) > order(&hit)).count();
        if self.found.get(index).is_none_or(|other| order(other) != order(&hit)) {
            self.found.insert(index, hit);
        }
    }
}

impl Entry {
    fn hit_at(&self, text: &[u8], place: usize) -> Option<Hit> {
        if let Some(start) = place.checked_sub(self.stretch_at).filter(|&start| is_prefix(&text[start..], &self.phrase))
        {
            return Some(Hit { start, owner: self.owner, end: start + self.phrase.len() });
        }
        let (head, tail) = self.phrase.split_at(self.stretch_at);
        let start = place - spelled(head.iter().rev(), text[..place].iter().rev(), tail[0] == b' ')?;
        Some(Hit { start, owner: self.owner, end: place + spelled(tail.iter(), text[place..].iter(), false)? })
    }
}

/// How many bytes of the text spell the phrase, where a space may have become a wrapped line.
fn spelled<'a>(
    phrase: impl Iterator<Item = &'a u8>,
    mut text: impl Iterator<Item = &'a u8>,
    mut after_space: bool,
) -> Option<usize> {
    let mut length = 0;
    for &wanted in phrase {
        let mut byte = *text.next()?;
        length += 1;
        if byte != wanted {
            while after_space && wanted != b' ' && byte.is_ascii_whitespace() && length < WRAPPED_BYTES {
                byte = *text.next()?;
                length += 1;
            }
            (byte == wanted || (wanted == b' ' && byte.is_ascii_whitespace())).then_some(())?;
        }
        after_space = wanted == b' ';
    }
    Some(length)
}

/// The places of a batch whose stretch would take in white space other than one space.
fn near_gaps(text: &[u8]) -> u64 {
    let (mut places, mut after_space) = (0_u128, false);
    for (index, &byte) in text.iter().take(BATCH + STRETCH_BYTES).enumerate() {
        if byte <= b' ' && (byte != b' ' || after_space) {
            places |= 0x1ff << index;
        }
        after_space = byte == b' ';
    }
    (places >> STRETCH_BYTES) as u64
}

/// Eight bytes as one word, with each run of white space as one space. None starts in the middle of a run.
fn unwrapped_at(text: &[u8], at: usize) -> u64 {
    let (mut word, mut length) = (0, 0);
    let mut after_space = at > 0 && text[at - 1].is_ascii_whitespace();
    for &byte in text[at..].iter().take(WRAPPED_BYTES) {
        let is_space = byte.is_ascii_whitespace();
        if !(is_space && after_space) {
            word |= u64::from(if is_space { b' ' } else { byte }) << (8 * length);
            length += 1;
        }
        if length % STRETCH_BYTES == 0 {
            break;
        }
        after_space = is_space;
    }
    word
}

/// Eight bytes as one word, or zero where the text has fewer.
#[inline(always)]
fn word_at(text: &[u8], at: usize) -> u64 {
    match text.get(at..at + STRETCH_BYTES) {
        Some(&[a, b, c, d, e, f, g, h]) => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => 0,
    }
}

/// Of the word's first five bytes, which are all that the shifted multiplier leaves of it.
#[inline(always)]
fn sample_hash(word: u64) -> usize {
    (word.wrapping_mul(0x9E_3779_B97F << (64 - 8 * SAMPLE_BYTES)) >> (64 - HASH_BITS)) as usize
}

#[inline(always)]
fn stretch_hash(word: u64) -> usize {
    (word.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - HASH_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hits_are_those_of_trying_every_phrase_at_every_place() {
        // The stretch of the first lies past the start of the second, as its own start is common.
        const OWNERS: [&[&str]; 3] = [&["Progressing=xyzzyxyz"], &["essing=x", "yzzyxyzz"], &["xyzzyxyz"]];
        let prefilter = Prefilter::new(&mut OWNERS.into_iter());
        for lead in 0..2 * BATCH {
            let text = "-".repeat(lead) + &"Progressing=xyzzyxyzzyxyz-essing=".repeat(4) + "xyzzyxyz";
            let mut expected = Vec::new();
            for start in 0..text.len() {
                for (owner, phrases) in OWNERS.iter().enumerate() {
                    let found = phrases.iter().find(|phrase| text[start..].starts_with(**phrase));
                    expected.extend(found.map(|phrase| Hit { start, owner, end: start + phrase.len() }));
                }
            }
            let mut hits = prefilter.hits(text.as_bytes(), 0..text.len(), 0, Search::Sampled);
            assert_eq!(std::iter::from_fn(|| hits.next_in(0..text.len())).collect::<Vec<_>>(), expected, "{lead}");
        }
    }
}
