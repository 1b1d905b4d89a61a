//! Matches the end of a path. `*` and `{name}` stand for text within one segment, and a last `**` for any segments.

/// What a pattern's `{…}` stood for.
#[derive(Default)]
pub struct Names<'a> {
    pub namespace: Option<&'a str>,
    pub group: Option<&'a str>,
    pub plural: Option<&'a str>,
    /// Of the object, pod or node.
    pub name: Option<&'a str>,
    /// The container or unit.
    pub part: Option<&'a str>,
}

/// Where in the path the match starts. `slashes` are the places of the path's own.
pub fn find<'a>(pattern: &str, path: &'a str, slashes: &[usize]) -> Option<(usize, Names<'a>)> {
    match pattern.strip_suffix("/**") {
        Some(folder) => slashes.iter().find_map(|&end| at_end(folder, &path[..end])),
        None => at_end(pattern, path),
    }
}

/// From right to left and with no going back, so that no name takes long. Most patterns fail at their last byte.
fn at_end<'a>(mut pattern: &str, mut path: &'a str) -> Option<(usize, Names<'a>)> {
    let mut names = Names::default();
    while let Some(&last) = pattern.as_bytes().last() {
        let gap_start = match last {
            b'*' => pattern.len() - 1,
            b'}' => pattern.bytes().rposition(|byte| byte == b'{')?,
            _ if path.as_bytes().last() == Some(&last) => {
                (pattern, path) = (&pattern[..pattern.len() - 1], &path[..path.len() - 1]);
                continue;
            }
            _ => return None,
        };
        let (before, gap) = pattern.split_at(gap_start);
        let segment_start = memchr::memrchr(b'/', path.as_bytes()).map_or(0, |slash| slash + 1);
        let lead =
            &before[before.bytes().rposition(|byte| matches!(byte, b'/' | b'}' | b'*')).map_or(0, |at| at + 1)..];
        let length = if lead.is_empty() { 0 } else { path[segment_start..].rfind(lead)? + lead.len() };
        let (rest, text) = path.split_at(segment_start + length);
        let text = Some(text).filter(|text| !text.is_empty());
        match gap {
            "{namespace}" => names.namespace = Some(text?),
            "{group}" => names.group = Some(text?),
            "{plural}" => names.plural = Some(text?),
            "{name}" => names.name = Some(text?),
            "{part}" => names.part = Some(text?),
            _ => {}
        }
        (pattern, path) = (before, rest);
    }
    (path.is_empty() || path.ends_with('/')).then_some((path.len(), names))
}
