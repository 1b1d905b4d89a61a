//! The command, and the libraries beneath it: links, gathering, exports and many runs.

mod analyze;
mod archives;
mod batch;
mod choice;
mod downloads;
mod export;
mod fetch;
mod gather;
mod grouping;
mod helpers;
mod html;
mod known;
mod links;
mod lists;
mod masking;
mod outages;
mod risks;
mod root;
mod runs;
mod secrets;
mod support;
