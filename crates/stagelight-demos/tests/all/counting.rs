//! An allocator that tells Stagelight's allocations from wgpu's, by who called it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};

thread_local! {
    static COUNTING: Cell<bool> = const { Cell::new(false) };
    static TRACES: RefCell<Vec<Backtrace>> = const { RefCell::new(Vec::new()) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn note() {
    // Off meanwhile, since a trace allocates too.
    if COUNTING.replace(false) {
        TRACES.with_borrow_mut(|traces| traces.push(Backtrace::force_capture()));
        COUNTING.set(true);
    }
}

// SAFETY: every call goes unchanged to the system allocator.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note();
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note();
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub struct Allocations {
    pub wgpu: usize,
    /// The call stack of each.
    pub ours: Vec<String>,
}

/// What this thread allocates during `work`. An allocation is wgpu's if, going up its stack, a function of wgpu's comes
/// before any of Stagelight's.
pub fn during(work: impl FnOnce()) -> Allocations {
    COUNTING.set(true);
    work();
    COUNTING.set(false);
    let (wgpu, ours): (Vec<String>, _) = TRACES.take().iter().map(Backtrace::to_string).partition(|trace| {
        let mut functions = trace.lines().filter_map(|line| Some(line.split_once(": ")?.1.trim_start_matches('<')));
        functions
            .find(|name| name.starts_with("wgpu") || name.starts_with("stagelight"))
            .is_some_and(|name| name.starts_with("wgpu"))
    });
    Allocations { wgpu: wgpu.len(), ours }
}
