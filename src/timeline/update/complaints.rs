//! Which of the cluster-version operator's complaints still stood at the end.
//!
//! It retries for ever, and a healthy update passes through many errors that clear within seconds.

use super::{Course, Update};
use crate::facts::{Stage, Standing, Statement, UpdateFact};
use crate::report::{Status, SubjectKind};
use crate::time::MINUTE;
use crate::timeline::Row;

/// It repeats a complaint that still holds more often than this.
const REPEATED_WITHIN_MS: u64 = 5 * MINUTE;
/// The upgrade test quotes the last message right after its own.
const QUOTED_WITHIN_BYTES: u64 = 900;

pub fn standing(said: &[&Statement], rows: &[Row], update: &Update) -> Vec<Statement> {
    use UpdateFact::*;
    let those = |wanted: fn(&UpdateFact) -> bool| {
        said.iter().copied().filter(move |statement| statement.update().is_some_and(wanted))
    };
    let complaints = || {
        those(|fact| {
            matches!(
                fact,
                Operators { .. } | ManifestFailed(_) | ReleaseRefused(_) | Blocked { .. } | Reconciling(_) | Stalled
            )
        })
    };

    let gave_up: Vec<_> = those(|fact| *fact == GaveUp(Stage::ControlPlane)).take(8).collect();
    let is_quoted = |statement: &&Statement| {
        gave_up.iter().any(|end| {
            statement.cite.closely_follows(&end.cite, QUOTED_WITHIN_BYTES)
                && statement.time.is_none_or(|_| statement.cite.line == end.cite.line)
        })
    };
    let last_word: Vec<_> = complaints().filter(is_quoted).cloned().collect();
    if last_word.iter().any(|statement| !matches!(statement.update(), Some(Blocked { .. }))) {
        return last_word;
    }

    let heard = those(|fact| matches!(fact, Working { percent: Some(_), .. } | AtVersion(_))).chain(complaints());
    let last_heard =
        heard.filter(|statement| statement.standing != Standing::Current).filter_map(|statement| statement.time).max();
    let recovered = rows
        .iter()
        .rfind(|row| row.is(SubjectKind::ClusterVersion, "Failing") && row.condition.status == Status::False)
        .and_then(|row| row.time);
    let last_progress = super::latest(those(|fact| matches!(fact, Working { percent: Some(1..), .. })));
    // The percentage falls and climbs again as it retries, so only a new height shows that it got past an error.
    let mut height = None;
    let last_advance = said
        .iter()
        .filter(|statement| match statement.update() {
            Some(Working { percent: percent @ Some(_), .. }) if *percent > height => {
                std::mem::replace(&mut height, *percent).is_some()
            }
            _ => false,
        })
        .fold(None, |_, advance| Some(advance));
    let stands = |statement: &&Statement| {
        let is_refusal = matches!(statement.update(), Some(ReleaseRefused(_)));
        let is_outdated = statement.time.is_some_and(|time| {
            let is_failure = !matches!(statement.update(), Some(Operators { complaint, .. }) if *complaint < crate::facts::Complaint::NotRolledOut);
            last_heard.is_some_and(|last| last.since(time) > REPEATED_WITHIN_MS) || (is_failure && recovered.is_some_and(|recovered| recovered > time))
        });
        let was_overtaken = match update.course {
            Course::Complete => true,
            Course::ControlPlaneDone => {
                update.proof.as_ref().is_some_and(|proof| !statement.cite.is_below(proof)) && !is_refusal
            }
            _ => false,
        };
        match statement.standing {
            Standing::Current if statement.time.is_none() => true,
            Standing::Current => {
                !matches!(statement.update(), Some(Operators { complaint: crate::facts::Complaint::Updating, .. }))
                    || update.is_running()
            }
            _ if is_refusal => !was_overtaken && last_progress.is_none_or(|progress| !progress.is_after(statement)),
            _ => {
                !is_outdated
                    && !was_overtaken
                    && last_advance
                        .is_none_or(|advance| !advance.is_after(statement) || advance.cite.line == statement.cite.line)
            }
        }
    };
    let mut standing: Vec<Statement> = Vec::new();
    for statement in complaints().rev().filter(stands) {
        if standing.len() < 200 && standing.iter().all(|known| known.fact != statement.fact) {
            standing.push(statement.clone());
        }
    }
    standing.reverse();
    standing
}
