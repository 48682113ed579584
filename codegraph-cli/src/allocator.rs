//! The programs' allocator, which tree-sitter's C code uses too.

use std::ffi::c_long;

use libmimalloc_sys::{mi_option_purge_delay, mi_option_set};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// By default freed memory is kept for a second, by when an index has allocated its graph beside the facts that it
/// dropped. That adds a third to the peak, and saves no time.
const PURGE_DELAY_MS: c_long = 10;

/// Call this before any thread is started.
#[allow(unsafe_code, reason = "the allocator's options have no safe interface")]
pub fn tune() {
    // SAFETY: it only stores a number, and the program has no other thread yet.
    unsafe { mi_option_set(mi_option_purge_delay, PURGE_DELAY_MS) }
}
