//! Conditions in the form that reaches the page soonest: numbers, and each text once.
//!
//! `www/src/engine/packed.ts` unpacks them.

use js_sys::{Array, Float64Array};
use rustc_hash::FxHashMap;

use super::to_json;
use crate::report::Condition;

const NULL: f64 = f64::NAN;

/// A JSON list of texts, and for each row a number for each field. That of a text is its index.
pub fn pack(conditions: &[Condition]) -> Array {
    let mut texts = Texts::default();
    let mut cells = Vec::new();
    for condition in conditions {
        let Condition {
            kind,
            name,
            r#type,
            status,
            reason,
            message,
            time,
            offset_ms,
            duration_ms,
            bad,
            role,
            exception,
            source,
            line,
        } = condition;
        let number = |ms: &Option<u64>| ms.map_or(NULL, |ms| ms as f64);
        cells.extend_from_slice(&[
            texts.shared(Some(kind.id())),
            texts.shared(Some(name)),
            texts.shared(Some(r#type)),
            texts.shared(Some(status.id())),
            texts.shared(reason.as_deref()),
            texts.shared(message.as_deref()),
            time.as_deref().map_or(NULL, |time| texts.add(time)),
            number(offset_ms),
            number(duration_ms),
            f64::from(*bad),
            texts.shared(role.map(|role| role.id())),
            texts.shared(exception.as_deref()),
            texts.shared(Some(source)),
            f64::from(*line),
        ]);
    }
    Array::of2(&to_json(&texts.all).into(), &Float64Array::from(&cells[..]))
}

#[derive(Default)]
struct Texts<'a> {
    all: Vec<&'a str>,
    /// Equal texts mostly share their memory, so none has to be read to be known again.
    by_address: FxHashMap<(usize, usize), usize>,
}

impl<'a> Texts<'a> {
    fn shared(&mut self, text: Option<&'a str>) -> f64 {
        let Some(text) = text else { return NULL };
        let index = *self.by_address.entry((text.as_ptr().addr(), text.len())).or_insert(self.all.len());
        if index == self.all.len() { self.add(text) } else { index as f64 }
    }

    fn add(&mut self, text: &'a str) -> f64 {
        self.all.push(text);
        (self.all.len() - 1) as f64
    }
}
