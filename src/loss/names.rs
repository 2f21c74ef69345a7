//! What rows and columns stand for, and the order in which they come.

use std::sync::Arc;

use itertools::Itertools;

/// The names of a matrix's rows, or of its columns.
#[derive(Clone, Debug)]
pub(crate) enum Names {
    Indices,
    Listed(Arc<[String]>),
    /// The rankings of so many items, each as the positions of its items.
    Rankings(usize),
    /// Bit vectors, counting up from `first`.
    Bits {
        length: usize,
        first: usize,
    },
}

impl Names {
    pub(super) fn get(&self, index: usize) -> String {
        let name = match self {
            Self::Indices => None,
            Self::Listed(names) => names.get(index).cloned(),
            Self::Rankings(items) => nth_permutation(*items, index)
                .map(|positions| format!("({})", positions.iter().format(","))),
            Self::Bits { length, first } => Some(format!("{:0length$b}", index + first)),
        };
        name.unwrap_or_else(|| index.to_string())
    }
}

/// The permutations of 1…`items`, in lexicographic order.
pub(crate) fn permutations(items: usize) -> impl Iterator<Item = Vec<usize>> {
    (1..=items).permutations(items)
}

/// That of the [`permutations`] at this index, without listing those before it.
fn nth_permutation(items: usize, mut index: usize) -> Option<Vec<usize>> {
    let mut left = (1..=items).collect_vec();
    let take = |_| {
        let endings: usize = (1..left.len()).product();
        let at = index / endings;
        index %= endings;
        (at < left.len()).then(|| left.remove(at))
    };
    (0..items).map(take).collect()
}

/// The bit of `mask` that stands for `item`: item 0 is the highest, so that counting up is
/// lexicographic order.
pub(super) fn item_bit(length: usize, item: usize) -> usize {
    1 << (length - 1 - item)
}

/// The mask in which item p holds what item `source[p]` held.
pub(super) fn relabel_mask(mask: usize, source: &[usize]) -> usize {
    let bit = |item| item_bit(source.len(), item);
    (0..source.len()).filter(|&item| mask & bit(source[item]) != 0).map(bit).sum()
}
