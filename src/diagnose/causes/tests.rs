//! docs/causes.md is written from the rules.

use super::RULES;
use crate::generated::assert_current;
use crate::report::Cause;

const INTRODUCTION: &str = "\
# Causes

This page is generated from `src/diagnose/causes/` by `cargo test --lib`.

## How a verdict is reached

1. Only the last state counts. What recovered, flaked, was excepted or was got past is no failure.
2. Findings are ordered by the part of the run they are about: CI's set-up and the install, a troubled update, a timeout,
   an invariant, a fault outside any update, other tests, a failed step.
3. In a troubled update, whatever the cluster-version operator waits for goes first. Then the deepest goes first: a
   control-plane node, an image, a drain, a node's config, a worker, a pool, a manifest, an operator.
4. An operator whose trouble follows from a deeper finding is that finding's victim, and no finding of its own.
   `src/catalog/` holds the dependencies, run levels, components and exceptions.
5. With no finding, the verdict names no cause, and says what to paste next.

Confidence is high when the error is first-hand and a second sign agrees, medium for one direct sign, and low for an
inference. A signature is `cause:operator:reason`, and holds no node, pool, hash or time.
";

#[test]
fn every_cause_has_one_rule() {
    let mut causes: Vec<_> = RULES.iter().map(|rule| rule.cause).collect();
    causes.sort();
    assert_eq!(causes, Cause::ALL);
}

#[test]
fn the_generated_page_of_causes_is_current() {
    let section = |rule: &super::Rule| {
        let super::Rule { cause, meaning, culprit, holds_when, not_when, .. } = rule;
        format!(
            "\n## `{cause}`\n\n{meaning}\n\n- **Culprit:** {culprit}\n- **Holds when:** {holds_when}\n- **Not when:** {not_when}\n"
        )
    };
    assert_current(
        "docs/causes.md",
        &RULES.iter().map(section).fold(INTRODUCTION.to_owned(), |page, section| page + &section),
    );
}
