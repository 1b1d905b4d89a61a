//! What is known of OpenShift's operators, as data.

pub mod dependencies;
pub mod exceptions;
pub mod operators;
