//! Boxes run in child processes. That is what makes Stop always work, and what confines a panic, a
//! stack overflow or a runaway allocation to one box.
//!
//! Requests go down a worker's stdin and events come up its stdout, as MessagePack behind a length.
//! A worker sends one byte when it has taken a request.

mod allocator;
mod cache;
mod child;
mod pool;
mod prints;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use allocator::CountingAllocator;
pub(crate) use cache::Cache;
pub(crate) use child::serve;
pub(crate) use pool::{Pool, Terms};

use crate::script::{Controls, Inputs, Job};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    /// In bytes.
    pub memory: usize,
    pub timeout: Duration,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub job: Job,
    pub threads: usize,
    pub inputs: Inputs,
}

#[derive(Serialize, Deserialize)]
enum Message {
    Run(Request),
    /// For the run in progress.
    Control(Controls),
}

fn frame(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![0; 4];
    rmp_serde::encode::write_named(&mut bytes, message).expect("messages hold only plain data");
    let length = (bytes.len() - 4) as u32;
    bytes[..4].copy_from_slice(&length.to_be_bytes());
    bytes
}
