//! The servers of `tests/servers`, for as long as one test.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use prowlens::report::Report;
use serde::Deserialize;
use serde_json::Value;

use super::{Output, prowlens, run};

pub struct Servers {
    node: Child,
    addresses: Value,
}

#[derive(Deserialize)]
pub struct Logged {
    pub name: String,
    pub credentials: bool,
}

impl Servers {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    pub fn start_with(options: &[&str]) -> Self {
        let mut node = Command::new("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/servers/main.mjs")).args(options);
        let mut node = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("`make test` installs node");
        let mut line = String::new();
        BufReader::new(node.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { node, addresses: serde_json::from_str(&line).expect("the servers start") }
    }

    /// `storage`, `deck`, `runs/NAME` or `histories/NAME`.
    pub fn get(&self, name: &str) -> &str {
        self.addresses.pointer(&format!("/{name}")).and_then(Value::as_str).unwrap()
    }

    pub fn path(&self, run: &str) -> &str {
        self.get(&format!("runs/{run}"))
    }

    pub fn id(&self, run: &str) -> &str {
        self.path(run).rsplit('/').next().unwrap()
    }

    pub fn link(&self, run: &str) -> String {
        format!("{}/view/gs/{}", self.get("deck"), self.path(run))
    }

    pub fn history(&self, name: &str) -> String {
        format!("{}/job-history/gs/{}", self.get("deck"), self.get(&format!("histories/{name}")))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = prowlens(arguments);
        command.env("STORAGE_EMULATOR_HOST", self.get("storage"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        run(&mut self.command(arguments), b"")
    }

    #[track_caller]
    pub fn analyze(&self, link: &str) -> Report {
        self.run(&["analyze", "--format", "json", link]).report()
    }

    pub fn requests(&self) -> Vec<Logged> {
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        let response = agent.get(format!("{}/requests", self.get("storage"))).call().unwrap();
        serde_json::from_reader(response.into_body().into_reader()).unwrap()
    }
}

impl Drop for Servers {
    /// Waiting closes its standard input, which ends it.
    fn drop(&mut self) {
        self.node.wait().ok();
    }
}
