//! Gives the library the program's `#[global_allocator]`.

use crate::sys;
use std::alloc::{Layout, alloc, dealloc};
use std::ffi::c_void;
use std::ptr::null_mut;

const MALLOC_ALIGNMENT: usize = 16;

pub(crate) const GLOBAL: sys::dp_allocator = sys::dp_allocator {
    allocate: Some(allocate),
    release: Some(release),
    user: null_mut(),
};

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), MALLOC_ALIGNMENT).ok()
}

extern "C" fn allocate(size: usize, _user: *mut c_void) -> *mut c_void {
    // SAFETY: the layout is not empty.
    layout(size).map_or(null_mut(), |layout| unsafe { alloc(layout) }.cast())
}

unsafe extern "C" fn release(block: *mut c_void, size: usize, _user: *mut c_void) {
    if let Some(layout) = layout(size) {
        // SAFETY: the library returns each block once, with the size that it asked for.
        unsafe { dealloc(block.cast(), layout) }
    }
}
