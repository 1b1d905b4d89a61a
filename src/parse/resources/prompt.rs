//! The command lines of a terminal transcript, which tell whose output follows.

use std::ops::Range;

use memchr::memmem;

use super::{Asked, table};
use crate::facts::{Kind, LogOwner, ObjectId, Resource, ResourceFact};
use crate::parse::carriers::Carrier;
use crate::parse::cells::{client_in, is_name, range_in, words};
use crate::parse::page::Page;
use crate::parse::text;

#[rustfmt::skip]
pub const PROMPT: Carrier = Carrier {
    anchors: &[
        "kubectl ", "omc get ", "omc logs", "omc desc", "omg get ", "omg logs", "oc logs ", "oc describe", "oc events",
        "oc get -", "oc get a", "oc get b", "oc get c", "oc get d", "oc get e", "oc get h", "oc get i", "oc get j",
        "oc get k", "oc get l", "oc get m", "oc get n", "oc get o", "oc get p", "oc get q", "oc get r", "oc get s",
        "oc get v", "oc -n op", "$ oc -n ", "# oc -n ", "% oc -n ", " get pod", " logs -f", " logs -c", " logs -p",
        "oc --nam", "oc --kub", "oc --con", "oc adm c", "oc adm d", "oc adm i", "oc adm m", "oc adm n", "oc adm r",
        "oc adm t", "oc adm u", "oc apply", "oc create", "oc debug", "oc delete", "oc edit ", "oc exec ", "oc patch",
        "oc project", "oc rollout", "$ oc rsh", "# oc rsh", "oc scale", "oc status", "oc version", "oc whoami",
        "journalctl", "systemctl", "crictl l", "crictl p", "etcdctl ", "rpm-ostree s", "openshift-install ",
        "$ sudo c", "$ sudo p", "$ curl -", "# curl -", "$ cat /e", "# cat /e", "$ ssh co", "$ ssh -i",
    ],
    read: prompt,
};

const SIGNS: [char; 9] = ['$', '#', '%', '>', '+', '~', '❯', '➜', 'λ'];
/// Flags whose value may stand as a word of its own.
const VALUED_FLAGS: &str = "-n --namespace -c --container -u --unit -o --output -l --selector --field-selector \
    --sort-by --tail --since --since-time --context --kubeconfig --config --as --role --for --types --path -L";

/// Whether a line of the text looks like a command that prints a log. It is quick, as it is asked of megabytes.
pub fn may_ask_for_log(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), "logs ").any(|at| {
        let head = &text[text::line_start(text, at, 200)..at];
        let before = words(head).find_map(client_in).map(|client| shell_part(&head[..range_in(head, client).start]));
        before.is_some_and(|before| before.is_empty() || is_prompt(before))
    })
}

/// Of what stands before a client's name.
fn shell_part(before: &str) -> &str {
    let before = before.trim_end_matches("./").trim_end_matches([' ', '\t', '`']);
    before.trim_end_matches("sudo").trim_end_matches("watch").trim_end()
}

fn is_prompt(shell_part: &str) -> bool {
    shell_part.ends_with(SIGNS) || shell_part.starts_with('➜')
}

fn prompt(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    // A script in a container echoes its commands too.
    (!page.context.is_placed).then_some(())?;
    let line = text::line_start(page.text, anchor.start, 200)..text::line_end(page.text, anchor.start, 600);
    page.spend(line.len());
    let text = page.text;
    let mut started = words(&text[line.clone()]).take_while(|word| range_in(text, word).start < anchor.end);
    let client = started.by_ref().filter_map(client_in).last();
    let before = shell_part(&text[line.start..client.map_or(anchor.start, |client| range_in(text, client).start)]);
    let has_sign = is_prompt(before) || text[anchor.start..].starts_with(SIGNS);
    (has_sign || (before.is_empty() && client.is_some())).then_some(())?;

    let command = client.map(|client| Command::new(&text[range_in(text, client).end..line.end])).unwrap_or_default();
    let context = &mut page.context.resources;
    context.lists_events = false;
    (context.namespace, context.asked, context.subject) = (command.namespace.map(Into::into), Asked::Unknown, None);
    let named = |kind, name: &str| is_name(name).then(|| super::identify(kind, command.namespace, Some(name)));
    let is_previous = command.is_previous;
    let owner = |object: ObjectId, part: Option<&str>| LogOwner { object, part: part.map(Into::into), is_previous };
    page.context.log_of = match command.words[..] {
        ["logs", target] | ["logs", target, _] if has_sign || target.contains(['-', '/']) => {
            let (kind, name) = target.split_once('/').unwrap_or(("pod", target));
            let object = Kind::parse(kind).and_then(|kind| named(kind, name));
            let object = object.unwrap_or_else(|| context.identify(Kind::Pod, None, None));
            Some(owner(object, command.part.or(command.words.get(2).copied())))
        }
        // The pods are chosen by a label.
        ["logs"] => Some(owner(context.identify(Kind::Pod, None, None), command.part)),
        ["adm", "node-logs", ref rest @ ..] => {
            let node = rest.first().and_then(|name| named(Kind::Node, name.trim_start_matches("node/")));
            Some(owner(node.unwrap_or(ObjectId::unnamed(Kind::Node)), command.part))
        }
        _ => None,
    };
    if let Some(owner) = page.context.log_of.clone() {
        page.state(ResourceFact { object: owner.object, detail: Resource::Log }, anchor.start..line.end);
    }
    let context = &mut page.context.resources;
    let [verb @ ("get" | "describe"), target, ref names @ ..] = command.words[..] else { return None };
    let (kind, name) =
        target.split_once('/').map_or((target, names.first().copied()), |(kind, name)| (kind, Some(name)));
    let Some(kind) = Kind::parse(kind) else {
        context.asked = if kind == "all" || kind.contains(',') { Asked::Unknown } else { Asked::Other };
        return None;
    };
    (context.asked, context.subject) = (Asked::Kind(kind), name.and_then(|name| named(kind, name)));
    table::report_unknown_header(page, kind, line.end);
    // `grep` and `--no-headers` leave rows that only the command tells the kind of.
    let layout = table::Layout::without_header(kind, Some(command.is_everywhere));
    (verb == "get").then(|| table::read_rows(page, layout, line.end))?
}

#[derive(Default)]
struct Command<'t> {
    /// All but the flags.
    words: Vec<&'t str>,
    namespace: Option<&'t str>,
    is_everywhere: bool,
    is_previous: bool,
    /// The container or unit.
    part: Option<&'t str>,
}

impl<'t> Command<'t> {
    fn new(line: &'t str) -> Self {
        let line = line.split(['|', ';', '&', '`', '#']).next().unwrap_or_default();
        // Where line breaks were lost, the output follows on the same line.
        let is_argument = |word: &&str| !word.starts_with(|c: char| c.is_ascii_uppercase() || c == '>');
        let mut rest = words(line).map(|word| word.trim_matches(['"', '\''])).take_while(is_argument);
        let mut command = Self::default();
        while let Some(word) = rest.next() {
            let (flag, value) = match word.split_once('=') {
                _ if !word.starts_with('-') => {
                    command.words.extend(Some(word).filter(|word| *word != "2>"));
                    continue;
                }
                Some((flag, value)) => (flag, Some(value.trim_matches(['"', '\'']))),
                None if VALUED_FLAGS.split(' ').any(|flag| flag == word) => (word, rest.next()),
                None => word.strip_prefix("-n").map_or((word, None), |value| ("-n", Some(value))),
            };
            let value = value.filter(|value| is_name(value));
            match flag {
                "-n" | "--namespace" => command.namespace = value,
                "-c" | "--container" | "-u" | "--unit" => command.part = value,
                "-A" | "--all-namespaces" => command.is_everywhere = true,
                "-p" | "--previous" => command.is_previous = value != Some("false"),
                _ => {}
            }
        }
        command.namespace = command.namespace.filter(|_| !command.is_everywhere);
        command
    }
}
