//! One analysis, from its inputs to its report.

use std::cell::RefCell;
use std::mem::take;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::cancel::Canceller;
use super::incident::{Incident, Relay};
use super::{to_js, to_json};
use crate::prow::{Depth, Failure};
use crate::report::Report;

/// As many rows as the page's thread parses in a few milliseconds.
const ROWS_PER_SLICE: usize = 2000;

#[wasm_bindgen]
pub struct Session {
    incident: Incident,
    canceller: Canceller,
    report: RefCell<Option<Report>>,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(storage: Option<String>, small: bool) -> Self {
        let incident = Incident::new(storage, if small { Depth::Small } else { Depth::Full });
        Self { incident, canceller: Canceller::default(), report: RefCell::default() }
    }

    pub async fn gather(
        &self,
        names: Vec<String>,
        blobs: Vec<Blob>,
        links: Vec<String>,
        known_paths: Vec<String>,
        #[wasm_bindgen(unchecked_param_type = "MessagePort | undefined")] ask_page: Option<Function>,
    ) -> Result<(), Failure> {
        let relay = ask_page.map(|ask| Relay { known_paths, ask });
        self.canceller.run(self.incident.gather(names.into_iter().zip(blobs).collect(), &links, relay)).await
    }

    pub async fn load(&self, name: String) -> Result<(), Failure> {
        let load = async {
            self.incident.load(&name).await;
            Ok(())
        };
        self.canceller.run(load).await
    }

    pub fn cancel(&self) {
        self.canceller.cancel();
    }

    #[wasm_bindgen(
        unchecked_return_type = "{ run: T.RunInfo | null; listed: T.Artifact[]; progress: Record<string, T.ArtifactProgress> }"
    )]
    pub fn changes(&self) -> JsValue {
        to_js(&self.incident.take_changes())
    }

    /// A new report as JSON, if there is one, with its two long lists left empty for `slice` to fill.
    pub fn report(&self, provisional: bool) -> Option<String> {
        let mut report = self.incident.new_report(provisional)?;
        let long_lists = (take(&mut report.conditions), take(&mut report.timeline.spans));
        let json = to_json(&report);
        (report.conditions, report.timeline.spans) = long_lists;
        self.report.replace(Some(report));
        Some(json)
    }

    /// One slice of the last report's conditions and spans, as a JSON pair.
    pub fn slice(&self, number: usize) -> Option<String> {
        let report = self.report.borrow();
        let conditions = report.as_ref()?.conditions.chunks(ROWS_PER_SLICE).nth(number);
        let spans = report.as_ref()?.timeline.spans.chunks(ROWS_PER_SLICE).nth(number);
        (conditions.is_some() || spans.is_some())
            .then(|| to_json(&(conditions.unwrap_or_default(), spans.unwrap_or_default())))
    }

    pub fn blob(&self, source: &str) -> Option<Blob> {
        self.incident.blob(source)
    }
}
