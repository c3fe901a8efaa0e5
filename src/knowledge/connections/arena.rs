//! Many short lists in one vector, the newest of which are dropped together.

use std::ops::Range;

/// A handle on one list of an [`Arena`]. The default is an empty list.
#[derive(Clone, Copy, Default)]
pub(super) struct List {
    start: u32,
    len: u16,
    capacity: u16,
}

impl List {
    #[inline]
    pub fn len(self) -> usize {
        usize::from(self.len)
    }

    /// Where its items lie in [`Arena::items`].
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }
}

pub(super) struct Arena<T> {
    pub items: Vec<T>,
}

impl<T: Copy> Arena<T> {
    pub const fn new() -> Self {
        Arena { items: Vec::new() }
    }

    #[inline]
    pub fn get(&self, list: List) -> &[T] {
        &self.items[list.range()]
    }

    #[inline]
    pub fn push(&mut self, list: &mut List, item: T) {
        if list.len == list.capacity {
            let start = self.items.len();
            if list.len == 0 {
                list.capacity = 4;
                self.items.extend([item; 4]);
            } else {
                list.capacity *= 2;
                self.items.extend_from_within(list.range());
                self.items.resize(start + usize::from(list.capacity), item);
            }
            list.start = start as u32;
        }
        self.items[list.range().end] = item;
        list.len += 1;
    }

    #[inline]
    pub fn retain(&mut self, list: &mut List, keep: impl Fn(&T) -> bool) {
        let items = &mut self.items[list.range()];
        let mut kept = 0;
        for index in 0..items.len() {
            let item = items[index];
            items[kept] = item;
            kept += usize::from(keep(&item));
        }
        list.len = kept as u16;
    }

    /// A new list of what `update` makes of an old one's items, where it says to keep them.
    #[inline]
    pub fn copy(&mut self, old: List, mut update: impl FnMut(T) -> (T, bool)) -> List {
        let Some(&filler) = self.get(old).first() else { return List::default() };
        let (start, capacity) = (self.items.len(), old.len + 4);
        self.items.resize(start + usize::from(capacity), filler);
        let (earlier, new) = self.items.split_at_mut(start);
        let mut len = 0;
        for &item in &earlier[old.range()] {
            let (item, is_kept) = update(item);
            new[len] = item;
            len += usize::from(is_kept);
        }
        List { start: start as u32, len: len as u16, capacity }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.items.as_slice())
    }
}
