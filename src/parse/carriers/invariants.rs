//! The headings of an operator invariant's output, which say what the monitor lines beneath them are.

use std::ops::Range;

use super::Carrier;
use crate::facts::TestFact;
use crate::parse::page::Page;
use crate::parse::pattern::Pattern;

pub const HEADING: Carrier = Carrier { anchors: &["state transitions"], read };

fn read(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    static COUNT: Pattern = Pattern::new(
        r"(\d+) (?:\(out of \d+\) )?(?:(unexpected)|unwelcome but acceptable) clusteroperator state transitions(?:[ \t][\w()=-]+|\d\d:\d\d\w|:\d\d)*",
    );
    let found = page.find(&COUNT, anchor, 80, 200)?;
    page.context.violations_left = if found.has(2) { found.number(1)? } else { 0 };
    if page.context.violations_left > 0 {
        page.state(TestFact::InvariantBroken, found.range());
    }
    Some(anchor.end)
}
