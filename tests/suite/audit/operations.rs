//! `calibrex audit --op`. The files in `numpy/` are NumPy's and SciPy's results; see `make.py` there.

use std::fs;
use std::path::Path;

use calibrex::audit::{SavedFloats, Verdict};
use calibrex::engine::Operation;
use calibrex::{Control, Engine, Error, Stop};
use itertools::Itertools;
use serde_json::json;

use super::command::{assert_ends, audit, npy};
use crate::support::{Run, calibrex_in};

const OWN: &str = "
    fn hypot(x, y) = sqrt(x^2 + y^2)
    fn centre(x) = x - mean(x)
    fn share(x) = x / sum(x)
    fn shift(x) = x - max(x)
    fn unit(x) = x / sqrt(norm_sq(x))
    fn offset(x, y) = y - mean(x)
    fn square(x) = x * x
    fn cubes(x) = [v^3 for v in x]
    fn gram(A) = transpose(A) * A
    fn outer(x) = [[a * b for b in x] for a in x]
    fn det(x) = 2 * x
    fn fma(a, b, c) = a * b + c
    fn divide(a, b) = a / b
    fn fourth(x) = x[3]
    fn loss_gradient(logits, label) = gradient(cross_entropy, logits, label)
";

/// Runs `calibrex audit --op WORDS…`. A word in brackets stands for a JSON file, one in angle
/// brackets for a text file with `;` between its lines, `2x1:3,4` for a `.npy` file of that shape, and
/// `OWN` for `--with` the functions above.
fn op(words: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: String, bytes: &[u8]| {
        fs::write(folder.path().join(&name), bytes).unwrap();
        name
    };
    let word = |(at, word): (usize, &str)| match word.as_bytes()[0] {
        b'[' => file(format!("{at}.json"), word.as_bytes()),
        b'<' => file(format!("{at}.csv"), word[1..word.len() - 1].replace(';', "\n").as_bytes()),
        b'1'..=b'9' if let Some((shape, entries)) = word.split_once(':') => {
            let bytes = |entry: &str| entry.parse::<f64>().unwrap().to_le_bytes();
            let data = entries.split(',').flat_map(bytes).collect_vec();
            file(
                format!("{at}.npy"),
                &npy("<f8", &format!("({},)", shape.replace('x', ",")), &data),
            )
        }
        _ if word == "OWN" => format!("--with={}", file("own.claim".into(), OWN.as_bytes())),
        _ => word.to_owned(),
    };
    let words = words.split(' ').enumerate().map(word).collect_vec();
    let words = ["audit", "--op"].into_iter().chain(words.iter().map(String::as_str));
    calibrex_in(folder.path(), &words.collect_vec())
}

#[track_caller]
fn ends(words: &str, status: i32, phrase: &str) {
    assert_ends(&op(words), status, phrase);
}

/// The name, the inputs and the results of each audit of NumPy's files.
const NUMPY: &[(&str, &str, &str)] = &[
    ("solve", "A b", "A.solve"),
    ("lstsq", "A b", "A.solve"),
    ("inv", "A", "A.inv"),
    ("det", "A", "A.det"),
    ("eigenvalues", "A", "A.w"),
    ("eigen", "A", "A.w A.V"),
    ("roots", "b", "b.roots"),
    ("dft", "b", "b.fft"),
    ("lu", "T", "T.P T.L T.U"),
    ("qr", "T", "T.Q T.R"),
    ("svd", "T", "T.svd.U T.s T.Vh"),
    ("singular_values", "T", "T.s"),
    ("pinv", "T", "T.pinv"),
    ("matmul", "Z H", "Z.matmul"),
    ("det", "Z", "Z.det"),
    ("cholesky", "H", "H.L"),
    ("eigenvalues", "H", "H.w"),
    ("eigen", "H", "H.w H.V"),
    ("eigh", "H", "H.w H.V"),
    ("softmax", "logits", "logits.softmax"),
    ("erfc", "logits", "logits.erfc"),
    ("variance ddof=1", "logits", "logits.var"),
    ("cross_entropy", "logits labels", "logits.loss"),
    ("cross_entropy --gradient", "logits labels", "logits.gradient"),
    ("loss_gradient OWN", "logits labels", "logits.gradient"),
];

/// Takes about half the digits from every float of a `.npy` file.
fn spoil(file: &mut [u8]) {
    let is_single = String::from_utf8_lossy(&file[..128]).contains("<f4");
    for float in file[128..].chunks_mut(if is_single { 4 } else { 8 }) {
        if is_single {
            let value = f32::from_le_bytes(float[..].try_into().unwrap());
            float.copy_from_slice(&(value * 1.002).to_le_bytes());
        } else {
            let value = f64::from_le_bytes(float[..].try_into().unwrap());
            float.copy_from_slice(&(value * (1.0 + 1e-7)).to_le_bytes());
        }
    }
}

#[test]
fn numpy_passes_with_no_flag_and_fails_when_spoilt() {
    let folder = tempfile::tempdir().unwrap();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/audit/numpy");
    for (name, inputs, results) in NUMPY {
        for is_spoilt in [false, true] {
            let copy = |stem: &str, is_spoilt| {
                let mut file = fs::read(fixtures.join(format!("{stem}.npy"))).unwrap();
                if is_spoilt {
                    spoil(&mut file);
                }
                let path = folder.path().join(stem);
                fs::write(&path, file).unwrap();
                path.display().to_string()
            };
            let inputs = inputs.split(' ').map(|stem| copy(stem, false)).join(" ");
            let results = results.split(' ').map(|stem| copy(stem, is_spoilt)).join(" ");
            let run = op(&format!("{name} {inputs} --got {results}"));
            assert_eq!(run.status, i32::from(is_spoilt), "{name}: {run:?}");
        }
    }
}

/// Wrong results that published crates gave, and the right ones.
#[test]
fn reported_faults_fail_and_their_corrections_pass() {
    let ones = format!("<{}>", ["1"; 3001].join(";"));
    let tiny = "[[3e-170,1e-170],[4e-170,2e-170]]";
    for (call, wrong, right) in [
        ("softplus 95 --f32", "inf", "95"),
        ("variance [0,0,0] ddof=1", "[-5.55e-17]", "0"),
        (&format!("sum {ones} --dtype f16"), "2048", "3000"),
        (
            "divide 3541774862152233910272+1180591620717411303424j \
             590295810358705651712+590295810358705651712j OWN --f32",
            "nan+nanj",
            "4-2j",
        ),
        (
            "cholesky <-3+0j,1+0j;1+0j,-3+0j>",
            "<1.7320508075688772j,0j;-0.5773502691896258j,1.632993161855452j>",
            "<nan,nan;nan,nan>",
        ),
        (
            "fma 4097 4097 9.094947017729282e-13 OWN --f32 --correctly-rounded",
            "16785408",
            "16785410",
        ),
        ("erf 0.5", "0.5204998777636538", "0.5204998778130465"),
        ("log_gamma 1.0000000009313226", "[-5.375740805e-10]", "[-5.375739784311044e-10]"),
        (
            &format!("qr {tiny}"),
            "[[1,0],[0,1]] [[0,1e-170],[0,2e-170]]",
            "[[0.6,-0.8],[0.8,0.6]] [[5e-170,2.2e-170],[0,4e-171]]",
        ),
        ("eigenvalues [[0,0,0],[1,0,0],[0,1,0]]", "[1,0,0]", "[0,0,0]"),
        ("roots [9.7e-16,1,1]", "[-1.0008e15,-1]", "[-1030927835051545.4,-1.0000000000000009]"),
    ] {
        ends(&format!("{call} --got {wrong}"), 1, "failed");
        ends(&format!("{call} --got {right}"), 0, "passed");
    }
}

#[test]
fn results_may_follow_one_flag_or_many() {
    let (a, q, r) = ("[[3,1],[4,2]]", "[[0.6,-0.8],[0.8,0.6]]", "[[5,2.2],[0,0.4]]");
    ends(&format!("qr {a} --got {q} {r}"), 0, "passed");
    ends(&format!("qr --got {q} --got {r} --json {a}"), 0, "passed");
    ends(&format!("qr {a} --got {r} {q}"), 1, "failed");
    ends(&format!("qr {a} --got {q}"), 2, "`--op qr A --got Q R`");
    ends(&format!("solve {a} --got {q}"), 2, "`--op solve A b --got x`");
    ends("softmax [1,2] [1,2] --got [1,2]", 2, "softmax(x)");
    ends("softmax [1,2] --got [1,2] [1,2]", 2, "one result");
}

#[test]
fn bad_requests_are_explained() {
    ends("choleski [[1]] --got [[1]]", 2, "did you mean `cholesky`?");
    ends("sofmax [1] --got [1]", 2, "did you mean `softmax`?");
    ends("hypo 3 4 OWN --got 5", 2, "did you mean `hypot`?");
    ends("qqqqqq 3 --got 5", 2, "a ready audit: solve");
    ends("variance [1,2] dof=1 --got 0.5", 2, "did you mean `ddof`?");
    ends("det [[1]] k=1 --got 1", 2, "no options");
    ends("inverse [1,2] --got [1,2]", 2, "holds no matrix");
    ends("hypot [1,2] [1,2,3] OWN --got [1,2]", 2, "(2,) of x and (3,) of y do not broadcast");
    ends("cross_entropy [[0,0],[0,0]] [1,2] --got [0.6931471805599453,1]", 2, "at the row [1]");
    ends("fourth [1,2] OWN --got 1", 2, "on the vector x: ");
    ends("exp [] --got []", 2, "1.json");
    ends("hypot 1x2:1,2 3:1,2,3 OWN --got 1", 2, "do not broadcast");
    ends("exp 0 --got 1 --axes 0,0", 2, "`axes`");
    ends("exp 0 --got 1 --with missing.claim", 2, "missing.claim");
}

#[test]
fn a_tolerance_replaces_the_judgement_and_lends_no_scale() {
    let hard = "solve [[1,1],[1,1.000001]] [2,2.000001] --got [1.0000000001,0.9999999999]";
    ends(hard, 0, "passed");
    ends(&format!("{hard} --rel 1e-12"), 1, "failed");
    let zero = "solve [[1,0],[0,1]] [1,0] --got [1,1e-17]";
    ends(zero, 0, "passed");
    ends(&format!("{zero} --ulps 4"), 1, "entry [1]");
    ends(&format!("{zero} --normwise 1e-16"), 0, "passed");
    ends(&format!("{zero} --strict"), 2, "give a tolerance too");
    ends("exp 1 --got 2.718", 1, "a bad algorithm");
    ends("exp 1 --got 2.718 --rel 1e-3", 0, "passed");
    ends("sum [1e16,1,-9999999999999998] --got 2 --rel 0.1", 1, "failed");
}

#[test]
fn numbers_are_judged_alone_and_rows_normwise() {
    ends("exp [0,-50] --got [1,2e-22]", 1, "1 passed, 1 failed");
    ends("square [1e10,1] OWN --got [1e20,2]", 1, "each number of x");
    ends("cubes [1e10,1] OWN --got [1e30,2]", 1, "entry by entry");
    ends("cubes [1e10,1] OWN --got [1e30,1]", 0, "entry by entry");
    ends("softmax [0,-50] --got [1,2e-22]", 0, "judged normwise");
    ends("softmax [0,-50] --got [1,2e-22] --strict", 1, "entry [1]");
    ends("softmax [0,-50] --got [1,1.9287498479639178e-22] --strict", 0, "entry by entry");
    ends("hypot 2x1:3,0 [[4,0,-4],[4,0,1]] OWN --got [[5,3,5],[4,0,1]]", 0, "6 passed");
}

#[test]
fn a_function_of_vectors_is_never_applied_to_numbers() {
    for (name, right, on_numbers) in [
        ("centre", "[[0.5,-0.5],[-2,2]]", "[[0,0],[0,0]]"),
        ("shift", "[[0,-1],[-4,0]]", "[[0,0],[0,0]]"),
        ("share", "[[0.5714285714285714,0.42857142857142855],[0,1]]", "[[1,1],[1,1]]"),
        ("unit", "[[0.8,0.6],[0,1]]", "[[1,1],[1,1]]"),
        ("max", "[4,4]", "[[4,3],[0,4]]"),
    ] {
        ends(&format!("{name} [[4,3],[0,4]] OWN --got {right}"), 0, "each row of x");
        ends(&format!("{name} [[4,3],[0,4]] OWN --got {on_numbers}"), 1, "each row of x");
    }
    ends("offset [[1,3],[5,7]] [[0,0],[0,0]] OWN --got [[-2,-2],[-6,-6]]", 0, "each row of y");
    ends("max [1,5] 3 --got [3,5]", 0, "each number");
}

#[test]
fn own_functions_may_take_and_give_matrices() {
    ends("gram [[1,2],[3,4],[5,6]] OWN --got [[35,44],[44,56]]", 0, "the matrix A");
    ends("gram [[1,2],[3,4],[5,6]] OWN --got [[35,44],[44,57]]", 1, "the matrix A");
    ends("outer [[1,2],[3,4]] OWN --got 2x2x2:1,2,2,4,9,12,12,16", 0, "2 passed");
    let product = "square [[1,2],[3,4]] OWN --got [[7,10],[15,22]]";
    ends(product, 1, "each number of x");
    ends(&format!("{product} --axes 2"), 0, "the matrix x");
    ends("det [[1,2],[3,4]] OWN --got [[2,4],[6,8]]", 0, "4 passed");
}

#[test]
fn a_wrong_shape_fails() {
    ends("exp [0,0,0] --got [1,1]", 1, "the shape (2,), where (3,) is due");
    ends("mean [[1,3],[5,7]] --got 4", 1, "where (2,) is due");
    ends("sum [[1,2,3],[4,5,6]] --got [5,7,9]", 1, "where (2,) is due");
    ends("centre [1,3] OWN --got [-1,1,0]", 1, "where (2,) is due");
    ends("det 2x2x2:1,0,0,1,2,0,0,2 --got [1,4,9]", 1, "where (2,) is due");
    ends("solve [[2,0],[0,2]] [2,2] --got [1,1,1]", 1, "length 3");
}

#[test]
fn a_line_of_text_is_a_vector_unless_a_matrix_is_due() {
    ends("solve <2,1;1,3> <1;1> --got <0.4,0.2>", 0, "the vector b");
    ends("solve <2> <1> --got <0.5>", 0, "passed");
    ends("lstsq <1;1> <1;2> --got <1.5>", 0, "passed");
    ends("matmul <1;2> <3,4> --got <3,4;6,8>", 0, "passed");
    ends("matmul <1,2> <3;4> --got <11>", 0, "passed");
    ends("softmax <5;5> --got <0.5;0.5>", 0, "the vector x");
    ends("sqrt <0;0.25;4> --got <0;0.5;2>", 0, "3 passed");
    ends("sqrt <0;0.25;4> --got <0.5;2>", 2, "`header`");
    ends("sqrt <0;0.25;4> --got <0.5;2> --header", 1, "failed");
}

#[test]
fn nan_is_due_where_no_value_exists() {
    ends("log <-1,1> --got <nan,0>", 0, "2 passed");
    ends("log <-1,1> --got <0,0>", 1, "no value exists");
    ends("log <-1,1> --got <nan,nan>", 1, "1 failed");
    ends("correlation [1,1,1] [1,2,3] --got nan", 0, "no value exists");
    ends("correlation [1,1,1] [1,2,3] --got 0", 1, "no value exists");
    ends("logsumexp <-inf,0> --got 0", 0, "passed");
    ends("auc [1,1] [0.2,0.3] --got nan", 0, "passed");
    ends("auc [1,1] [0.2,0.3] --got 0.5", 1, "NaN is due");
}

#[test]
fn metrics_and_ranks_have_their_own_audits() {
    let tied = "auc [0,1,1] [0.5,0.9,0.5]";
    ends(&format!("{tied} --got 0.75"), 0, "passed");
    ends(&format!("{tied} --got 1"), 1, "ties=\"last\"");
    ends(&format!("{tied} ties=last --got 1"), 0, "passed");
    ends("precision_at [1,0,1] [[3,2,1],[3,1,2]] 2 --got [0.5,1]", 0, "2 passed");
    ends("rank [[1,0],[0,1e-20]] --got 1", 0, "passed");
    ends("rank [[1,0],[0,1e-9]] --got 1", 1, "failed");
    ends("rank [[1,0],[0,1e-9]] 1e-6 --got 1", 0, "passed");
    ends("rank [[1,0],[0,1]] --got 1.5", 1, "failed");
    ends("cond [[4,0],[0,1]] --got 4", 0, "passed");
}

#[test]
fn json_counts_the_cases_and_gives_the_worst() {
    let json =
        op("softmax [[1,1],[2,2],[3,3]] --got [[0.5,0.51],[0.5,0.5],[0.5,0.75]] --json").json();
    assert_eq!(json["verdict"], "failed");
    assert_eq!(json["cases"], json!({"passed": 1, "failed": 2, "undecided": 0}));
    assert_eq!(json["worst_case"], json!({"index": [2], "inputs": {"x": "[3.0, 3.0]"}}));
    assert_eq!(json["worst"], json!({"index": [2, 1], "got": "0.75", "exact": "1/2"}));
    assert!(json["tolerance"].is_null() && json["precision"] == "f64");
}

#[test]
fn arrays_in_memory_give_the_first_of_the_worst_and_can_be_stopped() {
    let x = (0..1200).map(|at| f32::from(at as u8)).collect_vec();
    let mut got = x.iter().map(|x| x.sqrt()).collect_vec();
    for at in [1199, 407, 800] {
        got[at] = f32::NAN;
    }
    let [x, got] = [x, got].map(|x| [SavedFloats::of(x).unwrap().reshaped(&[3, 400]).unwrap()]);
    let audit = |engine: Engine| engine.audit_operation(&Operation::new("sqrt"), &x, &got);
    let summary = audit(Engine::new()).unwrap().value;
    assert_eq!(
        (summary.verdict, summary.cases.passed, summary.cases.failed),
        (Verdict::Fail, 1197, 3)
    );
    assert_eq!(summary.worst_case.unwrap().index, [1, 7]);

    let control = Control::new();
    let switch = control.clone();
    let stopped =
        audit(Engine::new().with_control(control.with_progress(move |_, _| switch.cancel())));
    assert_eq!(stopped.unwrap_err().cause(), &Error::Stopped(Stop::Cancelled));

    let empty = [SavedFloats::of(Vec::<f64>::new()).unwrap()];
    assert!(Engine::new().audit_operation(&Operation::new("sqrt"), &empty, &empty).is_err());
    assert!(x[0].clone().reshaped(&[7]).is_err());
}

#[test]
fn a_failure_at_the_default_tolerance_points_to_op() {
    let solve = "solve([[2, 1], [1, 3]], [1, 1])";
    assert_ends(&audit(solve, "0.400000000000001 0.2", &[]), 1, "--op solve");
    assert_ends(&audit("variance([1, 2])", "0.26", &[]), 1, "--op variance");
    assert!(!audit(solve, "0.41 0.2", &["--rel", "1e-9"]).out.contains("--op"));
    assert!(!audit(solve, "0.4 0.2", &[]).out.contains("--op"));
    assert!(!audit("factorial(3)", "7", &[]).out.contains("--op"));
}

#[test]
fn an_expression_may_still_follow_the_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("got"), "-0.5").unwrap();
    let run = |words: &str| calibrex_in(folder.path(), &words.split(' ').collect_vec());
    for words in ["audit --got got -1/2", "audit -1/2 --got got", "audit --got got 0-1/2 --ulps 0"]
    {
        assert_ends(&run(words), 0, "passed");
    }
    assert_ends(&run("audit -1/2 --got got got"), 2, "one --got FILE");
    assert_ends(&run("audit --got got"), 2, "one EXPR");
    assert_ends(&run("audit 1 2 --got got"), 2, "--op");
}

#[test]
fn a_permutation_of_one_row_is_a_matrix_or_a_list() {
    for (p, status) in [("1x1:1", 0), ("1:0", 0), ("1x1:0", 1)] {
        assert_eq!(op(&format!("lu 1x2:3,4 --got {p} 1x1:1 1x2:3,4")).status, status, "{p}");
    }
}
