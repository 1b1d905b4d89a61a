//! Times and durations as OpenShift's programs print them.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, Timelike};
use serde::{Deserialize, Serialize};

pub const SECOND: u64 = 1000;
pub const MINUTE: u64 = 60 * SECOND;
pub const HOUR: u64 = 60 * MINUTE;
pub const DAY: u64 = 24 * HOUR;

/// Holds times until their year is known. A leap year, so that every day has a place.
const PLACEHOLDER_YEAR: i32 = 2000;
const MONTHS: [&[u8]; 12] =
    [b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec"];

/// A moment in UTC.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Time {
    pub ms: i64,
    pub has_year: bool,
    /// False when it was printed in whole seconds.
    pub precise: bool,
}

impl Time {
    pub fn from_unix_seconds(seconds: i64) -> Option<Self> {
        (1..4_000_000_000).contains(&seconds).then(|| Self { ms: seconds * 1000, has_year: true, precise: false })
    }

    /// Reads a time at the start of the text, and gives its length too. It takes `2024-01-02T03:04:05Z`,
    /// `2024/01/02 03:04:05`, `Jan  2 03:04:05.678`, klog's `I0102 03:04:05.678901` and `01-02 03:04:05`.
    pub fn read(text: &[u8]) -> Option<(Self, usize)> {
        let (year, month, day, clock_at) = match *text {
            [_, _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, _, b'T' | b' ', ..] => (
                Some(digits(text, 0, 4).filter(|year| (1990..2100).contains(year))?),
                digits(text, 5, 2)?,
                digits(text, 8, 2)?,
                11,
            ),
            [b'I' | b'W' | b'E' | b'F', _, _, _, _, b' ', ..] if text[1].is_ascii_digit() => {
                (None, digits(text, 1, 2)?, digits(text, 3, 2)?, 6)
            }
            [_, _, b'-', _, _, b' ', ..] => (None, digits(text, 0, 2)?, digits(text, 3, 2)?, 6),
            [b'A'..=b'S', _, _, b' ', padding, ..] => {
                let month = MONTHS.iter().position(|name| text.starts_with(name))? as i32 + 1;
                let day_at = 4 + usize::from(padding == b' ');
                let width = if text.get(day_at + 1)?.is_ascii_digit() { 2 } else { 1 };
                (None, month, digits(text, day_at, width)?, day_at + width + 1)
            }
            _ => return None,
        };
        let clock = text.get(clock_at..).filter(|clock| matches!(clock, [_, _, b':', _, _, b':', ..]))?;
        let seconds = digits(clock, 0, 2)? * 3600 + digits(clock, 3, 2)? * 60 + digits(clock, 6, 2)?;
        let (fraction_ms, fraction_len) = fraction(&clock[8..]);
        let mut length = clock_at + 8 + fraction_len;
        let (zone_minutes, zone_len) = if year.is_some() { zone(&text[length..]) } else { (0, 0) };
        length += zone_len;
        let date = NaiveDate::from_ymd_opt(year.unwrap_or(PLACEHOLDER_YEAR), month as u32, day as u32)?;
        let ms = midnight_ms(date) + i64::from((seconds - zone_minutes * 60) * 1000 + fraction_ms);
        Some((Self { ms, has_year: year.is_some(), precise: fraction_len > 0 }, length))
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::read(text.as_bytes()).map(|(time, _)| time)
    }

    /// The same day and hour in the year that puts it nearest to `reference`.
    pub fn nearest_to(self, reference: Self) -> Self {
        let (own, year) = (self.civil(), reference.civil().year());
        let of_day = self.ms - midnight_ms(own.date());
        let candidates = (year - 1..=year + 1).filter_map(|year| own.date().with_year(year));
        let ms = candidates.map(|date| midnight_ms(date) + of_day).min_by_key(|ms| ms.abs_diff(reference.ms));
        Self { ms: ms.unwrap_or(self.ms), ..self }
    }

    /// Zero when `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> u64 {
        (self.ms - earlier.ms).max(0).unsigned_abs()
    }

    pub fn plus(self, ms: u64) -> Self {
        Self { ms: self.ms + ms.min(3650 * DAY) as i64, ..self }
    }

    pub fn minus(self, ms: u64) -> Self {
        Self { ms: self.ms - ms.min(3650 * DAY) as i64, ..self }
    }

    /// RFC 3339, with `-` in place of a year that is not known.
    pub fn text(self) -> String {
        let at = self.civil();
        let mut text = *b"0000-00-00T00:00:00.000Z";
        let (year, ms) = (at.year().unsigned_abs(), at.nanosecond() / 1_000_000);
        let fields =
            [(4, year), (7, at.month()), (10, at.day()), (13, at.hour()), (16, at.minute()), (19, at.second())];
        for (mut end, mut value) in fields.into_iter().chain([(23, ms)]) {
            while value > 0 && end > 0 {
                end -= 1;
                text[end] = b'0' + (value % 10) as u8;
                value /= 10;
            }
        }
        let (start, end) = (if self.has_year { 0 } else { 3 }, if self.precise { 23 } else { 19 });
        text[3] = if self.has_year { text[3] } else { b'-' };
        text[end] = b'Z';
        String::from_utf8_lossy(&text[start..=end]).into_owned()
    }

    fn civil(self) -> NaiveDateTime {
        DateTime::from_timestamp_millis(self.ms).unwrap_or_default().naive_utc()
    }
}

fn midnight_ms(date: NaiveDate) -> i64 {
    i64::from(date.to_epoch_days()) * DAY as i64
}

fn digits(text: &[u8], at: usize, count: usize) -> Option<i32> {
    let mut sum = 0;
    for byte in text.get(at..at + count)? {
        sum = sum * 10 + i32::from(byte.is_ascii_digit().then(|| byte - b'0')?);
    }
    Some(sum)
}

/// Milliseconds and length of a leading `.678901`.
fn fraction(text: &[u8]) -> (i32, usize) {
    let [b'.' | b',', rest @ ..] = text else { return (0, 0) };
    match rest.iter().take(12).take_while(|byte| byte.is_ascii_digit()).count() {
        0 => (0, 0),
        count => (digits(rest, 0, count.min(3)).unwrap_or(0) * 10_i32.pow(3 - count.min(3) as u32), count + 1),
    }
}

/// Minutes east of UTC and length of a leading `Z`, `+01:00` or ` +0100`.
fn zone(text: &[u8]) -> (i32, usize) {
    let (sign, hours_at, minutes_at) = match *text {
        [b'Z', ..] => return (0, 1),
        [sign @ (b'+' | b'-'), _, _, b':', ..] => (sign, 1, 4),
        [b' ', sign @ (b'+' | b'-'), ..] => (sign, 2, 4),
        _ => return (0, 0),
    };
    let minutes = digits(text, hours_at, 2).zip(digits(text, minutes_at, 2)).map(|(hours, rest)| hours * 60 + rest);
    minutes.map_or((0, 0), |minutes| (if sign == b'-' { -minutes } else { minutes }, 6))
}

/// Milliseconds in Go's `1h4m30s` and `318ms`, kubectl's `2d3h`, or must-gather's `17 hours`.
pub fn parse_duration(text: &str) -> Option<u64> {
    let mut rest = text.trim();
    let mut total = None;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let after = after.trim_start();
        let (unit, after) = after.split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()));
        let scale = match unit {
            "ms" => 1,
            "s" | "second" | "seconds" => SECOND,
            "m" | "minute" | "minutes" => MINUTE,
            "h" | "hour" | "hours" => HOUR,
            "d" | "day" | "days" => DAY,
            "week" | "weeks" => 7 * DAY,
            "month" | "months" => 30 * DAY,
            "y" | "year" | "years" => 365 * DAY,
            _ => return None,
        };
        let ms = (number.parse::<f64>().ok()? * scale as f64).round() as u64;
        total = Some(ms.checked_add(total.unwrap_or(0))?);
        rest = after;
    }
    total.filter(|&ms| ms < 3650 * DAY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_spelling() {
        for (printed, expected) in [
            ("2024-01-02T03:04:05Z", Some("2024-01-02T03:04:05Z")),
            ("2024-01-02T03:04:05.5+01:00", Some("2024-01-02T02:04:05.500Z")),
            ("2024-01-02 03:04:05 -0500 EST", Some("2024-01-02T08:04:05Z")),
            ("2019/11/01 03:00:00 Running", Some("2019-11-01T03:00:00Z")),
            ("Nov  1 04:09:50.155: INFO", Some("--11-01T04:09:50.155Z")),
            ("Feb 29 04:09:50", Some("--02-29T04:09:50Z")),
            ("I1029 07:04:56.518999 1", Some("--10-29T07:04:56.518Z")),
            ("11-16 15:39:54 TASK", Some("--11-16T15:39:54Z")),
            ("0001-01-01T00:00:00Z", None),
            ("Feb 30 04:09:50", None),
        ] {
            assert_eq!(Time::parse(printed).map(Time::text).as_deref(), expected, "{printed}");
        }
    }

    #[test]
    fn reads_durations() {
        let read = ["1h4m30s", "318ms", "2d3h", "17 hours", "10.5s", "-5s", "12", ""].map(parse_duration);
        let expected = [Some(3_870_000), Some(318), Some(51 * HOUR), Some(17 * HOUR), Some(10_500), None, None, None];
        assert_eq!(read, expected);
    }
}
