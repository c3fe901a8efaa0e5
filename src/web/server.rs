//! Serves the page, and answers its requests with an engine for each tab.
//!
//! Every path begins with a secret token, and a request from another site is refused whatever it knows.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde::Serialize;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::{MODULES, STYLE, page_for, secret};
use crate::api::{MOST_REQUEST_BYTES, Service};
use crate::engine::Options;

/// So many tabs keep their engines, and share the memory. A tab that lost its own gets a new one.
const MOST_TABS: usize = 3;
/// A pasted export can be far larger than a line of `hein api`.
const MOST_BODY_BYTES: usize = 32 * MOST_REQUEST_BYTES;
const SAFETY_HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", "frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// What the page starts with.
#[derive(Serialize)]
pub(crate) struct Start {
    /// SGF, of any number of games.
    pub record: Option<String>,
    pub has_book: bool,
}

pub(crate) struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

struct Site {
    token: String,
    /// What a browser may call this server.
    hosts: [String; 2],
    start: String,
    options: Options,
    /// The one that was used last comes last.
    tabs: Mutex<VecDeque<(String, Arc<Service>)>>,
}

impl Server {
    /// Port 0 is any free one.
    pub fn bind(port: u16, mut options: Options, start: &Start) -> anyhow::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = listener.with_context(|| format!("cannot listen on port {port}"))?;
        let port = listener.local_addr()?.port();
        let hosts = ["127.0.0.1", "localhost"]
            .map(|name| if port == 80 { name.into() } else { format!("{name}:{port}") });
        options.memory = options.memory.div_ceil(MOST_TABS);
        let (start, tabs) = (serde_json::to_string(start)?, Mutex::default());
        Ok(Server {
            listener,
            site: Arc::new(Site { token: secret(), hosts, start, options, tabs }),
        })
    }

    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.site.hosts[0], self.site.token)
    }

    /// Serves until `has_ended`, which is asked ten times a second.
    pub fn run(self, has_ended: fn() -> bool) -> anyhow::Result<()> {
        let routes = Router::new()
            .route(
                "/{token}/",
                get(async || {
                    ([(header::CONTENT_TYPE, "text/html; charset=utf-8")], page_for("server"))
                }),
            )
            .route("/{token}/{file}", get(file))
            .route("/{token}/api/{tab}", post(answer))
            .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
            .layer(middleware::from_fn_with_state(self.site.clone(), guard))
            .with_state(self.site);
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let served = runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            tokio::spawn(axum::serve(listener, routes).into_future());
            while !has_ended() {
                tokio::time::sleep(std::time::Duration::from_millis(100)).await;
            }
            Ok(())
        });
        runtime.shutdown_background();
        served
    }
}

impl Site {
    fn admits(&self, request: &Request) -> bool {
        let value = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or(""));
        let host = value(header::HOST).filter(|&host| self.hosts.iter().any(|own| own == host));
        let is_own_origin =
            value(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == host);
        let token = request.uri().path().split('/').nth(1).unwrap_or("");
        // Every byte is compared, so that the time tells nothing.
        let difference = token.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        host.is_some() && is_own_origin && token.len() == self.token.len() && difference == 0
    }

    fn service(&self, tab: String) -> anyhow::Result<Arc<Service>> {
        let mut tabs = self.tabs.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            tabs.iter().position(|(name, _)| *name == tab).and_then(|place| tabs.remove(place));
        let service = match known {
            Some((_, service)) => service,
            None => Arc::new(Service::new(self.options.clone())?),
        };
        if tabs.len() == MOST_TABS {
            tabs.pop_front();
        }
        tabs.push_back((tab, service.clone()));
        Ok(service)
    }
}

async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let refusal = (StatusCode::FORBIDDEN, "Open the address that `hein web` printed.\n");
    let mut response =
        if site.admits(&request) { next.run(request).await } else { refusal.into_response() };
    for (name, value) in SAFETY_HEADERS {
        response
            .headers_mut()
            .insert(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
    response
}

async fn file(State(site): State<Arc<Site>>, Path((_, name)): Path<(String, String)>) -> Response {
    let (kind, text) = match (&name[..], MODULES.iter().find(|(known, _)| *known == name)) {
        ("page.css", _) => ("text/css; charset=utf-8", STYLE),
        ("start.json", _) => ("application/json", &site.start[..]),
        (_, Some(&(_, source))) => ("text/javascript; charset=utf-8", source),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    ([(header::CONTENT_TYPE, kind)], text.to_owned()).into_response()
}

/// The search stops when its connection closes.
async fn answer(
    State(site): State<Arc<Site>>,
    Path((_, tab)): Path<(String, String)>,
    request: Bytes,
) -> Response {
    let service = match site.service(tab) {
        Ok(service) => service,
        Err(cause) => {
            return (StatusCode::INTERNAL_SERVER_ERROR, format!("{cause:#}")).into_response();
        }
    };
    let (sender, receiver) = tokio::sync::mpsc::channel(4);
    tokio::task::spawn_blocking(move || {
        service.answer(&request, &|| !sender.is_closed(), &|line| _ = sender.blocking_send(line));
    });
    let lines = ReceiverStream::new(receiver).map(Ok::<_, Infallible>);
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}
