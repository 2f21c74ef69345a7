//! Files that other programs wrote, and published hierarchies.

use calibrex::io::{Options, load, load_tree};
use calibrex::{Matrix, Rational};

use super::{assert_reads, assert_refused, matrix, options};
use crate::support::{q, shared};

const TENTHS: &str = ".1 .2 .3; .4 .5 .6; .7 .8 .9";

#[test]
#[ignore = "needs the folder of public data"]
fn files_from_numpy_pandas_and_scipy() {
    let read =
        |name: &str, options: &Options| load(shared("data/matrix-files").join(name), options);
    let plain = &Options::default();
    for name in [
        "array.mtx",
        "coordinate.mtx",
        "pandas_default.csv",
        "pandas_named.csv",
        "pandas_semicolon.csv",
    ] {
        assert_reads(read(name, plain), TENTHS);
    }
    assert_reads(read("symmetric.mtx", plain), "2 .1; .1 3");
    assert_refused(read("pandas_noindex.csv", plain), &["`header`"]);
    assert_reads(read("pandas_noindex.csv", &options(|o| o.header = Some(true))), TENTHS);

    let nearest = |i, j| Rational::try_from(matrix(TENTHS).get(i, j).to_f64()).unwrap();
    for name in ["c_f8.npy", "fortran_f8.npy", "bigendian_f8.npy"] {
        assert_eq!(
            *read(name, plain).unwrap().value.matrix(),
            Matrix::from_fn(3, 3, nearest).unwrap()
        );
    }
    for name in ["c_f8.npy", "f4.npy", "savetxt.txt"] {
        assert!(read(name, plain).unwrap().warnings[0].contains("the rank is 3, but 2"), "{name}");
        assert_reads(read(name, &options(|o| o.snap = Some(q("1e-7")))), TENTHS);
    }
}

#[test]
#[ignore = "needs the folder of public data"]
fn published_hierarchies() {
    for (name, leaves) in [
        ("cifar100_edges.tsv", 100),
        ("inaturalist19_isa.txt", 1010),
        ("tiered_imagenet_isa.txt", 608),
    ] {
        let loaded = load_tree(shared("data/hierarchies").join(name), &Options::default()).unwrap();
        assert_eq!((loaded.value.leaf_names().len(), loaded.warnings.len()), (leaves, 0), "{name}");
    }
}
