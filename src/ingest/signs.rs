//! Finds the few lines that may have a wrapper. It sees all the text, so one pass with SIMD looks for every sign.

use std::hint::black_box;

use wide::u8x16;

pub const ESCAPE: u8 = 0x1b;
pub const NO_BREAK_SPACE_LEAD: u8 = 0xc2;
const LANES: usize = 16;
const ROUND_BYTES: usize = 4 * LANES;

/// A place in the first such line from `at` on, which is the start of a line.
#[inline(never)]
pub fn sign_of_wrapper(text: &[u8], mut at: usize) -> Option<usize> {
    if may_have_prefix(&text[at..]) {
        return Some(at);
    }
    // V8 would otherwise build each of these anew in every round.
    let marks = black_box([b'\n', b'\r', ESCAPE, NO_BREAK_SPACE_LEAD, b'Z', b'[', b']', b'>'].map(u8x16::splat));
    while let Some(round) = text[at..].first_chunk::<{ ROUND_BYTES + 1 }>() {
        let mut found = suspects(round, 0, &marks)
            | suspects(round, 1, &marks)
            | suspects(round, 2, &marks)
            | suspects(round, 3, &marks);
        while found != 0 {
            if let Some(sign) = sign_at(text, at + found.trailing_zeros() as usize) {
                return Some(sign);
            }
            found &= found - 1;
        }
        at += ROUND_BYTES;
    }
    (at..text.len()).find_map(|at| sign_at(text, at))
}

fn sign_at(text: &[u8], at: usize) -> Option<usize> {
    match text[at..] {
        [ESCAPE | NO_BREAK_SPACE_LEAD, ..] | [b'Z', b']', ..] | [b'\r', b'\n', ..] => Some(at),
        [b'\n', ..] if may_have_prefix(&text[at + 1..]) => Some(at + 1),
        _ => None,
    }
}

fn may_have_prefix(line: &[u8]) -> bool {
    let first = line.iter().find(|&&byte| byte == b'\n' || !byte.is_ascii_whitespace());
    matches!(first, Some(b'>' | b'[' | b'0'..=b'2'))
}

/// A bit for each place in a quarter of the round at which `sign_at` may find something.
#[inline(always)]
fn suspects(round: &[u8; ROUND_BYTES + 1], quarter: usize, marks: &[u8x16; 8]) -> u64 {
    let [line_feed, carriage_return, escape, lead, zone, open, close, quote] = *marks;
    let (Some(own), Some(next)) = (round[quarter * LANES..].first_chunk(), round[quarter * LANES + 1..].first_chunk())
    else {
        return 0;
    };
    let (own, next) = (u8x16::from_array(*own), u8x16::from_array(*next));
    // White space, digits and the quoting mark all come no later than that mark.
    let (ends_next, is_low) = (next.simd_eq(line_feed), next.min(quote).simd_eq(next));
    let odd_start = own.simd_eq(line_feed) & ((is_low ^ ends_next) | next.simd_eq(open));
    let stamp = own.simd_eq(zone) & next.simd_eq(close);
    let rare = own.simd_eq(carriage_return) | own.simd_eq(escape) | own.simd_eq(lead);
    // With `|` here too, LLVM would take the lanes for bits and spend ten instructions on widening them again.
    u64::from((odd_start | stamp).saturating_add(rare).to_bitmask()) << (quarter * LANES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pair_of_bytes_is_judged_as_it_is_without_simd() {
        for (index, pair) in (0..=u16::MAX).enumerate() {
            let mut text = [b'x'; 3 * ROUND_BYTES];
            let at = 1 + index % (2 * ROUND_BYTES - 1);
            text[at..at + 3].copy_from_slice(&[pair as u8, (pair >> 8) as u8, b'>']);
            assert_eq!(sign_of_wrapper(&text, 0), (at..at + 3).find_map(|at| sign_at(&text, at)), "{pair:x} at {at}");
        }
    }
}
