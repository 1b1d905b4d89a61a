//! Text as people really save and paste it.

use std::io::Write;

use crate::{fixture, fixtures, gist, report, rows};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn prefixed(text: &str, prefix: &str) -> Vec<u8> {
    text.lines().flat_map(|line| [prefix, line, "\n"]).collect::<String>().into()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[track_caller]
fn assert_alike(clean: &str, saved: impl AsRef<[u8]>, how: &str) {
    let [clean, saved] = [report(clean), report(saved)];
    assert_eq!((gist(&saved), rows(&saved)), (gist(&clean), rows(&clean)), "{how}");
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    for (name, text) in fixtures() {
        let (head, tail) = text.as_bytes().split_at(text.len() / 2);
        let forms: [(&str, Vec<u8>); 13] = [
            ("CRLF", text.replace('\n', "\r\n").into()),
            ("CR", text.replace('\n', "\r").into()),
            ("BOM", format!("\u{feff}{text}").into()),
            ("UTF-16LE", utf16(&text, u16::to_le_bytes)),
            ("UTF-16BE", utf16(&text, u16::to_be_bytes)),
            ("gzip", gzip(text.as_bytes())),
            ("two gzip members", [gzip(head), gzip(tail)].concat()),
            ("titled and fenced", format!("Notes from the call\n\n```\n{text}```\nAny ideas?").into()),
            ("quoted", prefixed(&text, "> > ")),
            ("indented", prefixed(&text, "    ")),
            ("coloured", prefixed(&text, "\x1b[0;32m")),
            ("under Jenkins", prefixed(&text, "07-01 10:00:00 ")),
            ("no-break spaces", text.replace("  ", "\u{a0} ").into()),
        ];
        for (how, bytes) in forms {
            assert_alike(&text, bytes, &format!("{name}, {how}"));
        }
    }
}

#[test]
fn collapsing_newlines_and_columns_keeps_the_verdict() {
    for (name, text) in fixtures() {
        let collapsed = text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(report(collapsed).verdict.cause, report(&text).verdict.cause, "{name}");
    }
}

#[test]
fn wrapping_a_log_keeps_its_verdict() {
    let text = fixture("stuck-upgrade.log");
    for width in [72, 80, 100, 120] {
        let mut wrapped = String::new();
        for line in text.lines() {
            let mut column = 0;
            for word in line.split(' ') {
                let breaks = column > 0 && column + 1 + word.len() > width;
                wrapped.extend([
                    if breaks {
                        "\n"
                    } else if column > 0 {
                        " "
                    } else {
                        ""
                    },
                    word,
                ]);
                column = if breaks || column == 0 { word.len() } else { column + 1 + word.len() };
            }
            wrapped.push('\n');
        }
        assert_eq!(gist(&report(wrapped)), "failed node-not-ready master-1", "at {width}");
    }
}

#[test]
fn a_document_cut_short_still_gives_its_whole_items_and_messages() {
    for name in ["cluster.json", "cluster.yaml"] {
        let text = fixture(name);
        assert_eq!(
            gist(&report(&text[..text.find("/etc/chrony").unwrap()])).split(' ').nth(1),
            Some("pool-degraded"),
            "{name}"
        );
    }
}

#[test]
fn other_spellings_of_a_document_change_nothing() {
    let json = fixture("cluster.json");
    assert_alike(&json, serde_json::from_str::<serde_json::Value>(&json).unwrap().to_string(), "minified");
    assert_alike(&json, json.replace("  ", "\t"), "tabs");
    assert_alike(
        &json,
        json.replace("machineconfiguration.openshift.io/", r"machineconfiguration.openshift.io\/"),
        "escaped slashes",
    );
    let yaml = fixture("cluster.yaml");
    assert_alike(&yaml, format!("---\n# saved by hand\n{}", yaml.replace("\"True\"", "True")), "bare booleans");
    assert_alike(
        &yaml,
        yaml.replacen("\"True\"", "&yes \"True\"", 1).replace("status: \"True\"", "status: *yes"),
        "aliases",
    );
    assert_alike(&yaml, yaml.replace("kind: ClusterVersion", "kind: clusterversion"), "letter case");
    let xml = fixture("invariants.xml");
    assert_alike(&xml, xml.replace("&#xA;", "\n").replace("&#34;", "&quot;").replace('"', "'"), "other quotes");
    assert_alike(
        &xml,
        xml.replace("<testcase ", "<!-- a > b -->\n<testcase\n  classname=\"x>y\"\n  "),
        "attributes on their own lines",
    );
}

#[test]
fn a_file_of_broken_json_says_so() {
    let report = report(fixture("prowjob.json").replace("001\"", "001\","));
    assert!(report.sources[0].problems[0].contains("at line 12"), "{:?}", report.sources);
}

#[test]
fn colour_codes_come_off_with_or_without_their_escape() {
    let clean = "Jul 01 10:00:00.000 E clusteroperator/dns changed Degraded to True: Sync: [2 pods] are down";
    for (start, end) in [("\x1b[1;31m", "\x1b[0m"), ("\x1b[?25l\x1b[K", "\x1b[m"), ("[31m", "[0m")] {
        let coloured = report(format!("{start}{}", clean.replace("dns", &format!("dns{end}"))));
        assert_eq!(coloured.conditions, report(clean).conditions, "{start:?}");
    }
}
