//! JSON and YAML, wherever a document or a part of one stands.
//!
//! A list that is too large to see whole does not parse, and its items are then found one by one. So does a list that
//! was cut short. What does not parse at all is left to the other carriers and to the messages.

mod cluster;
pub mod damage;
mod document;
mod intervals;
pub mod json;
mod printed;
mod prow;
mod tree;
mod unread;
mod yaml;

use std::ops::Range;

pub use document::parse_document;
pub use tree::{Content, Value};

use super::carriers::Carrier;
use super::page::{Described, Page, SkippedYaml};
use super::resources;

/// How many times slower YAML is to parse than text is to search.
const YAML_COST: usize = 6;

pub const YAML: Carrier = Carrier {
    anchors: &[
        "apiVersion:",
        "metadata:",
        "conditions:",
        "history:",
        "involvedObject:",
        "lastTransitionTime:",
        "completionTime:",
        "startedTime:",
        "regarding:",
        "containerStatuses:",
        "initContainerStatuses:",
        "lastState:",
        "errorMessage:",
        "providerStatus:",
    ],
    read: read_yaml,
};

pub fn read_json(page: &mut Page, brace: &Range<usize>) -> Option<usize> {
    let first_key = super::text::after(page.text, brace.end, 200).trim_ascii_start();
    // Prow's own programs log in JSON, and only the messages in that count.
    if !first_key.starts_with('"') || first_key.starts_with(r#""component":"#) {
        return None;
    }
    if let Some(end) = intervals::read(page, brace.start) {
        return Some(end);
    }
    let length = json::length(page, brace.start)?;
    let range = brace.start..brace.start + length;
    // A logger's record is no object. The items of a list are read as they are come to, one small tree at a time.
    if first_key.starts_with(r#""level":"#) || json::is_list(&page.text[range.clone()]) {
        return None;
    }
    let value = json::parse(page.text, range.clone())?;
    page.spend(length);
    read(page, &value).then_some(range.end)
}

fn read_yaml(page: &mut Page, key: &Range<usize>) -> Option<usize> {
    damage::check_tabs(page, key.start);
    // The items of a gather's list are read as they are come to, so that most need no tree.
    if damage::follow_list(page, key.start) && page.context.is_placed {
        return None;
    }
    let range = yaml::mapping_around(page, key.start)?;
    let text = &page.text[range.clone()];
    if page.context.is_placed && unread::is_routine_event(text) {
        return Some(range.end);
    }
    let offsets = page.offset_of(range.start)..page.offset_of(range.end);
    if offsets != page.context.skipped_yaml.offsets {
        page.spend(range.len());
        let as_printed = || printed::parse(text, range.start, unread::fields_of(page.context.stored_kind));
        let parsed =
            page.context.is_placed.then(as_printed).flatten().map_or_else(|| yaml::parse(text, range.start), Ok);
        parsed.iter().for_each(|value| damage::check_yaml(page, value));
        let has_kind = match parsed {
            Ok(value) if read(page, &value) => return Some(range.end),
            Ok(value) => value.get("kind").is_some(),
            Err(yaml::Unreadable::Broken) => {
                damage::report_broken(page, range.clone());
                false
            }
            Err(yaml::Unreadable::OverLimit(problem)) => {
                page.facts.add_problem(problem);
                return Some(range.end);
            }
        };
        page.spend(range.len() * YAML_COST);
        page.context.skipped_yaml =
            SkippedYaml { offsets, is_other: has_kind && page.context.described == Described::Other };
    }
    // A name within it, such as a pod's `etcd`, may have been taken for a heading since.
    if page.context.skipped_yaml.is_other {
        page.context.described = Described::Other;
    }
    None
}

/// Whether the value is one that we know, and has been read whole.
fn read(page: &mut Page, value: &Value) -> bool {
    match value.get("items") {
        Some(items) => items.items().fold(false, |known, item| read(page, item) | known),
        // Claiming it keeps its data out of every quote.
        None if matches!(value.text(&["kind"]), Some("Secret" | "ConfigMap")) && value.get("data").is_some() => true,
        None => prow::read(page, value) || resources::read_object(page, value) || cluster::read(page, value),
    }
}
