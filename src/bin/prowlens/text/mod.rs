//! Results laid out for a terminal.

mod conditions;
mod page;
mod report;
mod runs;

use anstyle::{AnsiColor, Style};
use prowlens::report::Outcome;

pub use report::report;
pub use runs::{comparison, runs};

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const CODE: Style = AnsiColor::Cyan.on_default();
const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();

fn style_of(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Failed => BAD,
        Outcome::Succeeded => GOOD,
        Outcome::InProgress | Outcome::Unknown => NOTABLE,
    }
}
