//! Lines of a source by number, and search.
