//! H for a surrogate that is, on each label, a weighted sum of maxima of affine pieces.
//!
//! A point (q, d) stands for the risk d below that of the scores 0 at q. The points that are no
//! higher than any of some listed scores make a polyhedron, which holds every optimal risk. There,
//! the excess of choosing j is concave, so where a·q ≥ ε it is least at a corner or on an edge.

use super::calibration::{Setting, question};
use super::curve::{Curve, spell_sum};
use super::*;

struct Hinge<'a> {
    setting: &'a Setting<'a>,
    /// For each piece, its slopes and then its offset. Each maximum has equally many.
    pieces: Matrix,
    /// For each label, the weight of each maximum.
    weights: Matrix,
}

/// The row with a 1 after it.
fn with_one(row: &Matrix) -> Matrix {
    let entry = |_, col| row.row(0).get(col).unwrap_or(&row.denominator).clone();
    Matrix::from_fn((1, row.cols + 1), row.denominator.clone(), entry)
}

/// The row without its last entry.
fn without_last(row: &Matrix) -> Matrix {
    row.select(&[0], &Vec::from_iter(0..row.cols - 1))
}

impl<'a> Hinge<'a> {
    fn read(reader: &mut Reader, setting: &'a Setting) -> Checked<(Self, String)> {
        let Setting { loss, work, .. } = setting;
        let (maxima, width) = (reader.expect("maxima")?.count()?, reader.count()?);
        ensure!(width >= 1, Malformed: "a maximum needs a piece");
        let pieces = Matrix::read(reader, (maxima.saturating_mul(width), loss.rows + 1), work)?;
        let weights = Matrix::read(reader, (loss.cols, maxima), work)?;
        // The statement may repeat every piece for every label.
        check_size(pieces.rows * loss.cols, pieces.cols, 64 + pieces.bits)?;
        let sums = |matrix: &Matrix, factors: Vec<String>| -> Checked<Vec<String>> {
            let sum = |row| Ok(spell_sum(&matrix.numbers(row, work)?, &factors));
            (0..matrix.rows).map(sum).collect()
        };
        let scores = (0..loss.rows).map(|c| format!("*f[{c}]"));
        let forms = sums(&pieces, scores.chain([String::new()]).collect())?;
        let maxima = forms.chunks(width).map(|forms| format!("*max({})", forms.join(", ")));
        let formula = sums(&weights, maxima.collect())?.join(", ");
        Ok((Self { setting, pieces, weights }, format!("fn phi(f, y) = [{formula}][y]")))
    }

    /// From a number for each piece, one for each maximum.
    fn grouped(&self, row: &Matrix, join: fn(&[BigInt]) -> BigInt) -> Matrix {
        let width = self.pieces.rows / self.weights.cols.max(1);
        let entry = |_, at: usize| join(&row.row(0)[at * width..][..width]);
        Matrix::from_fn((1, self.weights.cols), row.denominator.clone(), entry)
    }

    /// Φ(f, y) for each label y.
    fn losses(&self, f: &Matrix) -> Checked<Matrix> {
        let values = with_one(f).times(&self.pieces.transpose(), self.setting.work)?;
        let maxima = self.grouped(&values, |own| own.iter().max().cloned().unwrap_or_default());
        maxima.times(&self.weights.transpose(), self.setting.work)
    }

    /// Reads a floor under the risk at q, for the scores that choose j, or else for all. A maximum
    /// is at least any average of its pieces, and the slopes that are left give u·f ≥ 0.
    fn floor(&self, reader: &mut Reader, q: &Matrix, j: Option<usize>) -> Checked<Number> {
        let Setting { span, work, .. } = self.setting;
        let shares = Matrix::read(reader, (1, self.pieces.rows), work)?;
        ensure!(!shares.row(0).iter().any(BigInt::is_negative), "a share is negative");
        let totals = self.grouped(&shares, |own| own.iter().sum());
        ensure!(totals.equals(&q.times(&self.weights, work)?, work)?, "the shares do not add up");
        let sum = shares.times(&self.pieces, work)?;
        let mut slope = without_last(&sum).times(&span.basis, work)?;
        if let Some(j) = j {
            slope = slope.minus(&self.setting.moments(reader, j)?, work)?;
        }
        ensure!(slope.is_zero(), "the slopes do not cancel");
        work.ratio(sum.row(0)[sum.cols - 1].clone(), sum.denominator)
    }
}

/// A ray of the cone over the polyhedron, and the numbers of the walls that it lies on.
type Ray = (Matrix, BTreeSet<usize>);

/// a + weight · b, in lowest terms and scaled so that q sums to 1.
fn mix(a: &Matrix, weight: &Number, b: &Matrix, work: &Work) -> Checked<Matrix> {
    let sum = a.plus(weight, b, work)?;
    let gcd = |a: BigInt, b: &BigInt| Ok(&a / work.ratio(b.clone(), a.clone())?.denom());
    let mass: BigInt = without_last(&sum).row(0).iter().sum();
    let common = sum.row(0).iter().try_fold(mass.clone(), gcd)?;
    Ok(Matrix::from_fn((1, sum.cols), mass / &common, |_, col| &sum.row(0)[col] / &common))
}

/// Two rays span an edge just if no third lies on all the walls that they share. In n dimensions,
/// those must be n − 2 at least.
fn is_edge(rays: &[Ray], a: &Ray, b: &Ray, work: &Work) -> Checked<bool> {
    let is_possible = a.1.intersection(&b.1).count() + 2 >= a.0.cols;
    work.spend(if is_possible { rays.len() } else { 1 }, (20 + a.1.len() + b.1.len()) as u64)?;
    let holds_both = |ray: &&Ray| a.1.intersection(&b.1).all(|wall| ray.1.contains(wall));
    Ok(is_possible && rays.iter().filter(holds_both).nth(2).is_none())
}

/// Reads the listed scores, and cuts the cone of all (q, d) ≥ 0 by a wall for each. Returns the
/// corners, in order.
fn corners(reader: &mut Reader, hinge: &Hinge, at_zero: &Matrix) -> Checked<Vec<Ray>> {
    let (work, size) = (hinge.setting.work, at_zero.cols + 1);
    let (unit, all) = (Matrix::identity(size)?, Vec::from_iter(0..size));
    let axis = |at| (unit.select(&[at], &all), (0..size).filter(|&wall| wall != at).collect());
    let mut rays: Vec<Ray> = (0..size).map(axis).collect();
    for wall in size..size.saturating_add(reader.expect("scores")?.count()?) {
        let normal = with_one(&hinge.losses(&hinge.setting.scores(reader)?)?.minus(at_zero, work)?);
        let slacks = rays.iter().map(|r| normal.dot(&r.0, work)).collect::<Checked<Vec<_>>>()?;
        let mut next = Vec::new();
        for (a, lack) in rays.iter().zip(&slacks).filter(|(_, slack)| slack.is_negative()) {
            for (b, slack) in rays.iter().zip(&slacks).filter(|(_, slack)| slack.is_positive()) {
                if is_edge(&rays, a, b, work)? {
                    let point = mix(&a.0, &work.mul(&-lack, &slack.recip())?, &b.0, work)?;
                    next.push((point, a.1.intersection(&b.1).copied().chain([wall]).collect()));
                }
            }
        }
        for ((point, mut walls), slack) in rays.into_iter().zip(slacks) {
            walls.extend(slack.is_zero().then_some(wall));
            next.extend((!slack.is_negative()).then_some((point, walls)));
        }
        rays = next;
    }
    rays.retain(|ray| !without_last(&ray.0).is_zero());
    rays.sort();
    Ok(rays)
}

pub(super) fn polyhedral(reader: &mut Reader, work: &Work) -> Checked<String> {
    let kind = reader.one_of(&["curve", "level", "calibration"])?;
    let question = question(kind, reader, work)?;
    let setting = Setting::read(reader, &question, work)?;
    let (hinge, phi) = Hinge::read(reader, &setting)?;
    // The optimal risk is concave, so with the scores fixed the excess is at most its chord.
    let curve = Curve::read(reader, &setting, &|reader, first, last| {
        ensure!(first.f.equals(&last.f, work)?, "the ends of an arc have different scores");
        let losses = hinge.losses(&first.f)?;
        let mut excess = |q| work.add(&losses.dot(q, work)?, &-hinge.floor(reader, q, None)?);
        Ok([excess(&first.q)?, excess(&last.q)?, Zero::zero()])
    })?;
    let at_zero = hinge.losses(&Matrix::from_fn((1, setting.loss.rows), 1, |_, _| 0))?;
    let (corners, mut edges) = (corners(reader, &hinge, &at_zero)?, BTreeSet::new());
    for [a, b] in (0..corners.len()).flat_map(|b| (0..b).map(move |a| [a, b])) {
        edges.extend(is_edge(&corners, &corners[a], &corners[b], work)?.then_some([a, b]));
    }
    let with_excess = |reader: &mut Reader, point: Matrix, j| {
        let (q, gain) = (without_last(&point), point.numbers(0, work)?.swap_remove(point.cols - 1));
        let floor = work.add(&hinge.floor(reader, &q, Some(j))?, &gain)?;
        Ok((point, work.add(&floor, &-at_zero.dot(&q, work)?)?))
    };
    let mut floors = BTreeMap::new();
    while reader.accept("floors") {
        let j = reader.index(setting.loss.rows)?;
        let points = corners.iter().map(|corner| with_excess(reader, corner.0.clone(), j));
        floors.insert(j, points.collect::<Checked<Vec<_>>>()?);
    }
    ensure!(!reader.is_next("symmetry"), Malformed: "a polyhedral surrogate takes no symmetry");
    orbits::every_pair(reader, &setting, &|reader, (i, j)| {
        ensure!(floors.contains_key(&j), "there are no floors for {j}");
        let (mut points, mut edges, gaps) = (floors[&j].clone(), edges.clone(), setting.a((i, j))?);
        while reader.accept("split") {
            let [a, b] = [reader.count()?, reader.count()?];
            ensure!(edges.remove(&[a, b]), "{a} and {b} are not the ends of an edge");
            let point = mix(&points[a].0, &reader.non_negative("w", work)?, &points[b].0, work)?;
            edges.extend([[a, points.len()], [b, points.len()]]);
            points.push(with_excess(reader, point, j)?);
        }
        let gaps = points.iter().map(|(point, _)| gaps.dot(&without_last(point), work));
        let gaps = gaps.collect::<Checked<Vec<_>>>()?;
        let chord = |from: &Number, a: usize, b: usize| {
            let bow = [points[a].1.clone(), points[b].1.clone(), Zero::zero()];
            curve.require_under([from, &gaps[b]], &bow, work)
        };
        (0..points.len()).try_for_each(|at| chord(&Zero::zero(), at, at))?;
        edges.iter().try_for_each(|&[a, b]| chord(&gaps[a], a, b).and(chord(&gaps[b], b, a)))
    })?;
    let value = match &question.eps {
        Some(eps) => curve.at(eps, work)?,
        None if kind == "level" => curve.level(),
        None => curve.spell(),
    };
    Ok(format!("{phi}; {kind}({}, surrogate=phi) = {value}", question.text))
}
