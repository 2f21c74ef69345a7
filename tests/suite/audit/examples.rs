//! The examples, each of which returns an error unless what it shows is so.

#[path = "../../../examples/audit_metric.rs"]
mod audit_metric;
#[path = "../../../examples/averaged_sgd.rs"]
mod averaged_sgd;

#[test]
fn the_metric_example_finds_its_fault_and_passes_its_mend() {
    audit_metric::main().unwrap();
}

#[test]
fn the_sgd_example_has_right_gradients_and_obeys_eq_9() {
    averaged_sgd::main().unwrap();
}
