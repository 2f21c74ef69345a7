//! What the command does when memory runs out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::process;

/// The limits bound each value, and not all that are held at once. Where the system then refuses
/// memory, this gives an error and the status of a limit, in place of an abort.
pub struct Refusing;

fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        _ = io::stderr().write_all(b"error: too large: there is not enough memory\n");
        process::exit(2);
    }
    memory
}

// SAFETY: each method passes its arguments to `System`, and returns what that returned.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
