//! The HTTP server: the routes, the guard over all of them, and the socket to each page.

mod authoring;
mod guard;
mod library;
mod routes;
mod socket;

use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::serve::ListenerExt;
use tokio::net::TcpListener;

use guard::Guard;
pub use library::Library;

/// A steady port lets a browser find what it has stored.
const USUAL_PORT: u16 = 4826;

pub struct Server {
    listener: TcpListener,
    guard: Arc<Guard>,
    library: Arc<Library>,
}

impl Server {
    pub async fn bind(port: Option<u16>, library: Library) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match bind(port.unwrap_or(USUAL_PORT)).await {
            Err(_) if port.is_none() => bind(0).await,
            bound => bound,
        };
        let listener =
            listener.with_context(|| format!("cannot listen on port {}", port.unwrap_or(0)))?;
        let guard = Arc::new(Guard::new(listener.local_addr()?.port()));
        Ok(Self { listener, guard, library: Arc::new(library) })
    }

    pub fn url(&self) -> String {
        self.url_with(self.guard.token())
    }

    /// For a browser's command line, which other users of the machine can read.
    pub fn one_time_url(&self) -> String {
        self.url_with(&self.guard.one_time_token())
    }

    pub async fn run(self) -> std::io::Result<()> {
        // Nagle's algorithm would hold a small update back for 40 ms.
        let listener = self.listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let guarded = routes::router(self.library)
            .layer(axum::middleware::from_fn_with_state(self.guard, guard::check));
        axum::serve(listener, guarded).await
    }

    fn url_with(&self, token: &str) -> String {
        let path = self.library.only_page().map_or_else(|| "/".into(), crate::gallery::address);
        format!("http://127.0.0.1:{}{path}?token={token}", self.guard.port)
    }
}

/// 192 random bits that can stand in a URL, a cookie or a header.
fn secret() -> String {
    use base64::Engine;
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bytes)
}

#[test]
fn the_browser_has_the_current_types() {
    use ts_rs::TS;

    use crate::script::reference;
    use crate::session::view::{BoxView, PageView, Update};
    use crate::{diagnostic, document, events, session};

    let config = ts_rs::Config::new();
    macro_rules! declarations {
        ($($type:ty),+) => { [$(format!("export {}\n", <$type>::decl(&config))),+].join("\n") };
    }
    let types = declarations!(
        session::Command,
        Update,
        BoxView,
        PageView,
        session::Status,
        session::Change,
        crate::gallery::Gallery,
        crate::gallery::Card,
        crate::export::html::Recording,
        reference::Reference,
        reference::Topic,
        reference::Entry,
        document::Kind,
        document::Heading,
        diagnostic::Diagnostic,
        events::Event,
        events::Value,
        events::Control,
        events::Fault,
        events::Place,
        events::Origin,
        events::Figure,
        events::Panel,
        events::Saved,
        events::Solid,
        events::Plot,
        events::Series,
        events::Table
    );
    crate::assert_generated(
        "web/src/protocol.ts",
        &format!(
            "// Generated from the Rust types. ORBIUM_UPDATE=1 tests/run rewrites it.\n\n{types}"
        ),
    );
}
