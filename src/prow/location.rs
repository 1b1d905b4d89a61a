//! Where Prow keeps a run, and which buckets and Decks go together.

use crate::time::Time;

use super::url::encode;

const PUBLIC_BUCKET: &str = "test-platform-results-public";
const KUBERNETES_BUCKET: &str = "kubernetes-ci-logs";
const KUBERNETES_DECK: &str = "https://prow.k8s.io";
const SNOWFLAKE_EPOCH_MS: i64 = 1_288_834_974_657;

/// An object or a folder in storage.
#[derive(Debug, Clone, PartialEq)]
pub struct Location {
    pub bucket: String,
    /// With no slash at either end.
    pub path: String,
}

impl Location {
    pub fn new(bucket: &str, path: impl Into<String>) -> Self {
        Self { bucket: bucket.into(), path: path.into() }
    }

    /// For links that name no bucket.
    pub fn served_by(deck: &str, path: impl Into<String>) -> Self {
        let bucket = match deck {
            KUBERNETES_DECK => KUBERNETES_BUCKET,
            _ if deck.contains("://deck-internal") => "origin-ci-private",
            _ if deck.contains("://qe-private-deck") => "qe-private-deck",
            _ => PUBLIC_BUCKET,
        };
        Self::new(bucket, path)
    }

    pub fn with_path(&self, path: impl Into<String>) -> Self {
        Self::new(&self.bucket, path)
    }

    pub fn join(&self, name: &str) -> Self {
        self.with_path(format!("{}/{name}", self.path))
    }

    /// The last segment, which for a run is its build id.
    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    /// The last segment but one, which for a run is its job.
    pub fn job(&self) -> &str {
        self.path.rsplit('/').nth(1).unwrap_or_default()
    }

    pub fn is_pointer(&self) -> bool {
        self.path.starts_with("pr-logs/directory/")
    }

    /// The same path in the bucket that replaced this one. Scripts went on printing the old name for new runs.
    pub fn successor(&self) -> Option<Self> {
        let bucket = match self.bucket.as_str() {
            "origin-ci-test" | "test-platform-results" => PUBLIC_BUCKET,
            "kubernetes-jenkins" => KUBERNETES_BUCKET,
            _ => return None,
        };
        Some(Self::new(bucket, &self.path))
    }

    /// The folder that holds, or points to, every run of this run's job.
    pub fn job_history(&self) -> Self {
        let root = if self.path.starts_with("logs/") { "logs" } else { "pr-logs/directory" };
        self.with_path(format!("{root}/{}", self.job()))
    }

    /// A link to this place on a Deck, where `page` is `view/gs` or `job-history/gs`.
    pub fn on_deck(&self, deck: Option<&str>, page: &str) -> String {
        let deck = deck.unwrap_or(match self.bucket.as_str() {
            KUBERNETES_BUCKET | "kubernetes-jenkins" => KUBERNETES_DECK,
            "origin-ci-private" => "https://deck-internal-ci.apps.ci.l2s4.p1.openshiftapps.com",
            "qe-private-deck" => "https://qe-private-deck-ci.apps.ci.l2s4.p1.openshiftapps.com",
            _ => "https://prow.ci.openshift.org",
        });
        let path: Vec<_> = self.path.split('/').map(encode).collect();
        format!("{deck}/{page}/{}/{}", encode(&self.bucket), path.join("/"))
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Orders build ids by value, whatever their length.
pub fn id_order(id: &str) -> (usize, &str) {
    (id.len(), id)
}

/// When a run was created, in RFC 3339. Only a 19-digit id tells; older ones are counters.
pub fn created(build_id: &str) -> Option<String> {
    let id: i64 = build_id.parse().ok().filter(|_| build_id.len() == 19)?;
    Time::from_unix_seconds(((id >> 22) + SNOWFLAKE_EPOCH_MS) / 1000).map(Time::text)
}

/// The folder of a pull request's runs. Prow leaves out the names of its default repository.
pub fn pull_request_path(org_repo: &str, number: &str) -> String {
    match org_repo {
        "openshift_origin" | "kubernetes_kubernetes" => format!("pr-logs/pull/{number}"),
        _ => format!("pr-logs/pull/{}/{number}", org_repo.strip_prefix("kubernetes_").unwrap_or(org_repo)),
    }
}
