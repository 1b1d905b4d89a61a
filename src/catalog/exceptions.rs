//! Changes of condition that openshift-tests excuses during an upgrade. A log's own verdict overrules this copy.
//!
//! It joins the lists of late 2025 and mid-2026, so it errs towards excusing.

pub struct Exception {
    pub operator: &'static str,
    /// None means any. A `*` stands for any start or end.
    pub reasons: &'static [&'static str],
    pub bug: &'static str,
}

const fn known(operator: &'static str, bug: &'static str, reasons: &'static [&'static str]) -> Exception {
    Exception { operator, reasons, bug }
}

#[rustfmt::skip]
const UNAVAILABLE: &[Exception] = &[
    known("authentication", "OCPBUGS-20056", &["APIServices_Error", "APIServices_PreconditionNotReady", "APIServerDeployment_NoDeployment", "APIServerDeployment_NoPod", "APIServerDeployment_PreconditionNotFulfilled", "OAuthServerDeployment_NoDeployment", "*EndpointAccessibleController_EndpointUnavailable", "WellKnown_NotReady"]),
    known("openshift-apiserver", "OCPBUGS-23746", &["APIServerDeployment_*", "APIServices_Error"]),
    known("ingress", "OCPBUGS-92835", &["IngressUnavailable"]),
    known("kube-storage-version-migrator", "OCPBUGS-65984", &["KubeStorageVersionMigrator_Deploying"]),
    known("operator-lifecycle-manager-packageserver", "OCPBUGS-23744", &["ClusterServiceVersionNotSucceeded"]),
    known("image-registry", "OCPBUGS-22382", &["NoReplicasAvailable"]),
    known("console", "OCPBUGS-24041", &["RouteHealth_FailedGet", "RouteHealth_RouteNotAdmitted", "RouteHealth_StatusError"]),
    known("control-plane-machine-set", "OCPBUGS-20061", &["UnavailableReplicas"]),
    known("olm", "OCPBUGS-62517", &["CatalogdDeploymentCatalogdControllerManager_Deploying", "OperatorcontrollerDeploymentOperatorControllerControllerManager_Deploying"]),
    known("monitoring", "OCPBUGS-23745", &["PlatformTasksFailed", "UpdatingAlertmanagerFailed", "UpdatingConsolePluginComponentsFailed", "UpdatingPrometheus*"]),
    known("machine-config", "OCPBUGS-22364", &["MachineConfigControllerFailed"]),
];

#[rustfmt::skip]
const DEGRADED: &[Exception] = &[
    known("kube-apiserver", "OCPBUGS-38661", &[]),
    known("cloud-controller-manager", "OCPBUGS-42837", &["SyncingFailed"]),
    known("kube-controller-manager", "OCPBUGS-38662", &["NodeController_MasterNodesReady", "NodeController_MasterNodesReady::StaticPods_Error", "StaticPods_Error"]),
    known("kube-scheduler", "OCPBUGS-38663", &["NodeController_MasterNodesReady", "NodeController_MasterNodesReady::StaticPods_Error", "GuardController_SyncError::NodeController_MasterNodesReady"]),
    known("image-registry", "OCPBUGS-66225", &["NodeCADaemonControllerError", "ProgressDeadlineExceeded", "ImageConfigControllerError", "Unavailable"]),
    known("authentication", "OCPBUGS-38675", &[]),
    known("console", "OCPBUGS-38676", &[]),
    known("etcd", "OCPBUGS-38659", &[]),
    known("network", "OCPBUGS-38668", &[]),
    known("monitoring", "OCPBUGS-39026", &[]),
    known("machine-config", "MCO-1447", &[]),
    known("cluster-autoscaler", "OCPBUGS-42875", &["MissingDependency"]),
    known("cloud-credential", "OCPBUGS-42872", &["CredentialsFailing", "StaticResourceReconcileFailed"]),
    known("machine-api", "OCPBUGS-44332", &["SyncingFailed"]),
    known("dns", "OCPBUGS-38666", &["DNSDegraded"]),
    known("openshift-controller-manager", "OCPBUGS-42870", &["OpenshiftControllerManagerStaticResources_SyncError"]),
    known("openshift-samples", "OCPBUGS-38679", &["APIServerServiceUnavailableError"]),
];

#[rustfmt::skip]
const PROGRESSING_WITH_MACHINE_CONFIG: &[Exception] = &[
    known("openshift-controller-manager", "OCPBUGS-63116", &["*_DesiredStateNotYetAchieved"]),
    known("ingress", "OCPBUGS-62627", &["Reconciling"]),
    known("kube-storage-version-migrator", "OCPBUGS-62629", &["KubeStorageVersionMigrator_Deploying"]),
    known("network", "OCPBUGS-85677", &["Deploying", "MachineConfig"]),
    known("service-ca", "OCPBUGS-62633", &["_ManagedDeploymentsAvailable"]),
    known("console", "OCPBUGS-64688", &["SyncLoopRefresh_InProgress"]),
    known("csi-snapshot-controller", "OCPBUGS-62624", &["CSISnapshotController_Deploying"]),
    known("dns", "OCPBUGS-62623", &["DNSReportsProgressingIsTrue"]),
    known("image-registry", "OCPBUGS-62626", &["NodeCADaemonUnavailable::Ready", "DeploymentNotCompleted"]),
    known("node-tuning", "OCPBUGS-62632", &["Reconciling", "ProfileProgressing"]),
    known("storage", "OCPBUGS-62634", &["*_Deploying"]),
    known("olm", "OCPBUGS-62635", &["*ControllerManager_Deploying"]),
    known("operator-lifecycle-manager-packageserver", "OCPBUGS-63672", &[""]),
];

/// Operators that are known to update without ever reporting Progressing=True.
pub const NEVER_PROGRESSING: &[&str] = &[
    "cloud-controller-manager",
    "operator-lifecycle-manager",
    "openshift-samples",
    "baremetal",
    "cluster-autoscaler",
    "cloud-credential",
    "marketplace",
    "insights",
    "olm",
    "kube-scheduler",
];

/// The bug that excuses an operator's unsettled state of this type.
pub fn bug_for(operator: &str, r#type: &str, reason: &str) -> Option<&'static str> {
    let list = match r#type {
        "Available" => UNAVAILABLE,
        "Degraded" => DEGRADED,
        "Progressing" => PROGRESSING_WITH_MACHINE_CONFIG,
        _ => return None,
    };
    let covers = |pattern: &&str| match pattern.split_once('*') {
        Some((start, end)) => reason.starts_with(start) && reason.ends_with(end),
        None => reason == *pattern,
    };
    let exception = list.iter().find(|exception| exception.operator == operator)?;
    (exception.reasons.is_empty() || exception.reasons.iter().any(covers)).then_some(exception.bug)
}

/// Whether its exception holds even outside the upgrade, or for ten minutes and more.
pub fn holds_at_any_time(operator: &str, r#type: &str) -> bool {
    matches!(
        (operator, r#type),
        ("authentication", _)
            | ("image-registry", "Available")
            | ("kube-apiserver" | "monitoring" | "network" | "console" | "etcd" | "machine-config", "Degraded")
    )
}
