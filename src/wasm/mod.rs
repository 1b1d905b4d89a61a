//! The facade for JavaScript.
