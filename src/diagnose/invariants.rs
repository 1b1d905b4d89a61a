//! Our own reading of openshift-tests' rules for operators, for logs that give no verdict of their own.

use crate::catalog::exceptions;
use crate::catalog::operators::MACHINE_CONFIG;
use crate::report::{Status, SubjectKind};
use crate::time::MINUTE;
use crate::timeline::{Row, Timeline};

/// No exception covers a longer spell.
const LONGEST_EXCUSED_MS: u64 = 10 * MINUTE;

pub fn is_while_nodes_update(row: &Row, timeline: &Timeline) -> bool {
    timeline.spans.machine_config.as_ref().zip(row.time).is_some_and(|(window, time)| window.holds(time))
}

/// Whether it is a change that some invariant forbids, exceptions aside.
pub fn is_forbidden(row: &Row, timeline: &Timeline) -> bool {
    let condition = &row.condition;
    if condition.subject.kind != SubjectKind::Operator || row.was_listed || condition.status == Status::Unknown {
        return false;
    }
    let is_needless_progress = || {
        &*condition.r#type == "Progressing"
            && condition.status == Status::True
            && &*condition.subject.name != MACHINE_CONFIG
            && timeline.spans.upgrade.is_some()
            && is_while_nodes_update(row, timeline)
    };
    condition.is_unhealthy() || is_needless_progress()
}

/// The known bug that excuses a forbidden change.
pub fn exception(row: &Row, timeline: &Timeline) -> Option<&'static str> {
    let (name, r#type) = (&*row.condition.subject.name, &*row.condition.r#type);
    let is_outside = timeline.spans.upgrade.as_ref().zip(row.time).is_some_and(|(window, time)| !window.holds(time));
    let is_long = r#type != "Progressing" && row.duration_ms.is_some_and(|ms| ms >= LONGEST_EXCUSED_MS);
    let is_covered = !(is_outside || is_long) || exceptions::holds_at_any_time(name, r#type);
    exceptions::bug_for(name, r#type, row.reason().unwrap_or_default()).filter(|_| is_covered)
}
