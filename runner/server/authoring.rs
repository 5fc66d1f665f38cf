//! The routes that help an author: new pages, dropped files, and checking a box as it is typed.

use std::io::{self, ErrorKind};
use std::path::Path as FilePath;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Json, Response};
use serde::Deserialize;
use tokio::task::spawn_blocking;

use super::Library;
use crate::events::Origin;
use crate::files::{self, Folder};
use crate::{document, examples, gallery, script};

/// The extensions that may be dropped on a page, and a box that shows such a file.
const DROPPED: [(&[&str], &str); 2] = [
    (
        &["rle", "cells", "lif", "life", "mc"],
        "let pattern = life(#{ file: {file} });\nanimate(pattern, #{ steps: 200 });",
    ),
    (
        &["tsp"],
        "let colony = ant_colony(#{ file: {file} }).step(50);\nmeasure(\"tour\", colony.best_length);\nshow(colony);",
    ),
];
const NOT_DROPPED: &str =
    "only Life patterns (.rle, .cells, .lif, .life, .mc) and TSPLIB maps (.tsp) can be dropped";

#[derive(Deserialize)]
pub struct Wanted {
    name: String,
    from: Option<String>,
}

/// Answers with the new page's address.
pub async fn new_page(
    State(library): State<Arc<Library>>,
    Json(Wanted { name, from }): Json<Wanted>,
) -> Response {
    let name = if files::is_page(name.as_ref()) { name } else { format!("{name}.md") };
    answer(move || {
        examples::create(&library.locate(&name)?, from.as_deref()).map(|()| gallery::address(&name))
    })
    .await
}

/// Puts a file beside a page, and answers with the code of a box that uses it.
pub async fn keep_file(
    State(library): State<Arc<Library>>,
    Path(page): Path<String>,
    Query(Wanted { name, .. }): Query<Wanted>,
    contents: Bytes,
) -> Response {
    answer(move || {
        let name = FilePath::new(&name);
        let known = DROPPED.iter().find(|(extensions, _)| files::has_extension(name, extensions));
        let (_, code) = known.ok_or_else(|| io::Error::other(NOT_DROPPED))?;
        let kept = put_beside(&library.root, &library.locate(&page)?, name, &contents)?;
        Ok(format!(":::static\n{}", code.replace("{file}", &format!("\"{kept}\""))))
    })
    .await
}

pub async fn check(code: String) -> Response {
    let faults =
        spawn_blocking(move || Json(script::check(Origin::Own, &document::script(&code)).faults));
    faults.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
}

/// Gives the name that the file has there. Nothing is written over, and a copy that is there already is used.
fn put_beside(
    root: &Folder,
    page: &FilePath,
    name: &FilePath,
    contents: &[u8],
) -> io::Result<String> {
    let [stem, extension] = [name.file_stem(), name.extension()].map(|part| {
        let part = part.unwrap_or_default().to_string_lossy();
        part.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "-")
    });
    for number in 1..1000 {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let name = format!("{stem}{suffix}.{extension}");
        let path = root.resolve(&page.with_file_name(&name))?;
        let is_copy =
            || files::read_bytes(&path, files::MAX_DATA_BYTES).is_ok_and(|found| found == contents);
        match files::create(&path, contents) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            Err(_) if !is_copy() => {}
            _ => return Ok(name),
        }
    }
    Err(io::Error::other("too many files have that name"))
}

async fn answer(work: impl FnOnce() -> io::Result<String> + Send + 'static) -> Response {
    let done = spawn_blocking(work).await.unwrap_or_else(|error| Err(error.into()));
    done.map_err(|error| (StatusCode::UNPROCESSABLE_ENTITY, error.to_string())).into_response()
}
