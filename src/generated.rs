//! Writes the files that are generated from the report's types, and fails when they are stale.
