//! What the server answers. Every route is behind the guard.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Json, Response};
use axum::routing::{get, post};
use tokio::task::spawn_blocking;

use super::library::Library;
use super::{authoring, secret, socket};
use crate::bundle::{self, Bundle, image_type};
use crate::events::Figure;
use crate::script::Reference;
use crate::session::BoxId;
use crate::{export, files};

/// How long a page that was asked for stays open with no reader.
const SOCKET_PATIENCE: Duration = Duration::from_secs(5);

pub fn router(library: Arc<Library>) -> Router {
    Router::new()
        .route("/", get(async |headers| shell("main", headers)))
        .route("/page/{*path}", get(page))
        .route("/assets/{version}/{*path}", get(asset))
        .route("/gallery", get(gallery))
        .route("/thumbnail/{*path}", get(thumbnail))
        .route("/reference", get(async || Json(Reference::get())))
        .route("/new", post(authoring::new_page))
        .route("/check", post(authoring::check).layer(DefaultBodyLimit::max(files::MAX_TEXT_BYTES)))
        .route(
            "/file/{*path}",
            post(authoring::keep_file).layer(DefaultBodyLimit::max(files::MAX_DATA_BYTES)),
        )
        .route("/socket/{*path}", get(socket::upgrade))
        .route("/figure/{id}/{number}/{*path}", get(figure))
        .with_state(library)
}

/// The editor adds a style sheet of its own, which the nonce lets in. No inline script is allowed.
fn shell(script: &str, headers: HeaderMap) -> Response {
    let (nonce, host) = (
        secret(),
        headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default(),
    );
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; img-src 'self' data: blob:; font-src 'self'; \
         connect-src 'self' ws://{host}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    let assets = format!("/assets/{}", *bundle::VERSION);
    let early =
        bundle::EARLY.map(|(name, how)| format!(r#"<link {how} href="{assets}/{name}" />"#));
    let head =
        format!(r#"<script type="module" src="{assets}/{script}.js"></script>{}"#, early.concat());
    let html = bundle::shell(&nonce, "Orbium", &head);
    ([(header::CONTENT_SECURITY_POLICY, policy)], Html(html)).into_response()
}

/// A page's relative links land here too, so this also serves the pictures in its prose.
async fn page(
    State(library): State<Arc<Library>>,
    Path(path): Path<String>,
    headers: HeaderMap,
) -> Response {
    if image_type(path.as_ref()).is_none() {
        // Its boxes start while the browser loads the script, but not for a picture that names a page.
        if headers.get("sec-fetch-dest").is_some_and(|wanted| wanted == "document") {
            tokio::spawn(async move {
                // The socket says why, if it cannot be opened.
                let _page = library.open(&path);
                tokio::time::sleep(SOCKET_PATIENCE).await;
            });
        }
        return shell("page", headers);
    }
    let read = move || {
        let real = library.root.resolve(path.as_ref()).ok()?;
        Some((
            [(header::CONTENT_TYPE, image_type(&real)?)],
            files::read_bytes(&real, files::MAX_DATA_BYTES).ok()?,
        ))
    };
    spawn_blocking(read).await.ok().flatten().ok_or(StatusCode::NOT_FOUND).into_response()
}

/// The address has the bundle's version in it, so a browser need never ask twice.
async fn asset(Path((version, path)): Path<(String, String)>) -> Response {
    let Some(file) = Bundle::get(&path) else { return StatusCode::NOT_FOUND.into_response() };
    // A tab from before an upgrade is given what there is now, but must not keep it.
    let keeping = if version == *bundle::VERSION {
        "private, max-age=31536000, immutable"
    } else {
        "no-store"
    };
    (
        [(header::CONTENT_TYPE, file.metadata.mimetype()), (header::CACHE_CONTROL, keeping)],
        file.data.clone(),
    )
        .into_response()
}

async fn gallery(State(library): State<Arc<Library>>) -> Response {
    spawn_blocking(move || Json(library.gallery()))
        .await
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
        .into_response()
}

async fn thumbnail(State(library): State<Arc<Library>>, Path(path): Path<String>) -> Response {
    library
        .thumbnail(&path)
        .await
        .map(|bytes| ([(header::CONTENT_TYPE, export::THUMBNAIL_TYPE)], bytes))
        .ok_or(StatusCode::NO_CONTENT)
        .into_response()
}

/// A kind of file, of the whole figure or of one panel, counting from 0.
#[derive(serde::Deserialize)]
struct Part {
    panel: Option<usize>,
    kind: Option<String>,
}

/// A box's figure, counting from 0: as a PNG, unless it is a file or another kind is asked for.
async fn figure(
    State(library): State<Arc<Library>>,
    Path((id, number, path)): Path<(BoxId, usize, String)>,
    Query(Part { panel, kind }): Query<Part>,
) -> Response {
    let output =
        library.open(&path).ok().and_then(|page| page.read(|session| session.output(id).cloned()));
    // Text is never served as a type that a browser would show, since a box wrote it.
    const BYTES: &str = "application/octet-stream";
    let draw = move || {
        let output = output?;
        let drawn = output.figures().into_iter().nth(number)?;
        let is_png = kind.is_none() && !matches!(drawn.figure, Figure::File { .. });
        let kind = kind.as_deref().unwrap_or("png");
        let bytes = match panel {
            Some(panel) => Ok(export::source(drawn.panels()?.0.first()?.get(panel)?, kind)?),
            None => export::whole(&drawn, kind).transpose()?,
        };
        Some(bytes.map(|bytes| (if is_png { "image/png" } else { BYTES }, bytes)))
    };
    match spawn_blocking(draw).await.ok().flatten() {
        Some(Ok((kind, bytes))) => ([(header::CONTENT_TYPE, kind)], bytes).into_response(),
        Some(Err(error)) => (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
