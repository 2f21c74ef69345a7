//! Symmetries, and whether the listed pairs stand for all pairs.
//!
//! A permutation of predictions and labels that keeps L and span F commutes with P, and so carries
//! one pair's problem to another's.

use super::calibration::Setting;
use super::*;

/// The images of the points that are listed. All others stay.
pub(super) struct Permutation(BTreeMap<usize, usize>);

impl Permutation {
    fn read(reader: &mut Reader, size: usize, work: &Work) -> Checked<Self> {
        let moves = reader.list(|reader| Ok((reader.index(size)?, reader.index(size)?)))?;
        work.spend(1 + moves.len(), 500)?;
        let (points, images): (BTreeSet<_>, BTreeSet<_>) = moves.iter().copied().unzip();
        ensure!(points == images && points.len() == moves.len(), "the moves are not a permutation");
        Ok(Self(moves.into_iter().collect()))
    }

    fn image(&self, point: usize) -> usize {
        self.0.get(&point).copied().unwrap_or(point)
    }
}

/// Reads a symmetry, and returns what it does to the predictions.
pub(super) fn symmetry(reader: &mut Reader, setting: &Setting) -> Checked<Permutation> {
    let Setting { loss, span, work, .. } = setting;
    let rows = Permutation::read(reader, loss.rows, work)?;
    let cols = Permutation::read(reader, loss.cols, work)?;
    let compared = (1 + rows.0.len()) * (loss.cols + span.basis.cols) + loss.rows * cols.0.len();
    work.products(compared, loss.bits.max(span.basis.bits), 0)?;
    let col_images = Vec::from_iter((0..loss.cols).map(|col| cols.image(col)));
    let kept = |row, image, col: usize| loss.row(row)[col] == loss.row(image)[col_images[col]];
    let keeps = rows.0.iter().all(|(&row, &image)| (0..loss.cols).all(|col| kept(row, image, col)))
        && cols.0.keys().all(|&col| (0..loss.rows).all(|row| kept(row, rows.image(row), col)));
    ensure!(keeps, "the symmetry changes the loss");
    // The change to a basis vector lies in the span if projecting it loses no length.
    for col in 0..span.basis.cols {
        let entry = |row: usize| &span.basis.row(row)[col];
        let change = rows.0.iter().map(|(&row, &image)| (row, entry(image) - entry(row)));
        let change = Vec::from_iter(change.filter(|(_, value)| !value.is_zero()));
        if !change.is_empty() {
            let projected = span.norm_sq(&span.basis.combine(&change, work)?, work)?;
            let whole: BigInt = change.iter().map(|(_, value)| value * value).sum();
            ensure!(same(&projected, &whole.into()), "the symmetry changes the span of the scores");
        }
    }
    Ok(rows)
}

/// For each point, one point of its orbit, the same for all in it.
fn leaders<'a>(size: usize, group: impl Iterator<Item = &'a Permutation>) -> Vec<usize> {
    let mut parents = Vec::from_iter(0..size);
    let root = |parents: &mut [usize], mut point: usize| {
        while parents[point] != point {
            parents[point] = parents[parents[point]];
            point = parents[point];
        }
        point
    };
    for (&point, &image) in group.flat_map(|permutation| &permutation.0) {
        let (a, b) = (root(&mut parents, point), root(&mut parents, image));
        parents[a] = b;
    }
    (0..size).map(|point| root(&mut parents, point)).collect()
}

/// Each pair of an allowed `better` and another, allowed, `chosen` prediction must be the image of
/// a listed one. `listed` gives the better predictions for each chosen one.
pub(super) fn cover(
    listed: &BTreeMap<usize, Vec<usize>>,
    symmetries: &[Permutation],
    [better, chosen]: [&[bool]; 2],
    work: &Work,
) -> Checked<()> {
    let size = chosen.len();
    let moves: usize = symmetries.iter().map(|symmetry| 1 + symmetry.0.len()).sum();
    work.spend((1 + listed.len()).saturating_mul(size + moves), 20)?;
    let mut all_moves = symmetries.iter().flat_map(|symmetry| &symmetry.0);
    ensure!(all_moves.all(|(&a, &b)| better[a] == better[b]), "a symmetry changes the baseline");

    // A symmetry takes the chosen prediction to a listed one…
    let orbit = leaders(size, symmetries.iter());
    let reached = BTreeSet::from_iter(listed.keys().map(|&j| orbit[j]));
    for j in (0..size).filter(|&j| chosen[j] && !reached.contains(&orbit[j])) {
        ensure!((0..size).all(|i| i == j || !better[i]), "no pair stands for choosing {j}");
    }
    // …and one that leaves that in place takes the better prediction to a listed one.
    for (&j, rivals) in listed {
        work.advance(20 * (size + moves) as u64)?;
        let orbit = leaders(size, symmetries.iter().filter(|symmetry| symmetry.image(j) == j));
        let reached = BTreeSet::from_iter(rivals.iter().map(|&i| orbit[i]));
        for i in (0..size).filter(|&i| better[i] && i != j) {
            ensure!(reached.contains(&orbit[i]), "no pair stands for ({i}, {j})");
        }
    }
    Ok(())
}
