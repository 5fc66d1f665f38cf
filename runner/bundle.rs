//! The browser view, as build.rs bundles it.

use std::sync::LazyLock;

#[derive(rust_embed::Embed)]
#[folder = "$OUT_DIR/bundle"]
pub struct Bundle;

/// A digest of all its files.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    let files = Bundle::iter().filter_map(|name| Bundle::get(&name));
    crate::files::digest(
        format!("{:?}", files.map(|file| file.metadata.sha256_hash()).collect::<Vec<_>>()).as_str(),
    )
});

/// What a served page needs at once beside its script, and how each is linked.
pub const EARLY: [(&str, &str); 5] = [
    ("style.css", r#"rel="stylesheet""#),
    ("chunk.js", r#"rel="modulepreload""#),
    ("source-serif-4-latin-wght-normal.woff2", FONT),
    ("source-serif-4-latin-wght-italic.woff2", FONT),
    ("jetbrains-mono-latin-wght-normal.woff2", FONT),
];
const FONT: &str = r#"rel="preload" as="font" crossorigin"#;

/// The pictures that prose may show.
const IMAGES: [(&str, &str); 7] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("svg", "image/svg+xml"),
];

pub fn image_type(path: &std::path::Path) -> Option<&'static str> {
    IMAGES
        .iter()
        .find(|(extension, _)| crate::files::has_extension(path, &[extension]))
        .map(|image| image.1)
}

/// A page with no content of its own. `head` brings the styles and the script.
pub fn shell(nonce: &str, title: &str, head: &str) -> String {
    let template = include_str!("../web/index.html").replace("{nonce}", nonce);
    let (before, after) = template.split_once("<title>Orbium</title>").expect("it has a title");
    format!("{before}<title>{}</title>\n{head}{after}", crate::events::escaped(title))
}

#[test]
fn what_is_linked_early_is_in_the_bundle() {
    assert!(EARLY.iter().all(|(name, _)| Bundle::get(name).is_some()));
}

#[test]
fn chunks_have_the_names_that_the_browser_retries_them_by() {
    assert!(["editor.js", "katex.js", "orbit.js"].iter().all(|name| Bundle::get(name).is_some()));
}
