//! Transcripts: what a page is expected to print, measure and draw, and replaying it against that.

mod compare;
mod format;
pub mod junit;
mod record;
mod replay;
pub mod report;
mod splice;

pub use record::{is_recorded, record};
pub use replay::{Case, Replay};
