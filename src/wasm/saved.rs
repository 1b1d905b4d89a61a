//! A saved report among the files.

use web_sys::Blob;

use super::stream::read_blob;
use crate::export::{MAX_SAVED_BYTES, SAVED_HEAD_BYTES, looks_saved, reopen};
use crate::prow::{Failure, FailureKind};
use crate::report::Report;

/// The report, if that is the only input. One that lies in a folder is just another file of that folder.
pub async fn saved_report(files: &[(String, Blob)], links: usize) -> Result<Option<Report>, Failure> {
    let is_alone = files.len() + links == 1;
    for (_, blob) in files.iter().filter(|(name, _)| is_alone || !name.contains('/')) {
        if !looks_saved(&start_of(blob, SAVED_HEAD_BYTES).await) {
            continue;
        }
        let refuse = |message, advice| Failure::new(FailureKind::BadLink, message, advice);
        if !is_alone {
            return Err(refuse("A saved report cannot be mixed with other input.".into(), "Open it alone."));
        }
        let report = reopen(&start_of(blob, MAX_SAVED_BYTES + 1).await);
        return report.map(Some).map_err(|message| refuse(message, "Analyse the run or its logs again."));
    }
    Ok(None)
}

/// A file that cannot be read gives too little, and whatever reads it next says why.
async fn start_of(blob: &Blob, limit: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Ok(start) = blob.slice_with_f64_and_f64(0.0, limit as f64) {
        let mut keep = |piece: &[u8]| {
            bytes.extend_from_slice(piece);
            true
        };
        read_blob(&start, &mut keep).await.ok();
    }
    bytes
}
