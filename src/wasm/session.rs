//! One analysis, from its inputs to its report.

use std::cell::{Ref, RefCell};
use std::mem::take;

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::browsing::Browsing;
use super::cancel::Canceller;
use super::helpers::Helpers;
use super::reading::{Files, Reading, Relay};
use super::rules::rules_of;
use super::stream::blob_of;
use super::text::lost;
use super::transport::{BrowserTransport, Origin};
use super::{from_js, reason, to_js, to_json};
use crate::export;
use crate::incident::Incident;
use crate::prow::{Client, Depth, Failure, FailureKind, Link};
use crate::report::{Outcome, Report};
use crate::runs::RunRow;

/// As many rows as the page's thread parses in a few milliseconds.
const ROWS_PER_SLICE: usize = 4000;

#[wasm_bindgen]
pub struct Session {
    storage: Option<String>,
    pub(super) reading: Reading,
    pub(super) browsing: Browsing,
    canceller: Canceller,
    report: RefCell<Option<Report>>,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(
        storage: Option<String>,
        small: bool,
        keeps_text: bool,
        #[wasm_bindgen(unchecked_param_type = "RulesFile[]")] rules: &Array,
        helpers: usize,
        #[wasm_bindgen(unchecked_param_type = "MessagePort | undefined")] ask_helper: Option<Function>,
    ) -> Self {
        let incident = Incident::new(if small { Depth::Small } else { Depth::Full }).with_rules(&rules_of(rules));
        let helpers = ask_helper.map(|ask| Helpers::new(ask, helpers));
        let reading = Reading::new(storage.clone(), incident, keeps_text, helpers);
        let (browsing, canceller, report) = Default::default();
        Self { storage, reading, browsing, canceller, report }
    }

    pub async fn gather(
        &self,
        names: Vec<String>,
        blobs: Vec<Blob>,
        in_folder: Vec<u8>,
        links: Vec<String>,
        known_paths: Vec<String>,
        #[wasm_bindgen(unchecked_param_type = "MessagePort | undefined")] ask_page: Option<Function>,
    ) -> Result<(), Failure> {
        let relay = ask_page.map(|ask| Relay { known_paths, ask });
        let gather = self.reading.gather(Files::new(names, blobs, in_folder), &links, relay);
        self.canceller.run(gather).await.unwrap_or(Ok(()))
    }

    pub async fn load(&self, name: String) {
        self.canceller.run(self.reading.load(&name)).await;
    }

    pub fn cancel(&self) {
        self.canceller.cancel();
        self.stop_search();
    }

    #[wasm_bindgen(
        unchecked_return_type = "{ run: T.RunInfo | null; reopened: boolean; listed: T.Artifact[]; progress: Record<string, T.ArtifactProgress> }"
    )]
    pub fn changes(&self) -> JsValue {
        to_js(&self.reading.take_changes())
    }

    /// A new report as JSON, if there is one, with its two long lists left empty for `slice` to fill.
    pub fn report(&self, provisional: bool) -> Option<String> {
        let mut report =
            if provisional { self.reading.incident.provisional_report()? } else { self.reading.incident.report() };
        let long_lists = (take(&mut report.conditions), take(&mut report.timeline.spans));
        let json = to_json(&report);
        (report.conditions, report.timeline.spans) = long_lists;
        self.report.replace(Some(report));
        self.browsing.inventory.take();
        self.stop_search();
        Some(json)
    }

    /// The last report as a row of a list.
    #[wasm_bindgen(unchecked_return_type = "T.RunRow | null")]
    pub fn row(&self) -> JsValue {
        to_js(&self.report.borrow().as_ref().map(|report| RunRow::new("", Ok(report))))
    }

    #[wasm_bindgen(js_name = sliceCount)]
    pub fn slice_count(&self) -> usize {
        let rows = |report: &Report| report.conditions.len().max(report.timeline.spans.len());
        self.report.borrow().as_ref().map_or(0, rows).div_ceil(ROWS_PER_SLICE)
    }

    /// One slice of the last report's lists, as JSON: its conditions, then its spans.
    pub fn slice(&self, number: usize) -> Result<String, Failure> {
        let report = self.last_report()?;
        let conditions = report.conditions.chunks(ROWS_PER_SLICE).nth(number).unwrap_or_default();
        let spans = report.timeline.spans.chunks(ROWS_PER_SLICE).nth(number).unwrap_or_default();
        Ok(to_json(&(conditions, spans)))
    }

    #[wasm_bindgen(unchecked_return_type = "T.Member[]")]
    pub fn members(&self) -> JsValue {
        to_js(&self.reading.incident.members())
    }

    #[wasm_bindgen(unchecked_return_type = "Map<string, Blob>")]
    pub async fn blobs(&self, names: Vec<String>) -> Result<JsValue, Failure> {
        let found = self.canceller.run(self.reading.blobs(names)).await.ok_or_else(unfinished)?;
        Ok(found.map_err(|error| lost(&reason(&error)))?.into())
    }

    pub async fn export(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Format")] format: JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Secrets")] secrets: JsValue,
        finding: usize,
        link: Option<String>,
        rows: Option<Vec<u32>>,
    ) -> Result<Blob, JsValue> {
        let (format, mut surroundings) = (from_js(&format)?, export::Surroundings::default());
        if format == export::Format::Html {
            surroundings = export::Surroundings::of(&*self.last_report()?);
            self.reading.read_surroundings(&mut surroundings).await;
        }
        let options = export::Options { secrets: from_js(&secrets)?, finding, link, rows, surroundings };
        Ok(blob_of(&export::render(&*self.last_report()?, format, &options)))
    }

    #[wasm_bindgen(js_name = searchLinks, unchecked_return_type = "T.SearchLink[]")]
    pub fn search_links(&self, finding: usize) -> Result<JsValue, Failure> {
        Ok(to_js(&self.last_report()?.findings.get(finding).map(export::search_links).unwrap_or_default()))
    }

    #[wasm_bindgen(js_name = spyglassLink)]
    pub fn spyglass_link(&self, source: &str, line: u32) -> Result<Option<String>, Failure> {
        Ok(export::spyglass_link(&self.last_report()?.job, source, line))
    }

    #[wasm_bindgen(js_name = latestPassingRun)]
    pub async fn latest_passing_run(&self, history: String) -> Result<String, Failure> {
        let client = Client::new(BrowserTransport::new(Origin::Network, false), self.storage.as_deref())?;
        let history = Link::parse(&history)?;
        self.canceller.run(client.latest_passing_run(&history)).await.ok_or_else(unfinished)?
    }

    /// Compares the last report with that of a passing run, which is read in full so that nothing seems new for want of
    /// its intervals.
    #[wasm_bindgen(unchecked_return_type = "T.Comparison")]
    pub async fn compare(
        &self,
        names: Vec<String>,
        blobs: Vec<Blob>,
        in_folder: Vec<u8>,
        links: Vec<String>,
    ) -> Result<JsValue, Failure> {
        let (incident, helpers) = (self.reading.incident.baseline(), self.reading.helpers.clone());
        let baseline = Reading::new(self.storage.clone(), incident, false, helpers);
        let read = baseline.gather(Files::new(names, blobs, in_folder), &links, None);
        self.canceller.run(read).await.ok_or_else(unfinished)??;
        let passing = baseline.incident.report();
        if passing.verdict.outcome == Outcome::Failed {
            let message = format!("That run failed too: {}.", passing.verdict.title);
            return Err(Failure::new(FailureKind::BadLink, message, "Pick one that passed."));
        }
        Ok(to_js(&baseline.incident.compare(&*self.last_report()?, &passing)?))
    }

    fn last_report(&self) -> Result<Ref<'_, Report>, Failure> {
        Ref::filter_map(self.report.borrow(), Option::as_ref).map_err(|_| unfinished())
    }
}

fn unfinished() -> Failure {
    Failure::new(FailureKind::Unavailable, "The analysis did not get that far.", "Start it again.")
}
