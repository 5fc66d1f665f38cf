//! Counts a worker's heap, and ends the worker at its limit.
//!
//! A limit on address space would not do: thread stacks reserve far more than they touch.
//!
//! The heap is mimalloc's, which keeps the large buffers that each step frees and takes again. The
//! system's gives them back, and pays a page fault for every page.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mimalloc::MiMalloc;
use orbium_kernels::memory;

/// How a worker that passed its limit exits.
pub const OUT_OF_MEMORY: i32 = 86;

static ENFORCED: AtomicBool = AtomicBool::new(false);

pub struct CountingAllocator;

pub fn enforce(limit: usize) {
    memory::set_limit(limit);
    ENFORCED.store(true, Relaxed);
}

#[inline]
fn claim(bytes: usize) {
    // Exiting may allocate, so the limit is lifted first.
    if !memory::add(bytes) && ENFORCED.swap(false, Relaxed) {
        std::process::exit(OUT_OF_MEMORY);
    }
}

// SAFETY: every call goes to mimalloc unchanged, and counting never unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        claim(layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        claim(layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { MiMalloc.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        memory::remove(layout.size());
        claim(size);
        // SAFETY: the caller's promises are passed on.
        unsafe { MiMalloc.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        memory::remove(layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { MiMalloc.dealloc(pointer, layout) }
    }
}
