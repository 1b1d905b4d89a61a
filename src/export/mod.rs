//! A report as text for people and other programs.
