//! Tests that run over the table of built-in functions, so that a new one cannot be forgotten.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::builtins::{self, Call, Entry, Environment, RecentSettings, Wanted};
use super::eval::{Bindings, Expression};
use super::syntax::Operator;
use super::value::{Number, Scalar, Value};
use crate::number::Relation;
use crate::{Error, Rational, Result};

/// Boundary values by their number of axes: empty, 1×1, zero, negative, infinite, irrational.
const BOUNDARIES: [&str; 3] = [
    "[0, 1, 2, -1, 1/2, 5/2, inf, sqrt(2)]",
    "[[], [0], [1], [5/2], [0, 0], [1, 2], [2, 2], [2, -1], [1/2, 1, 3], [1, inf], [1, sqrt(2)]]",
    "[[[]], transpose([[]]), [[0]], [[1]], [[-1]], [[1, 2]], [[1], [1]], [[0], [3]], [[0, 1], [1, 0]],
      [[1, 1], [1, 1]], [[0, 1, 2], [1, 0, 1], [3, 1, 0]], [[1], [2], [2]], [[1, inf]], [[1, sqrt(2)]],
      [[0, 1], [2]]]",
];

type Arguments = Vec<(&'static str, Value)>;
type Function<'a> = &'a dyn Fn(&Environment, &Arguments) -> Result<Value>;

fn environment(settings: &Arc<RecentSettings>) -> Environment {
    Environment::new(Path::new(""), settings, Wanted::default())
}

fn evaluate(text: &str) -> Value {
    let expression = Expression::parse(text, Vec::new());
    let value =
        expression.and_then(|expression| expression.evaluate(&environment(&Arc::default())));
    value.unwrap_or_else(|error| panic!("{error}"))
}

fn boundaries() -> [Vec<Value>; 3] {
    BOUNDARIES.map(|list| evaluate(list).to().unwrap())
}

/// The arguments with which the example calls its function.
fn example_arguments(entry: &Entry) -> Arguments {
    if entry.is_constant() {
        return Vec::new();
    }
    let example = entry.builtin.example;
    let is_name_part = |c: char| c.is_alphanumeric() || c == '_';
    let opening = format!("{}(", entry.name());
    let starts =
        example.match_indices(&opening).filter(|(at, _)| !example[..*at].ends_with(is_name_part));
    let rest = &example[starts.last().unwrap_or_else(|| panic!("no call in {example}")).0..];
    let mut calls =
        rest.match_indices(')').map(|(end, _)| Expression::parse(&rest[..=end], Vec::new()));
    let call = calls.find_map(Result::ok).unwrap();
    let copy: fn(&Call) -> Result<Bindings> = |call| {
        Ok(call.arguments().iter().map(|(name, value)| (name.to_string(), value.clone())).collect())
    };
    let arguments = call.on_call(&environment(&Arc::default()), |_| Some(copy)).unwrap().unwrap();
    let usage = entry.builtin.usage;
    let in_usage = |name: &str| usage.matches(name).next().unwrap();
    arguments.into_iter().map(|(name, value)| (in_usage(&name), value)).collect()
}

/// The example's arguments with any of them replaced by boundary values, and without its options.
fn variations(entry: &Entry, boundaries: &[Vec<Value>; 3]) -> Vec<Arguments> {
    let mut example = example_arguments(entry);
    for (_, value) in &mut example {
        // A proof about a large matrix would take long, and show no more.
        if value.sides().is_ok_and(|[rows, _]| rows > 4) {
            *value = evaluate("[[0, 2], [1, 1], [3, 0]]");
        }
    }
    let choices = |(name, value): &(&'static str, Value)| {
        let others = value.shape().map_or(&[][..], |shape| &boundaries[shape.len()]);
        let mut choices =
            others.iter().chain([value]).map(|value| Some((*name, value.clone()))).collect_vec();
        choices.extend(entry.builtin.usage.contains(&format!(" {name}?")).then_some(None));
        choices
    };
    let combined = example.iter().map(choices).multi_cartesian_product();
    let mut variations =
        combined.map(|chosen| chosen.into_iter().flatten().collect_vec()).collect_vec();
    for (at, other) in
        (0..example.len()).cartesian_product(boundaries.iter().map(|values| &values[3]))
    {
        variations.push(example.clone());
        variations.last_mut().unwrap()[at].1 = other.clone();
    }
    variations
}

/// The value with its first rational entry replaced by a new variable, whose value joins `point`.
fn with_variable(value: &Value, environment: &Environment, point: &mut Vec<Rational>) -> Value {
    match value {
        Value::Number(Number { exact: Scalar::Rational(number), .. }) => {
            point.push(number.clone());
            let variable = environment.arithmetic.explorer.borrow_mut().declare("x");
            Number::from(variable.unwrap()).into()
        }
        _ if value.length().is_some_and(|length| length > 0) => {
            let mut items: Vec<Value> = value.to().unwrap();
            items[0] = with_variable(&items[0], environment, point);
            items.into()
        }
        _ => value.clone(),
    }
}

/// Whether it has an irrational or infinite entry, which a symbolic form may refuse beside a symbol.
fn holds_non_rational(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.rational().is_none(),
        Value::List(list) => list.items.iter().any(holds_non_rational),
        _ => false,
    }
}

/// Runs the function on symbols, in the case of the proof that holds the point.
fn in_case_of(
    point: &[Rational],
    environment: &Environment,
    run: impl Fn() -> Result<Value>,
) -> Result<Value> {
    loop {
        let result = run();
        let mut explorer = environment.arithmetic.explorer.borrow_mut();
        explorer.place = Default::default();
        let mut regions = std::mem::take(&mut explorer.pending);
        regions.push(explorer.region.clone());
        let at = regions.iter().positions(|region| region.has_rational(point)).exactly_one().ok();
        match at.expect("the cases of a proof cover each point once") {
            last if last + 1 == regions.len() => return result,
            other => explorer.region = regions.swap_remove(other),
        }
    }
}

fn substituted(value: &Value, point: &[Rational], environment: &Environment) -> Value {
    match value {
        Value::Number(number) if number.is_complex() => {
            let parts = number
                .parts()
                .map(|part| substituted(&part.into(), point, environment).to().unwrap());
            Number::of_parts(parts).into()
        }
        Value::Number(Number { exact: Scalar::Symbolic(symbol), .. }) => {
            let value = environment.arithmetic.explorer.borrow().value_at(symbol, point);
            value.expect("it is defined in its case").into()
        }
        Value::List(list) => {
            list.items.iter().map(|item| substituted(item, point, environment)).collect()
        }
        _ => value.clone(),
    }
}

/// A value with atoms may be another formula for the plain one, as exp(log(5) − log(2)) is for 5/2.
fn agree(found: &Value, plain: &Value) -> bool {
    match (found, plain) {
        _ if found.shape() != plain.shape() => false,
        _ if found.to_string() == plain.to_string() => true,
        (Value::Number(found), Value::Number(plain)) => {
            let gap = found.minus(plain).and_then(|gap| gap.squared_modulus()?.exact.real());
            let tiny = Rational::power_of_two(-400).into();
            gap.and_then(|gap| gap.holds(Relation::Less, &tiny)) == Ok(true)
        }
        (Value::List(found), _) => {
            found.items.iter().enumerate().all(|(at, item)| agree(item, &plain.item(at)))
        }
        _ => false,
    }
}

/// Puts a variable into each argument in turn, and then into all that are `promised` to take one.
/// A value on symbols must be the plain value. An error must be the plain error, except where a
/// variable was not promised to work. Returns how many values agreed.
fn compare(
    name: &str,
    function: Function,
    arguments: &Arguments,
    promised: &[&str],
    settings: &Arc<RecentSettings>,
) -> usize {
    let plain = function(&environment(settings), arguments);
    let all_promised =
        arguments.iter().positions(|(name, _)| promised.contains(name)).collect_vec();
    let mut agreements = 0;
    for chosen in (0..arguments.len()).map(|at| vec![at]).chain([all_promised.clone()]).unique() {
        let environment = environment(settings);
        let mut point = Vec::new();
        let mut symbolic = arguments.clone();
        for &at in &chosen {
            symbolic[at].1 = with_variable(&symbolic[at].1, &environment, &mut point);
        }
        if point.is_empty() {
            continue;
        }
        let call = format!(
            "{name}({}) with variables in {chosen:?}",
            arguments.iter().map(|(_, value)| value).join(", ")
        );
        let is_promised = chosen.iter().all(|at| all_promised.contains(at));
        match (in_case_of(&point, &environment, || function(&environment, &symbolic)), &plain) {
            (Ok(found), Ok(plain)) => {
                let found = substituted(&found, &point, &environment);
                assert!(agree(&found, plain), "{call} is {found}, and plainly {plain}");
                agreements += 1;
            }
            // A matrix of symbols may have irrational entries, and one of numbers may not.
            (_, Err(plain))
                if plain
                    .to_string()
                    .contains("expected a rational number, found the number sqrt") => {}
            (Ok(found), Err(plain)) => {
                panic!(
                    "{call} is {}, and plainly: {plain}",
                    substituted(&found, &point, &environment)
                )
            }
            (Err(error), Ok(plain)) => {
                let is_mixed = all_promised.iter().any(|&at| holds_non_rational(&arguments[at].1));
                assert!(!is_promised || is_mixed, "{call} is {plain}, and on symbols: {error}")
            }
            (Err(error), Err(plain)) => {
                // Where several arguments are wrong, either form may name any of them.
                let kind = |error: &Error| match error {
                    Error::Shape(_) | Error::Invalid(_) => None,
                    other => Some(other.clone()),
                };
                assert!(
                    !is_promised || kind(&error) == kind(plain),
                    "{call}: {error}, and plainly: {plain}"
                );
            }
        }
    }
    agreements
}

#[test]
fn each_example_calls_its_function_and_is_true() {
    for entry in builtins::entries() {
        let call = format!("{}{}", entry.name(), if entry.is_constant() { "" } else { "(" });
        assert!(entry.builtin.example.contains(&call), "{}", entry.name());
        assert_eq!(
            evaluate(entry.builtin.example).to_string(),
            "true",
            "{}",
            entry.builtin.example
        );
    }
}

#[test]
fn on_symbols_each_function_has_its_plain_value_or_its_plain_error() {
    let boundaries = boundaries();
    let settings = Arc::default();
    for entry in builtins::entries() {
        let caller = |name: &str, values: Vec<Value>| {
            Ok(Value::from(vec![name.into(), Value::from(values)]))
        };
        let function: Function =
            &|environment, arguments| entry.run(&Call::new(environment, arguments, &caller));
        let promised = entry.builtin.symbolic.map_or(&[][..], |symbolic| symbolic.parameters);
        let mut variations = variations(&entry, &boundaries);
        fastrand::Rng::with_seed(2018).shuffle(&mut variations);
        // Most variations are errors, so those that have a value are picked out.
        let has_value =
            |arguments: &&Arguments| function(&environment(&settings), arguments).is_ok();
        let most = if promised.is_empty() { 40 } else { 300 };
        let with_value = variations.iter().take(30 * most).filter(has_value).take(most);
        let tried = with_value.chain(variations.iter().take(most));
        let agreements: usize = tried
            .map(|arguments| compare(entry.name(), function, arguments, promised, &settings))
            .sum();
        assert!(promised.is_empty() || agreements >= 5, "{}: {agreements}", entry.name());
    }
}

#[test]
fn on_symbols_each_operator_has_its_plain_value() {
    use Operator::{Add, Divide, Multiply, Power, Remainder, Subtract};
    let values = boundaries().concat();
    let settings = Arc::default();
    for operator in [Add, Subtract, Multiply, Divide, Remainder, Power] {
        let function: Function =
            &|environment, sides| environment.arithmetic.apply(&sides[0].1, operator, &sides[1].1);
        let pairs = values.iter().cartesian_product(&values);
        let operands =
            pairs.map(|(left, right)| vec![("left", left.clone()), ("right", right.clone())]);
        let name = format!("{operator:?}");
        let agreements: usize =
            operands.map(|sides| compare(&name, function, &sides, &[], &settings)).sum();
        assert!(agreements > 0 || operator == Remainder, "{name}");
    }
}
