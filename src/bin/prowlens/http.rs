//! The network transport. Each request blocks a thread of its own, and the main thread reads what arrives.

use std::io::Read;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use futures_channel::{mpsc, oneshot};
use futures_executor::block_on;
use futures_util::StreamExt;
use futures_util::future::poll_fn;
use prowlens::Job;
use prowlens::prow::{Client, Failure, FetchError, Request, Transport};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use crate::helpers;

/// The core gives up on a silent server sooner. This only frees the thread.
const TIMEOUT: Duration = Duration::from_secs(30);
const CHUNK_BYTES: usize = 128 << 10;
/// Keeps a fast download from piling up ahead of the parser.
const CHUNKS_AHEAD: usize = 4;

type Chunks = mpsc::Sender<Result<Vec<u8>, FetchError>>;

pub struct Http {
    agent: Agent,
    start: Instant,
}

pub fn client() -> Result<Client<Http>, Failure> {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds minutes faster than aws-lc")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls =
        TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(cryptography);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("prowlens/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_idle_connections_per_host(6)
        .timeout_connect(Some(TIMEOUT))
        .timeout_per_read(Some(TIMEOUT));
    let http = Http { agent: config.build().into(), start: Instant::now() };
    Client::new(http, std::env::var("STORAGE_EMULATOR_HOST").ok().as_deref())
}

impl Transport for Http {
    async fn get(&self, request: &Request<'_>, sink: &mut dyn FnMut(&[u8]) -> bool) -> Result<(), FetchError> {
        let (mut sender, mut receiver) = mpsc::channel(CHUNKS_AHEAD);
        let (agent, url) = (self.agent.clone(), request.url.to_string());
        thread::spawn(move || {
            if let Err(error) = download(&agent, &url, &mut sender) {
                send(&mut sender, Err(error));
            }
        });
        while let Some(chunk) = receiver.next().await {
            if !sink(&chunk?) {
                break;
            }
        }
        Ok(())
    }

    fn offer(&self, job: Job) -> Option<Job> {
        helpers::offer(job)
    }

    fn network_clock_ms(&self) -> Option<u64> {
        Some(self.start.elapsed().as_millis() as u64)
    }

    async fn sleep(&self, milliseconds: u32) {
        let (sender, receiver) = oneshot::channel();
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(milliseconds.into()));
            sender.send(()).ok();
        });
        receiver.await.ok();
    }
}

fn download(agent: &Agent, url: &str, chunks: &mut Chunks) -> Result<(), FetchError> {
    let dropped = |error: &dyn ToString| FetchError::Connection(error.to_string().trim_start_matches("io: ").into());
    let response = agent.get(url).call().map_err(|error| dropped(&error))?;
    if !response.status().is_success() {
        let retry_after = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
        return Err(FetchError::of_status(response.status().as_u16(), retry_after, &seconds_until));
    }
    let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; CHUNK_BYTES]);
    loop {
        let length = body.read(&mut buffer).map_err(|error| dropped(&error))?;
        if length == 0 || !send(chunks, Ok(buffer[..length].to_vec())) {
            return Ok(());
        }
    }
}

fn seconds_until(date: &str) -> Option<f64> {
    Some(httpdate::parse_http_date(date).ok()?.duration_since(SystemTime::now()).ok()?.as_secs_f64())
}

/// Waits for room. False once the receiver has lost interest.
fn send(chunks: &mut Chunks, chunk: Result<Vec<u8>, FetchError>) -> bool {
    block_on(poll_fn(|context| chunks.poll_ready(context))).and_then(|()| chunks.start_send(chunk)).is_ok()
}
