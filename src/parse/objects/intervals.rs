//! One item of the monitor's interval JSON. A file has hundreds of thousands, so only those of use become a tree.

use std::ops::Range;

use serde::Deserialize;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::json;
use super::tree::Value;
use crate::facts::{Form, OperatorFact};
use crate::limits;
use crate::parse::carriers::monitor::{Interval, Keys};
use crate::parse::carriers::{attempt, ended_test};
use crate::parse::page::Page;
use crate::parse::pattern::Pattern;
use crate::parse::text;
use crate::time::Time;

#[derive(Deserialize)]
struct Item<'t> {
    #[serde(borrow)]
    locator: &'t RawValue,
    #[serde(borrow)]
    message: &'t RawValue,
    from: Option<&'t str>,
    to: Option<&'t str>,
    source: Option<&'t str>,
}

/// Gives the end of the object that starts here, if it is an interval.
pub fn read(page: &mut Page, start: usize) -> Option<usize> {
    static OF_USE: Pattern = Pattern::new("clusteroperator|clusterversion|disruption|e2e-test");
    let text = page.text;
    let mut items = Deserializer::from_str(text::after(text, start, limits::OBJECT_BYTES)).into_iter::<Item>();
    let item = items.next()?.ok()?;
    page.spend(items.byte_offset());
    let locator = item.locator.get();
    let has_key = |key: &str| text::holds(locator, key);
    let quoted = item.message.get().as_ptr().addr() - text.as_ptr().addr();
    let quoted = quoted..quoted + item.message.get().len();
    if item.source == Some("EtcdLeadership") {
        // Each interval is one leader's term.
        page.state_at(OperatorFact::EtcdElection, item.from.and_then(Time::parse), page.cite(quoted));
    } else if OF_USE.is_in(locator) || (has_key("node") && !has_key("pod")) {
        state(page, &item, quoted);
    }
    Some(start + items.byte_offset())
}

fn state(page: &mut Page, item: &Item, quoted: Range<usize>) -> Option<()> {
    let (from, to) = (Time::parse(item.from?)?, item.to.and_then(Time::parse));
    let form = match to {
        Some(to) if to.ms == from.ms && item.source != Some("OperatorState") => Form::Change,
        _ => Form::Span { ms: to.map(|to| to.since(from)), open: to.is_none() },
    };
    let [locator, message] = [item.locator, item.message].map(|raw| json::parse(raw.get(), 0..raw.get().len()));
    let (locator, message) = (locator?, message?);
    if let Some(locator) = locator.text(&[]) {
        let body = format!("{locator} {}", message.text(&[]).unwrap_or_default());
        match ended_test(&body) {
            Some((test, result)) => attempt(page, &test, result, quoted),
            None => drop(Interval::from_text(&body, Some(from), form).state(page, quoted, None)),
        }
        return Some(());
    }
    let mut keys = Keys::default();
    for (key, value) in locator.get("keys").into_iter().chain(message.get("annotations")).flat_map(Value::fields) {
        keys.set(key, value.text(&[]).unwrap_or_default());
    }
    keys.set("reason", message.text(&["reason"]).unwrap_or_default());
    let text = message.text(&["humanMessage"]).unwrap_or_default();
    match keys.test {
        Some(test) => attempt(page, test, keys.status?, quoted),
        None => drop(Interval { time: Some(from), form, keys, text }.state(page, quoted, None)),
    }
    Some(())
}
