//! What a path tells of a file in a must-gather or its like: whether it matters, and whose it is.
//!
//! The path alone decides, since a tar is read as it streams and has no listing.

mod kinds;
mod label;
mod pattern;
mod rules;
#[cfg(test)]
mod tests;

pub use kinds::Stored;

use crate::facts::{Kind, Layout, LogOwner, ObjectId};
use crate::time::Time;
use pattern::Names;
use rules::{Holds, RULES};

/// A file's place in a gather.
#[derive(Debug, Clone, PartialEq)]
pub struct Place<'a> {
    /// None where other folders have such a path too.
    pub layout: Option<Layout>,
    /// The gather's top folder, which several images share. It is empty or ends in a slash.
    pub root: &'a str,
    /// The path within the folder of its image.
    pub within: &'a str,
    pub role: Role<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Role<'a> {
    /// It cannot matter to a verdict.
    Skipped,
    /// Secrets or ConfigMaps, which are not read even when asked for.
    Private,
    /// The times at which gathering began and ended.
    Clock,
    /// One object, or with no name a list of them.
    Objects {
        stored: &'static Stored,
        namespace: Option<&'a str>,
        name: Option<&'a str>,
    },
    Log(LogOwner),
    /// Read like any text, under this label.
    Other(&'static str),
}

impl<'a> Place<'a> {
    /// None for a path that no layout knows.
    pub fn of(path: &'a str) -> Option<Self> {
        let path = path.strip_suffix(".gz").unwrap_or(path);
        let slashes: Vec<_> = memchr::memchr_iter(b'/', path.as_bytes()).collect();
        for (layout, rules) in RULES {
            for (pattern, holds) in *rules {
                if let Some((start, names)) = pattern::find(pattern, path, &slashes)
                    && let Some(role) = role(*holds, &names)
                {
                    return Some(Self::at(path, start, *layout, role));
                }
            }
        }
        None
    }

    /// `start` is where in the path the rule matched.
    fn at(path: &'a str, start: usize, layout: Option<Layout>, role: Role<'a>) -> Self {
        let (folder, within) = path.split_at(start);
        let above_image = above_image(folder);
        let is_must_gather = layout == Some(Layout::Inspect) && above_image.is_some();
        let root = above_image.or(folder.strip_suffix("gather-extra/artifacts/")).unwrap_or(folder);
        Self { layout: if is_must_gather { Some(Layout::MustGather) } else { layout }, root, within, role }
    }

    /// An Insights archive is named for when it was made, in UTC: `insights-2024-10-24-130601.tar.gz`.
    pub fn time_in_name(&self) -> Option<Time> {
        let (_, stamp) = self.root.rsplit_once("insights-20")?;
        let part = |range| stamp.get(range);
        Time::parse(&format!("20{}T{}:{}:{}Z", part(0..8)?, part(9..11)?, part(11..13)?, part(13..15)?))
    }
}

/// Whether a file that came with a folder or an archive is left unread.
pub fn is_skipped(path: &str) -> bool {
    Place::of(path).is_some_and(|place| matches!(place.role, Role::Skipped | Role::Private))
}

/// What a file holds, in words, since hundreds of them are called `current.log`.
pub fn label_of(path: &str) -> Option<String> {
    label::of(&Place::of(path)?.role)
}

/// The folder above that of a must-gather's image, which is named after its pull spec.
fn above_image(folder: &str) -> Option<&str> {
    let path = folder.strip_suffix('/')?;
    let (above, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let is_image = name.contains("-sha256-") || ["quay-io-", "registry-"].iter().any(|host| name.starts_with(host));
    is_image.then_some(above)
}

fn role<'a>(holds: Holds, names: &Names<'a>) -> Option<Role<'a>> {
    let Names { namespace, name, part, .. } = *names;
    let log = |object, is_previous| Role::Log(LogOwner { object, part: part.map(Into::into), is_previous });
    Some(match holds {
        Holds::Nothing => Role::Skipped,
        Holds::Private => Role::Private,
        Holds::Clock => Role::Clock,
        Holds::Other(label) => Role::Other(label),
        Holds::Objects => Role::Objects { stored: Stored::find(names.group, names.plural?)?, namespace, name },
        Holds::These(plural) => Role::Objects { stored: Stored::find(None, plural)?, namespace, name },
        Holds::Log => log(ObjectId::new(Kind::Pod, namespace, name), false),
        Holds::PreviousLog => log(ObjectId::new(Kind::Pod, namespace, name), true),
        Holds::Journal => log(ObjectId::new(Kind::Node, None, name), false),
        Holds::BootstrapJournal => log(ObjectId::named(Kind::Node, "bootstrap"), false),
    })
}

/// Whether it holds a gather's Secrets or ConfigMaps. A file that is given by itself is of no gather.
pub fn is_private(path: &str) -> bool {
    path.contains('/') && Place::of(path).is_some_and(|place| place.role == Role::Private)
}
