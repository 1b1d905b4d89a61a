//! Next steps. Every command only reads, and a name from a log cannot become more than one argument.

use crate::catalog::operators::{self, MACHINE_CONFIG};
use crate::facts::UNNAMED;
use crate::report::NextStep;

pub const MACHINE_CONFIG_NAMESPACE: &str = "openshift-machine-config-operator";

pub fn say(text: impl Into<String>) -> NextStep {
    NextStep { text: text.into(), command: None, artifact: None }
}

/// `{}` in the command stands for each of the names in turn.
pub fn run(text: impl Into<String>, command: &str, names: &[&str]) -> NextStep {
    let mut names = names.iter();
    let word = |word: &str| match word.contains("{}") {
        true => shell_word(&word.replace("{}", names.next().unwrap_or(&"").trim_start_matches('-'))),
        false => word.into(),
    };
    NextStep { command: Some(command.split(' ').map(word).collect::<Vec<_>>().join(" ")), ..say(text) }
}

impl NextStep {
    pub(super) fn in_artifact(self, artifact: impl Into<String>) -> Self {
        Self { artifact: Some(artifact.into()), ..self }
    }
}

fn shell_word(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:=@,".contains(&byte));
    if is_plain { word.into() } else { format!("'{}'", word.replace(char::is_control, " ").replace('\'', r"'\''")) }
}

pub fn paste_operators() -> NextStep {
    run("Paste the state of the update and of every operator.", "oc get clusterversion,clusteroperators", &[])
        .in_artifact("gather-extra/artifacts/clusteroperators.json")
}

pub fn paste_nodes() -> NextStep {
    run("Paste the state of the nodes and pools.", "oc get nodes,machineconfigpools", &[])
        .in_artifact("gather-extra/artifacts/nodes.json")
}

pub fn paste_pool(pool: Option<&str>) -> NextStep {
    let text = "Paste the pool's conditions, which name the node at fault and its error.";
    match pool.filter(|pool| *pool != UNNAMED) {
        Some(pool) => run(text, "oc get machineconfigpool/{} -o yaml", &[pool]),
        None => run(text, "oc get machineconfigpools -o yaml", &[]),
    }
    .in_artifact("gather-extra/artifacts/machineconfigpools.json")
}

pub fn paste_operator(name: &str) -> NextStep {
    match name {
        UNNAMED => paste_operators(),
        MACHINE_CONFIG => paste_pool(None),
        _ => run(
            format!("Paste {name}'s conditions, which give its own account."),
            "oc get clusteroperator/{} -o yaml",
            &[name],
        )
        .in_artifact("gather-extra/artifacts/clusteroperators.json"),
    }
}

pub fn read_daemon_log(node: Option<&str>) -> NextStep {
    let text = "Find the machine config daemon on that node, and read its log.";
    match node {
        Some(node) => {
            run(text, "oc get pods -n {} --field-selector spec.nodeName={}", &[MACHINE_CONFIG_NAMESPACE, node])
        }
        None => run(text, "oc get pods -n {} -l k8s-app=machine-config-daemon -o wide", &[MACHINE_CONFIG_NAMESPACE]),
    }
    .in_artifact("gather-extra/artifacts/pods/")
}

pub fn inspect_operator(name: &str) -> Vec<NextStep> {
    if name == UNNAMED {
        return vec![paste_operators()];
    }
    let conditions = run(format!("Read all of {name}'s conditions."), "oc describe clusteroperator/{}", &[name]);
    let pods = operators::find(name).into_iter().flat_map(|known| {
        [
            run(
                "Look for pods that are not ready or keep restarting, and read their logs.",
                "oc get pods -n {} -o wide",
                &[known.namespace],
            )
            .in_artifact("gather-extra/artifacts/pods/"),
            run(
                "See what happened in its namespace at the time.",
                "oc get events -n {} --sort-by=.lastTimestamp",
                &[known.namespace],
            )
            .in_artifact("gather-extra/artifacts/events.json"),
        ]
    });
    [conditions.in_artifact("gather-extra/artifacts/clusteroperators.json")].into_iter().chain(pods).collect()
}

pub fn read_version_operator_log() -> NextStep {
    run(
        "Read the cluster-version operator's log for the full error.",
        "oc logs -n openshift-cluster-version deployment/cluster-version-operator",
        &[],
    )
    .in_artifact("gather-extra/artifacts/pods/")
}

pub fn read_step_log(step: Option<&str>) -> NextStep {
    say(step.map_or("Read the end of the job's log.".into(), |step| format!("Read the end of the log of step {step}.")))
        .in_artifact("build-log.txt")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_one_argument() {
        let step = super::run("", "oc describe node/{} -n {}", &["a'; reboot #\n$(id)", "--kubeconfig=x"]);
        assert_eq!(step.command.as_deref(), Some(r"oc describe 'node/a'\''; reboot # $(id)' -n kubeconfig=x"));
    }
}
