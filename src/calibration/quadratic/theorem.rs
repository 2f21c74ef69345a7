//! Theorem 3 of Struminsky et al. 2018, written once for numbers and for symbols:
//!
//! ```text
//! H(ε) ≥ min over i ≠ j of sup over v ≥ 0 of (εv − ξ_ij(v))₊² / (2k‖PΔ_ij‖²)
//! ```
//!
//! ξ_ij(v) = ‖Lᵀ(vI − P)Δ_ij‖∞ is the largest magnitude among some lines in v, one for each label.
//! Callers supply those lines, and may leave out lines and pairs that cannot decide.

use crate::error::require;
use crate::number::{Field, Order, Relation};
use crate::{Extended, Rational, Result, control};

/// v ↦ slope·v − offset, where the slope is an entry of LᵀΔ and the offset is that of LᵀPΔ.
#[derive(Clone)]
pub(super) struct Line<N> {
    pub(super) slope: N,
    pub(super) offset: N,
}

impl<N: Field> Line<N> {
    fn at(&self, v: &N) -> N {
        self.slope.clone() * v.clone() - self.offset.clone()
    }

    fn negated(&self) -> Self {
        Self { slope: self.slope.negated(), offset: self.offset.negated() }
    }
}

/// εv − ξ(v), and the v at which it was taken.
pub(super) struct Margin<N> {
    pub(super) value: N,
    pub(super) v: N,
}

pub(super) fn check_pair(i: usize, j: usize, predictions: usize) -> Result<()> {
    let last = i.max(j);
    require!(last < predictions, "there is no prediction {last}: the loss has {predictions} rows");
    Ok(())
}

pub(super) fn check_arguments<O: Order>(
    order: &O,
    eps: &O::Number,
    v: Option<&O::Number>,
) -> Result<()> {
    v.map_or(Ok(()), |v| order.require_not_negative("v", v))?;
    order.require_not_negative("ε", eps)
}

/// ξ(v), which is 0 if there are no lines.
pub(super) fn xi<O: Order>(
    order: &O,
    lines: &[Line<O::Number>],
    v: &O::Number,
) -> Result<O::Number> {
    let heights = lines.iter().map(|line| line.at(v)).flat_map(|height| [height.negated(), height]);
    let heights: Vec<_> = heights.collect();
    Ok(order.maximum(&heights)?.unwrap_or_else(|| Field::constant(0)))
}

/// The margin at the v given, or else at the least v that is best. It is `None` if it grows without
/// end, which is when ε is above every slope. There must be a line.
pub(super) fn margin<O: Order>(
    order: &O,
    lines: &[Line<O::Number>],
    eps: &O::Number,
    v: Option<&O::Number>,
) -> Result<Option<Margin<O::Number>>> {
    let Some(v) = v else { return best_margin(order, lines, eps) };
    Ok(Some(Margin { value: eps.clone() * v.clone() - xi(order, lines, v)?, v: v.clone() }))
}

/// The margin is concave in v. So this follows the top line from v = 0, changing each time to the
/// steeper line that overtakes it first, until the slope reaches ε.
fn best_margin<O: Order>(
    order: &O,
    lines: &[Line<O::Number>],
    eps: &O::Number,
) -> Result<Option<Margin<O::Number>>> {
    let lines: Vec<_> = lines.iter().flat_map(|line| [line.negated(), line.clone()]).collect();
    let mut top = &lines[0];
    for line in &lines {
        if !order.decide(&top.offset, Relation::AtMost, &line.offset)? {
            top = line;
        }
    }
    let mut v = O::Number::constant(0);
    while order.decide(&top.slope, Relation::Less, eps)? {
        control::poll()?;
        let mut next: Option<(&Line<_>, O::Number)> = None;
        for line in &lines {
            if order.decide(&line.slope, Relation::Greater, &top.slope)? {
                let gap = line.offset.clone() - top.offset.clone();
                let crossing = gap.divide(&(line.slope.clone() - top.slope.clone()))?;
                let is_later = match &next {
                    Some((_, first)) => order.decide(first, Relation::AtMost, &crossing)?,
                    None => false,
                };
                if !is_later {
                    next = Some((line, crossing));
                }
            }
        }
        let Some(next) = next else { return Ok(None) };
        (top, v) = next;
    }
    Ok(Some(Margin { value: eps.clone() * v.clone() - top.at(&v), v }))
}

/// The least margin₊² / divisor among the pairs whose margin is finite, with the paper's
/// conventions that 0/0 = 0 and x/0 = +∞. Each term is a margin and its divisor, 2k‖PΔ‖².
pub(super) fn least_term<O: Order>(
    order: &O,
    terms: &[(O::Number, Rational)],
    eps: &O::Number,
) -> Result<Extended<O::Number>> {
    let margins: Vec<_> = terms.iter().map(|(margin, _)| margin.clone()).collect();
    // Where there is no pair, the bound is H itself: 0 at ε = 0, and infinite beyond.
    let least_margin = order.minimum(&margins)?.unwrap_or_else(|| eps.clone());
    if order.has_sign(&least_margin, Relation::AtMost)? {
        return Ok(Extended::Finite(Field::constant(0)));
    }
    let finite = terms.iter().filter(|(_, divisor)| !divisor.is_zero());
    let values =
        finite.map(|(margin, divisor)| margin.clone().squared().divide(&divisor.clone().into()));
    let values: Vec<_> = values.collect::<Result<_>>()?;
    Ok(order.minimum(&values)?.map_or(Extended::Infinity, Extended::Finite))
}
