//! Holds tree-sitter's C code to limits that it does not keep by itself. Neither hook is offered by its safe interface.
#![allow(unsafe_code)]

use std::{
    cell::{Cell, RefCell},
    ffi::{c_char, c_uint, c_void},
    mem::offset_of,
    sync::OnceLock,
};

use tree_sitter::Language;

type Malloc = unsafe extern "C" fn(usize) -> *mut c_void;
type Realloc = unsafe extern "C" fn(*mut c_void, usize) -> *mut c_void;
type Serialize = unsafe extern "C" fn(*mut c_void, *mut c_char) -> c_uint;

/// tree-sitter gives a scanner 1,024 bytes for its state. With enough strings open, Kotlin's aborts the process when
/// they are full, and Perl's writes past them.
const MAX_SCANNER_STATE: usize = 1000;
/// A state grows by one token's worth at a time, so this holds whatever comes after one that was within the limit.
const SCRATCH_BYTES: usize = 1 << 16;

thread_local! {
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
    static SERIALIZE: Cell<Option<Serialize>> = const { Cell::new(None) };
    static IS_OVERGROWN: Cell<bool> = const { Cell::new(false) };
    static SCRATCH: RefCell<Vec<u8>> = RefCell::new(vec![0; SCRATCH_BYTES]);
}

/// How many bytes tree-sitter has asked for on this thread since [`Guarded::enter`]. One of its steps can rebuild the
/// whole stack, and this is the only count that shows it.
pub(super) fn allocated() -> usize {
    ALLOCATED.get()
}

/// Whether the scanner's state has passed its limit since [`Guarded::enter`]. The parse is then worthless.
pub(super) fn is_overgrown() -> bool {
    IS_OVERGROWN.get()
}

/// A grammar whose scanner is watched.
pub(crate) struct Guarded {
    pub language: Language,
    serialize: Option<Serialize>,
}

/// `TSLanguage` of tree-sitter's `parser.h`. Each version of that interface only adds fields to the end.
#[repr(C)]
struct RawLanguage {
    counts: [u32; 9],
    max_alias_sequence_length: u16,
    tables_and_lexers: [*const c_void; 15],
    keyword_capture_token: u16,
    scanner_before_serialize: [*const c_void; 5],
    serialize: Option<Serialize>,
    deserialize: *const c_void,
    /// Since version 14.
    primary_state_ids: *const c_void,
    /// Since version 15.
    name_and_reserved_words: [*const c_void; 2],
    max_reserved_word_set_size: u16,
    supertype_count: u32,
    supertypes: [*const c_void; 3],
    metadata: [u8; 3],
}

impl Guarded {
    /// Call this once for each grammar, since its copy is never freed.
    pub fn new(original: Language) -> Self {
        count_allocations();
        let length = match original.abi_version() {
            13 => offset_of!(RawLanguage, primary_state_ids),
            14 => offset_of!(RawLanguage, name_and_reserved_words),
            15 => size_of::<RawLanguage>(),
            _ => return Self { language: original, serialize: None },
        };
        // SAFETY: zero is a value of every field. A grammar of that version is a static of `length` bytes with this
        // layout, and all that it points to is static too. The copy is leaked, so it outlives every use.
        unsafe {
            let copy = Box::leak(Box::new(std::mem::zeroed::<RawLanguage>()));
            std::ptr::from_mut(copy).cast::<u8>().copy_from_nonoverlapping(original.into_raw().cast(), length);
            let serialize = copy.serialize;
            copy.serialize = serialize.map(|_| serialize_within_limit as Serialize);
            Self { language: Language::from_raw(std::ptr::from_ref(copy).cast()), serialize }
        }
    }

    /// Readies this thread for one parse with this grammar.
    pub(super) fn enter(&self) {
        SERIALIZE.set(self.serialize);
        IS_OVERGROWN.set(false);
        ALLOCATED.set(0);
    }
}

/// A state that is too large is dropped, as the careful scanners do by themselves.
unsafe extern "C" fn serialize_within_limit(scanner: *mut c_void, buffer: *mut c_char) -> c_uint {
    let Some(serialize) = SERIALIZE.get() else { return 0 };
    // SAFETY: `serialize` is that of the grammar which made `scanner`, and `buffer` has room for the limit.
    SCRATCH.with_borrow_mut(|scratch| unsafe {
        let length = serialize(scanner, scratch.as_mut_ptr().cast());
        if length as usize > MAX_SCANNER_STATE {
            IS_OVERGROWN.set(true);
            return 0;
        }
        buffer.copy_from_nonoverlapping(scratch.as_ptr().cast(), length as usize);
        length
    })
}

/// Puts a counter before tree-sitter's allocator, whichever that is.
fn count_allocations() {
    static INNER: OnceLock<(Malloc, Realloc)> = OnceLock::new();
    unsafe extern "C" {
        static mut ts_current_malloc: Malloc;
        static mut ts_current_realloc: Realloc;
    }
    unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
        ALLOCATED.set(ALLOCATED.get().saturating_add(size));
        // SAFETY: the caller's own call is passed on.
        unsafe { INNER.wait().0(size) }
    }
    unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
        ALLOCATED.set(ALLOCATED.get().saturating_add(size));
        // SAFETY: as above.
        unsafe { INNER.wait().1(block, size) }
    }
    // SAFETY: every grammar of this crate waits here before it is used. Blocks come from the same allocator as before.
    INNER.get_or_init(|| unsafe {
        ((&raw mut ts_current_malloc).replace(malloc), (&raw mut ts_current_realloc).replace(realloc))
    });
}
