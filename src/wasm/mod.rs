//! The facade for JavaScript. It moves bytes and converts types; every decision is made elsewhere.

mod browsing;
mod cancel;
mod helpers;
mod members;
mod reading;
mod rules;
mod session;
mod stream;
mod survey;
mod text;
mod transport;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::prow::{self, Failure, FoundLink, Link, LinkTarget};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"import type * as T from "./types.ts";"#;

#[wasm_bindgen(js_name = findLinks, unchecked_return_type = "{ only: boolean; links: T.FoundLink[] }")]
pub fn find_links(text: &str) -> JsValue {
    #[derive(Serialize)]
    struct Found {
        only: bool,
        links: Vec<FoundLink>,
    }
    // A link that does not parse is passed on, so that opening it says what is wrong with it.
    let describe = |url: String| match Link::parse(&url) {
        Ok(link) => FoundLink { url, target: link.kind(), label: link.label() },
        Err(_) => FoundLink { label: url.clone(), url, target: LinkTarget::File },
    };
    to_js(&match prow::links_only(text) {
        Some(urls) => Found { only: true, links: urls.into_iter().map(describe).collect() },
        None => Found { only: false, links: prow::find_links(text) },
    })
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        to_js(&failure)
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect_throw("plain data serialises")
}

fn to_js(value: &impl Serialize) -> JsValue {
    js_sys::JSON::parse(&to_json(value)).expect_throw("serde_json writes JSON")
}

fn from_js<T: serde::de::DeserializeOwned>(value: &JsValue) -> Result<T, JsValue> {
    let json = js_sys::JSON::stringify(value)?.as_string().unwrap_or_else(|| "null".into());
    Ok(serde_json::from_str(&json).map_err(JsError::from)?)
}

/// What an exception says, as the middle of a sentence.
fn reason(exception: &JsValue) -> String {
    let message = exception.dyn_ref::<js_sys::Error>().and_then(|error| error.message().as_string());
    message.as_deref().unwrap_or("no reason was given").trim_end_matches('.').into()
}
