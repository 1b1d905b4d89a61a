//! What a carrier sees of a source, and where it puts what it finds.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use super::attempts::Attempts;
use super::carriers::tables;
use super::pattern::{Found, Pattern};
use super::{logs, messages, resources, text};
use crate::facts::{
    Cite, Condition, Error, Fact, Facts, Form, Kind, LogOwner, ObjectId, Origin, Statement, UpdateFact, column_after,
};
use crate::layout::Role;
use crate::limits;
use crate::secrets;
use crate::time::Time;

/// What earlier text means for later text.
#[derive(Default)]
pub struct Context {
    /// The JUnit case that this is the output of, by number and name.
    pub case: Option<(u32, Arc<str>)>,
    /// The object that the last heading or command named.
    pub described: Described,
    /// How many more operator lines belong to an invariant's list of violations.
    pub violations_left: u32,
    /// Text up to this offset is what the writer of a bug report had hoped to see.
    pub expected_results_until: u64,
    pub attempts: Attempts,
    pub skipped_yaml: SkippedYaml,
    /// The line of a YAML list of objects whose end has not come yet.
    pub open_list: Option<u32>,
    pub saw_playbook: bool,
    /// Whose log the text is, from the last prompt line such as `oc logs POD`.
    pub log_of: Option<LogOwner>,
    /// The source's place in a gather tells what all of it is, and nothing in the text can change that.
    pub is_placed: bool,
    /// What the objects are that name no kind, by the source's place.
    pub stored_kind: Option<Kind>,
    pub table: tables::Context,
    pub logs: logs::Context,
    pub resources: resources::Context,
}

impl Context {
    pub fn expect(&mut self, role: &Role) {
        match role {
            Role::Log(owner) => self.log_of = Some(owner.clone()),
            Role::Objects { stored, namespace, .. } => {
                self.stored_kind = stored.kind();
                self.resources.namespace = namespace.map(Into::into);
            }
            _ => return,
        }
        self.is_placed = true;
    }

    /// Whether nothing that was read so far tells how to read what is far below: no prompt's log, table or list is open.
    pub fn is_at_rest(&self) -> bool {
        (self.is_placed || self.log_of.is_none())
            && self.open_list.is_none()
            && !self.table.is_open()
            && !self.resources.is_in_table()
    }

    /// A container logs the objects that it handles, old ones and other objects' too. They are no state.
    pub fn is_gathered_log(&self) -> bool {
        self.is_placed && self.log_of.is_some()
    }

    /// Other output has begun.
    pub fn end_log(&mut self) {
        self.log_of.take_if(|_| !self.is_placed);
    }
}

/// The last YAML mapping that was parsed and not claimed. Each of its keys leads back to it.
#[derive(Default)]
pub struct SkippedYaml {
    pub offsets: Range<u64>,
    /// Whether it names a kind that is not of interest.
    pub is_other: bool,
}

#[derive(Default, Clone, PartialEq)]
pub enum Described {
    #[default]
    Nothing,
    Object(ObjectId),
    /// An object whose conditions are not of interest, such as a Deployment.
    Other,
}

/// A stretch of one source's cleaned text. It reaches well before and after any place that a carrier is called for.
pub struct Page<'t> {
    pub text: &'t str,
    /// Text before this has been claimed by a carrier.
    pub unclaimed: usize,
    pub context: &'t mut Context,
    pub facts: &'t mut Facts,
    pub(super) source: &'t Arc<str>,
    pub(super) stamps: &'t [(usize, Time)],
    pub(super) joints: &'t [(usize, usize)],
    /// Of the start of the page within the source.
    pub(super) offset: u64,
    /// A place whose line is known.
    pub(super) known_line: Cell<(usize, u32)>,
    /// Of the start of the page.
    pub(super) column: u32,
    /// Likewise a place whose column is known, since a line may be megabytes long.
    pub(super) known_column: Cell<(usize, u32)>,
    /// Bytes that carriers may still read. It keeps hostile text from taking quadratic time.
    pub(super) allowance: Cell<usize>,
}

impl<'t> Page<'t> {
    /// The unclaimed match that overlaps `anchor`, and starts and ends within the given distances of it.
    pub fn find(&self, pattern: &Pattern, anchor: &Range<usize>, before: usize, after: usize) -> Option<Found<'t>> {
        let range = anchor.start.saturating_sub(before).max(self.unclaimed)..(anchor.end + after).min(self.text.len());
        let found = pattern.find_over(self.text, range.clone(), anchor);
        self.spend(found.as_ref().map_or(range.end, Found::end).saturating_sub(range.start));
        found
    }

    pub fn spend(&self, bytes: usize) {
        self.allowance.set(self.allowance.get().saturating_sub(bytes));
    }

    /// Adds to the allowance for text that the scanner has passed.
    pub(super) fn earn(&self, bytes: usize) {
        self.allowance.set(self.allowance.get().saturating_add(bytes * limits::REREADS).min(1 << 30));
    }

    pub fn offset_of(&self, at: usize) -> u64 {
        self.offset + at as u64
    }

    pub fn line_of(&self, at: usize) -> u32 {
        let (known, line) = self.known_line.get();
        let range = known.min(at)..known.max(at);
        let feeds = memchr::memchr_iter(b'\n', &self.text.as_bytes()[range.clone()]).count();
        let between = (feeds + self.joints_in(range).len()) as u32;
        let line = if at < known { line - between } else { line.saturating_add(between) };
        self.known_line.set((at, line));
        line
    }

    /// Those after which a line of the source starts within the range, or at its end.
    fn joints_in(&self, range: Range<usize>) -> &'t [(usize, usize)] {
        let before = |at| self.joints.partition_point(|(joint, spaces)| joint + spaces <= at);
        &self.joints[before(range.start)..before(range.end)]
    }

    fn column_of(&self, at: usize) -> u32 {
        let column = match self.known_column.get() {
            (known, column) if known <= at => column_after(column, &self.text[known..at]),
            (known, column) if known - at <= column as usize => column - (known - at) as u32,
            _ => column_after(self.column, &self.text[..at]),
        };
        self.known_column.set((at, column));
        self.joints_in(0..at).last().map_or(column, |(joint, spaces)| column.min((at - joint - spaces) as u32))
    }

    pub fn cite(&self, range: Range<usize>) -> Cite {
        let quoted = self.text[range.clone()].trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '{');
        let start = range.end - quoted.len();
        let mut text = Cow::Borrowed(text::after(quoted, 0, limits::MESSAGE_BYTES).trim_ascii_end());
        // A quote counts its lines by their feeds.
        for &(at, _) in self.joints_in(start..start + text.len()).iter().filter(|(_, spaces)| *spaces == 1) {
            text.to_mut().replace_range(at - start..=at - start, "\n");
        }
        let (line, column, offset) = (self.line_of(start), self.column_of(start), self.offset_of(start));
        Cite { source: self.source.clone(), line, column, offset, text: text.into(), kept: None }
    }

    /// Of a line that was picked out of others, which may show that it holds a secret.
    pub fn cite_line(&self, range: Range<usize>) -> Cite {
        let cite = self.cite(range.clone());
        Cite { text: secrets::excerpt(secrets::surroundings(self.text, &range), cite.text.to_string()).into(), ..cite }
    }

    /// Likewise, with the error that was found in it.
    pub fn cite_error(&self, error: Error, range: Range<usize>) -> (Error, Cite) {
        let cite = self.cite(range.clone());
        let parts = [error.summary, error.words, cite.text.to_string()];
        let [summary, words, text] = secrets::excerpts(secrets::surroundings(self.text, &range), parts);
        (Error { summary, words, ..error }, Cite { text: text.into(), ..cite })
    }

    /// When the line that holds `at` was printed: by the nearest time in it, or else by its wrapper's.
    pub fn time_before(&self, at: usize) -> Option<Time> {
        let line_start = text::line_start(self.text, at, 2000);
        let line = &self.text[line_start..at];
        // A time within a sentence, as in "since <time>", is not the line's.
        let is_prefix = |(_, range): &(Time, Range<usize>)| !line[..range.start].ends_with("since ");
        let own = text::times(line).rfind(is_prefix).map(|(time, _)| time);
        own.or_else(|| {
            let index = self.stamps.partition_point(|(offset, _)| *offset <= at).checked_sub(1)?;
            self.stamps.get(index).filter(|(offset, _)| *offset >= line_start).map(|(_, time)| *time)
        })
    }

    /// Tells the reader of the report of something that is there but was not read.
    pub fn report_unread(&mut self, problem: &str, at: usize) {
        let line = self.line_of(at);
        self.facts.add_problem_at(problem, line);
    }

    pub fn add(&mut self, condition: Condition<&str>) {
        // Nobody makes up a time for what they hoped to see.
        let is_expected_result = condition.cite.offset < self.context.expected_results_until
            && condition.time.is_none()
            && !condition.is_unhealthy();
        let is_dumped = self.context.is_gathered_log() && matches!(condition.form, Form::State | Form::Sighting { .. });
        if !is_expected_result && !is_dumped {
            self.facts.add_condition(condition);
        }
    }

    /// States a fact at the time of the line that it stands on.
    pub fn state(&mut self, fact: impl Into<Fact>, range: Range<usize>) {
        let time = self.time_before(range.start);
        self.state_at(fact, time, self.cite(range));
    }

    pub fn state_at(&mut self, fact: impl Into<Fact>, time: Option<Time>, cite: Cite) {
        let origin = self.context.case.as_ref().map_or(Origin::Logged, |(number, _)| Origin::TestOutput(*number));
        self.keep(Statement::new(fact, time, cite, origin));
    }

    /// States part of an object's state as it was read.
    pub fn state_listed(&mut self, fact: impl Into<Fact>, cite: Cite) {
        let origin = if self.context.is_gathered_log() { Origin::Recorded } else { Origin::Listed };
        self.keep(Statement::new(fact, None, cite, origin));
    }

    /// States what a message says, where its carrier tells whose it is.
    pub fn state_messages(&mut self, message: &str, context: MessageContext) {
        self.spend(message.len());
        for statement in messages::statements(message, &context) {
            self.keep(statement);
        }
    }

    fn keep(&mut self, statement: Statement) {
        let is_success = matches!(statement.update(), Some(UpdateFact::AtVersion(_) | UpdateFact::Reached(_)));
        if !(is_success && statement.cite.offset < self.context.expected_results_until) {
            self.facts.add_statement(statement);
        }
    }
}

/// The circumstances of a message.
pub struct MessageContext {
    pub speaker: Option<ObjectId>,
    pub time: Option<Time>,
    pub cite: Cite,
    pub origin: Origin,
}
