//! The C library uses Rust's allocator, gives all back, and takes nothing during a frame.

use dpend::{Lyapunov, Result, System};
use std::alloc::{self, GlobalAlloc, Layout};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static BYTES_HELD: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it passes every request on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES_HELD.set(BYTES_HELD.get().wrapping_add(layout.size()));
        // SAFETY: as the caller promises.
        unsafe { alloc::System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BYTES_HELD.set(BYTES_HELD.get().wrapping_sub(layout.size()));
        // SAFETY: as the caller promises.
        unsafe { alloc::System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn dropping_gives_back_every_byte() -> Result<()> {
    let before = BYTES_HELD.get();
    let mut system = System::new();
    // The handle holds at least one attempt at a step.
    assert!(BYTES_HELD.get().wrapping_sub(before) > size_of::<dpend::sys::dp_attempt>());
    system.add_force(|_, _, _| {})?;
    drop((system.clone(), Lyapunov::new(&system)?));
    drop(system);
    assert_eq!(BYTES_HELD.get(), before);
    Ok(())
}

#[test]
fn frames_and_rollback_allocate_nothing() -> Result<()> {
    let mut system = System::new();
    system.add_force(|_, state, load| load.q1 = -state.omega1)?;
    let mut checkpoint = system.clone();
    let before = ALLOCATIONS.get();
    for _ in 0..10 {
        checkpoint.clone_from(&system);
        system.advance_by(0.1)?;
        assert_ne!(system.points(), checkpoint.points());
    }
    system.clone_from(&checkpoint);
    assert_eq!(ALLOCATIONS.get(), before);
    Ok(())
}
