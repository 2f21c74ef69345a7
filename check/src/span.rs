//! Column spans: the rank, and the projector P = B G⁻¹ Bᵀ with B a basis and G = BᵀB.

use super::*;

fn increasing(reader: &mut Reader, size: usize) -> Checked<Vec<usize>> {
    let indices = reader.list(|reader| reader.index(size))?;
    ensure!(indices.is_sorted_by(|a, b| a < b), Malformed: "the indices must increase");
    Ok(indices)
}

/// Some columns of the matrix, of which all others are combinations.
fn spanning_columns(reader: &mut Reader, matrix: &Matrix, work: &Work) -> Checked<Matrix> {
    let chosen = increasing(reader.expect("basis")?, matrix.cols)?;
    let others = Vec::from_iter((0..matrix.cols).filter(|col| chosen.binary_search(col).is_err()));
    let shape = (chosen.len(), others.len());
    let coordinates = Matrix::read(reader.expect("coordinates")?, shape, work)?;
    let rows = Vec::from_iter(0..matrix.rows);
    let basis = matrix.select(&rows, &chosen);
    let spans = basis.times(&coordinates, work)?.equals(&matrix.select(&rows, &others), work)?;
    ensure!(spans, "the coordinates do not give the other columns");
    Ok(basis)
}

/// The basis spans the matrix, which bounds the rank from above. A minor of it has an inverse
/// modulo some number, so its determinant is not zero, which bounds the rank from below.
pub(super) fn rank(reader: &mut Reader, work: &Work) -> Checked<String> {
    let (matrix, name) = family::read(reader, work)?;
    let rank = reader.expect("=")?.count()?;
    let basis = spanning_columns(reader, &matrix, work)?;
    ensure!(basis.cols == rank, "the basis has {} columns, not {rank}", basis.cols);
    let rows = increasing(reader.expect("rows")?, matrix.rows)?;
    ensure!(rows.len() == rank, "the minor has {} rows, not {rank}", rows.len());
    let modulus = BigInt::from(reader.expect("modulo")?.count()?);
    ensure!(modulus > BigInt::from(1), "the modulus must be at least 2");
    let inverse = Matrix::read(reader.expect("inverse")?, (rank, rank), work)?;
    let product = basis.select(&rows, &Vec::from_iter(0..rank)).times(&inverse, work)?;
    let unit = &product.denominator;
    let is_coprime = (unit % &modulus).gcd(&modulus).is_one();
    ensure!(is_coprime, "the modulus shares a factor with a denominator");
    work.products(rank * rank, product.bits, 64)?;
    let error = |row, col: usize| (&product.row(row)[col] - unit * u8::from(row == col)) % &modulus;
    let inverts = (0..rank * rank).all(|at| error(at / rank, at % rank).is_zero());
    ensure!(inverts, "the minor times its inverse is not the identity");
    Ok(format!("rank({name}) = {rank}"))
}

pub(super) struct Span {
    /// B.
    pub(super) basis: Matrix,
    inverse_gram: Matrix,
    /// G⁻¹BᵀX for some points X, so that PX is B times this.
    pub(super) projected: Matrix,
}

impl Span {
    pub(super) fn read(reader: &mut Reader, f: &Matrix, x: &Matrix, work: &Work) -> Checked<Self> {
        let basis = spanning_columns(reader, f, work)?;
        let (transposed, rank) = (basis.transpose(), basis.cols);
        let inverse_gram = Matrix::read(reader.expect("inverse_gram")?, (rank, rank), work)?;
        let product = transposed.times(&basis, work)?.times(&inverse_gram, work)?;
        let inverts = product.equals(&Matrix::identity(rank)?, work)?;
        ensure!(inverts, "the Gram matrix times its inverse is not the identity");
        let projected = inverse_gram.times(&transposed.times(x, work)?, work)?;
        Ok(Self { basis, inverse_gram, projected })
    }

    /// ‖Pu‖², from the *moments* Bᵀu.
    pub(super) fn norm_sq(&self, moments: &Matrix, work: &Work) -> Checked<Number> {
        moments.times(&self.inverse_gram, work)?.dot(moments, work)
    }
}

/// `project` has the points X after F. For `projector` they are the identity.
pub(super) fn projection(word: &str, reader: &mut Reader, work: &Work) -> Checked<String> {
    let (f, mut names) = family::read(reader, work)?;
    let points = (word == "project").then(|| family::read(reader, work)).transpose()?;
    names.extend(points.as_ref().map(|(_, name)| format!(", {name}")));
    let x = points.map_or_else(|| Matrix::identity(f.rows), |(x, _)| Ok(x))?;
    let (value, name) = family::read(reader.expect("=")?, work)?;
    let fits = x.rows == f.rows && (value.rows, value.cols) == (x.rows, x.cols);
    ensure!(fits, Malformed: "the shapes of the matrices do not fit");
    let span = Span::read(reader, &f, &x, work)?;
    let projected = span.basis.times(&span.projected, work)?;
    ensure!(projected.equals(&value, work)?, "the projection is not the one claimed");
    Ok(format!("{word}({names}) = {name}"))
}
