//! One reader's connection to a page: commands come in as JSON, and updates go out as MessagePack.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Path, State};
use axum::response::Response;
use futures_util::{SinkExt, StreamExt};
use tokio::time::{Instant, timeout_at};

use super::Library;
use crate::files::MAX_TEXT_BYTES;
use crate::session::view::{Cursor, Update};
use crate::session::{Command, Drafts, OpenPage};

/// A page keeps its output and its runs for this long after its last reader leaves.
const LINGER: Duration = Duration::from_secs(600);
/// For so long, a new reader is left to draw the first screen.
const OPENING: Duration = Duration::from_millis(250);
/// An edit holds a box's code twice, and escaping can double it.
const MAX_MESSAGE_BYTES: usize = 5 * MAX_TEXT_BYTES;

pub async fn upgrade(
    State(library): State<Arc<Library>>,
    Path(path): Path<String>,
    request: WebSocketUpgrade,
) -> Response {
    request.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES).on_upgrade(
        async move |mut socket| match library.open(&path) {
            Ok(page) => {
                converse(socket, &page).await;
                tokio::time::sleep(LINGER).await;
            }
            Err(error) => drop(
                socket
                    .send(encode(&[Update::Refused {
                        reason: format!("{path} cannot be opened: {error}."),
                    }]))
                    .await,
            ),
        },
    )
}

/// The two directions do not wait for each other, so Stop gets through to a reader who is behind.
async fn converse(socket: WebSocket, page: &OpenPage) {
    let (mut outgoing, mut incoming) = socket.split();
    let (edits, cursor) = (AtomicUsize::new(0), Mutex::new(Cursor::opening()));
    let cursor = || cursor.lock().unwrap_or_else(PoisonError::into_inner);
    let listen = async {
        while let Some(Ok(message)) = incoming.next().await {
            let Message::Text(text) = message else { continue };
            let Ok(command) = serde_json::from_str::<Command>(&text) else { break };
            // Both directions run in one task, so nothing is sent between these two lines.
            edits.fetch_add(
                usize::from(matches!(command, Command::Edit { .. } | Command::Change { .. })),
                Relaxed,
            );
            if let Command::Shown { id, run, number } = command {
                cursor().shown(id, run, number);
            }
            page.command(command);
        }
    };
    let speak = async {
        let (mut changed, mut acknowledged, opened) =
            (page.subscribe(), 0, Instant::now() + OPENING);
        let mut updates = vec![Update::Hello {
            session: page.id.clone(),
            key: Drafts::key(&page.path),
            mp4: crate::export::ffmpeg().is_ok(),
        }];
        loop {
            changed.mark_unchanged();
            let is_opening = Instant::now() < opened;
            if !is_opening {
                cursor().settle();
            }
            let count = edits.load(Relaxed);
            updates.extend(page.read(|session| cursor().catch_up(session)));
            if std::mem::replace(&mut acknowledged, count) != count {
                updates.push(Update::Ack { edits: count });
            }
            if updates.is_empty() {
                let changed = changed.changed();
                if is_opening {
                    drop(timeout_at(opened, changed).await)
                } else {
                    drop(changed.await)
                }
            } else if outgoing.send(encode(&std::mem::take(&mut updates))).await.is_err() {
                break;
            }
        }
    };
    tokio::select! { () = listen => {}, () = speak => {} }
}

fn encode(updates: &[Update]) -> Message {
    Message::Binary(rmp_serde::to_vec_named(updates).expect("updates hold only plain data").into())
}
