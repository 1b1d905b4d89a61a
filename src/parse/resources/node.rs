//! What a node runs on, what it keeps pods off with, and how full it is.

use super::fields::Field;
use super::reader::Reader;
use crate::catalog::platforms;
use crate::facts::{Kind, MachineFact, ObjectId, Relation, Resource, ResourceFact};
use crate::parse::cells::{is_name, words};
use crate::parse::objects::Value;
use crate::parse::page::Page;

pub fn read_platform(page: &mut Page, node: &Value) -> Option<()> {
    let provider = node.at(&["spec", "providerID"])?;
    let platform = platforms::named(provider.text(&[])?.split_once(':')?.0)?;
    page.state_listed(MachineFact::Platform(platform.into()), page.cite(provider.range.clone()));
    Some(())
}

pub fn read_taints(page: &mut Page, node: &Value, name: &str) -> Option<()> {
    let taint = |taint: &Value| {
        let value = taint.text(&["value"]).map(|value| format!("={value}")).unwrap_or_default();
        Some(format!("{}{value}:{}", taint.text(&["key"])?, taint.text(&["effect"])?))
    };
    let taints = node.get("spec")?.list(&["taints"]).filter_map(taint).collect();
    let field = node.at(&["spec", "taints"]).or(node.at(&["metadata", "name"]))?;
    Reader { page, id: ObjectId::named(Kind::Node, name) }.state(Resource::Taints(taints), field);
    Some(())
}

/// The tables of a node's pods and of their requests, which end its description.
pub fn read_load(page: &mut Page, fields: &[Field]) {
    let node = ObjectId::named(Kind::Node, fields[0].value);
    let percent = |word: &str| word.strip_prefix('(')?.strip_suffix("%)")?.parse().ok();
    for field in fields.iter().filter(|field| field.key.is_empty() && field.value.contains("%)")) {
        let fact = match words(field.value).take(4).collect::<Vec<_>>()[..] {
            [resource @ ("cpu" | "memory"), _, share, _] if let Some(percent) = percent(share) => ResourceFact {
                object: node.clone(),
                detail: Resource::Requested { resource: resource.into(), percent },
            },
            [namespace, name, _, share] if is_name(namespace) && is_name(name) && percent(share).is_some() => {
                let object = ObjectId::new(Kind::Pod, Some(namespace), Some(name));
                ResourceFact { object, detail: Resource::Link(Relation::IsOn, node.clone()) }
            }
            _ => continue,
        };
        page.state_listed(fact, page.cite(field.range.clone()));
    }
}
