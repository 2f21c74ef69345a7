//! Reals that rest on a search, and so refine only so far.
//!
//! The working precision never starts a search. A question that the best enclosures so far leave
//! open asks for a few more bits, until it is settled or the searches are spent.

use super::Real;
use crate::number::dyadic::Dyadic;
use crate::number::search::{Search, next_bits};
use crate::number::term::Operation;
use crate::number::{Enclosure, Rational};
use crate::{Error, Result, control};

/// What a number is searched to before it is shown: six or seven digits.
const SHOWN_BITS: u32 = 22;
const SHOWN_DIGITS: usize = 8;

/// Searches are asked for at most this many bits more than the question is.
const SPARE_SEARCH_BITS: u64 = 220;

/// In a message, an end stays within 2^±this.
const SHOWN_EXPONENT: i64 = 1 << 16;

impl Real {
    /// The number held by `first`, the answer for [`FIRST_SEARCH_BITS`], and by every `enclose(bits)`.
    /// Each has a relative width of 2^−`bits`, unless the search cannot get there.
    ///
    /// [`FIRST_SEARCH_BITS`]: crate::number::FIRST_SEARCH_BITS
    pub(crate) fn searched(
        first: Enclosure,
        enclose: impl Fn(u32) -> Result<Enclosure> + Send + Sync + 'static,
    ) -> Self {
        if first.lower() == first.upper() {
            return first.lower().clone().into();
        }
        Self::term(Operation::Searched(Box::new(Search::new(first, enclose))), [])
    }

    /// Whether the number rests on a search.
    pub(crate) fn is_searched(&self) -> bool {
        self.0.is_searched()
    }

    /// Takes the searches that are furthest behind one step on, for a question about `bits` bits. It
    /// gives the bits that they were asked for, or `None` if there is nothing more to ask.
    pub(super) fn search_further(&self, bits: u64) -> Result<Option<u64>> {
        let most = u32::try_from(bits + SPARE_SEARCH_BITS).unwrap_or(u32::MAX);
        let least = self.0.searches().into_iter().filter_map(Search::bits).min();
        let Some(least) = least.filter(|&least| least < most) else { return Ok(None) };
        let next = next_bits(least).min(most);
        self.search_to(next).map(|()| Some(next.into()))
    }

    fn search_to(&self, bits: u32) -> Result<()> {
        self.0.searches().into_iter().try_for_each(|search| search.advance(bits))
    }

    /// The bounded work that comes before a number is shown.
    pub(super) fn search_for_display(&self) -> Result<()> {
        control::quietly(|| self.search_to(SHOWN_BITS))
    }

    /// The ends of the best enclosure so far, if they are of a size to write out.
    pub(super) fn ends_so_far(&self) -> Option<[Rational; 2]> {
        let interval = control::uninterrupted(|| self.0.interval_at(128)).ok()??;
        let interval = interval.without_ends_below(-SHOWN_EXPONENT);
        interval.is_smaller_than(SHOWN_EXPONENT).then(|| interval.ends().map(Dyadic::to_rational))
    }

    /// What is proved so far of a number that rests on a search. This takes no more searching.
    pub(crate) fn bounds_so_far(&self) -> String {
        let Some([lower, upper]) = self.ends_so_far() else {
            return "a number with no short bounds".to_owned();
        };
        // As many digits as tell the ends apart, so that a message shows how far the search got.
        let size = lower.abs().max(upper.abs());
        let agreeing = match lower == upper {
            true => 0,
            false => (size / (&upper - &lower)).binary_exponent().max(0) as usize * 3 / 10,
        };
        let [lower, upper] = decimals(&Enclosure::between(lower, upper), (agreeing + 3).min(30));
        format!("between {lower} and {upper}")
    }

    pub(super) fn searched_bounds(&self) -> Result<[String; 2]> {
        match (self.search_for_display(), self.ends_so_far()) {
            (Err(error @ Error::Bug(_)), _) => Err(error),
            (_, Some([lower, upper])) => {
                Ok(decimals(&Enclosure::between(lower, upper), SHOWN_DIGITS))
            }
            (_, None) => Err(Error::Undecided("a number has no short bounds".into())),
        }
    }

    /// The error for a question that the number's searches left open.
    pub(super) fn searched_in_vain(&self, wanted: &str) -> Error {
        let bounds = self.bounds_so_far();
        Error::Undecided(format!("a number is proved to be {bounds}, which does not give {wanted}"))
    }
}

fn decimals(enclosure: &Enclosure, digits: usize) -> [String; 2] {
    let rounded = enclosure.to_digits(digits);
    [rounded.lower().to_decimal(digits), rounded.upper().to_decimal(digits)]
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::Stop;
    use crate::number::{FIRST_SEARCH_BITS, Relation};

    type Requests = Arc<Mutex<Vec<u32>>>;

    /// 1/7, from a search that gives at most `most` bits, and the bits that it is asked for.
    fn seventh(most: u32) -> (Real, Requests) {
        let around = move |bits: u32| {
            let radius = Rational::new(1, 16) * Rational::power_of_two(-i64::from(bits.min(most)));
            Enclosure::between(Rational::new(1, 7) - &radius, Rational::new(1, 7) + radius)
        };
        let requests = Requests::default();
        let log = requests.clone();
        let search = move |bits| {
            log.lock().unwrap().push(bits);
            Ok(around(bits))
        };
        (Real::searched(around(FIRST_SEARCH_BITS), search), requests)
    }

    fn undecided<T: std::fmt::Debug>(result: Result<T>) -> String {
        let Err(Error::Undecided(message)) = result else { panic!("{result:?}") };
        message
    }

    #[test]
    fn a_question_costs_only_the_bits_that_it_needs() {
        let (x, requests) = seventh(1000);
        let scaled = (&x * Real::pi()).exp().unwrap();
        assert!(scaled.compare(&Rational::new(3, 2).into()).unwrap().is_gt());
        assert!(requests.lock().unwrap().is_empty());
        assert_eq!(scaled.to_decimal(4).unwrap(), "1.566");
        assert_eq!(x.to_decimal(5).unwrap(), "0.14286");
        assert_eq!(*requests.lock().unwrap(), [14, 18]);
        assert_eq!(x.to_string(), "between 0.14285712 and 0.14285716");
        assert_eq!(x.to_decimal(100).unwrap(), Rational::new(1, 7).to_decimal(100));
        assert!(scaled.try_enclose(500).unwrap().width() < Rational::power_of_two(-500));
    }

    #[test]
    fn a_spent_search_leaves_its_bounds_and_is_not_asked_again() {
        let (x, requests) = seventh(20);
        for message in [
            undecided(x.to_decimal(30)),
            undecided(x.to_f64()),
            undecided(x.try_enclose(64)),
            undecided(x.compare(&Rational::new(1, 7).into())),
        ] {
            assert!(
                message.contains("between 0.14285708") && message.contains("0.1428572"),
                "{message}"
            );
        }
        assert!(x.enclose(64).contains(&Rational::new(1, 7)));
        let bounds = x.bounds(30).unwrap();
        assert!(
            bounds.contains(&Rational::new(1, 7)) && bounds.width() < Rational::new(1, 1 << 22)
        );
        assert_eq!(*requests.lock().unwrap(), [14, 18, 22]);
    }

    #[test]
    fn bounds_that_touch_zero_settle_only_what_they_show() {
        let near_zero = Enclosure::between(Rational::ZERO, Rational::new(1, 1000));
        let x = Real::searched(near_zero.clone(), move |_| Ok(near_zero.clone()));
        let holds = |relation| x.holds(relation, &Rational::ZERO.into());
        assert_eq!([holds(Relation::AtLeast), holds(Relation::Less)], [Ok(true), Ok(false)]);
        for relation in [Relation::Equal, Relation::NotEqual, Relation::AtMost, Relation::Greater] {
            assert!(undecided(holds(relation)).contains("between 0 and 0.001"));
        }
    }

    #[test]
    fn a_stop_passes_and_a_contradiction_is_a_bug() {
        let first = || {
            Enclosure::between(
                Rational::new(2000, 2001),
                Rational::new(2001, 2000) - Rational::new(1, 4000),
            )
        };
        let stopped = Real::searched(first(), |_| Err(Error::Stopped(Stop::OutOfTime)));
        assert_eq!(stopped.to_decimal(9), Err(Error::Stopped(Stop::OutOfTime)));
        assert!(stopped.to_string().starts_with("between 0.9995"));
        let wrong = Real::searched(first(), |_| Ok(Enclosure::point(Rational::ZERO)));
        assert!(matches!(wrong.to_decimal(9), Err(Error::Bug(_))));
    }
}
