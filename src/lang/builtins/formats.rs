//! Float formats and complex numbers.

use super::call::Call;
use super::record::{Builtin, builtin};
use crate::lang::value::{Number, Scalar, Value};
use crate::number::{Parts, Precision};
use crate::{Extended, Rational, Result};

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "f64(x)",
        "The exact value of the nearest double.",
        "f64(0.1) == 3602879701896397 / 2^55",
        |call| to_float(call, Precision::Double),
    ),
    builtin(
        "f32(x)",
        "The exact value of the nearest single.",
        "f32(0.1) == 13421773 / 2^27",
        |call| to_float(call, Precision::Single),
    ),
    builtin(
        "f16(x)",
        "The exact value of the nearest half-precision float.",
        "f16([3001, 65520]) == [3000, inf]",
        |call| to_float(call, Precision::Half),
    ),
    builtin("bf16(x)", "The exact value of the nearest bfloat16.", "bf16(3001) == 3008", |call| {
        to_float(call, Precision::BFloat)
    }),
    builtin(
        "complex(re, im)",
        "The number re + i·im. One of the two may be a number where the other is a list.",
        "complex(0, 1)^2 == -1",
        complex,
    ),
    builtin("real(x)", "The real part.", "real(complex(1, 2)) == 1", |call| {
        each(call, |x| x.parts().re)
    }),
    builtin("imag(x)", "The imaginary part.", "imag(complex(1, 2)) == 2", |call| {
        each(call, |x| match x.exact {
            // A traced number may lack a value, and then has no parts.
            Scalar::Traced(real) => (real * 0.0).into(),
            _ => x.parts().im.unwrap_or_else(|| Rational::ZERO.into()),
        })
    }),
    builtin("conj(x)", "The complex conjugate.", "conj(complex(1, 2)) == complex(1, -2)", |call| {
        each(call, Number::conjugate)
    }),
];

fn each(call: &Call, function: fn(&Number) -> Number) -> Result<Value> {
    call.get::<Value>("x")?.map_numbers(&|x| Ok(function(x)))
}

fn to_float(call: &Call, precision: Precision) -> Result<Value> {
    let nearest = |part: Number| -> Result<Number> {
        Ok(match part.exact.extended()? {
            Extended::Finite(real) => {
                Extended::<Rational>::try_from(precision.round(&real)?)?.into()
            }
            infinite => infinite.into(),
        })
    };
    call.get::<Value>("x")?.map_numbers(&|x| x.parts().try_map(nearest).map(Number::of_parts))
}

fn complex(call: &Call) -> Result<Value> {
    Value::zip_numbers(&[call.get("re")?, call.get("im")?], "parts", &|parts| {
        let real = |part: &Number| Value::from(part.clone()).to();
        Parts::complex(&parts[0], &parts[1]).try_map(real).map(Number::of_parts)
    })
}
