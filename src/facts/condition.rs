//! A status condition of an operator, the cluster version, a node or a pool.

use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cite, Kind, ObjectId, Weighted, weight_of};
use crate::report::Status;
use crate::time::Time;

/// The conditions of a pool that say why it is degraded.
pub const POOL_FAULTS: [&str; 4] = ["NodeDegraded", "RenderDegraded", "ImageBuildDegraded", "PinnedImageSetsDegraded"];

/// A parser lends its words. They are copied as it is kept, unless they are held already.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Condition<Words = Arc<str>> {
    pub subject: ObjectId,
    pub r#type: Words,
    pub status: Status,
    pub reason: Option<Words>,
    pub message: Option<Words>,
    pub time: Option<Time>,
    pub form: Form,
    pub ruling: Option<Ruling>,
    pub cite: Cite,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// It changed at its time.
    Change,
    /// It held from its time for this long. An open span was cut off by the end of the run.
    Span { ms: Option<u64>, open: bool },
    /// It had held since its time when the object was read.
    State,
    /// It held at its time, if it has one.
    Sighting { age_ms: Option<u64> },
}

/// What an invariant test said of a change.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ruling {
    Violation { case: Option<u32> },
    Excepted(Arc<str>),
}

impl<'t> Condition<&'t str> {
    pub fn sighted(subject: ObjectId, r#type: &'t str, status: Status, cite: Cite) -> Self {
        let form = Form::Sighting { age_ms: None };
        // Operators said Failing for Degraded before 4.1.
        let r#type = if subject.kind == Kind::Operator && r#type == "Failing" { "Degraded" } else { r#type };
        Self { subject, r#type, status, reason: None, message: None, time: None, form, ruling: None, cite }
    }

    pub fn because(self, reason: Option<&'t str>, message: Option<&'t str>) -> Self {
        let kept = |text: Option<&'t str>| text.map(str::trim).filter(|text| !text.is_empty());
        Self { reason: kept(reason), message: kept(message), ..self }
    }

    pub fn into_owned(self, mut own: impl FnMut(&str) -> Arc<str>) -> Condition {
        let Self { subject, r#type, status, reason, message, time, form, ruling, cite } = self;
        let (r#type, reason, message) = (own(r#type), reason.map(&mut own), message.map(&mut own));
        Condition { subject, r#type, status, reason, message, time, form, ruling, cite }
    }
}

impl Condition {
    pub fn borrowed(&self) -> Condition<&str> {
        Condition {
            subject: self.subject.clone(),
            r#type: &self.r#type,
            status: self.status,
            reason: self.reason.as_deref(),
            message: self.message.as_deref(),
            time: self.time,
            form: self.form,
            ruling: self.ruling.clone(),
            cite: self.cite.clone(),
        }
    }
}

impl<Words: Deref<Target = str>> Condition<Words> {
    pub fn is_unhealthy(&self) -> bool {
        match &*self.r#type {
            "Available" | "Ready" | "ReleaseAccepted" => self.status != Status::True,
            "Failing" => self.status != Status::False,
            "Degraded" | "Invalid" => self.status == Status::True,
            "MemoryPressure" | "DiskPressure" | "PIDPressure" | "NetworkUnavailable" => self.status == Status::True,
            r#type => POOL_FAULTS.contains(&r#type) && self.status == Status::True,
        }
    }

    /// Whether it is other than an operator at rest reports.
    pub fn is_unsettled(&self) -> bool {
        self.is_unhealthy() || (&*self.r#type == "Progressing" && self.status != Status::False)
    }
}

impl Weighted for Condition {
    fn weight(&self) -> usize {
        weight_of(&(&self.subject, &self.r#type, &self.reason, &self.message, &self.ruling, &self.cite.text))
    }
}

impl Status {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|status| status.id().eq_ignore_ascii_case(text))
    }
}
