use std::alloc::{GlobalAlloc, Layout};
use std::collections::BTreeMap;
use std::sync::mpsc;
use std::{slice, thread};

use strata_malloc::Strata;

#[global_allocator]
static ALLOCATOR: Strata = Strata;

extern "C" {
    fn strata_malloc_usable_size(block: *const u8) -> usize;
}

#[test]
fn collections_come_from_strata() {
    let text = String::with_capacity(100);
    assert_eq!(unsafe { strata_malloc_usable_size(text.as_ptr()) }, 112);
}

#[test]
fn blocks_keep_their_alignment_and_contents() {
    for alignment in (0..22).map(|shift| 1usize << shift) {
        let mut layout = Layout::from_size_align(24, alignment).unwrap();
        unsafe {
            let mut block = ALLOCATOR.alloc(layout);
            block.write_bytes(7, 24);
            for size in [100, 5000, 70_000, 9 << 20, 40] {
                block = ALLOCATOR.realloc(block, layout, size);
                layout = Layout::from_size_align(size, alignment).unwrap();
                assert_eq!(block as usize % alignment, 0);
                assert_eq!(slice::from_raw_parts(block, 24), [7; 24]);
            }
            ALLOCATOR.dealloc(block, layout);
        }
    }
}

#[test]
fn reused_blocks_are_zeroed() {
    for (size, alignment) in [(40, 8), (40, 64), (300_000, 16), (300_000, 4096)] {
        let layout = Layout::from_size_align(size, alignment).unwrap();
        for _ in 0..3 {
            unsafe {
                let block = ALLOCATOR.alloc_zeroed(layout);
                let bytes = slice::from_raw_parts_mut(block, size);
                assert!(bytes.iter().all(|&byte| byte == 0));
                bytes.fill(1);
                ALLOCATOR.dealloc(block, layout);
            }
        }
    }
}

#[test]
fn an_impossible_size_is_an_error() {
    assert!(Vec::<u8>::new().try_reserve(1 << 60).is_err());
}

#[test]
fn another_thread_may_drop_a_value() {
    let (sender, receiver) = mpsc::sync_channel(4);
    let producer = thread::spawn(move || {
        for _ in 0..50 {
            let map: BTreeMap<_, _> = (0..2000).map(|n| (n, n.to_string())).collect();
            sender.send(map).unwrap();
        }
    });
    assert_eq!(receiver.iter().filter(|map| map[&77] == "77").count(), 50);
    producer.join().unwrap();
    assert!(ALLOCATOR.trim());
}
