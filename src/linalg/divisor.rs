//! Exact division of words by multiplication (Granlund and Montgomery 1994).

use crate::number::Integer;

/// A positive word, as a power of two times an odd number.
#[derive(Clone, Copy)]
pub(super) struct Divisor {
    twos: u32,
    /// Of the odd part, modulo 2⁶⁴.
    inverse: u64,
    largest_quotient: u64,
}

impl Divisor {
    pub(super) fn new(divisor: &Integer) -> Option<Self> {
        let divisor = i64::try_from(divisor).ok().filter(|&divisor| divisor > 0)?.unsigned_abs();
        let twos = divisor.trailing_zeros();
        let odd = divisor >> twos;
        // An odd number is its own inverse to 3 bits, and each Newton step doubles them.
        let step = |x: u64, _| x.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(x)));
        Some(Self { twos, inverse: (0..5).fold(odd, step), largest_quotient: u64::MAX / divisor })
    }

    pub(super) fn divides(self, word: i64) -> bool {
        word.unsigned_abs().wrapping_mul(self.inverse).rotate_right(self.twos)
            <= self.largest_quotient
    }

    /// The quotient of a multiple. By an odd divisor, it is the quotient modulo 2⁶⁴ of any word.
    pub(super) fn quotient(self, word: i64) -> i64 {
        (word >> self.twos).wrapping_mul(self.inverse.cast_signed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_division_up_to_the_ends_of_the_range() {
        for divisor in (1..70).chain([705_600, 1 << 62, (1 << 62) + 1, i64::MAX]) {
            let fast = Divisor::new(&divisor.into()).unwrap();
            let extremes = [i64::MIN, i64::MAX].map(|end| [end, end - end % divisor]);
            for word in (-200..200).chain(extremes.into_iter().flatten()) {
                assert_eq!(fast.divides(word), word % divisor == 0, "{word} / {divisor}");
                assert!(word % divisor != 0 || fast.quotient(word) == word / divisor);
            }
        }
    }
}
