//! strata's allocator as the global allocator of a Rust program. C code in the same process keeps
//! the C library's `malloc`.
//!
//! ```
//! #[global_allocator]
//! static ALLOCATOR: strata_malloc::Strata = strata_malloc::Strata;
//!
//! let squares: Vec<u64> = (0..1000).map(|n| n * n).collect();
//! assert_eq!(squares[30], 900);
//! ```
#![no_std]

use core::alloc::{GlobalAlloc, Layout};
use core::ptr;

extern "C" {
    fn strata_malloc(size: usize) -> *mut u8;
    fn strata_calloc(count: usize, size: usize) -> *mut u8;
    fn strata_realloc(block: *mut u8, size: usize) -> *mut u8;
    fn strata_aligned_alloc(alignment: usize, size: usize) -> *mut u8;
    fn strata_free(block: *mut u8);
    fn strata_malloc_usable_size(block: *const u8) -> usize;
    fn strata_malloc_trim(keep: usize) -> bool;
}

/// Every block is aligned to this.
const USUAL_ALIGNMENT: usize = 16;

/// The allocator. All values of this type share one heap.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strata;

impl Strata {
    /// Returns unused memory to the system, and tells whether there was any.
    pub fn trim(&self) -> bool {
        // SAFETY: the call has no preconditions.
        unsafe { strata_malloc_trim(0) }
    }
}

// SAFETY: the C calls are safe in any thread, never unwind, and return null on failure.
unsafe impl GlobalAlloc for Strata {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() <= USUAL_ALIGNMENT {
            strata_malloc(layout.size())
        } else {
            strata_aligned_alloc(layout.align(), layout.size())
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if layout.align() <= USUAL_ALIGNMENT {
            return strata_calloc(1, layout.size());
        }
        let block = self.alloc(layout);
        if !block.is_null() {
            ptr::write_bytes(block, 0, layout.size());
        }
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, _layout: Layout) {
        strata_free(block);
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if layout.align() <= USUAL_ALIGNMENT {
            return strata_realloc(block, size);
        }
        // `strata_realloc` would not keep the alignment.
        let usable = strata_malloc_usable_size(block);
        if size <= usable && size >= usable / 2 {
            return block;
        }
        let moved = strata_aligned_alloc(layout.align(), size);
        if !moved.is_null() {
            ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
            strata_free(block);
        }
        moved
    }
}
