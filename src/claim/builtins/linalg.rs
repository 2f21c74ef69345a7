//! Exact linear algebra.

use super::{Builtin, Call};
use crate::claim::value::{Array, Number, Value};
use crate::error::require;
use crate::{Matrix, Rational, Result, linalg};

pub(super) const TABLE: &[Builtin] = &[
    Builtin {
        usage: "identity(k)",
        summary: "The k×k identity matrix. As scores, it leaves every score free.",
        example: "identity(2) == [[1, 0], [0, 1]]",
        run: |call| Ok(Matrix::identity(call.get("k")?)?.into()),
    },
    Builtin {
        usage: "delta(k, i, j)",
        summary: "Δ_ij = e_i − e_j, of length k.",
        example: "delta(3, 2, 0) == [-1, 0, 1]",
        run: |call| Ok(linalg::delta(call.get("k")?, call.get("i")?, call.get("j")?)?.into()),
    },
    Builtin {
        usage: "rows(A)",
        summary: "The number of rows.",
        example: "rows(map_loss(3)) == 6",
        run: |call| Ok(sides(call)?[0].into()),
    },
    Builtin {
        usage: "cols(A)",
        summary: "The number of columns.",
        example: "cols(map_loss(3)) == 7",
        run: |call| Ok(sides(call)?[1].into()),
    },
    Builtin {
        usage: "transpose(A)",
        summary: "The transpose.",
        example: "transpose([[1, 2]]) == [[1], [2]]",
        run: |call| call.get::<Value>("A")?.transposed(),
    },
    Builtin {
        usage: "hcat(A, …)",
        summary: "Matrices side by side. A vector counts as a column.",
        example: "hcat(identity(2), [3, 4]) == [[1, 0, 3], [0, 1, 4]]",
        run: hcat,
    },
    Builtin {
        usage: "diag(x)",
        summary: "The diagonal matrix with these entries.",
        example: "diag([1, 2]) == [[1, 0], [0, 2]]",
        run: diag,
    },
    Builtin {
        usage: "trace(A)",
        summary: "The sum of the diagonal of a square matrix.",
        example: "trace([[1, 2], [3, 4]]) == 5",
        run: trace,
    },
    Builtin {
        usage: "rank(A)",
        summary: "The rank.",
        example: "rank([[1, 2], [2, 4]]) == 1",
        run: |call| Ok(call.get::<Matrix>("A")?.rank()?.into()),
    },
    Builtin {
        usage: "det(A)",
        summary: "The determinant.",
        example: "det([[1, 2], [3, 4]]) == -2",
        run: |call| Ok(call.get::<Matrix>("A")?.det()?.into()),
    },
    Builtin {
        usage: "solve(A, b)",
        summary: "The x of least norm with Ax = b, and an error if there is none. b may be a \
            matrix.",
        example: "solve([[1, 1]], [2]) == [1, 1]",
        run: |call| on_columns(call, "A", "b", Matrix::solve_matrix),
    },
    Builtin {
        usage: "lstsq(A, b)",
        summary: "The x of least norm among those that minimise ‖Ax − b‖. b may be a matrix.",
        example: "lstsq([[1], [1]], [1, 2]) == [3/2]",
        run: |call| on_columns(call, "A", "b", Matrix::lstsq_matrix),
    },
    Builtin {
        usage: "pinv(A)",
        summary: "The Moore–Penrose pseudo-inverse.",
        example: "pinv([[1, 1]]) == [[1/2], [1/2]]",
        run: |call| Ok(call.get::<Matrix>("A")?.pinv()?.into()),
    },
    Builtin {
        usage: "nullspace(A)",
        summary: "A matrix whose columns are a basis of the x with Ax = 0.",
        example: "nullspace([[1, 2]]) == [[-2], [1]]",
        run: |call| Ok(call.get::<Matrix>("A")?.nullspace()?.into()),
    },
    Builtin {
        usage: "projector(F)",
        summary: "The orthogonal projector on the column span.",
        example: "projector([[1], [1]]) == [[1/2, 1/2], [1/2, 1/2]]",
        run: |call| Ok(call.get::<Matrix>("F")?.projector()?.into()),
    },
    Builtin {
        usage: "project(F, x)",
        summary: "The orthogonal projection of a vector, or of each column of a matrix, on the \
            column span. It never forms the projector.",
        example: "project([[1], [1]], [1, 0]) == [1/2, 1/2]",
        run: |call| on_columns(call, "F", "x", Matrix::project_matrix),
    },
    Builtin {
        usage: "dot(x, y)",
        summary: "The inner product.",
        example: "dot([1, 2], [3, 4]) == 11",
        run: |call| {
            Ok(call.context.dot(&call.get::<Vec<_>>("x")?, &call.get::<Vec<_>>("y")?)?.into())
        },
    },
    Builtin {
        usage: "norm_sq(x)",
        summary: "The sum of the squares of the entries of a vector or a matrix.",
        example: "norm_sq([3, 4]) == 25",
        run: |call| {
            let entries = call.get::<Array<Number>>("x")?.entries;
            Ok(call.context.dot(&entries, &entries)?.into())
        },
    },
    Builtin {
        usage: "norm_inf(x)",
        summary: "The largest magnitude in a vector, or 0 if it is empty.",
        example: "norm_inf([3, -4]) == 4",
        run: |call| Ok(call.context.norm_inf(&call.get::<Vec<_>>("x")?)?.into()),
    },
];

fn sides(call: &Call) -> Result<[usize; 2]> {
    let matrix: Value = call.get("A")?;
    matrix
        .shape()
        .and_then(|shape| shape.try_into().ok())
        .ok_or_else(|| matrix.mismatch("a matrix"))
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

/// Applies a linear map, made from one argument, to a vector or to the columns of a matrix.
fn on_columns(
    call: &Call,
    matrix: &str,
    operand: &str,
    map: fn(&Matrix, &Matrix) -> Result<Matrix>,
) -> Result<Value> {
    let (matrix, given): (Matrix, Value) = (call.get(matrix)?, call.get(operand)?);
    if given.shape_rank() == 2 {
        return Ok(map(&matrix, &call.get(operand)?)?.into());
    }
    let column = Matrix::from_column(&call.get::<Vec<Rational>>(operand)?)?;
    Ok(map(&matrix, &column)?.column(0).into())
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
    let entries: Vec<Number> = call.get("x")?;
    let size = entries.len();
    crate::claim::limits::VALUE_SIZE.check_product([size, size])?;
    let entry =
        |row: usize, col| if row == col { entries[row].clone().into() } else { Value::from(0) };
    Ok((0..size).map(|row| (0..size).map(|col| entry(row, col)).collect::<Value>()).collect())
}

fn trace(call: &Call) -> Result<Value> {
    let (matrix, [rows, cols]): (Value, _) = (call.get("A")?, sides(call)?);
    require!(rows == cols, Shape: "a trace needs a square matrix, not {rows}×{cols}");
    Ok(Number::sum((0..rows).map(|at| matrix.entry(at, at).to()))?.into())
}
