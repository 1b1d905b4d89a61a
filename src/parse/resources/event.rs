//! An event, whichever way it was printed.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashSet;

use crate::facts::{Cite, Event, Kind, ObjectId, Origin, Resource, ResourceFact, Statement};
use crate::parse::objects::Value;
use crate::parse::page::Page;
use crate::parse::text;
use crate::time::Time;
use crate::{classify, limits};

/// Reasons of normal events that tell why something does not happen.
const TELLING: [&str; 7] = [
    "FailedBinding",
    "ExternalProvisioning",
    "WaitForFirstConsumer",
    "WaitForPodScheduled",
    "NotTriggerScaleUp",
    "Preempted",
    "RequirementsNotMet",
];
const REMEMBERED_MESSAGES: usize = 1024;
const REMEMBERED_OBJECTS: usize = 14_000;

pub struct Sighting<'a> {
    pub object: ObjectId,
    pub reason: &'a str,
    pub message: &'a str,
    pub count: u32,
    pub time: Option<Time>,
    pub ago_ms: Option<u64>,
}

pub fn matters(r#type: &str, reason: &str, message: &str) -> bool {
    r#type == "Warning"
        || TELLING.contains(&reason)
        || (reason == "Killing" && text::holds(message, " probe"))
        || (reason == "BackOff" && text::holds(message, "pulling"))
}

/// An object of a kind that we have no name for is a program called `kind/name`.
pub fn object_named(page: &Page, kind: &str, namespace: Option<&str>, name: Option<&str>) -> ObjectId {
    let context = &page.context.resources;
    match Kind::parse(kind) {
        Some(kind) => context.identify(kind, namespace, name),
        None => {
            let name = name.map(|name| format!("{}/{name}", kind.to_ascii_lowercase()));
            context.identify(Kind::Program, namespace, name.as_deref())
        }
    }
}

pub fn state(page: &mut Page, sighting: Sighting, cite: Cite) {
    let Sighting { object, reason, message, count, time, ago_ms } = sighting;
    let message = text::after(message, 0, limits::MESSAGE_BYTES).trim();
    // The pods of one workload have the same messages.
    let classified = &mut page.context.resources.classified;
    if classified.len() >= REMEMBERED_MESSAGES {
        classified.clear();
    }
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(message);
    let error = classified.entry(hash).or_insert_with(|| classify::classify(message)).clone();
    let object = shared(&mut page.context.resources.eventful, object);
    let detail = Resource::Event(Box::new(Event { reason: reason.into(), count, ago_ms, error }));
    let statement = Statement::new(ResourceFact { object: object.clone(), detail }, time, cite, Origin::Recorded);
    page.facts.add_repeated((object, reason, Steady(message)), statement);
}

fn shared(known: &mut FxHashSet<ObjectId>, object: ObjectId) -> ObjectId {
    if known.len() >= REMEMBERED_OBJECTS {
        known.clear();
    }
    known.get(&object).cloned().unwrap_or_else(|| {
        known.insert(object.clone());
        object
    })
}

/// Hashes a message without what differs at each attempt: ids, ports and generated names.
struct Steady<'a>(&'a str);

impl Hash for Steady<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let is_generated = |word: &[u8]| word.len() == 5 && !word.iter().any(|byte| b"aeiouy".contains(byte));
        let is_volatile = |word: &[u8]| is_generated(word) || (word.len() > 3 && word.iter().any(u8::is_ascii_digit));
        let words = self.0.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
        words.filter(|word| !is_volatile(word)).for_each(|word| hasher.write(word));
    }
}

/// An Event of either API group, or Insights' summary of one, which names no object.
pub fn read_object(page: &mut Page, event: &Value, about: Option<&Value>, time: Option<Time>) -> Option<()> {
    let field = event.get("message").or(event.get("note"))?;
    let (reason, message) = (event.text(&["reason"])?, field.text(&[])?);
    matters(event.text(&["type"])?, reason, message).then_some(())?;
    let of_object = |key| about?.text(&[key]);
    let namespace = of_object("namespace").or(event.text(&["metadata", "namespace"])).or(event.text(&["namespace"]));
    let object = object_named(page, of_object("kind").unwrap_or_default(), namespace, of_object("name"));
    let counts: [&[&str]; 3] = [&["series", "count"], &["count"], &["deprecatedCount"]];
    let count = counts.iter().find_map(|path| event.parsed(path)).unwrap_or(1).max(1);
    let cite = page.cite(field.range.clone());
    state(page, Sighting { object, reason, message, count, time, ago_ms: None }, cite);
    Some(())
}
