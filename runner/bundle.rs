//! The browser view, as build.rs bundles it.

#[derive(rust_embed::Embed)]
#[folder = "$OUT_DIR/bundle"]
pub struct Bundle;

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
