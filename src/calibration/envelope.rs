//! The convex envelope of a curve, as its double Legendre transform.
//!
//! Let g(s) = min over x of H(x) − sx, the intercept of the supporting line of slope s. Then
//! Ȟ(ε) = max over s ≥ 0 of g(s) + sε. Each candidate for g is a rational quadratic in s, since
//! no line supports H at an irrational breakpoint: two pieces cross there, in a concave kink.

use super::piecewise::{Interval, Piece, Piecewise};
use crate::Rational;
use crate::number::Surd;

/// Ȟ(ε), for an ε that is not past the last piece.
pub(super) fn at(pieces: &[Piece], eps: &Rational) -> Surd {
    let zero = Surd::from(Rational::ZERO);
    let Some(last) = pieces.last() else { return zero };
    let slopes = Interval { start: zero.clone(), end: steepest(last).into() };
    let origin = Piece::new(slopes.start.clone(), slopes.end.clone(), Default::default());
    let candidates = pieces.iter().flat_map(|piece| intercepts(piece, &slopes)).chain([origin]);
    let intercepts = Piecewise::least_of(candidates);
    intercepts.pieces().iter().map(|piece| highest_line(piece, eps)).fold(zero, Surd::max)
}

/// A slope above all of the envelope's: above the last tangent, and every chord to the end.
fn steepest(last: &Piece) -> Rational {
    let (inside, end) = (last.start().rational_before(last.end()), last.end().parts().0);
    let [_, linear, quadratic] = last.coefficients();
    let tangent = linear + Rational::from(2) * quadratic * end;
    tangent.max(last.at(end) / (end - inside)) + Rational::ONE
}

/// The intercepts of the lines through a rational end of the piece, and of its tangents.
fn intercepts(piece: &Piece, slopes: &Interval) -> impl Iterator<Item = Piece> + use<> {
    let through_end = piece.end().as_rational().map(|end| {
        Piece::new(slopes.start.clone(), slopes.end.clone(), [piece.at(end), -end, Rational::ZERO])
    });
    let [constant, linear, quadratic] = piece.coefficients();
    let slope_at = |point: &Surd| point.affine(&(quadratic + quadratic), linear);
    let touching = Interval::between(&slope_at(piece.start()), &slope_at(piece.end()));
    let tangents = touching.and_then(|interval| interval.intersect(slopes)).map(|interval| {
        // c − (s − b)² / 4a
        let scale = Rational::new(-1, 4) / quadratic;
        let coefficients =
            [constant + &scale * linear.square(), -&scale * (linear + linear), scale];
        Piece::new(interval.start, interval.end, coefficients)
    });
    through_end.into_iter().chain(tangents)
}

/// The maximum of g(s) + sε over one piece of g, which is concave.
fn highest_line(piece: &Piece, eps: &Rational) -> Surd {
    let [constant, linear, quadratic] = piece.coefficients().clone();
    let rise = linear + eps;
    let best = match (-&rise).checked_div(&(&quadratic + &quadratic)) {
        Ok(peak) => Surd::from(peak).clamp(piece.start().clone(), piece.end().clone()),
        Err(_) if rise.is_positive() => piece.end().clone(),
        Err(_) => piece.start().clone(),
    };
    Piece::new(piece.start().clone(), piece.end().clone(), [constant, rise, quadratic])
        .at_surd(&best)
}
