//! H for every ε: quadratics between points a ± √c, and +∞ past the last. Arcs of cases bound it
//! from above, and multipliers that move with ε bound each pair from below.

use super::calibration::{Case, Setting, question};
use super::*;

/// (a, c), for a + √c, or for a − √−c if c is negative.
type Surd = (Number, Number);
/// c₀, c₁ and c₂ of c₀ + c₁ε + c₂ε².
type Quadratic = [Number; 3];
/// y₀, y₁ and s. At the share τ of an interval, its value is (1 − τ)y₀ + τy₁ − τ(1 − τ)s.
type Bow = [Number; 3];
/// Bounds the excess on the straight line between two cases.
type Excess<'a> = &'a dyn Fn(&mut Reader, Case, Case) -> Checked<Bow>;

/// Spells a sum of coefficients, each with a factor that is empty or starts with `*`.
pub(super) fn spell_sum(coefficients: &[Number], factors: &[impl AsRef<str>]) -> String {
    let mut text = String::new();
    for (c, factor) in coefficients.iter().zip(factors).filter(|(c, _)| !c.is_zero()) {
        let signs = if text.is_empty() { ["", "-"] } else { [" + ", " - "] };
        let term = format!("{}{}", c.abs(), factor.as_ref());
        text = text + signs[usize::from(c.is_negative())] + term.trim_start_matches("1*");
    }
    if text.is_empty() { "0".into() } else { text }
}

fn spell_surd((a, c): &Surd) -> String {
    spell_sum(&[a.clone(), c.signum()], &["", &format!("*sqrt({})", c.abs())])
}

/// At the point, the quadratic is some x ± y√|c|, which has the sign of x|x| + y|y|c.
fn is_negative([c0, c1, c2]: &Quadratic, (a, c): &Surd, work: &Work) -> Checked<bool> {
    let x = work.horner(&[&work.horner(&[c0, c1, c2], a)?, c2], &c.abs())?;
    let y = work.horner(&[c1, &work.add(c2, c2)?], a)?;
    Ok(work.horner(&[&work.mul(&x, &x.abs())?, &work.mul(&y, &y.abs())?], c)?.is_negative())
}

/// With w = x − a, x is below (a, c) just if w|w| < c.
fn less(x: &Surd, (a, c): &Surd, work: &Work) -> Checked<bool> {
    if x.1.is_zero() && c.is_zero() {
        return work.less(&x.0, a);
    }
    let w = (work.add(&x.0, &-a)?, x.1.clone());
    let sign = work.horner(&[&w.1, &w.0], &w.0.abs())?.signum();
    is_negative(&[-c, Zero::zero(), sign], &w, work)
}

/// A bow on an interval, as a quadratic in ε between two points.
fn expand([from, to]: [&Number; 2], bow: &Bow, work: &Work) -> Checked<(Quadratic, [Surd; 2])> {
    ensure!(work.less(from, to)?, "the interval from {from} to {to} is empty");
    let ([y0, y1, bend], rate) = (bow, work.add(to, &-from)?.recip());
    let c2 = work.mul(bend, &work.mul(&rate, &rate)?)?;
    let slope = work.mul(&work.add(y1, &-y0)?, &rate)?;
    let c1 = work.horner(&[&slope, &-&c2], &work.add(from, to)?)?;
    let c0 = work.horner(&[y0, &-&c1, &-&c2], from)?;
    Ok(([c0, c1, c2], [from, to].map(|end| (end.clone(), Zero::zero()))))
}

/// The pieces, each with the last ε at which it holds. The first is 0, and ends at 0.
pub(super) struct Curve(Vec<(Quadratic, Surd)>);

impl Curve {
    /// Reads the pieces, each with the arcs which show that H is no higher there.
    pub(super) fn read(reader: &mut Reader, setting: &Setting, excess: Excess) -> Checked<Self> {
        let work = setting.work;
        let (mut pieces, mut start) = (vec![Default::default()], Surd::default());
        while reader.accept("piece") {
            let [c0, c1, c2, a, c] = [(); 5].map(|()| reader.rational(work));
            let (formula, end) = ([c0?, c1?, c2?], (a?, c?));
            ensure!(less(&start, &end, work)?, "the ends of the pieces must increase");
            while less(&start, &end, work)? {
                reader.expect("arc")?;
                let (from, to) = (reader.rational(work)?, reader.rational(work)?);
                let (first, last) = (setting.case(reader)?, setting.case(reader)?);
                ensure!(first.pair == last.pair, "the ends of an arc have different pairs");
                let is_short = work.less(&first.gap, &from)? || work.less(&last.gap, &to)?;
                ensure!(!is_short, "an end of the arc has too small a gap");
                let (arc, [low, high]) = expand([&from, &to], &excess(reader, first, last)?, work)?;
                ensure!((0..3).all(|n| same(&arc[n], &formula[n])), "the arc is off its piece");
                ensure!(!less(&start, &low, work)?, "the arcs leave a hole before {from}");
                start = high;
            }
            start = end.clone();
            pieces.push((formula, end));
        }
        Ok(Self(pieces))
    }

    /// Requires the curve to be nowhere above a bow, at the positive ε in (from, to].
    pub(super) fn require_under(&self, ends: [&Number; 2], bow: &Bow, work: &Work) -> Checked<()> {
        if !work.less(ends[0], ends[1])? {
            return Ok(());
        }
        let (bound, [from, to]) = expand(ends, bow, work)?;
        let last = &self.0[self.0.len() - 1].1;
        ensure!(!less(last, &to, work)?, "the gap {} is past the last piece", to.0);
        for ((_, start), (formula, end)) in self.0.iter().zip(&self.0[1..]) {
            let low = if less(start, &from, work)? { &from } else { start };
            let high = if less(&to, end, work)? { &to } else { end };
            if less(low, high, work)? {
                let [c0, c1, c2] = [0, 1, 2].map(|n| work.add(&bound[n], &-&formula[n]));
                let room = [c0?, c1?, c2?];
                let fails = |x: &Surd| is_negative(&room, x, work);
                ensure!(!fails(low)? && !fails(high)?, "a bound up to {} is below the curve", to.0);
                if room[2].is_positive() {
                    let half = work.add(&room[2], &room[2])?.recip();
                    let x = (work.mul(&-&room[1], &half)?, Zero::zero());
                    let dips = less(low, &x, work)? && less(&x, high, work)? && fails(&x)?;
                    ensure!(!dips, "a bound dips below the curve at {}", x.0);
                }
            }
        }
        Ok(())
    }

    /// H never falls, so it is 0 up to the end of the last piece that is 0, and no further.
    pub(super) fn level(&self) -> String {
        let last = self.0.iter().rposition(|(formula, _)| formula.iter().all(Zero::is_zero));
        spell_surd(&self.0[last.unwrap_or(0)].1)
    }

    pub(super) fn at(&self, eps: &Number, work: &Work) -> Checked<String> {
        for (formula, end) in &self.0 {
            if !less(end, &(eps.clone(), Zero::zero()), work)? {
                return Ok(work.horner(&formula.each_ref(), eps)?.to_string());
            }
        }
        Ok("inf".into())
    }

    pub(super) fn spell(&self) -> String {
        let (mut text, mut start) = (String::new(), "0".to_owned());
        for (formula, end) in &self.0[1..] {
            let sum = spell_sum(&[2, 1, 0].map(|n| formula[n].clone()), &["*eps^2", "*eps", ""]);
            text += &format!("{sum} on ({start}, {}], ", spell_surd(end));
            start = spell_surd(end);
        }
        format!("{text}inf on ({start}, inf)")
    }
}

/// Where a·q ≥ ε, 2k·δφ ≥ 2Pu·(f + PLq) − ‖Pu‖² ≥ 2t − ‖Pu‖². Let ε, u and v move in a straight
/// line. The minimum in t is then concave, and the other terms are bows.
pub(super) fn quadratic(reader: &mut Reader, work: &Work) -> Checked<String> {
    let question = question("curve", reader, work)?;
    let setting = Setting::read(reader, &question, work)?;
    let curve = Curve::read(reader, &setting, &|_, a, b| {
        let bend = setting.excess(&b.q.minus(&a.q, work)?, &b.f.minus(&a.f, work)?)?;
        Ok([setting.excess(&a.q, &a.f)?, setting.excess(&b.q, &b.f)?, bend])
    })?;
    orbits::every_pair(reader, &setting, &|reader, pair| {
        let bound = |t: Number, moments: &_| {
            let norm_sq = setting.span.norm_sq(moments, work)?;
            setting.normalised(&work.add(&work.add(&t, &t)?, &-norm_sq)?)
        };
        let end = |reader: &mut Reader, eps: &Number| {
            let (v, moments) = (reader.non_negative("v", work)?, setting.moments(reader, pair.1)?);
            Ok((bound(setting.t(pair, &setting.b(&moments)?, &v, eps)?, &moments)?, v, moments))
        };
        let (mut from, reach) = (Number::zero(), setting.a(pair)?.largest(BigInt::clone, work)?);
        while work.less(&from, &reach)? {
            let to = reader.expect("to")?.rational(work)?;
            let ((y0, v0, first), (y1, v1, last)) = (end(reader, &from)?, end(reader, &to)?);
            let rise = work.mul(&work.add(&v1, &-v0)?, &work.add(&to, &-&from)?)?;
            let bend = bound(rise, &last.minus(&first, work)?)?;
            curve.require_under([&from, &to], &[y0, y1, bend], work)?;
            from = to;
        }
        Ok(())
    })?;
    Ok(format!("curve({}) = {}", question.text, curve.spell()))
}
