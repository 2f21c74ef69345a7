//! Symmetries, and whether the listed pairs stand for all pairs.
//!
//! A permutation of predictions and labels that keeps L and span F commutes with P, and so carries
//! one pair's problem to another's.

use super::calibration::{Pair, Setting};
use super::*;

/// The images of the points that are listed. All others stay.
type Permutation = BTreeMap<usize, usize>;

fn permutation(reader: &mut Reader, size: usize, work: &Work) -> Checked<Permutation> {
    let moves = reader.list(|reader| Ok((reader.index(size)?, reader.index(size)?)))?;
    work.spend(1 + moves.len(), 500)?;
    let (points, images): (BTreeSet<_>, BTreeSet<_>) = moves.iter().copied().unzip();
    ensure!(points == images && points.len() == moves.len(), "the moves are not a permutation");
    Ok(moves.into_iter().collect())
}

fn image(permutation: &Permutation, point: usize) -> usize {
    permutation.get(&point).copied().unwrap_or(point)
}

/// Reads a symmetry, and returns what it does to the predictions.
fn symmetry(reader: &mut Reader, setting: &Setting) -> Checked<Permutation> {
    let Setting { loss, span, work, .. } = setting;
    let rows = permutation(reader, loss.rows, work)?;
    let cols = permutation(reader, loss.cols, work)?;
    let compared = (1 + rows.len()) * (loss.cols + span.basis.cols) + loss.rows * cols.len();
    work.products(compared, loss.bits.max(span.basis.bits), 0)?;
    let col_images = Vec::from_iter((0..loss.cols).map(|col| image(&cols, col)));
    let kept = |row, image, col: usize| loss.row(row)[col] == loss.row(image)[col_images[col]];
    let keeps = rows.iter().all(|(&row, &image)| (0..loss.cols).all(|col| kept(row, image, col)))
        && cols.keys().all(|&col| (0..loss.rows).all(|row| kept(row, image(&rows, row), col)));
    ensure!(keeps, "the symmetry changes the loss");
    // The change to a basis vector lies in the span if projecting it loses no length.
    for col in 0..span.basis.cols {
        let entry = |row: usize| &span.basis.row(row)[col];
        let change = rows.iter().map(|(&row, &image)| (row, entry(image) - entry(row)));
        let change = Vec::from_iter(change.filter(|(_, value)| !value.is_zero()));
        if !change.is_empty() {
            let projected = span.norm_sq(&span.basis.combine(&change, work)?, work)?;
            let whole: BigInt = change.iter().map(|(_, value)| value * value).sum();
            ensure!(same(&projected, &whole.into()), "the symmetry changes the span of the scores");
        }
    }
    Ok(rows)
}

/// For each point, whether a chain of the permutations takes one of the starts to it.
fn linked(mut starts: Vec<usize>, group: &[&Permutation], size: usize) -> Vec<bool> {
    let mut images = vec![Some(Vec::new()); size];
    for (&point, &image) in group.iter().copied().flatten() {
        images[point].get_or_insert_default().push(image);
    }
    // A point gives up its images when it is first reached.
    while let Some(point) = starts.pop() {
        starts.extend(images[point].take().unwrap_or_default());
    }
    images.iter().map(Option::is_none).collect()
}

/// Reads a bound for a pair.
type Bound<'a> = &'a dyn Fn(&mut Reader, Pair) -> Checked<()>;

/// Reads the symmetries, the predictions that are never chosen, and bounds for some pairs. Every
/// other pair that counts must be the image of one of those.
pub(super) fn every_pair(reader: &mut Reader, setting: &Setting, bound: Bound) -> Checked<()> {
    let (size, mut symmetries) = (setting.loss.rows, Vec::new());
    while reader.accept("symmetry") {
        symmetries.push(symmetry(reader, setting)?);
    }
    let mut chosen = vec![true; size];
    while setting.question.first_wins && reader.accept("never") {
        // Scores that picked j would have u·f > 0, yet u is orthogonal to all scores.
        let j = reader.index(size)?;
        let (moments, has_earlier_rival) = setting.rivals(reader, j)?;
        ensure!(has_earlier_rival, "no rival of {j} comes before it");
        ensure!(moments.is_zero(), "the scores of {j} are no average of its rivals'");
        chosen[j] = false;
    }
    let mut listed = BTreeMap::<_, Vec<_>>::new();
    while reader.accept("pair") {
        let (i, j) = setting.pair(reader)?;
        bound(reader, (i, j))?;
        listed.entry(j).or_default().push(i);
    }
    // A misspelt word ends these lists too, and must not be taken for a lack of evidence.
    reader.expect_next(&["pair", "end"])?;
    let better = |i: usize| chosen[i] || setting.question.baseline_is_all;
    let steps = size + symmetries.iter().map(|symmetry| 1 + symmetry.len()).sum::<usize>();
    setting.work.spend((1 + listed.len()).saturating_mul(steps), 20)?;
    let keeps_baseline = symmetries.iter().flatten().all(|(&a, &b)| better(a) == better(b));
    ensure!(keeps_baseline, "a symmetry changes the baseline");

    // A symmetry takes the chosen prediction to a listed one…
    let reached = linked(listed.keys().copied().collect(), &Vec::from_iter(&symmetries), size);
    for j in (0..size).filter(|&j| chosen[j] && !reached[j]) {
        ensure!((0..size).all(|i| i == j || !better(i)), "no pair stands for choosing {j}");
    }
    // …and one that leaves that in place takes the better prediction to a listed one.
    for (j, rivals) in listed {
        setting.work.advance(20 * steps as u64)?;
        let fixing = Vec::from_iter(symmetries.iter().filter(|symmetry| image(symmetry, j) == j));
        let reached = linked(rivals, &fixing, size);
        for i in (0..size).filter(|&i| better(i) && i != j) {
            ensure!(reached[i], "no pair stands for ({i}, {j})");
        }
    }
    Ok(())
}
