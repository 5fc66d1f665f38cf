//! The one layer that every request passes through. It refuses whatever it has no reason to let in.

use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use subtle::ConstantTimeEq;

use super::secret;

/// Set on any response that has not set its own.
const HEADERS: [(&str, &str); 7] = [
    ("content-security-policy", "default-src 'none'; frame-ancestors 'none'; sandbox"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-dns-prefetch-control", "off"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    pub port: u16,
    token: String,
    one_time: Mutex<Option<String>>,
}

impl Guard {
    pub fn new(port: u16) -> Self {
        Self { port, token: secret(), one_time: Mutex::default() }
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn one_time_token(&self) -> String {
        self.one_time.lock().unwrap_or_else(PoisonError::into_inner).insert(secret()).clone()
    }

    /// The response to give in place of the route's, if any.
    fn intercept(&self, request: &Request) -> Option<Response> {
        let (headers, refuse) =
            (request.headers(), |status, why| Some((status, why).into_response()));
        let Some(host) = only(headers, &header::HOST).filter(|host| self.is_ours(host)) else {
            return refuse(
                StatusCode::FORBIDDEN,
                "This server answers only as 127.0.0.1 or localhost.",
            );
        };
        // A browser leaves Origin off a plain GET, but never off a WebSocket.
        let is_plain_get =
            request.method() == Method::GET && !headers.contains_key(header::UPGRADE);
        let from_us = only(headers, &header::ORIGIN)
            .and_then(|origin| origin.strip_prefix("http://"))
            == Some(host);
        if !from_us && (headers.contains_key(header::ORIGIN) || !is_plain_get) {
            return refuse(StatusCode::FORBIDDEN, "This server answers only its own pages.");
        }
        let offered = request
            .uri()
            .query()
            .and_then(|query| query.split('&').find_map(|pair| pair.strip_prefix("token=")));
        if is_plain_get && offered.is_some_and(|offered| self.accepts(offered)) {
            let cookie = Cookie::build((self.cookie_name(), &self.token))
                .path("/")
                .http_only(true)
                .same_site(SameSite::Strict);
            let without_token = format!("http://{host}{}", request.uri().path());
            return Some(
                ([(header::SET_COOKIE, cookie.to_string())], Redirect::to(&without_token))
                    .into_response(),
            );
        }
        let jars = headers
            .get_all(header::COOKIE)
            .iter()
            .map(|jar| String::from_utf8_lossy(jar.as_bytes()));
        let mut cookies = jars.flat_map(Cookie::split_parse).flatten();
        if cookies
            .any(|cookie| cookie.name() == self.cookie_name() && same(cookie.value(), &self.token))
        {
            return None;
        }
        refuse(
            StatusCode::UNAUTHORIZED,
            "Open the URL that `orbium serve` printed. It has a token, which is new at each start.",
        )
    }

    fn is_ours(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }

    fn accepts(&self, offered: &str) -> bool {
        let mut one_time = self.one_time.lock().unwrap_or_else(PoisonError::into_inner);
        same(offered, &self.token) || one_time.take_if(|token| same(offered, token)).is_some()
    }

    /// Cookies do not tell ports apart, so two servers would otherwise log each other out.
    fn cookie_name(&self) -> String {
        format!("orbium-{}", self.port)
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.intercept(&request) {
        Some(response) => response,
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn only<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Option<&'a str> {
    headers.get(name).filter(|_| headers.get_all(name).iter().count() == 1)?.to_str().ok()
}

fn same(a: &str, b: &str) -> bool {
    a.as_bytes().ct_eq(b.as_bytes()).into()
}

#[test]
fn a_one_time_token_works_once() {
    let guard = Guard::new(1);
    let token = guard.one_time_token();
    assert_eq!(
        [guard.accepts("wrong"), guard.accepts(&token), guard.accepts(&token)],
        [false, true, false]
    );
}
