//! YAML as Kubernetes prints it: a key a line, nested by indentation.
//!
//! That is read here a line at a time, many times faster than by a YAML parser, and what nothing reads is passed over.
//! A value with any syntax of its own still goes to the parser.

use std::borrow::Cow;

use memchr::{memchr, memchr2_iter};

use super::tree::{Content, Value};
use super::yaml;

/// No stored object is deeper. One that is goes to the parser, which has the limit that is reported.
const MOST_LEVELS: usize = 24;

/// Takes what `yaml::parse` does, and gives the same less the unread fields. None if it is written some other way.
pub fn parse<'t>(source: &'t str, start: usize, unread: &[&str]) -> Option<Value<'t>> {
    memchr(b'\r', source.as_bytes()).is_none().then_some(())?;
    let mut reader = Reader { source, start, unread, line: Line::at(source, 0) };
    let column = reader.line.indent + if reader.line.is_item() { "- ".len() } else { 0 };
    reader.mapping(column, 0).filter(|_| reader.line.text.is_empty())
}

/// Past the end, it is empty.
#[derive(Clone, Copy)]
struct Line<'t> {
    start: usize,
    indent: usize,
    text: &'t str,
}

impl<'t> Line<'t> {
    /// The first from there on that is not blank.
    fn at(source: &'t str, mut start: usize) -> Self {
        loop {
            let rest = source.get(start..).unwrap_or_default();
            let text = &rest[..memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())];
            match text.bytes().position(|byte| byte != b' ') {
                Some(indent) => return Self { start, indent, text },
                None if rest.is_empty() => return Self { start: source.len(), indent: 0, text },
                None => start += text.len() + 1,
            }
        }
    }

    fn end(self) -> usize {
        self.start + self.text.len()
    }

    fn is_item(self) -> bool {
        self.text[self.indent..].starts_with("- ")
    }

    /// The key that stands in this column, and the rest of the line.
    fn field(self, column: usize) -> Option<(&'t str, &'t str)> {
        let text = self.text.get(column..)?;
        let length = text.bytes().position(|byte| !matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'-'..=b'9' | b'_'))?;
        let (key, rest) = text.split_at(length);
        let value = if rest == ":" { "" } else { rest.strip_prefix(": ")? };
        (!key.is_empty() && key != "null").then_some((key, value))
    }
}

struct Reader<'t, 'u> {
    source: &'t str,
    /// Of the source within the page.
    start: usize,
    unread: &'u [&'u str],
    /// The first that has not been read.
    line: Line<'t>,
}

impl<'t> Reader<'t, '_> {
    /// Its first key is on the current line, maybe after a dash.
    fn mapping(&mut self, column: usize, depth: usize) -> Option<Value<'t>> {
        (depth < MOST_LEVELS).then_some(())?;
        let start = self.start + self.line.start + column;
        let (mut fields, mut end) = (Vec::with_capacity(8), start);
        loop {
            self.line
                .text
                .get(column..)?
                .starts_with(|c: char| c.is_alphanumeric() || "\"'.".contains(c))
                .then_some(())?;
            if let Some((key, value)) = self.field(column, depth)? {
                end = value.range.end;
                fields.push((key, value));
            }
            if self.line.indent != column || self.line.text.is_empty() {
                return (self.line.indent <= column)
                    .then_some(Value { range: start..end, content: Content::Map(fields) });
            }
        }
    }

    /// The inner None is for one that is not read.
    fn field(&mut self, column: usize, depth: usize) -> Option<Option<(Cow<'t, str>, Value<'t>)>> {
        let own = self.next_line();
        let is_list = self.line.indent >= column && self.line.is_item();
        let is_nested = self.line.indent > column;
        let known = match own.field(column) {
            Some((key, "")) if self.unread.contains(&key) => {
                self.pass_over(column);
                return Some(None);
            }
            Some((key, "")) if is_list => Some((key, self.list(depth)?)),
            Some((key, "")) if is_nested => Some((key, self.mapping(self.line.indent, depth + 1)?)),
            Some((key, value)) if !is_nested => self.on_one_line(own, value).map(|value| (key, value)),
            _ => None,
        };
        if let Some((key, value)) = known {
            let range = self.start + own.start + column..value.range.end;
            return Some(Some((key.into(), Value { range, ..value })));
        }
        self.pass_over(column);
        let Content::Map(mut fields) = self.by_parser(own)?.content else { return None };
        fields.pop().filter(|_| fields.is_empty()).map(Some)
    }

    fn list(&mut self, depth: usize) -> Option<Value<'t>> {
        let (indent, mut items) = (self.line.indent, Vec::new());
        let (start, column) = (self.start + self.line.start + indent, indent + "- ".len());
        while self.line.indent == indent && self.line.is_item() {
            items.push(if self.line.field(column).is_some() { self.mapping(column, depth + 1)? } else { self.item()? });
        }
        Some(Value { range: start..items.last()?.range.end, content: Content::List(items) })
    }

    /// One that is no mapping with a plain key.
    fn item(&mut self) -> Option<Value<'t>> {
        let own = self.next_line();
        while self.line.indent > own.indent {
            self.next_line();
        }
        let is_one_line = self.line.start <= own.end() + 1;
        let value = &own.text[own.indent + "- ".len()..];
        is_one_line.then(|| self.on_one_line(own, value)).flatten().or_else(|| self.by_parser(own))
    }

    /// A value that ends its line, if it means just what it says.
    fn on_one_line(&self, line: Line, value: &'t str) -> Option<Value<'t>> {
        let bytes = value.as_bytes();
        let is_syntax = |at: usize| bytes[at] == b'#' || matches!(bytes.get(at + 1), None | Some(b' ' | b'\t'));
        let content = match bytes {
            b"null" => Content::Null,
            b"{}" => Content::Map(Vec::new()),
            b"[]" => Content::List(Vec::new()),
            [b'"', inner @ .., b'"'] if memchr2_iter(b'"', b'\\', inner).next().is_none() => {
                Content::Scalar(value[1..value.len() - 1].into())
            }
            [first, ..] if !first.is_ascii_alphanumeric() && *first != b'/' => return None,
            [.., last] if !last.is_ascii_whitespace() && !memchr2_iter(b':', b'#', bytes).any(is_syntax) => {
                Content::Scalar(value.into())
            }
            _ => return None,
        };
        let end = self.start + line.end();
        Some(Value { range: end - value.len()..end, content })
    }

    /// All from that line up to the current one.
    fn by_parser(&self, first: Line) -> Option<Value<'t>> {
        yaml::parse(&self.source[first.start..self.line.start], self.start + first.start).ok()
    }

    /// What is left of the field whose key stands in this column. A list's dashes stand there too.
    fn pass_over(&mut self, column: usize) {
        while self.line.indent > column || (self.line.indent == column && self.line.is_item()) {
            self.next_line();
        }
    }

    /// Gives the line that it leaves.
    fn next_line(&mut self) -> Line<'t> {
        let next = Line::at(self.source, self.line.end() + 1);
        std::mem::replace(&mut self.line, next)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const POD: &str = r#"- apiVersion: v1
  metadata:
    annotations:
      "80": 'it''s quoted'
      networks: |-
        [{
            "name": "ovn"

        }]
    creationTimestamp: "2025-03-01T10:00:00Z"
    deletionTimestamp: null
    labels:
      app.kubernetes.io/name: café
  spec:
    containers:
    - args:
      - --listen=:8080
      - /bin/serve
      - |
        set -e
        exec serve
      - a long argument
        that goes on
      image: registry.example/web@sha256:00ff
    - name: proxy
      ports:
        - containerPort: 443
  status:
    message: '0/6 nodes are available: 3 had a taint, and 3 did not match the
      selector.'
    reason: "line one\nline two"
    note: not a key # but a comment
    phase: Pending"#;

    /// With what a quote of each scalar would be.
    fn spelled(value: &Value, page: &str) -> String {
        match &value.content {
            Content::Null => "null".into(),
            Content::Scalar(text) => format!("{text:?} from {:?}", page[value.range.clone()].trim_ascii_end()),
            Content::List(items) => format!("{:?}", items.iter().map(|item| spelled(item, page)).collect::<Vec<_>>()),
            Content::Map(fields) => fields
                .iter()
                .map(|(key, value)| format!("({key}@{}: {})", value.range.start, spelled(value, page)))
                .collect(),
        }
    }

    /// What this reader and the parser make of it.
    fn both_trees(source: &str) -> [Option<String>; 2] {
        let (start, page) = ("above\n".len(), format!("above\n{source}"));
        [parse(source, start, &[]), yaml::parse(source, start).ok()].map(|tree| Some(spelled(&tree?, &page)))
    }

    #[test]
    fn it_gives_the_tree_that_the_parser_does() {
        let [own, parsed] = both_trees(POD);
        assert_eq!(own.unwrap(), parsed.unwrap());
    }

    #[test]
    fn an_unread_field_is_left_out_and_the_next_is_not() {
        let pod = parse(POD, 0, &["annotations", "containers"]).unwrap();
        assert!(pod.at(&["metadata", "annotations"]).or(pod.at(&["spec", "containers"])).is_none());
        assert_eq!(pod.text(&["metadata", "creationTimestamp"]), Some("2025-03-01T10:00:00Z"));
        assert_eq!(pod.text(&["status", "phase"]), Some("Pending"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn whatever_it_accepts_of_a_damaged_object_the_parser_reads_alike(
            at in 0..POD.len(), lost in 0_usize..3, added in "[ \n:#'\"|&*a{-]{0,3}"
        ) {
            let [start, end] = [at, at + lost].map(|at| POD.floor_char_boundary(at));
            let damaged = [&POD[..start], &added, &POD[end..]].concat();
            let [own, parsed] = both_trees(&damaged);
            prop_assert!(own.is_none() || own == parsed, "{damaged}\n{own:?}\n{parsed:?}");
        }
    }
}
