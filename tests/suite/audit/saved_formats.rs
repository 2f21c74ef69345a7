//! Files of 16-bit and complex floats, and of many axes, in `calibrex audit` and in `load`.

use std::fs;

use calibrex::audit::{SavedFloats, Verdict, compare};
use calibrex::number::Precision;
use half::{bf16, f16};
use itertools::iproduct;
use serde_json::json;

use super::command::{assert_ends, audit, npy};
use crate::support::{Run, calibrex_in};

fn eval(expression: &str, file: impl AsRef<[u8]>) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), file).unwrap();
    calibrex_in(folder.path(), &["eval", expression])
}

fn load(file: impl AsRef<[u8]>) -> Run {
    eval("load(\"file\")", file)
}

#[test]
fn half_precision_is_told_by_the_file() {
    let sum = |value: f32| f16::from_f32(value);
    let right = npy("<f2", "()", &sum(3000.0).to_le_bytes());
    assert_ends(&audit("3001", &right, &["--correctly-rounded"]), 0, "3000.0 (f16)");
    assert_ends(&audit("3001", &right, &["--dtype", "f16"]), 0, "3000.0 (f16)");
    assert_ends(&audit("3001", &right, &["--dtype", "bf16"]), 2, "holds f16, but `dtype` is bf16");
    assert_ends(&audit("3001", &right, &["--dtype", "f32"]), 2, "holds f16, but `dtype` is f32");
    assert_ends(&audit("3001", &right, &["--f32"]), 2, "16 bits");
    assert_ends(&audit("3001", npy(">f2", "()", &sum(2048.0).to_be_bytes()), &[]), 1, "2048.0");

    let beside = npy("<f2", "()", &sum(3002.0).to_le_bytes());
    let report = audit("3001", &beside, &["--correctly-rounded", "--json"]).json();
    let fields = ["verdict", "precision", "correctly_rounded"].map(|field| &report[field]);
    assert_eq!(fields, ["failed", "f16", "3000.0"]);
    assert_ends(&audit("3008", &beside, &[]), 0, "4 ULPs of f16 are up to 0.391%");
}

#[test]
fn bf16_has_to_be_named() {
    let values = [1.0 / 3.0, -2.5].map(bf16::from_f32);
    let raw = npy("<V2", "(2,)", &values.map(bf16::to_le_bytes).concat());
    let widened = npy("<f4", "(2,)", &values.map(|value| value.to_f32().to_le_bytes()).concat());
    let flags = ["--dtype", "bf16", "--correctly-rounded"];
    for file in [&raw, &widened] {
        assert_ends(&audit("[1/3, -5/2]", file, &flags), 0, "0.33398438 (bf16)");
        assert_ends(&audit("[0.332, -5/2]", file, &flags), 1, "entry [0]");
        assert_ends(&eval("load(\"file\", dtype=\"bf16\")", file), 0, "[171/512, -5/2]");
    }
    for run in [audit("[1, 2]", &raw, &[]), audit("[1, 2]", &raw, &["--dtype", "f16"]), load(&raw)]
    {
        assert_ends(&run, 2, "--dtype bf16");
    }
    assert_ends(&audit("[1/3, -5/2]", &widened, &[]), 1, "the result fits in bf16");

    let single = npy("<f4", "(2,)", &[1_f32, 0.1].map(f32::to_le_bytes).concat());
    let misfit = "row 2, column 1: `dtype` is bf16, which does not hold the f32 0.1";
    assert_ends(&audit("[1, 0.1]", single, &flags), 2, misfit);
}

#[test]
fn text_is_rounded_once() {
    // The nearest double of the first is the tie 2049.
    let texts =
        [("2049.0000000000000000001", 2050), ("2049", 2048), ("4099/2", 2050), ("1e-999999999", 0)];
    for (text, float) in texts {
        let run = audit(&float.to_string(), text, &["--dtype", "f16", "--abs", "0"]);
        assert_ends(&run, 0, "(f16)");
    }
    assert_ends(&audit("1/3", "0.334", &["--dtype", "bf16", "--correctly-rounded"]), 0, "(bf16)");
    assert_ends(&audit("1/3", "0.334", &["--dtype", "f64"]), 1, "(f64)");
    assert_ends(&audit("auc([0, 1], [1, 2])", "1", &["--dtype", "f16"]), 0, "(f16)");
    assert_ends(&audit("1", "1", &["--dtype", "half"]), 2, "f16, bf16, f32 or f64");
    assert_ends(&audit("1", "1", &["--dtype", "f16", "--f32"]), 2, "cannot be used with");
}

#[test]
fn complex_files_are_read_in_either_byte_order() {
    let parts = [4_f32, -2.0, 0.5, 0.0];
    let files = [
        npy("<c8", "(2,)", &parts.map(f32::to_le_bytes).concat()),
        npy(">c8", "(2,)", &parts.map(f32::to_be_bytes).concat()),
        npy("<c16", "(2,)", &parts.map(|part| f64::from(part).to_le_bytes()).concat()),
        npy(">c16", "(2,)", &parts.map(|part| f64::from(part).to_be_bytes()).concat()),
    ];
    for file in &files {
        assert_ends(&load(file), 0, "[complex(4, -2), 1/2]");
        assert_ends(&audit("[complex(6, 2) / complex(1, 1), 1/2]", file, &[]), 0, "passed");
        assert_ends(&audit("[4, 1/2]", file, &[]), 1, "4.0 - 2.0i");
    }
    let report = audit("[complex(4, 1/3), 1/2]", &files[0], &["--json"]).json();
    assert_eq!(
        report["worst"],
        json!({"index": [0], "got": "4.0 - 2.0i", "exact": "4", "exact_imaginary": "1/3"})
    );
    assert_eq!(report["correctly_rounded"], "4.0 + 0.33333334i");
    let complex_auc = npy("<c8", "()", &[1_f32, 1.0].map(f32::to_le_bytes).concat());
    assert_ends(&audit("auc([0, 1], [1, 2])", complex_auc, &[]), 1, "1.0 + 1.0i");
}

#[test]
fn complex_text_is_read_as_programs_write_it() {
    let texts = [
        " (1.0e+00+2.0e+00j)  (-5.0e-01-3.0e-01j)\n (0.0e+00+1.0e+00j)  (7.0e+00+0.0e+00j)\n",
        " (1.0+2.0j), (-0.5+-0.3j)\r\n (0.0+1.0j), (7.0+0.0j)\r\n",
        "x,(1+2j),(-0.5-0.3j)\ny,1j,(7+0j)\n",
        "My data\n\nn,a,b\nx,(1+2j),(-0.5-0.3j)\ny,1j,(7+0j)\n",
        "a,b\n(1+2j),(-0.5-0.3j)\n1j,(7+0j)\n",
        ",0,1\n0,(1+2j),(-0.5-0.3j)\n1,1j,(7+0j)\n",
        "\"\",\"V1\",\"V2\"\n\"1\",1+2i,-0.5-0.3i\n\"2\",0+1i,7+0i\n",
        r#"{"value": [["complex(1, 2)", "complex(-1/2, -3/10)"], ["complex(0, 1)", "7"]]}"#,
    ];
    let exact = "[[complex(1, 2), complex(-1/2, -3/10)], [complex(0, 1), 7]]";
    for text in texts {
        assert_ends(&load(text), 0, exact);
        assert_ends(&audit(exact, text, &["--correctly-rounded"]), 0, "passed");
        assert_ends(&audit(&format!("conj({exact})"), text, &[]), 1, "3 of 4");
    }
    assert_ends(&audit("[complex(1, 2), 3]", "(1+2j)\n(nan+infj)\n", &[]), 1, "NaN + (inf)i");
    assert_ends(&load("(1+2j) (1+2j)\n(1+2j) (1+2k)\n"), 2, "line 2");
    assert_ends(&load("0,1\n1j,2j\n3j,4j\n"), 2, "`header`");
    assert_ends(&load("-3+1j,1\n1,-3\n"), 0, "[[complex(-3, 1), 1], [1, -3]]");
    assert_ends(&load("1i,5,7\n2i,6,9\n"), 0, "[[5, 7], [6, 9]]");
}

#[test]
fn any_number_of_axes_is_read_in_either_order() {
    let entry = |i: u8, j: u8, k: u8| f32::from(100 * i + 10 * j + k).to_le_bytes();
    let by_rows: Vec<u8> =
        iproduct!(0..2, 0..3, 0..4).flat_map(|(i, j, k)| entry(i, j, k)).collect();
    let by_columns: Vec<u8> =
        iproduct!(0..4, 0..3, 0..2).flat_map(|(k, j, i)| entry(i, j, k)).collect();
    let mut fortran = npy("<f4", "(2, 3, 4)", &by_columns);
    let flag = fortran.windows(5).position(|word| word == b"False").unwrap();
    fortran[flag..][..5].copy_from_slice(b"True ");

    let exact = |change: &str| {
        format!("[[[100 * i + 10 * j + k {change} for k in 0..4] for j in 0..3] for i in 0..2]")
    };
    for file in [npy("<f4", "(2, 3, 4)", &by_rows), fortran] {
        assert_ends(&eval(&format!("load(\"file\") == {}", exact("")), &file), 0, "true");
        assert_ends(&audit(&exact(""), &file, &[]), 0, "passed");
        let spoilt = exact("+ indicator([i, j, k] == [1, 0, 2])");
        assert_ends(&audit(&spoilt, &file, &[]), 1, "entry [1, 0, 2]; 1 of 24");
        assert_ends(&audit("0..24", &file, &[]), 1, "a 2×3×4 array");
        assert_ends(&audit("[[[1, 2]], [[3], [4]]]", &file, &[]), 2, "item 1 has the shape [2, 1]");
    }
    let with_nan = npy("<f4", "(1, 2, 1)", &[1.0, f32::NAN].map(f32::to_le_bytes).concat());
    assert_ends(&load(with_nan), 2, "entry [0, 1, 0]: NaN");
    assert_ends(&load(npy("|b1", "(1, 1, 2)", &[1, 0])), 0, "[[[1, 0]]]");
}

#[test]
fn saved_floats_describe_themselves_and_are_a_result() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, npy("<i2", "(1, 1, 1)", &257_i16.to_le_bytes())).unwrap();
    let dtype = Some(Precision::BFloat);
    let saved = SavedFloats::load_as(&file, &Default::default(), dtype).unwrap().value;
    assert_eq!((saved.shape(), Some(saved.precision())), (&[1, 1, 1][..], dtype));
    assert!(saved.holds_integers() && !saved.is_complex());
    assert_eq!(compare(&saved, [[[257]]]).verdict(), Verdict::Pass);
    assert_eq!(compare(&saved, [[[300]]]).verdict(), Verdict::Fail);
}
