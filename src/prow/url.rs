//! Just enough of URLs to tell their shape.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Encodes one path segment or query value.
pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

pub struct Url<'a> {
    pub scheme: String,
    /// With its port.
    pub host: String,
    /// Decoded once, so an object name of the JSON API is split too.
    pub segments: Vec<String>,
    query: &'a str,
    pub fragment: &'a str,
}

impl<'a> Url<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (scheme, rest) = text.split_once("://")?;
        let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
        let is_host = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "._-:[]".contains(c));
        let is_scheme = !scheme.is_empty() && scheme.chars().all(|c| c.is_ascii_alphanumeric());
        (is_scheme && is_host && !text.contains(|c: char| c.is_whitespace() || c.is_control())).then(|| Self {
            scheme: scheme.to_ascii_lowercase(),
            host: host.to_ascii_lowercase(),
            segments: decode(path).split('/').filter(|segment| !segment.is_empty()).map(String::from).collect(),
            query,
            fragment,
        })
    }

    pub fn is_http(&self) -> bool {
        self.scheme == "https" || self.scheme == "http"
    }

    pub fn origin(&self) -> String {
        format!("{}://{}", self.scheme, self.host)
    }

    /// Links copied out of HTML keep their `&amp;`.
    pub fn parameter(&self, name: &str) -> Option<String> {
        let mut pairs = self.query.split('&').filter_map(|pair| pair.trim_start_matches("amp;").split_once('='));
        pairs.find(|&(key, value)| key == name && !value.is_empty()).map(|(_, value)| decode(value))
    }
}

/// Adds the scheme that an address bar hides.
pub fn with_scheme(text: &str, scheme: &str) -> String {
    if text.contains("://") { text.into() } else { format!("{scheme}://{text}") }
}
