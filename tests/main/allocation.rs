//! A steady step asks for no memory.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use crate::support::{Drive, preset};

struct Counting;

thread_local! {
    static COUNT: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_step_does_not_allocate() {
    for name in ["sedan", "jolt", "six-wheeler", "tank", "motorcycle", "hover-tank"] {
        let mut drive = Drive::on_flat(&preset(name, &[])).with_throttle(0.3).settled();
        let before = COUNT.get();
        (0..500).for_each(|_| drive.step());
        assert_eq!(COUNT.get() - before, 0, "{name}");
    }
}
