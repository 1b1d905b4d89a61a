//! The identity of an object, whichever source names it.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectId {
    pub kind: Kind,
    pub namespace: Option<Arc<str>>,
    pub name: Option<Arc<str>>,
}

macro_rules! kinds {
    ($($(#[$about:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Kind { $($(#[$about])* $variant,)* }

        impl Kind {
            const ALL: &[Self] = &[$(Self::$variant),*];

            /// As Kubernetes or Prow spells it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn aliases(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$($alias),*],)* }
            }
        }
    };
}

kinds! {
    ProwJob = "ProwJob",
    Step = "Step",
    Test = "Test",
    /// Of an Ansible playbook.
    Task = "Task",
    /// The cluster version, which stands for the install and the update too.
    Version = "ClusterVersion",
    Operator = "ClusterOperator" | "co",
    /// A resource that the cluster-version operator applies, of whatever kind.
    Manifest = "Manifest",
    Pool = "MachineConfigPool" | "mcp",
    Node = "Node" | "no",
    Machine = "Machine",
    MachineSet = "MachineSet",
    Csr = "CertificateSigningRequest" | "csr",
    Deployment = "Deployment" | "deploy",
    ReplicaSet = "ReplicaSet" | "rs",
    DaemonSet = "DaemonSet" | "ds",
    StatefulSet = "StatefulSet" | "sts",
    Job = "Job",
    Pod = "Pod" | "po",
    Claim = "PersistentVolumeClaim" | "pvc",
    Volume = "PersistentVolume" | "pv",
    Budget = "PodDisruptionBudget" | "pdb",
    Quota = "ResourceQuota" | "quota",
    /// One webhook of a configuration, by the name that errors give it.
    Webhook = "Webhook" | "validatingwebhookconfiguration" | "mutatingwebhookconfiguration",
    /// With its endpoints, which have the same name.
    Service = "Service" | "svc" | "endpoints" | "ep",
    Subscription = "Subscription" | "sub",
    InstallPlan = "InstallPlan" | "ip",
    Csv = "ClusterServiceVersion" | "csv",
    /// Whatever printed an error that nothing names the owner of.
    Program = "Program",
}

impl Kind {
    /// From any spelling that `oc` takes: `Pod`, `pods`, `po`, `deployment.apps`.
    pub fn parse(word: &str) -> Option<Self> {
        let word = word.split('.').next()?;
        let spells = |name: &str| {
            name.eq_ignore_ascii_case(word) || word.strip_suffix('s').is_some_and(|one| name.eq_ignore_ascii_case(one))
        };
        Self::ALL.iter().copied().find(|kind| spells(kind.name()) || kind.aliases().iter().any(|alias| spells(alias)))
    }

    /// Whether it runs pods.
    pub fn is_workload(self) -> bool {
        (Self::Deployment..=Self::Job).contains(&self)
    }
}

impl ObjectId {
    pub fn new(kind: Kind, namespace: Option<&str>, name: Option<&str>) -> Self {
        Self { kind, namespace: namespace.map(Into::into), name: name.map(Into::into) }
    }

    /// One that is in no namespace, or in none that is known.
    pub fn named(kind: Kind, name: &str) -> Self {
        Self::new(kind, None, Some(name))
    }

    pub fn unnamed(kind: Kind) -> Self {
        Self::new(kind, None, None)
    }

    /// From `namespace/name`, or a name alone.
    pub fn from_path(kind: Kind, path: &str) -> Self {
        let (namespace, name) = path.split_once('/').map_or((None, path), |(namespace, name)| (Some(namespace), name));
        Self::new(kind, namespace.filter(|namespace| !namespace.is_empty()), Some(name))
    }

    pub fn operator(name: &str) -> Self {
        Self::named(Kind::Operator, name)
    }

    pub fn version() -> Self {
        Self::named(Kind::Version, "version")
    }

    /// Its name, if it has one and is of this kind.
    pub fn name_as(&self, kind: Kind) -> Option<&str> {
        self.name.as_deref().filter(|_| self.kind == kind)
    }

    /// `namespace/name`, or the name alone.
    pub fn path(&self) -> Option<String> {
        let name = self.name.as_deref()?;
        Some(self.namespace.as_ref().map_or_else(|| name.into(), |namespace| format!("{namespace}/{name}")))
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.kind.name(), self.path().as_deref().unwrap_or("(unnamed)"))
    }
}
