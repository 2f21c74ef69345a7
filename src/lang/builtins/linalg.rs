//! Exact linear algebra.

use super::call::Call;
use super::record::{Builtin, builtin};
use super::twin::{Accuracy, Twin, decomposition_work, has_entries, product, rounded, unit_of};
use crate::error::require;
use crate::formula::{self, Traced};
use crate::lang::arithmetic::Arithmetic;
use crate::lang::value::{ComplexVector, Number, Value};
use crate::number::{Order, Parts, Relation};
use crate::poly::{Minors, RationalFunction, Scaled, SymbolicMatrix};
use crate::{Error, Matrix, Rational, Result, certificate, float, linalg};

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "identity(k)",
        "The k×k identity matrix. As scores, it leaves every score free.",
        "identity(2) == [[1, 0], [0, 1]]",
        |call| Ok(Matrix::identity(call.get("k")?)?.into()),
    ),
    builtin(
        "delta(k, i, j)",
        "Δ_ij = e_i − e_j, of length k.",
        "delta(3, 2, 0) == [-1, 0, 1]",
        |call| Ok(linalg::delta(call.get("k")?, call.get("i")?, call.get("j")?)?.into()),
    ),
    builtin("rows(A)", "The number of rows.", "rows(map_loss(3)) == 6", |call| {
        Ok(sides(call)?[0].into())
    }),
    builtin("cols(A)", "The number of columns.", "cols(map_loss(3)) == 7", |call| {
        Ok(sides(call)?[1].into())
    }),
    builtin("transpose(A)", "The transpose.", "transpose([[1, 2]]) == [[1], [2]]", |call| {
        call.get::<Value>("A")?.transposed()
    }),
    builtin(
        "hcat(A, …)",
        "Matrices side by side. A vector counts as a column.",
        "hcat(identity(2), [3, 4]) == [[1, 0, 3], [0, 1, 4]]",
        hcat,
    ),
    builtin(
        "diag(x)",
        "The diagonal matrix with these entries.",
        "diag([1, 2]) == [[1, 0], [0, 2]]",
        diag,
    ),
    builtin(
        "trace(A)",
        "The sum of the diagonal of a square matrix.",
        "trace([[1, 2], [3, 4]]) == 5",
        trace,
    ),
    builtin("rank(A)", "The rank.", "rank([[1, 2], [2, 4]]) == 1", |call| {
        Ok(call.get::<Matrix>("A")?.rank()?.into())
    })
    .on_symbols(&["A"], |call| Ok(call.arithmetic().rank(&symbols(call, "A")?)?.into()))
    .in_floats(rank_in_floats)
    .certified_by(|call| certificate::rank(&call.get("A")?)),
    builtin("det(A)", "The determinant.", "det([[1, 2], [3, 4]]) == -2", |call| {
        Ok(call.get::<Matrix>("A")?.det()?.into())
    })
    .on_symbols(&["A"], determinant_of_symbols)
    .on_traced(|call| {
        Ok(linalg::determinant_of_symbols(&call.get::<Vec<Vec<Traced>>>("A")?)?.into())
    }),
    builtin(
        "inverse(A)",
        "The inverse of a square matrix, and an error if it is singular. It is the same as `A^-1`.",
        "inverse([[1, 1], [0, 2]]) == [[1, -1/2], [0, 1/2]]",
        |call| call.arithmetic().inverse(&call.get("A")?),
    ),
    builtin(
        "solve(A, b)",
        "The x of least norm with Ax = b, and an error if there is none. b may be a \
            matrix.",
        "solve([[1, 1]], [2]) == [1, 1]",
        |call| on_columns(call, "A", "b", Matrix::solve_matrix),
    )
    .on_symbols(&["A", "b"], solve_for_symbols)
    .on_traced(solve_with_slopes),
    builtin(
        "lstsq(A, b)",
        "The x of least norm among those that minimise ‖Ax − b‖. b may be a matrix.",
        "lstsq([[1], [1]], [1, 2]) == [3/2]",
        |call| on_columns(call, "A", "b", Matrix::lstsq_matrix),
    )
    .on_symbols(&["A", "b"], |call| {
        on_symbolic_columns(call, pseudo_inverse(call)?, "b", |_, _| Ok(()))
    }),
    builtin(
        "pinv(A)",
        "The Moore–Penrose pseudo-inverse.",
        "pinv([[1, 1]]) == [[1/2], [1/2]]",
        |call| Ok(call.get::<Matrix>("A")?.pinv()?.into()),
    )
    .on_symbols(&["A"], |call| Value::of_symbolic_matrix(&pseudo_inverse(call)?.divided()?)),
    builtin(
        "nullspace(A)",
        "A matrix whose columns are a basis of the x with Ax = 0.",
        "nullspace([[1, 2]]) == [[-2], [1]]",
        |call| Ok(call.get::<Matrix>("A")?.nullspace()?.into()),
    ),
    builtin(
        "projector(F)",
        "The orthogonal projector on the column span.",
        "projector([[1], [1]]) == [[1/2, 1/2], [1/2, 1/2]]",
        |call| Ok(call.get::<Matrix>("F")?.projector()?.into()),
    )
    .on_symbols(&["F"], |call| Value::of_symbolic_matrix(&projector(call)?.divided()?))
    .in_floats(projection_in_floats)
    .certified_by(|call| certificate::projector(&call.get("F")?)),
    builtin(
        "project(F, x)",
        "The orthogonal projection of a vector, or of each column of a matrix, on the \
            column span. It never forms the projector.",
        "project([[1], [1]], [1, 0]) == [1/2, 1/2]",
        |call| on_columns(call, "F", "x", Matrix::project_matrix),
    )
    .on_symbols(&["F", "x"], |call| on_symbolic_columns(call, projector(call)?, "x", |_, _| Ok(())))
    .in_floats(projection_in_floats)
    .certified_by(|call| certificate::project(&call.get("F")?, &columns(call, "x")?)),
    builtin(
        "dot(x, y)",
        "The inner product. It conjugates nothing: for complex vectors, write `dot(conj(x), y)`.",
        "dot([1, 2], [3, 4]) == 11",
        |call| {
            let ComplexVector(x) = call.get("x")?;
            let ComplexVector(y) = call.get("y")?;
            Ok(call.arithmetic().dot(&x, &y)?.into())
        },
    ),
    builtin(
        "norm_sq(x)",
        "The sum of the squared magnitudes of the entries of a vector or a matrix.",
        "norm_sq([3, 4]) == 25",
        |call| Ok(norm_sq(call)?.into()),
    ),
    builtin(
        "norm(x)",
        "The square root of that: the length of a vector, or the Frobenius norm of a matrix.",
        "norm([3, 4]) == 5",
        |call| Ok(call.arithmetic().sqrt(&norm_sq(call)?)?.into()),
    ),
    builtin(
        "norm_inf(x)",
        "The largest magnitude in a vector, or 0 if it is empty.",
        "norm_inf([3, -4]) == 4",
        |call| {
            let ComplexVector(x) = call.get("x")?;
            let real = x.into_iter().map(|x| if x.is_complex() { x.modulus() } else { Ok(x) });
            Ok(call.arithmetic().norm_inf(&real.collect::<Result<Vec<_>>>()?)?.into())
        },
    ),
];

fn sides(call: &Call) -> Result<[usize; 2]> {
    call.get::<Value>("A")?.sides()
}

/// A matrix, or a vector as a matrix of one column.
fn as_columns(value: &Value) -> Result<Value> {
    match value.shape().as_deref() {
        Some([0]) => Ok(Matrix::from_column(&[])?.into()),
        Some([_]) => Ok(value.items()?.map(|entry| Value::from_iter([entry])).collect()),
        Some([_, _]) => Ok(value.clone()),
        _ => Err(value.mismatch("a vector or a matrix")),
    }
}

/// An argument that is a matrix of rationals, or a vector of them as one column.
fn columns(call: &Call, name: &str) -> Result<Matrix> {
    match call.get::<Value>(name)?.shape_rank() {
        2 => call.get(name),
        _ => Matrix::from_column(&call.get::<Vec<Rational>>(name)?),
    }
}

/// Applies a linear map, made from one argument, to a vector or to the columns of a matrix.
fn on_columns(
    call: &Call,
    matrix: &str,
    operand: &str,
    map: fn(&Matrix, &Matrix) -> Result<Matrix>,
) -> Result<Value> {
    let image = map(&call.get(matrix)?, &columns(call, operand)?)?;
    let is_matrix = call.get::<Value>(operand)?.shape_rank() == 2;
    Ok(if is_matrix { image.into() } else { image.try_column(0)?.into() })
}

/// A linear map made from a matrix: by the exact core, unless the matrix has symbols.
fn linear_map(
    call: &Call,
    name: &str,
    of_rationals: fn(&Matrix) -> Result<Matrix>,
    of_symbols: fn(&Arithmetic, &SymbolicMatrix) -> Result<Scaled>,
) -> Result<Scaled> {
    match call.get::<Value>(name)?.is_symbolic() {
        true => of_symbols(call.arithmetic(), &symbols(call, name)?),
        false => Ok(SymbolicMatrix::of_rationals(&of_rationals(&call.get(name)?)?)?.into()),
    }
}

fn symbols(call: &Call, name: &str) -> Result<SymbolicMatrix> {
    call.arithmetic().symbolic_matrix(&call.get(name)?)
}

fn pseudo_inverse(call: &Call) -> Result<Scaled> {
    linear_map(call, "A", Matrix::pinv, Arithmetic::pseudo_inverse)
}

fn projector(call: &Call) -> Result<Scaled> {
    linear_map(call, "F", Matrix::projector, Arithmetic::projector)
}

/// [`on_columns`], where there are symbols. `check` gets the operand's columns and their images.
fn on_symbolic_columns(
    call: &Call,
    map: Scaled,
    operand: &str,
    check: impl FnOnce(&SymbolicMatrix, &SymbolicMatrix) -> Result<()>,
) -> Result<Value> {
    let given: Value = call.get(operand)?;
    let columns = call.arithmetic().symbolic_matrix(&as_columns(&given)?)?;
    require!(
        columns.rows == map.numerators.cols,
        Shape: "expected a vector of length {}, found one of length {}", map.numerators.cols, columns.rows
    );
    let image = map.times(&columns)?.divided()?;
    check(&columns, &image)?;
    match given.shape_rank() {
        2 => Value::of_symbolic_matrix(&image),
        _ => Value::try_list(image.entries().iter().cloned().map(Value::of_symbols)),
    }
}

/// The solution of least norm is the nearest one, wherever there is a solution at all.
fn solve_for_symbols(call: &Call) -> Result<Value> {
    on_symbolic_columns(call, pseudo_inverse(call)?, "b", |targets, nearest| {
        let reached = symbols(call, "A")?.times(nearest)?;
        for (reached, target) in itertools::zip_eq(reached.entries(), targets.entries()) {
            if !reached.has_value_of(target)
                && call.arithmetic().is_fault(&(reached - target), Relation::NotEqual)?
            {
                return Err(Error::NoSolution);
            }
        }
        Ok(())
    })
}

fn determinant_of_symbols(call: &Call) -> Result<Value> {
    let [rows, cols] = sides(call)?;
    Value::of_symbols(if rows == cols && rows <= Minors::LARGEST_ORDER {
        call.arithmetic().determinant(&mut Minors::new(symbols(call, "A")?)?)?
    } else {
        linalg::determinant_of_symbols(&call.get::<Vec<Vec<RationalFunction>>>("A")?)?
    })
}

fn solve_with_slopes(call: &Call) -> Result<Value> {
    let [rows, cols] = sides(call)?;
    let given: Value = call.get("b")?;
    let sides: Vec<Vec<Traced>> = as_columns(&given)?.to()?;
    require!(
        rows == cols && rows == sides.len(),
        Shape: "`solve` has slopes only for a square matrix, and a b with as many rows"
    );
    let matrix: Vec<Vec<Traced>> = call.get("A")?;
    let joined = matrix.into_iter().zip(sides).map(|(row, side)| [row, side].concat());
    let solution = formula::solve(joined.collect())?;
    Ok(if given.shape_rank() == 2 { solution.into() } else { solution.concat().into() })
}

fn rank_in_floats(call: &Call) -> Option<Twin> {
    let matrix: Matrix = call.get("A").ok().filter(has_entries)?;
    let twin = Twin::decomposing(&matrix.clone(), decomposition_work(&matrix), move |_, _| {
        Some(vec![float::rank(&rounded(&matrix)?)? as f64])
    });
    Some(Twin { accuracy: Accuracy::Count, ..twin })
}

/// The projection of `x`, or the projector if there is no `x`.
fn projection_in_floats(call: &Call) -> Option<Twin> {
    let scores: Matrix = call.get("F").ok().filter(has_entries)?;
    let points = match call.each("x").next() {
        Some(_) => Some(columns(call, "x").ok().filter(has_entries)?),
        None => None,
    };
    let width = points.as_ref().map_or(scores.rows(), Matrix::cols);
    let work = product(&[scores.rows(), width, 100 + scores.cols()]);
    let unit = points.as_ref().map_or(1.0, unit_of);
    let twin = Twin::decomposing(&scores.clone(), work, move |decompositions, _| {
        let span = decompositions.span(&scores)?;
        let projected = match &points {
            Some(points) => span.project(&rounded(points)?),
            None => span.projector(),
        };
        Some(projected.into_entries())
    });
    Some(Twin { unit, ..twin })
}

fn norm_sq(call: &Call) -> Result<Number> {
    let entries = call.entries::<Parts<Number>>("x")?;
    let parts: Vec<_> = entries.iter().flat_map(Parts::iter).cloned().collect();
    call.arithmetic().dot(&parts, &parts)
}

fn hcat(call: &Call) -> Result<Value> {
    let join = |left: Value, right: Value| {
        if let (Some(left), Some(right)) = (left.rational_matrix()?, right.rational_matrix()?) {
            return Ok(left.hcat(&right)?.into());
        }
        require!(left.length() == right.length(), Shape: "cannot put {} beside {}", left.describe(), right.describe());
        let rows = left.items()?.zip(right.items()?);
        Value::try_list(rows.map(|(a, b)| Ok(a.items()?.chain(b.items()?).collect())))
    };
    call.each("A").map(as_columns).reduce(|a, b| join(a?, b?)).expect("one argument is required")
}

fn diag(call: &Call) -> Result<Value> {
    let ComplexVector(entries) = call.get("x")?;
    let size = entries.len();
    crate::lang::limits::VALUE_SIZE.check_product([size, size])?;
    let entry =
        |row: usize, col| if row == col { entries[row].clone().into() } else { Value::from(0) };
    Value::try_list((0..size).map(|row| Ok((0..size).map(|col| entry(row, col)).collect())))
}

fn trace(call: &Call) -> Result<Value> {
    let (matrix, [rows, cols]): (Value, _) = (call.get("A")?, sides(call)?);
    require!(rows == cols, Shape: "a trace needs a square matrix, not {rows}×{cols}");
    Ok(Number::sum((0..rows).map(|at| matrix.entry(at, at).to().map(Number::of_parts)))?.into())
}
