use super::{Rule, playbook_failed};
use crate::diagnose::advice::{run, say};
use crate::diagnose::draft::{Depth, Draft, Tier, culprit};
use crate::diagnose::wording::count;
use crate::facts::{Cite, NodeChoice, PlaybookFact};
use crate::report::{Cause, Confidence, CulpritKind};
use crate::timeline::Timeline;

pub const RULE: Rule = Rule {
    cause: Cause::NodeFilterIgnored,
    meaning: "openshift-ansible chose more nodes than its label matched.",
    culprit: "task",
    holds_when: "Within one run, more hosts are mapped than the label's query returned, or more are chosen than were mapped.",
    not_when: "Only the matching hosts were chosen, or no label was given.",
    check,
};

type Choice<'a> = (NodeChoice, usize, &'a Cite);

fn check(timeline: &Timeline) -> Vec<Draft> {
    let choices = timeline.statements.playbook.iter().filter_map(|statement| match statement.playbook()? {
        PlaybookFact::NodesChosen { step, count } => Some((*step, *count, &statement.cite)),
        _ => None,
    });
    let choices: Vec<Choice> = choices.collect();
    // A run goes through the steps in order, so a step that comes round again starts another run.
    let runs: Vec<_> = choices
        .chunk_by(|(step, _, cite), (next, _, next_cite)| (*next as u8) > (*step as u8) && next_cite.is_below(cite))
        .collect();
    let widened = |run: &[Choice<'_>]| run.windows(2).position(|pair| pair[1].1 > pair[0].1);
    let bad: Vec<_> = runs.iter().filter_map(|run| Some(&run[widened(run)?..][..2])).collect();
    let Some([(_, matched, _), (_, chosen, _)]) = bad.first() else { return Vec::new() };
    let among = if runs.len() > 1 {
        format!(" Of the {} here, {} went wrong so.", count(runs.len(), "run"), bad.len())
    } else {
        String::new()
    };
    let summary = format!(
        "No task failed, but the label matched {} and {} were chosen for the upgrade.{among}",
        count(*matched, "node"),
        count(*chosen, "host")
    );
    vec![Draft {
        culprit: culprit(CulpritKind::Task, Some(NodeChoice::Mapped.task())),
        state: "chose too many hosts",
        confidence: Confidence::High,
        cites: bad.iter().flat_map(|pair| pair.iter().map(|(.., cite)| (*cite).clone())).collect(),
        steps: vec![
            run(
                "Compare the nodes' names with each host's own name. The task cannot match a short name to a full one, or one with a dot in it.",
                "oc get nodes --show-labels",
                &[],
            ),
            say(
                "Check which nodes were in fact upgraded, and use an openshift-ansible that fails when the label maps to no host.",
            ),
        ],
        reason: Some("openshift_upgrade_nodes_label".into()),
        component: Some(playbook_failed::COMPONENT.into()),
        search_terms: vec!["openshift_upgrade_nodes_label".into()],
        ..Draft::new(
            RULE.cause,
            Tier::Setup,
            Depth::Root,
            format!("Task “{}” let the node label be ignored", NodeChoice::Mapped.task()),
            summary,
        )
    }]
}
