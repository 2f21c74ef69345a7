//! The examples, each of which returns an error unless what it shows is so.

#[path = "../../../examples/audit_metric.rs"]
mod audit_metric;

#[test]
fn the_metric_example_finds_its_fault_and_passes_its_mend() {
    audit_metric::main().unwrap();
}
