//! The matrices that a statement is about: written out, or built from their definitions.

use super::*;

/// A larger literal matrix is named, in the statement, by its place in the file.
const PRINTED_ENTRIES: usize = 1024;

type Pair = (usize, usize);
const NAMES: [&[&str]; 2] = [
    &["matrix", "identity", "zero_one_loss", "hamming_loss", "hamming_scores"],
    &["tree_loss", "tree_scores", "map_loss", "map_scores", "sort_scores"],
];

/// A matrix, and how the statement spells it.
pub(super) fn read(reader: &mut Reader, work: &Work) -> Checked<(Matrix, String)> {
    let name = reader.one_of(&NAMES.concat())?;
    let (matrix, arguments) = match name {
        "matrix" => return literal(reader, work),
        "tree_loss" => tree_loss(reader, work)?,
        "tree_scores" => tree_scores(reader)?,
        _ => {
            let size = reader.count()?;
            ensure!(size >= 1, Malformed: "{name} needs a size of at least 1");
            (of_size(name, size)?, size.to_string())
        }
    };
    Ok((matrix, format!("{name}({arguments})")))
}

pub(super) fn bracketed<T: ToString>(items: &[T]) -> String {
    format!("[{}]", Vec::from_iter(items.iter().map(T::to_string)).join(", "))
}

fn literal(reader: &mut Reader, work: &Work) -> Checked<(Matrix, String)> {
    let place = reader.place();
    let (rows, cols) = (reader.count()?, reader.count()?);
    let matrix = Matrix::read(reader, (rows, cols), work)?;
    if rows * cols == 0 || rows * cols > PRINTED_ENTRIES {
        return Ok((matrix, format!("the {rows}x{cols} matrix at {place}")));
    }
    let rows = (0..rows).map(|row| Ok(bracketed(&matrix.numbers(row, work)?)));
    let name = bracketed(&rows.collect::<Checked<Vec<_>>>()?);
    Ok((matrix, name))
}

fn of_size(name: &str, n: usize) -> Checked<Matrix> {
    // Past 32, both counts are far beyond the limit.
    let masks = 2_usize.saturating_pow(n.min(32) as u32);
    let orders = (1..=n.min(32)).fold(1, usize::saturating_mul);
    let shape = |rows, cols| check_size(rows, cols, 64).map(|()| (rows, cols));
    // The first of the n bits is the most significant.
    let bit = |mask: usize, item: usize| (mask >> (n - 1 - item)) & 1 == 1;
    let indicator = |mask, col| col == 0 || bit(mask, col - 1);
    Ok(match name {
        "identity" => Matrix::identity(n)?,
        "zero_one_loss" => Matrix::from_fn(shape(n, n)?, 1, |a, b| a != b),
        "hamming_loss" => Matrix::from_fn(shape(masks, masks)?, n, |a, b| (a ^ b).count_ones()),
        "hamming_scores" => Matrix::from_fn(shape(masks, n.saturating_add(1))?, 1, indicator),
        _ => {
            let (narrowest, rankings) = (shape(orders, n)?, rankings(n));
            let pairs = Vec::from_iter((0..n).flat_map(|p| (0..=p).map(move |q| (p, q))));
            // n! is a multiple of every position, and of every number of relevant items.
            let score = |a: usize, (p, q): Pair| orders / rankings[a][p].max(rankings[a][q]);
            let of_pair = |a, col: usize| score(a, pairs[col]);
            match name {
                "sort_scores" => Matrix::from_fn(narrowest, orders, |a, p| score(a, (p, p))),
                "map_scores" => Matrix::from_fn(shape(orders, pairs.len())?, orders, of_pair),
                _ => Matrix::from_fn(shape(orders, masks - 1)?, orders * orders, |a, col| {
                    let y = col + 1;
                    let relevant = pairs.iter().filter(|&&(p, q)| bit(y, p) && bit(y, q));
                    let sum: usize = relevant.map(|&pair| score(a, pair)).sum();
                    orders * orders - sum * (orders / y.count_ones() as usize)
                }),
            }
        }
    })
}

/// The permutations of 1…n in lexicographic order.
fn rankings(n: usize) -> Vec<Vec<usize>> {
    let extend = |start: Vec<usize>| {
        let unused = Vec::from_iter((1..=n).filter(|position| !start.contains(position)));
        unused.into_iter().map(move |position| [&start[..], &[position]].concat())
    };
    (0..n).fold(vec![vec![]], |starts, _| starts.into_iter().flat_map(extend).collect())
}

/// The branching, and the number of leaves under a node of each depth, from the root's down to 1.
fn shape(reader: &mut Reader) -> Checked<(Vec<usize>, Vec<usize>)> {
    let branching = reader.list(Reader::count)?;
    check_limit(branching.len(), MAX_LEVELS, "the levels of a tree")?;
    ensure!(!branching.contains(&0), Malformed: "every level needs a child");
    let leaves = |depth| branching[depth..].iter().copied().fold(1, usize::saturating_mul);
    let widths = (0..=branching.len()).map(leaves).collect();
    Ok((branching, widths))
}

/// The path between two leaves has two edges of length α_s/2 for each level s that parts them.
fn tree_loss(reader: &mut Reader, work: &Work) -> Checked<(Matrix, String)> {
    let (branching, widths) = shape(reader)?;
    let alpha = reader.list(|reader| reader.non_negative("a weight of the tree", work))?;
    ensure!(alpha.len() == branching.len(), Malformed: "a tree needs one weight for each level");
    let denominator = alpha.iter().try_fold(BigInt::from(1), |common, weight| {
        let missing = work.mul(weight, &common.clone().into())?;
        Ok(common * missing.denom())
    })?;
    let unit = Number::from(denominator.clone());
    let mut distances = vec![BigInt::ZERO];
    for weight in alpha.iter().rev() {
        distances.push(work.mul(weight, &unit)?.numer() + &distances[distances.len() - 1]);
    }
    check_size(widths[0], widths[0], distances[alpha.len()].bits())?;
    let parted = |a: usize, b: usize| widths.iter().filter(|&width| a / width != b / width).count();
    let matrix = Matrix::from_fn((widths[0], widths[0]), denominator, |a, b| {
        distances[parted(a, b)].clone()
    });
    Ok((matrix, format!("{}, {}", bracketed(&branching), bracketed(&alpha))))
}

fn tree_scores(reader: &mut Reader) -> Checked<(Matrix, String)> {
    let (branching, widths) = shape(reader)?;
    let depth = reader.index(widths.len())?;
    let (leaves, block) = (widths[0], widths[depth]);
    check_size(leaves, leaves / block, 1)?;
    let matrix = Matrix::from_fn((leaves, leaves / block), 1, |leaf, col| leaf / block == col);
    Ok((matrix, format!("{}, {depth}", bracketed(&branching))))
}
