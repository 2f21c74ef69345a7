//! Recognises the families that the checker can build, by comparing entries.

use itertools::Itertools;

use super::text::{entries, list};
use crate::loss::{self, Loss, Tree};
use crate::{Limit, Matrix, Rational, Result, check};

/// The checker's limit, applied before any work is done.
pub(super) const ENTRIES: Limit =
    Limit::new("the entries of a matrix in a certificate", check::limits::MAX_ENTRIES as u64);

/// The family and its arguments, or else the entries. `loss` suggests a tree for block scores.
pub(super) fn name(matrix: &Matrix, loss: Option<&Matrix>) -> Result<String> {
    ENTRIES.check_product([matrix.rows(), matrix.cols()])?;
    let family = sized_family(matrix).or_else(|| tree_loss(matrix));
    // Several families start with the same single row.
    Ok(match family.or_else(|| tree_scores(matrix, loss)).filter(|_| matrix.rows() > 1) {
        Some(family) => family + "\n",
        None => literal(matrix),
    })
}

pub(super) fn literal(matrix: &Matrix) -> String {
    format!("matrix {} {} {}", matrix.rows(), matrix.cols(), entries(matrix))
}

fn sized_family(matrix: &Matrix) -> Option<String> {
    type Build = fn(usize) -> Result<Matrix>;
    fn plain(loss: Loss) -> Matrix {
        loss.matrix().clone()
    }
    let (rows, cols) = (matrix.rows(), matrix.cols());
    let bits = rows.is_power_of_two().then(|| rows.ilog2() as usize);
    let items = (1..=12).find(|&items| (1..=items).product::<usize>() == rows);
    let families: [(&str, Option<usize>, Build); 7] = [
        ("map_loss", items.filter(|r| cols + 1 == 1 << r), |r| loss::map_loss(r).map(plain)),
        ("identity", Some(rows).filter(|&k| k == cols), Matrix::identity),
        ("sort_scores", items.filter(|&r| cols == r), loss::sort_scores),
        ("map_scores", items.filter(|r| cols == r * (r + 1) / 2), loss::map_scores),
        ("zero_one_loss", Some(rows).filter(|&k| k == cols), |k| loss::zero_one_loss(k).map(plain)),
        ("hamming_loss", bits.filter(|_| cols == rows), |t| loss::hamming_loss(t).map(plain)),
        ("hamming_scores", bits.filter(|t| cols == t + 1), loss::hamming_scores),
    ];
    families.into_iter().find_map(|(name, size, build)| {
        let size = size.filter(|&size| size > 0)?;
        (build(size).ok()? == *matrix).then(|| format!("{name} {size}"))
    })
}

/// The only regular tree that could have this first row: each run of equal distances is a level.
fn tree_of(loss: &Matrix) -> Option<(Vec<usize>, Vec<Rational>)> {
    let first = (loss.rows() == loss.cols() && loss.rows() > 1).then(|| loss.row(0))?;
    let (mut branching, mut alpha, mut width, mut below) = (vec![], vec![], 1, &Rational::ZERO);
    for (run, distance) in first[1..].iter().dedup_with_count() {
        branching.insert(0, (run % width == 0).then_some(run / width + 1)?);
        alpha.insert(0, distance - below);
        (width, below) = (width + run, distance);
    }
    Some((branching, alpha))
}

fn tree_loss(matrix: &Matrix) -> Option<String> {
    let (branching, alpha) = tree_of(matrix)?;
    let built = loss::tree_loss(&Tree::regular(&branching, &alpha).ok()?).ok()?;
    (built.matrix() == matrix).then(|| format!("tree_loss {} {}", list(branching), list(alpha)))
}

fn tree_scores(matrix: &Matrix, loss: Option<&Matrix>) -> Option<String> {
    let blocks = matrix.cols();
    let of_loss = loss.and_then(tree_of).map(|(branching, _)| branching);
    let two_levels = vec![blocks, matrix.rows().checked_div(blocks)?];
    // A single column is easier to read as it is, unless it comes from the loss's tree.
    of_loss.into_iter().chain((blocks > 1).then_some(two_levels)).find_map(|branching| {
        let depth =
            (0..=branching.len()).find(|&s| branching[..s].iter().product::<usize>() == blocks)?;
        let tree = Tree::regular(&branching, &vec![Rational::ONE; branching.len()]).ok()?;
        (loss::tree_scores(&tree, depth).ok()? == *matrix)
            .then(|| format!("tree_scores {} {depth}", list(branching)))
    })
}
