//! Whole reports, so that a reviewer sees what a change of rule did.

use crate::{fixtures, report};

#[test]
fn each_fixture_gives_its_report() {
    // `cluster.json` is held to the same report as `cluster.yaml` by another test.
    for (name, text) in fixtures().into_iter().filter(|(name, _)| name != "cluster.json") {
        insta::assert_json_snapshot!(name, report(text));
    }
}
