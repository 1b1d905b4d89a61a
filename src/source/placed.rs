//! What a file's place in a gather means for its facts.

use std::sync::Arc;

use crate::facts::{Cite, Fact, Facts, JobFact, Layout, Origin, Resource, ResourceFact, Statement};
use crate::layout::Role;
use crate::secrets;
use crate::time::Time;

/// As much of a file's start as is kept for this. A `timestamp` is far shorter.
pub const HEAD_BYTES: usize = 2048;
const FIRST_LINE_BYTES: usize = 120;

/// `head` is the start of the file's text.
pub fn settle(facts: &mut Facts, role: &Role, source: &Arc<str>, head: &str) {
    let cite = |line, text: &str| Cite::of_line(source.clone(), line, text);
    let mut lines = (1..).zip(head.lines()).filter(|(_, line)| !line.trim().is_empty());
    match role {
        Role::Log(owner) => {
            keep_history(facts);
            let (number, line) = lines.next().unwrap_or((1, ""));
            let first =
                cite(number, &secrets::excerpt(head, line[..line.floor_char_boundary(FIRST_LINE_BYTES)].into()));
            let fact = ResourceFact { object: owner.object.clone(), detail: Resource::Log };
            facts.add_statement(Statement::new(fact, None, first, Origin::Recorded));
        }
        Role::Clock => {
            // Only Go prints its monotonic clock after a time, which tells `oc`'s file from any other of the name.
            let times = lines.filter(|(_, line)| line.contains(" m=+"));
            if let Some((time, number, line)) = times.filter_map(|(n, line)| Some((Time::parse(line)?, n, line))).max()
            {
                let fact = JobFact::Gathered { time: Some(time), layout: Layout::Inspect };
                facts.add_statement(Statement::new(fact, Some(time), cite(number, line), Origin::Listed));
            }
        }
        _ => {}
    }
}

/// A log tells of the past. An object that it dumps is no state, and a job or a test that it names is not ours.
fn keep_history(facts: &mut Facts) {
    facts.risks.clear();
    facts.conditions.retain(|condition| condition.time.is_some());
    for statement in std::mem::take(&mut facts.statements).iter() {
        let is_foreign = matches!(*statement.fact, Fact::Job(_) | Fact::Test(_) | Fact::Playbook(_));
        let origin = match statement.origin {
            _ if is_foreign => continue,
            Origin::Listed => continue,
            Origin::Changed => Origin::Changed,
            _ => Origin::Recorded,
        };
        facts.statements.push(Statement { origin, ..statement.clone() });
    }
    // Only its last printings are kept, so what the parsers passed over is no gap either.
    facts.problems.clear();
}
