//! A pod and its containers, from the fields of the API.

use super::reader::{Reader, pairs};
use crate::facts::{ContainerState, Kind, PodState, Relation, Resource};
use crate::parse::objects::Value;

/// How far apart an exit's reason and code may stand and be quoted together.
const EXIT_BYTES: usize = 200;

pub fn read(reader: &mut Reader, pod: &Value, status: &Value) {
    let is_terminating = pod.at(&["metadata", "deletionTimestamp"]);
    if let Some((word, field)) = status_word(status, is_terminating) {
        let ready = status.list(&["conditions"]).find(|condition| condition.text(&["type"]) == Some("Ready"));
        let mut containers = status.list(&["containerStatuses"]);
        let is_ready = match containers.len() {
            0 => ready.map(|ready| ready.text(&["status"]) == Some("True")).or((word != "Running").then_some(false)),
            _ => containers.try_fold(true, |all, container| Some(all & container.parsed::<bool>(&["ready"])?)),
        };
        // Like `oc get`, it counts the restarts of init containers only until they have all run.
        let counted = if word.starts_with("Init:") { "initContainerStatuses" } else { "containerStatuses" };
        let restarts = status.list(&[counted]).map(restarts).fold(0, u32::saturating_add);
        reader.state(Resource::Pod(PodState { status: word, is_ready, restarts, ..PodState::default() }), field);
    }
    for item in status.list(&["initContainerStatuses"]).chain(status.list(&["containerStatuses"])) {
        container(reader, item);
    }
    reader.message(status.get("message"), None, false);
    for condition in status.list(&["conditions"]).filter(|item| item.text(&["type"]) == Some("PodScheduled")) {
        reader.message(condition.get("message"), None, false);
    }
    reader.link(Relation::IsOn, Kind::Node, pod.at(&["spec", "nodeName"]));
    for volume in pod.list(&["spec", "volumes"]) {
        reader.link(Relation::Needs, Kind::Claim, volume.at(&["persistentVolumeClaim", "claimName"]));
    }
    if let Some(labels) = pod.at(&["metadata", "labels"]) {
        reader.state(Resource::Labels(pairs(labels)), labels);
    }
}

fn restarts(container: &Value) -> u32 {
    container.parsed(&["restartCount"]).unwrap_or(0)
}

/// The word that `oc get pods` would print, and the field that it comes from.
fn status_word<'v, 't>(status: &'v Value<'t>, deletion: Option<&'v Value<'t>>) -> Option<(String, &'v Value<'t>)> {
    let word_of = |field: &'v Value<'t>| Some((field.owned(&[])?, field));
    let trouble = |container: &'v Value<'t>| {
        let reason = container.at(&["state", "waiting", "reason"]).or(container.at(&["state", "terminated", "reason"]));
        reason.and_then(word_of).or_else(|| {
            let code = container.at(&["state", "terminated", "exitCode"])?;
            Some((format!("ExitCode:{}", code.text(&[])?), code))
        })
    };
    let phase = status.get("phase");
    if let Some(deletion) = deletion.filter(|_| !matches!(status.text(&["phase"]), Some("Succeeded" | "Failed"))) {
        return Some(("Terminating".into(), deletion));
    }
    let inits = status.list(&["initContainerStatuses"]).as_slice();
    // A sidecar is an init container that goes on running, and is ready.
    let is_done = |init: &Value| {
        init.text(&["state", "terminated", "exitCode"]) == Some("0") || init.parsed(&["ready"]) == Some(true)
    };
    if let Some(index) = inits.iter().position(|init| !is_done(init)) {
        return Some(match trouble(&inits[index]).filter(|(word, _)| word != "PodInitializing") {
            Some((word, field)) => (format!("Init:{word}"), field),
            None => (format!("Init:{index}/{}", inits.len()), phase.or(inits[index].get("state"))?),
        });
    }
    let containers = || status.list(&["containerStatuses"]);
    let running = containers().find_map(|container| container.at(&["state", "running"]));
    let failing = containers().filter_map(trouble).find(|(word, _)| word != "Completed");
    let completed = || containers().find_map(trouble).filter(|_| running.is_none());
    // An evicted pod's containers say only that their state is unknown.
    (status.get("reason").and_then(word_of).or(failing).or_else(completed))
        .or_else(|| phase.and_then(word_of).or(running.map(|field| ("Running".into(), field))))
        .map(|(word, field)| (if word == "Succeeded" { "Completed".into() } else { word }, field))
}

pub fn container(reader: &mut Reader, container: &Value) {
    let name = container.text(&["name"]);
    let waiting = container.at(&["state", "waiting", "reason"]);
    let ended = container.at(&["state", "terminated"]);
    let exit = ended.or(container.at(&["lastState", "terminated"]));
    let (reason, code) = (exit.and_then(|exit| exit.get("reason")), exit.and_then(|exit| exit.get("exitCode")));
    let state = ContainerState {
        name: name.map(Into::into),
        waiting: waiting.and_then(|reason| reason.owned(&[])),
        exit_reason: reason.and_then(|reason| reason.owned(&[])),
        exit_code: code.and_then(|code| code.parsed(&[])),
        exit_time: exit.and_then(|exit| exit.time(&["finishedAt"])),
        restarts: restarts(container),
    };
    let has_failed = exit.is_some() && state.exit_code != Some(0) && state.exit_reason.as_deref() != Some("Completed");
    if waiting.is_none() && !has_failed && state.restarts == 0 {
        return;
    }
    let both = reason
        .zip(code)
        .map(|(reason, code)| reason.range.start.min(code.range.start)..reason.range.end.max(code.range.end));
    // Why it cannot start again matters more than how it last ended, unless it is only backing off.
    let blocked = waiting.filter(|_| state.waiting.as_deref() != Some("CrashLoopBackOff"));
    let field = blocked.or(reason).or(code).or(waiting).or(container.get("restartCount")).unwrap_or(container);
    let range = both.filter(|range| range.len() < EXIT_BYTES && blocked.is_none()).unwrap_or(field.range.clone());
    reader.state_over(Resource::Container(state.into()), range);
    waiting.inspect(|reason| reader.known_messages(reason));
    reader.message(container.at(&["state", "waiting", "message"]), name, false);
    reader.message(exit.and_then(|exit| exit.get("message")).filter(|_| has_failed), name, true);
}
