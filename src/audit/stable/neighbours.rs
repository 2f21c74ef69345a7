//! The formula at nearby inputs, for where first order is not enough: at a kink, where the gradient
//! vanishes, and where the problem is so hard that no digit is promised.

use itertools::Itertools;

use super::allowance::magnitude;
use super::problem::{Problem, Slope, replaced};
use crate::audit::magnitude::ceiling;
use crate::audit::verdict::is_interruption;
use crate::formula::{self, Traced};
use crate::{Extended, Rational, Real, Result};

/// With so few variables, every corner of the box around the input is tried.
const EVERY_CORNER: usize = 4;
const RANDOM_CORNERS: usize = 3;

/// What one result becomes at a nearby input.
pub(super) struct Neighbour {
    pub(super) value: Real,
    /// Whether the slopes at both ends account for the change. If not, the function jumps, has a
    /// pole or oscillates on the way, and need not take the values in between.
    pub(super) is_smooth: bool,
}

/// Corners of the box, each as the sign of every variable's change.
fn corners(slopes: &[Slope]) -> Vec<Vec<bool>> {
    if slopes.len() <= EVERY_CORNER {
        return itertools::repeat_n([true, false], slopes.len())
            .multi_cartesian_product()
            .collect();
    }
    let mut random = fastrand::Rng::with_seed(0);
    let rises = |slope: &Slope| slope.finite().is_some_and(|slope| ceiling(slope).is_positive());
    let steepest = slopes.iter().map(rises).collect_vec();
    let alternating = (0..slopes.len()).map(|index| index % 2 == 0).collect_vec();
    let others = (0..RANDOM_CORNERS).map(|_| slopes.iter().map(|_| random.bool()).collect_vec());
    let with_opposite = |corner: Vec<bool>| [corner.iter().map(|up| !up).collect(), corner];
    [steepest, alternating].into_iter().chain(others).flat_map(with_opposite).collect()
}

/// A result that cannot be had is left out, unless the work was stopped.
fn unless_interrupted<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    result.or_else(|error| if is_interruption(&error) { Err(error) } else { Ok(None) })
}

/// The search around the input, for one result.
pub(super) struct Surroundings<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) which: usize,
    pub(super) exact: &'a Real,
    pub(super) slopes: &'a [Slope],
}

impl Surroundings<'_> {
    /// The result at corners of the box in which each variable moves by its radius.
    pub(super) fn neighbours(&self, radii: &[Real]) -> Result<Vec<Neighbour>> {
        let is_label = |index: usize| {
            let value = self.problem.variables[index].value.as_rational();
            matches!(self.slopes[index], Slope::Unused) && value.is_some_and(Rational::is_integer)
        };
        let change = |(index, up): (usize, bool)| match (is_label(index), up) {
            (true, _) => Rational::ZERO.into(),
            (false, true) => radii[index].clone(),
            (false, false) => -&radii[index],
        };
        let neighbour = |corner: Vec<bool>| {
            let changes = corner.into_iter().enumerate().map(change).collect_vec();
            unless_interrupted(formula::record(|| self.neighbour(&changes)))
        };
        corners(self.slopes).into_iter().map(neighbour).flatten_ok().collect()
    }

    /// How far the result moves in all, as each of the first inputs that are 0 becomes `radius`.
    pub(super) fn change_from_zeros(&self, radius: &Real) -> Result<Real> {
        let x = &self.problem.x;
        let is_zero =
            |number: &Traced| number.known().finite().is_some_and(num_traits::Zero::is_zero);
        let change = |place: usize| {
            unless_interrupted(formula::record(|| {
                let mut x = x.clone();
                x[place] = radius.clone().into();
                let moved = self.problem.result_at(x, self.which)?.known();
                Ok(moved.finite().map(|value| magnitude(&(value - self.exact))))
            }))
        };
        x.iter().positions(is_zero).take(EVERY_CORNER).map(change).flatten_ok().sum()
    }

    fn neighbour(&self, changes: &[Real]) -> Result<Option<Neighbour>> {
        let Problem { x, variables, .. } = self.problem;
        let moved =
            variables.iter().zip_eq(changes).map(|(variable, change)| &variable.value + change);
        let moved = moved.map(|value| Traced::from(value).variable()).collect_vec();
        let result = self.problem.result_at(replaced(x, variables, &moved), self.which)?;
        let Some(value) = result.known().finite().cloned() else { return Ok(None) };
        let change = &value - self.exact;
        let predicted = [self.slopes, &Slope::all(result, &moved)].map(|slopes| {
            let terms = slopes.iter().zip_eq(changes);
            terms.filter_map(|(slope, change)| Some(slope.finite()? * change)).sum::<Real>()
        });
        // The steeper end predicts twice the change of a square, and half that of a square root.
        let [near, far] = predicted.each_ref().map(|predicted| ceiling(&magnitude(predicted)));
        let steeper = &predicted[usize::from(far > near)];
        let share = change.checked_div(steeper).map(|share| ceiling(&share));
        let explained = Rational::new(1, 8)..=Rational::from(4);
        let is_smooth =
            unless_interrupted(share.map(Some))?.is_some_and(|share| explained.contains(&share));
        Ok(Some(Neighbour { value, is_smooth }))
    }
}

/// Whether a result that has no value at or right beside the input has one within `radius` of it,
/// as a root does whose discriminant is barely negative. A lone gap such as 0/0 does not count, and
/// nor does a single input, which code can compare with the edge of the domain exactly.
pub(super) fn is_just_outside_domain(
    problem: &Problem,
    which: usize,
    radius: &Real,
) -> Result<bool> {
    let has_value = |shares: Vec<Real>| {
        let result = formula::record(|| {
            let moved = problem.variables.iter().zip_eq(&shares);
            let moved =
                moved.map(|(variable, share)| (&variable.value + &variable.value * share).into());
            let x = replaced(&problem.x, &problem.variables, &moved.collect_vec());
            problem.result_at(x, which)?.known().value.map(Some)
        });
        unless_interrupted(result).map(|value| value.is_some())
    };
    let count = problem.variables.len();
    let hair = |rank: usize| (Rational::power_of_two(-400) * Rational::from(rank * rank)).into();
    if count < 2 || has_value((1..=count).map(hair).collect())? {
        return Ok(false);
    }
    for corner in corners(&Vec::from_iter((0..count).map(|_| Slope::Missing))) {
        if has_value(
            corner.into_iter().map(|up| if up { radius.clone() } else { -radius }).collect(),
        )? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the formula comes to `is_reached` when each infinite input is replaced by a vast number,
/// whichever of them is the vaster.
pub(super) fn tends_to(
    problem: &Problem,
    which: usize,
    is_reached: impl Fn(Extended<Real>) -> Result<bool>,
) -> Result<bool> {
    let infinite =
        |number: &Traced| number.known().value.ok().filter(|value| value.finite().is_none());
    let infinities = problem
        .x
        .iter()
        .map(infinite)
        .enumerate()
        .filter_map(|(place, value)| Some((place, value?)));
    let infinities = infinities.collect_vec();
    for is_rising in [true, false] {
        let reaches = formula::record(|| {
            let mut x = problem.x.clone();
            for (rank, (place, value)) in infinities.iter().enumerate() {
                let rank = if is_rising { rank + 1 } else { infinities.len() - rank };
                let vast = Traced::from(Rational::power_of_two(2400) * Rational::from(rank));
                x[*place] = if matches!(value, Extended::Infinity) { vast } else { -vast };
            }
            is_reached(problem.result_at(x, which)?.known().value?).map(Some)
        });
        if infinities.is_empty() || unless_interrupted(reaches)? != Some(true) {
            return Ok(false);
        }
    }
    Ok(true)
}
