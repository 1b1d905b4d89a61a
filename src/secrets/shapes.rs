//! Secrets that are known by their own form, or by their place in an address, a command or a Secret.

use super::{Span, looks};
use crate::parse::pattern::Pattern;
use crate::parse::text;

struct Shape {
    /// It has one of these, parted by `|`. Without any, its pattern is not even compiled.
    clues: &'static str,
    /// Whichever group takes part is the secret.
    pattern: Pattern,
    accepts: fn(&str) -> bool,
}

const fn shape(clues: &'static str, pattern: &'static str) -> Shape {
    Shape { clues, pattern: Pattern::new(pattern), accepts: |_| true }
}

const fn shape_if(clues: &'static str, pattern: &'static str, accepts: fn(&str) -> bool) -> Shape {
    Shape { clues, pattern: Pattern::new(pattern), accepts }
}

/// An argument, as a shell or a list has it.
macro_rules! argument {
    ($($before:literal),+) => {
        concat!($($before),+, r#"(?:\\*\x22([^\x22\\\n]+)|\x27([^\x27\n]+)|([^\s\x22\x27\\-][^\s\x22\x27\\]*))"#)
    };
}

static SHAPES: [Shape; 19] = [
    shape("PRIVATE KEY", r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----((?s:.)+?)(?:-----END|\z)"),
    shape_if("earer|EARER", r"(?i)\bbearer(?: |%20)([\w.~+/=-]{8,})", |value| {
        looks::is_opaque(value) || value.len() >= 12 && !value.starts_with("auth") && !looks::is_name(value)
    }),
    shape_if("Basic ", r"\bBasic ([\w+/=]{12,})", looks::is_scrambled),
    shape("ookie|OOKIE", r#"(?i)\bcookie"?:[ \t]*\[?"?([\w.-]+=[^\r\n\x22\x27\\\]]+)"#),
    // A login in an address. The user may be a mail address, and the password hold an `@` or, unlike a port, a `/`.
    shape(
        "://",
        r#"://[^\s/:\x22\x27\[]*:(?:([^\s/\x22]+)@|([^\s/\d\x22@][^\s\x22@]*)@[\w.-]+(?:[^\w:.-]|:\d+\b|\z))"#,
    ),
    shape_if("://", r"://([^\s/:@\x22\x27]+)(?::x-oauth-basic|:)?@", |user| {
        user.len() >= 10 && looks::is_opaque(user) || user.len() >= 20
    }),
    shape("@tcp(|@unix(", r"[\w.-]+:([^\s\x22]+)@(?:tcp|unix)\("),
    shape_if("%3A%2F|%3a%2f", r"(?i)%3A%2F%2F[\w.-]*%3A([\w.%~-]+?)%40", |password| !password.contains("%2F")),
    shape(
        "sig=|ignature=|redential=|ccessKeyId=|ccessId=|key=|code=",
        concat!(
            r"(?i)(?:[?&;]|\\u0026)(?:sig|[\w-]*signature|[\w-]*credential|[\w-]*accesskeyid|googleaccessid|key)",
            r"=([^\s&\x22\x27\\]+)|[?&]code=([\w.~%/-]{16,})",
        ),
    ),
    shape("hooks.slack.com|/api/webhooks/", r"(?:hooks\.slack\.com/\w+|/api/webhooks)/([\w/-]{20,})"),
    // Short flags mean a password only to some commands.
    shape(
        "login|sshpass|mongo",
        argument!(
            r"\b(?:login|sshpass|mongo(?:sh|dump|restore)?)\b(?:[^\n|;]|\\\n)*?",
            r"[\s\x22\x27]-p(?:[=\s]+|[\x22\x27\\]+,\s*)?"
        ),
    ),
    shape(
        "mysql|mariadb|redis-cli|ipmitool|ldap|htpasswd",
        argument!(
            r"\b(?:(?:mysql\w*|mariadb) (?:[^\n|;]*? )?-p|redis-cli (?:[^\n|;]*? )?-a ",
            r"|ipmitool (?:[^\n|;]*? )?-P |ldap[a-z]+ (?:[^\n|;]*? )?-w ",
            r"|htpasswd (?:-\w+ )*-(?:\w*n\w*b|\w*b\w*n)\w* (?:-\w+ )*\S+ ",
            r"|htpasswd (?:-\w+ )*-[^\Wn]*b[^\Wn]* (?:-\w+ )*\S+ \S+ )"
        ),
    ),
    shape_if(
        "-u|-U|curl|-proxy-user",
        concat!(
            r"(?:\A|[\s\x22\x27])(?:-[sSkLfv]*[uU][=\s]*|--(?:proxy-)?user[=\s]+)",
            r"(?:\\*\x22[^\s:\x22]*:([^\x22\\\n]+)|\x27[^\s:\x27]*:([^\x27\n]+)|[\w.@$-]+:([^\s\x22\x27\\]+))",
        ),
        // A container's user and group.
        |password| {
            !password.starts_with("//")
                && password != "root"
                && (password.len() > 5 || password.parse::<u32>().is_err())
        },
    ),
    shape(
        "-stdin|pass:",
        concat!(
            r"\b(?:echo|printf) (?:-n )?[\x22\x27\\]*([^\s\x22\x27\\]+)[\x22\x27\\]*\s*\|[^\n|]*-stdin",
            r"|-pass\w* pass:([^\s\x22\x27]+)",
        ),
    ),
    // Go prints a Secret's bytes as numbers.
    shape(
        "[]uint8{|[]byte{|:[",
        concat!(
            r#"(?i)(?:password|token|key|secret|dockerconfigjson)"?:(?:\[\](?:uint8|byte)\{|\[)"#,
            r"((?:0x)?[\da-f]{1,3}(?:,?\s(?:0x)?[\da-f]{1,3}\b){5,})",
        ),
    ),
    shape("sha256~", r"\bsha256~([\w-]{20,})"),
    // Base64 of JSON, which a JWT and a pull secret are, of PEM, and of a kubeconfig.
    shape(
        "eyJ|ewo|LS0tLS1|YXBpVmVyc2lvbj",
        r"(?:\b|\\[nt]|%3D)((?:eyJ|ewo[gJ]|LS0tLS1|YXBpVmVyc2lvbj)[\w+/-]{12,}=*(?:\.[\w-]+)*)",
    ),
    shape_if(
        "",
        concat!(
            r"(?:\b|\\[nt])((?:AKIA|ASIA)[A-Z0-9]{16}",
            r"|(?:gh[pousr]|github_pat|npm|hf|dckr_pat|dop_v1|shpat|glsa|[sr]k_live|[sr]k_test|whsec)_[\w-]{16,}",
            r"|(?:xox[a-z]|xapp|glpat|glrt|gldt|GOCSPX|pypi|sk|AGE-SECRET-KEY)-[\w-]{10,}",
            r"|(?:AIza|ya29\.|hv[sbr]\.|dapi)[\w.-]{16,}[\w-]",
            r"|SG\.[\w-]{16,}\.[\w-]{16,}|[\w.~-]{3}\dQ~[\w.~-]{30,}|\$(?:2[aby]|apr1|[156y])\$[\w./$=]{20,})",
        ),
        |token| {
            !looks::is_name(token) && token.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
                || looks::is_opaque(token)
                || token.starts_with("xox")
        },
    ),
    // The password that the installer makes for kubeadmin.
    shape_if("", r"(?:\A|[^\w-])([A-Za-z0-9]{5}(?:-[A-Za-z0-9]{5}){3})(?:[^\w-]|\z)", |password| {
        looks::is_scrambled(password)
    }),
];

/// One pass tells that most text has no key and no shape.
pub fn has_clue(text: &str) -> bool {
    static CLUE: Pattern = Pattern::new(concat!(
        r"(?i:pass|pw|secret|token|key|auth|cred|dockerc|kubeconfig|signature|cookie|session|bearer|%3A%2F)",
        r"|://|@tcp|@unix",
        r"|Basic|sig=|code=|AccessId|hooks|login|mongo|mysql|mariadb|redis-cli|ipmitool|ldap",
        r"|-[sSkLfv]*[uU][=\s]*\S*:|-user|-stdin|stringData",
        r"|sha256~|eyJ|ewo[gJ]|LS0tLS1|YXBpVmVy|A[KS]IA",
        r"|gh[pousr]_|_pat_|npm_|hf_|dop_v1|shpat|glsa|k_live|k_test|whsec|xox|xapp",
        r"|gl[prd]a?t-|GOCSPX|pypi-|sk-|AIza|ya29|hv[sbr]\.|dapi|SG\.|Q~|\$\w{1,4}\$|-\w{5}-\w{5}-",
    ));
    CLUE.is_in(text)
}

pub fn find(text: &str, spans: &mut Vec<Span>) {
    // In WASM `str::contains` has no SIMD, and `text::holds` stops at each of these common first letters.
    let holds = |clue: &str| memchr::memmem::find(text.as_bytes(), clue.as_bytes()).is_some();
    for shape in SHAPES.iter().filter(|shape| shape.clues.split('|').any(holds)) {
        let found = shape.pattern.all(text).filter_map(|found| (1..=3).find_map(|group| found.range_of(group)));
        spans.extend(found.filter(|span| (shape.accepts)(&text[span.clone()])));
    }
    if holds("ecret") || holds("stringData") {
        find_data(text, spans);
    }
}

/// Every value of a Secret, whatever its key.
fn find_data(text: &str, spans: &mut Vec<Span>) {
    static SECRET: Pattern = Pattern::new(r#"kind"?:\s*"?Secret\b|stringData"?:|create secret "#);
    static START: Pattern = Pattern::new(r#"(?:\b|\\n)(?:stringData|data)"?:\s*\{?"#);
    static ENTRY: Pattern = Pattern::new(
        r#"\A(?:[\s,]|\\+n)*"?([\w.-]+)"?:[ \t]*(?:\|-?(?:\s|\\+n)+)?(?:"([^\x22\\]*)"|([^\s\x22\\,}]+))"#,
    );
    static LITERAL: Pattern = Pattern::new(argument!(r#"--from-literal[=\s][\x22\x27\\]*[\w.-]+="#));
    if !SECRET.is_in(text) {
        return;
    }
    spans.extend(LITERAL.all(text).filter_map(|found| (1..=3).find_map(|group| found.range_of(group))));
    let mut at = 0;
    while let Some(start) = START.find_in(text, at..text.len()) {
        at = start.end();
        while let Some(entry) = ENTRY.find(text::after(text, at, 16 << 10)) {
            if matches!(entry.get(1), Some("apiVersion" | "kind" | "metadata" | "type" | "immutable")) {
                break;
            }
            spans.extend(entry.range_of(2).or(entry.range_of(3)).map(|value| at + value.start..at + value.end));
            at += entry.end();
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_pattern_compiles_and_wants_more_than_a_word() {
        assert!(super::SHAPES.iter().all(|shape| !shape.pattern.is_in("word")));
    }
}
