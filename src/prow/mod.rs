//! From a link to a run, and from a run to the artifacts worth reading. No I/O.
