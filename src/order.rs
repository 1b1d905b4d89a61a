//! Sorting and ordered maps that share their code.
//!
//! The standard library's sorts and B-trees are compiled anew for each type and closure, which bloats the WASM.
//! These call one copy of each, on indexes.

use std::cmp::Ordering;
use std::collections::BTreeMap;

/// Stable sorts.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_indexes(self.len(), &|one, other| compare(&self[one], &self[other]));
        permute(sources, &mut |one, other| self.swap(one, other));
    }
}

#[inline(never)]
pub fn sorted_indexes(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes: Vec<_> = (0..count).collect();
    indexes.sort_by(|&one, &other| compare(one, other));
    indexes
}

/// Brings each item from its source to its place, one cycle at a time.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

/// Values in the order of their names.
pub struct ByName<V> {
    indexes: BTreeMap<String, usize>,
    values: Vec<V>,
}

impl<V> Default for ByName<V> {
    fn default() -> Self {
        Self { indexes: BTreeMap::new(), values: Vec::new() }
    }
}

impl<V> ByName<V> {
    pub fn get_or_add(&mut self, name: &str, new: impl FnOnce() -> V) -> &mut V {
        let index = index_or_add(&mut self.indexes, name);
        if index == self.values.len() {
            self.values.push(new());
        }
        &mut self.values[index]
    }

    pub fn or_default(&mut self, name: &str) -> &mut V
    where
        V: Default,
    {
        self.get_or_add(name, V::default)
    }

    pub fn get(&self, name: &str) -> Option<&V> {
        self.get_key_value(name).map(|(_, value)| value)
    }

    pub fn get_key_value(&self, name: &str) -> Option<(&String, &V)> {
        self.indexes.get_key_value(name).map(|(name, &index)| (name, &self.values[index]))
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut V> {
        self.values.get_mut(*self.indexes.get(name)?)
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &V)> + Clone {
        self.indexes.iter().map(|(name, &index)| (name, &self.values[index]))
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.indexes.keys()
    }

    pub fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    pub fn change_each(&mut self, mut change: impl FnMut(&str, &mut V)) {
        self.indexes.iter().for_each(|(name, &index)| change(name, &mut self.values[index]));
    }
}

fn index_or_add(indexes: &mut BTreeMap<String, usize>, name: &str) -> usize {
    indexes.get(name).copied().unwrap_or_else(|| {
        indexes.insert(name.into(), indexes.len());
        indexes.len() - 1
    })
}

/// Sorted, and each once.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.order_by(T::cmp);
    items.dedup();
    items
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn orders_as_the_standard_library_does(pairs in prop::collection::vec(("[a-d]{1,2}", any::<u8>()), 0..60)) {
            let (mut ours, mut expected) = (pairs.clone(), pairs.clone());
            ours.order_by(|one, other| one.0.cmp(&other.0));
            expected.sort_by(|one, other| one.0.cmp(&other.0));
            prop_assert_eq!(ours, expected);

            let mut by_name = ByName::default();
            pairs.iter().for_each(|(name, value)| *by_name.or_default(name) = *value);
            prop_assert!(by_name.iter().eq(&pairs.into_iter().collect::<BTreeMap<_, u8>>()));
        }
    }
}
