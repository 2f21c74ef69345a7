//! Sets of integer points, the *potentials* x, that are given by bounds on their differences.

use crate::loss::Permutation;

/// The condition x[`plus`] − x[`minus`] ≤ `most`.
#[derive(Clone, Copy)]
pub(super) struct Cap {
    pub(super) plus: usize,
    pub(super) minus: usize,
    pub(super) most: i64,
}

impl Cap {
    pub(super) fn complement(self) -> Self {
        Self { plus: self.minus, minus: self.plus, most: -self.most - 1 }
    }
}

/// It is never empty, and each bound is attained, since they obey the triangle inequality.
#[derive(Clone)]
pub(super) struct Region {
    size: usize,
    most: Vec<i64>,
}

impl Region {
    /// The points of which no two entries differ by more than `spread`.
    pub(super) fn new(size: usize, spread: i64) -> Self {
        let mut most = vec![spread; size * size];
        most.iter_mut().step_by(size + 1).for_each(|own| *own = 0);
        Self { size, most }
    }

    /// The largest x[`plus`] − x[`minus`].
    #[inline]
    pub(super) fn most(&self, plus: usize, minus: usize) -> i64 {
        self.most[plus * self.size + minus]
    }

    /// The part that meets these conditions, unless it is empty.
    pub(super) fn within(mut self, caps: impl IntoIterator<Item = Cap>) -> Option<Self> {
        for Cap { plus, minus, most } in caps {
            if most + self.most(minus, plus) < 0 {
                return None;
            }
            if most >= self.most(plus, minus) {
                continue;
            }
            let onward = self.most[minus * self.size..][..self.size].to_vec();
            for row in self.most.chunks_mut(self.size) {
                let through = row[plus] + most;
                if through < row[minus] {
                    for (known, onward) in row.iter_mut().zip(&onward) {
                        *known = (*known).min(through + onward);
                    }
                }
            }
        }
        Some(self)
    }

    pub(super) fn contains(&self, x: &[i64]) -> bool {
        (0..self.size).all(|a| (0..self.size).all(|b| x[a] - x[b] <= self.most(a, b)))
    }

    pub(super) fn is_preserved_by(&self, permutation: &Permutation) -> bool {
        permutation.images(self.size).is_some_and(|images| {
            permutation.moves().iter().all(|&(a, a_image)| {
                images.iter().enumerate().all(|(b, &b_image)| {
                    self.most(a, b) == self.most(a_image, b_image)
                        && self.most(b, a) == self.most(b_image, a_image)
                })
            })
        })
    }
}
