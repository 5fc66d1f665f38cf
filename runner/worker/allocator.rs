//! Counts a worker's heap, and ends the worker at its limit.
//!
//! A limit on address space would not do: thread stacks reserve far more than they touch.
//!
//! The heap is mimalloc's, which keeps the large buffers that each step frees and takes again. The
//! system's gives them back, and pays a page fault for every page.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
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

thread_local! {
    /// Bytes that this thread has counted in advance, and how many it likes to have.
    static CREDIT: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// Lets this thread count in large steps, so that threads do not fight over the total. It must last as
/// long as the worker, since its credit is never given back.
pub fn extend_credit() {
    CREDIT.set((0, 64 << 10));
}

#[inline]
fn claim(bytes: usize) {
    let (credit, usual) = CREDIT.get();
    if let Some(left) = credit.checked_sub(bytes) {
        return CREDIT.set((left, usual));
    }
    CREDIT.set((usual, usual));
    // Exiting may allocate, so the limit is lifted first.
    if !memory::add(bytes - credit + usual) && ENFORCED.swap(false, Relaxed) {
        std::process::exit(OUT_OF_MEMORY);
    }
}

#[inline]
fn release(bytes: usize) {
    let (credit, usual) = CREDIT.get();
    if credit + bytes <= 2 * usual {
        return CREDIT.set((credit + bytes, usual));
    }
    CREDIT.set((usual, usual));
    memory::remove(credit + bytes - usual);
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
        release(layout.size());
        claim(size);
        // SAFETY: the caller's promises are passed on.
        unsafe { MiMalloc.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        release(layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { MiMalloc.dealloc(pointer, layout) }
    }
}
