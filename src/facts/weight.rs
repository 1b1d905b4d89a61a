//! How much a fact counts against a limit. Counting alone would let long facts fill the memory.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::limits;

pub trait Weighted {
    /// One for an ordinary fact, and more for a long one.
    fn weight(&self) -> usize;
}

/// Hashing visits all the text of a value, whatever its shape.
pub fn weight_of(value: &impl Hash) -> usize {
    struct Bytes(usize);
    impl Hasher for Bytes {
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len();
        }

        /// Lengths and variants must count the same in WASM as natively.
        fn write_usize(&mut self, _: usize) {
            self.0 += size_of::<u64>();
        }

        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }
    let mut bytes = Bytes(0);
    value.hash(&mut bytes);
    bytes.0.div_ceil(limits::FACT_BYTES).max(1)
}

/// How many of the items, from the first on, fit the room.
fn fitting<'a, T: Weighted + 'a>(items: impl Iterator<Item = &'a T>, room: usize) -> usize {
    items.scan(room, |room, item| room.checked_sub(item.weight()).map(|left| *room = left)).count()
}

/// A list that gives up its middle when it is full.
#[derive(Clone, Serialize, Deserialize)]
pub struct BoundedList<T> {
    items: Vec<T>,
    weight: usize,
}

impl<T: Weighted> BoundedList<T> {
    /// Tells whether the middle had to go.
    pub fn push(&mut self, item: T) -> bool {
        let weight = item.weight();
        let is_full = self.weight + weight > limits::STATEMENTS;
        if is_full {
            let first = fitting(self.items.iter(), limits::STATEMENTS / 4);
            let last = fitting(self.items[first..].iter().rev(), limits::STATEMENTS / 4);
            self.items.drain(first..self.items.len() - last);
            self.weight = self.items.iter().map(T::weight).sum();
        }
        self.items.push(item);
        self.weight += weight;
        is_full
    }

    /// For changes that leave an item's weight as it is.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut()
    }

    pub fn into_vec(self) -> Vec<T> {
        self.items
    }

    pub fn shrink_to_fit(&mut self) {
        self.items.shrink_to_fit();
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&T) -> bool) {
        self.items.retain(|item| {
            let is_kept = keeps(item);
            self.weight -= if is_kept { 0 } else { item.weight() };
            is_kept
        });
    }
}

impl<T> Default for BoundedList<T> {
    fn default() -> Self {
        Self { items: Vec::new(), weight: 0 }
    }
}

impl<T> Deref for BoundedList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}
