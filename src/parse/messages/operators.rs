//! Errors whose wording tells which operator they come from.

use super::{Message, fact};
use crate::facts::{Fact, Kind, ObjectId, OperatorFact, Resource, ResourceFact, shortened};
use crate::parse::pattern::{Found, Pattern};
use crate::parse::text;

/// How library-go's controllers start their lines, and the operator that each runs in.
const CONTROLLERS: &[(&str, &str)] = &[
    ("OAuthServer", "authentication"),
    ("OAuthRoute", "authentication"),
    ("RouterCerts", "authentication"),
    ("WellKnown", "authentication"),
    ("IngressStateEndpoints", "authentication"),
    ("ReadyIngressNodes", "authentication"),
    ("ProxyConfigController", "authentication"),
    ("RouteHealth", "console"),
    ("SyncLoopRefresh", "console"),
    ("OAuthClientSync", "console"),
    ("DefaultRouteSync", "console"),
    ("Etcd", "etcd"),
    ("FSyncController", "etcd"),
    ("BootstrapTeardown", "etcd"),
    ("UpgradeBackupController", "etcd"),
    ("ClusterMemberController", "etcd"),
    ("DefragController", "etcd"),
    ("QuorumGuard", "etcd"),
    ("ImagePruner", "image-registry"),
    ("GarbageCollector", "kube-controller-manager"),
    ("VSphere", "storage"),
    ("KubeStorageVersionMigrator", "kube-storage-version-migrator"),
    ("CSISnapshot", "csi-snapshot-controller"),
    ("DefaultStorageClassController", "storage"),
    ("NodeCADaemon", "image-registry"),
    ("ImageConfigController", "image-registry"),
    ("AuthenticatorCertKey", "authentication"),
    ("CustomRouteController", "authentication"),
    ("ConsoleNotificationSync", "console"),
];

pub const MESSAGES: &[Message] = &[
    Message {
        anchors: &["reason/LeaderElected", "elected leader "],
        pattern: r"reason/LeaderElected|raft\.node: \w+ elected leader \w+ at term",
        fact: |_| fact(OperatorFact::EtcdElection),
        sample: "raft.node: 4f2a elected leader 9c1d at term 7",
    },
    Message {
        anchors: &["Degraded:", "Available:"],
        pattern: r"\b([A-Z]\w+?)(?:Degraded|(Available)): ",
        fact: |found| {
            static TROUBLE: Pattern = Pattern::new(
                r"(?i)fail|error|unhealthy|unavailable|unable|not |timed out|timeout|exceeded|refused|EOF|x509|backoff|firing|can't|cannot|missing|no such|^0 (?:pods|replicas)|is terminated",
            );
            let controller = found.get(1)?;
            let name = operator_of(controller, found.after(300))?;
            // A healthy condition lists its controllers too.
            let words = found.after(200).split(['\n', '\r']).next()?.split("\\n").next()?;
            let is_past = found.before(400).contains("message changed from");
            (TROUBLE.is_in(words) && !words.starts_with("No unhealthy") && !is_past)
                .then(|| error(found, name, found.has(2)))?
        },
        sample: "RouteHealthDegraded: failed to GET route",
    },
    Message {
        anchors: &[
            "updating operator configuration",
            "rollout is not making progress",
            "reconciling operator configuration",
        ],
        pattern: r#"[Ee]rror while (?:updating|reconciling) operator configuration|(?:DaemonSet|Deployment) "/?openshift-(?:sdn|ovn-kubernetes|multus|network)\S*" rollout is not making progress"#,
        fact: |found| error(found, "network", false),
        sample: "Error while updating operator configuration: could not apply",
    },
    Message {
        anchors: &["rollout the stack", "monitoring stack failed"],
        pattern: r"Failed to rollout the stack|Rollout of the monitoring stack failed",
        fact: |found| error(found, "monitoring", false),
        sample: "Failed to rollout the stack. Error: running task failed",
    },
    Message {
        anchors: &["ingress controller reports", "ingresscontrollers are degraded"],
        pattern: r#"The "%n" ingress controller reports (?:Degraded=True|(Available=False))|Some ingresscontrollers are degraded"#,
        fact: |found| error(found, "ingress", found.has(1)),
        sample: r#"The "default" ingress controller reports Degraded=True"#,
    },
    Message {
        anchors: &["Failed to resync", "Cluster not available for"],
        pattern: r"Failed to resync %v because|(Cluster not available for) (?:%v|\[\{)",
        fact: |found| error(found, "machine-config", found.has(1)),
        sample: "Failed to resync 4.16.3 because: error",
    },
    Message {
        anchors: &["waitForDaemonsetRollout", "waitForControllerConfig", "waitForDeploymentRollout"],
        pattern: r"during waitFor(?:DaemonsetRollout|ControllerConfigToBeCompleted|DeploymentRollout)",
        fact: |found| error(found, "machine-config", false),
        sample: "error during waitForDaemonsetRollout: Daemonset machine-config-daemon is not ready",
    },
    Message {
        anchors: &["credentials requests are failing"],
        pattern: r"\d+ of \d+ credentials requests are failing to sync",
        fact: |found| error(found, "cloud-credential", false),
        sample: "2 of 7 credentials requests are failing to sync.",
    },
    Message {
        anchors: &["rollout is not making progress", "is not available (awaiting"],
        pattern: r#"(DaemonSet|Deployment|StatefulSet) "/?(%n/%n)" (?:(rollout is not making progress)|is not available \(awaiting)"#,
        fact: |found| {
            let object = ObjectId::from_path(Kind::parse(found.get(1)?)?, found.get(2)?);
            unhealthy(object, if found.has(3) { "not rolling out" } else { "not available" })
        },
        sample: r#"DaemonSet "/openshift-multus/multus" is not available (awaiting 1 nodes)"#,
    },
    Message {
        anchors: &["CrashLoopBackOff"],
        pattern: r#"pod/(%n) container "%n" is waiting: "?CrashLoopBackOff|pod (%n) is in CrashLoopBackOff State"#,
        fact: |found| unhealthy(ObjectId::named(Kind::Pod, found.any()?), "CrashLoopBackOff"),
        sample: r#"pod/etcd-master-0 container "etcd" is waiting: CrashLoopBackOff"#,
    },
    Message {
        anchors: &["changed from"],
        pattern: r#"clusteroperator/(%o) version "(%n)" changed from "(%v)" to "(%v)""#,
        fact: |found| {
            let whole = found.get(2)? == "operator";
            fact(OperatorFact::VersionChanged {
                name: found.owned(1)?,
                from: found.owned(3)?,
                to: found.owned(4)?,
                whole,
            })
        },
        sample: r#"clusteroperator/dns version "operator" changed from "4.16.2" to "4.16.3""#,
    },
];

/// Controllers that several operators run. Their messages name the operand.
const SHARED_CONTROLLERS: &[&str] = &[
    "StaticPods",
    "NodeInstaller",
    "MissingStaticPod",
    "InstallerPod",
    "APIServerDeployment",
    "APIServices",
    "Deployment",
];
const OPERANDS: &[(&str, &str)] = &[
    ("kube-controller-manager", "kube-controller-manager"),
    ("kube-scheduler", "kube-scheduler"),
    ("kube-apiserver", "kube-apiserver"),
    ("etcd-", "etcd"),
    ("oauth", "authentication"),
    ("user.openshift.io", "authentication"),
    ("openshift-apiserver", "openshift-apiserver"),
    (".openshift.io.v1", "openshift-apiserver"),
    ("for console deployment", "console"),
];

fn operator_of(controller: &str, message: &str) -> Option<&'static str> {
    if controller.contains("CSIDriverOperatorCR") {
        return Some("storage");
    }
    let by_operand = || {
        SHARED_CONTROLLERS.iter().find(|start| controller.starts_with(*start))?;
        OPERANDS
            .iter()
            .filter_map(|(word, operator)| Some((message.find(word)?, *operator)))
            .min()
            .map(|(_, operator)| operator)
    };
    CONTROLLERS
        .iter()
        .find(|(start, _)| controller.starts_with(start))
        .map(|(_, operator)| *operator)
        .or_else(by_operand)
}

fn unhealthy(object: ObjectId, word: &str) -> Option<Fact> {
    fact(ResourceFact { object, detail: Resource::Mentioned(word.into()) })
}

fn error(found: &Found, name: &str, unavailable: bool) -> Option<Fact> {
    let rest = found.after(300).split(['\n', '\r']).next()?;
    let message = shortened(&text::unescape(&format!("{}{rest}", found.get(0)?)), 300);
    fact(OperatorFact::Error { name: name.into(), unavailable, message })
}

/// Whether an operator says that it timed out, and not on what.
pub fn is_vague_timeout(message: &str) -> bool {
    static TIMEOUT: Pattern =
        Pattern::new(r"because timed out waiting for the condition(\s*(?:during|on|for|[:,;(]))?");
    TIMEOUT.find(message).is_some_and(|found| !found.has(1))
}
