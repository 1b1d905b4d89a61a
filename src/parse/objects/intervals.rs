//! One item of the monitor's interval JSON. A file has hundreds of thousands, so no tree is built.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::facts::Form;
use crate::parse::carriers::attempt;
use crate::parse::carriers::monitor::Interval;
use crate::parse::page::Page;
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

type Keys<'t> = Option<BTreeMap<&'t str, Cow<'t, str>>>;

#[derive(Deserialize)]
struct Locator<'t> {
    #[serde(borrow)]
    keys: Keys<'t>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message<'t> {
    #[serde(borrow)]
    annotations: Keys<'t>,
    #[serde(default)]
    human_message: String,
    #[serde(default)]
    reason: String,
}

/// Whether the object is an interval.
pub fn read(page: &mut Page, range: Range<usize>) -> bool {
    let text = page.text;
    let Ok(item) = serde_json::from_str::<Item>(&text[range.clone()]) else { return false };
    let locator = item.locator.get();
    let has_key = |key: &str| locator.contains(key);
    if has_key("clusteroperator")
        || has_key("clusterversion")
        || has_key("disruption")
        || has_key("e2e-test")
        || (has_key("node") && !has_key("pod"))
    {
        let quoted = item.message.get().as_ptr().addr() - text.as_ptr().addr();
        state(page, &item, quoted..quoted + item.message.get().len());
    }
    true
}

fn state(page: &mut Page, item: &Item, quoted: Range<usize>) -> Option<bool> {
    let (from, to) = (Time::parse(item.from?)?, item.to.and_then(Time::parse));
    let form = match to {
        Some(to) if to.ms == from.ms && item.source != Some("OperatorState") => Form::Change,
        _ => Form::Span { ms: to.map(|to| to.since(from)), open: to.is_none() },
    };
    if item.locator.get().starts_with('"') {
        let [locator, message] = [item.locator, item.message].map(|raw| serde_json::from_str::<String>(raw.get()).ok());
        return Some(
            Interval::from_text(&format!("{} {}", locator?, message?), Some(from), form).state(page, quoted, None),
        );
    }
    let locator: Locator = serde_json::from_str(item.locator.get()).ok()?;
    let message: Message = serde_json::from_str(item.message.get()).ok()?;
    let value = |keys: &Keys, key| keys.as_ref().and_then(|keys| keys.get(key)).map(|value| value.to_string());
    if let Some(test) = value(&locator.keys, "e2e-test") {
        attempt(page, &test, &value(&message.annotations, "status")?, quoted);
        return Some(true);
    }
    let keys = locator.keys.iter().chain(&message.annotations).flatten().map(|(key, value)| (*key, &**value));
    let keys = keys.chain([("reason", &*message.reason)]).collect();
    Some(Interval { time: Some(from), form, keys, text: &message.human_message }.state(page, quoted, None))
}
