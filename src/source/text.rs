//! What is known of one file apart from its facts, and the source that the two make.

use std::sync::Arc;

use super::budget::{Budget, Share};
use super::{Source, placed};
use crate::archive::Damage;
use crate::facts::Kind;
use crate::layout::{self, Place, Role};
use crate::limits;
use crate::parse::{Scanned, risks};
use crate::report::{SourceStatus, SourceSummary};

/// How much of the start of a source decides whether it is text.
const SNIFFED_BYTES: u64 = 4096;
/// All that is left of an artifact in which CI's scanner found a secret.
const REDACTION: &str = "This file contained potentially sensitive information and has been removed.";

#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Binary,
    Damaged(Damage),
    TooLarge,
    LineTooLong,
    Private,
}

impl Stop {
    fn problem(self) -> String {
        match self {
            Self::Binary => "It is not text, nor a tar or zip. Copy the text out of a screenshot or PDF.".into(),
            Self::Damaged(damage @ Damage::Stream(_)) => format!("{damage}. What came before the damage was read."),
            Self::Damaged(damage) => format!("{damage}."),
            Self::TooLarge => format!("Only its first {} GiB were read.", limits::SOURCE_BYTES >> 30),
            Self::LineTooLong => format!("Reading stopped in a line longer than {} MiB.", limits::LINE_BYTES >> 20),
            Self::Private => "The Secrets and ConfigMaps of a gather are never read.".into(),
        }
    }
}

pub struct Text {
    name: Arc<str>,
    measure: Measure,
    /// The start of the text.
    head: String,
    may_be_edge: bool,
    stop: Option<Stop>,
}

impl Text {
    pub fn new(name: &str) -> Self {
        let role = Place::of(name).map(|place| place.role);
        let stop = (role == Some(Role::Private) && layout::is_private(name)).then_some(Stop::Private);
        let may_be_edge = role.is_none() && (name.ends_with(".yaml") || name.ends_with(".yml"));
        Self { may_be_edge, name: name.into(), measure: Measure::default(), head: String::new(), stop }
    }

    /// Gives as much of the text as is to be scanned.
    pub fn take<'t>(&mut self, text: &'t str) -> &'t str {
        if self.stop.is_some() {
            return "";
        }
        let head_bytes = if self.may_be_edge { risks::EDGE_BYTES } else { placed::HEAD_BYTES };
        let room = (head_bytes as u64).saturating_sub(self.measure.bytes);
        let (taken, stop) = self.measure.take(text);
        self.head += &taken[..taken.floor_char_boundary(room as usize)];
        self.stop = stop;
        taken
    }

    /// Not once the text has proved binary or passed a limit.
    pub fn wants_more(&self) -> bool {
        self.stop.is_none()
    }

    /// `damage` is why the text ended early, if it did.
    pub fn ended_by(self, damage: Option<Damage>) -> Self {
        Self { stop: self.stop.or(damage.map(Stop::Damaged)), ..self }
    }

    pub fn into_source(self, Scanned { facts, last_line, .. }: Scanned) -> Source {
        if self.measure.is_binary() {
            return Source::without_text(&self.name, SourceStatus::Binary, &Stop::Binary.problem());
        } else if self.head.trim() == REDACTION {
            return Source::unreadable(&self.name, "Prow removed its content, as it may have held a secret.");
        } else if !self.measure.has_content {
            return match self.stop {
                Some(stop) => Source::unreadable(&self.name, &stop.problem()),
                None => Source::without_text(&self.name, SourceStatus::Empty, "It is empty."),
            };
        }
        let edge = self.may_be_edge.then(|| risks::read_edge(&self.name, &self.head)).flatten();
        let (is_edge, mut facts) = (edge.is_some(), edge.unwrap_or(facts));
        facts.close();
        facts.assign_to(&self.name);
        let role = Place::of(&self.name).map(|place| place.role);
        role.iter().for_each(|role| placed::settle(&mut facts, role, &self.name, &self.head));
        facts.shrink();
        self.stop.into_iter().for_each(|stop| facts.add_problem(stop.problem()));
        let summary = SourceSummary {
            name: self.name.to_string(),
            label: None,
            status: if facts.problems.is_empty() { SourceStatus::Read } else { SourceStatus::Partial },
            bytes: self.measure.bytes,
            lines: last_line - u32::from(self.measure.line_bytes == 0),
            facts: facts.count() as u32,
            problems: facts.problems.clone(),
        };
        let share = match role {
            Some(Role::Log(owner)) if owner.object.kind == Kind::Node => Share::Journal,
            Some(Role::Log(_)) => Share::Log,
            _ => Share::Other,
        };
        let mut source = Source { is_edge, ..Source::new(summary, facts, share) };
        Budget::default().admit_file(&mut source);
        source
    }
}

#[derive(Default)]
struct Measure {
    bytes: u64,
    /// Of the line that has not ended yet.
    line_bytes: u64,
    /// Control characters and undecodable bytes near the start.
    odd_characters: u64,
    has_content: bool,
}

impl Measure {
    /// As much of the text as the limits allow, and why no more.
    fn take<'t>(&mut self, text: &'t str) -> (&'t str, Option<Stop>) {
        let sniffed = &text[..text.ceil_char_boundary(SNIFFED_BYTES.saturating_sub(self.bytes) as usize)];
        let is_control = |byte: u8| byte < b' ' && !matches!(byte, b'\t'..=b'\r') && byte != 0x1b;
        let controls = sniffed.bytes().map(|byte| u16::from(is_control(byte))).sum::<u16>();
        self.odd_characters += u64::from(controls) + sniffed.matches(char::REPLACEMENT_CHARACTER).count() as u64;

        let first_line = memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len());
        let (room, stop) = match (limits::SOURCE_BYTES - self.bytes, limits::LINE_BYTES - self.line_bytes) {
            (left, line_left) if first_line as u64 > line_left && line_left < left => {
                (line_left, Some(Stop::LineTooLong))
            }
            (left, _) if text.len() as u64 > left => (left, Some(Stop::TooLarge)),
            _ => (text.len() as u64, None),
        };
        let taken = &text[..text.floor_char_boundary(room as usize)];
        self.bytes += taken.len() as u64;
        self.line_bytes = match memchr::memrchr(b'\n', taken.as_bytes()) {
            Some(end) => (taken.len() - end - 1) as u64,
            None => self.line_bytes + taken.len() as u64,
        };
        self.has_content = self.has_content || !taken.trim().is_empty();
        (taken, stop.or((self.bytes >= SNIFFED_BYTES && self.is_binary()).then_some(Stop::Binary)))
    }

    fn is_binary(&self) -> bool {
        self.odd_characters * 10 > self.bytes.min(SNIFFED_BYTES)
    }
}
