//! Derivatives, by the rules of calculus. Wherever a term is defined around a point and its
//! derivative is defined at it, that is the term's slope there.

use std::collections::HashMap;

use super::rejection::Checked;
use super::term::{Head, Term, Terms};

/// There is none if the name stands under a `max`.
pub(super) fn derivative(terms: &mut Terms, root: Term, name: Term) -> Checked<Option<Term>> {
    let zero = terms.integer(0);
    let mut slopes = HashMap::from([(name, terms.integer(1))]);
    for term in terms.under(&[root])? {
        let (head, parts) = terms.node(term);
        terms.pay(4 * parts.len())?;
        if parts.iter().any(|part| slopes.contains_key(part)) {
            let of_parts = Vec::from_iter(parts.iter().map(|p| *slopes.get(p).unwrap_or(&zero)));
            match *head {
                Head::Apply("max") => return Ok(None),
                Head::Apply(_) => slopes.insert(term, chain_rule(terms, term, &of_parts)),
                _ => slopes.insert(term, of_parts[0]),
            };
        }
    }
    Ok(Some(*slopes.get(&root).unwrap_or(&zero)))
}

fn chain_rule(terms: &mut Terms, term: Term, slopes: &[Term]) -> Term {
    let (word, parts) = terms.applied(term);
    let parts = parts.to_vec();
    let (mut inner, mut slope) = (parts[0], slopes[0]);
    let [minus_one, one, two] = [-1, 1, 2].map(|value| terms.integer(value));
    let (operator, operands) = match word {
        "+" | "-" => (word, slopes.to_vec()),
        "*" | "/" => {
            for (&next, &next_slope) in parts.iter().zip(slopes).skip(1) {
                let joined = terms.apply(word, &[inner, next]);
                slope = if word == "*" {
                    let sum = [[slope, next], [inner, next_slope]].map(|p| terms.apply("*", &p));
                    terms.apply("+", &sum)
                } else {
                    let loss = terms.apply("*", &[joined, next_slope]);
                    let above = terms.apply("-", &[slope, loss]);
                    terms.apply("/", &[above, next])
                };
                inner = joined;
            }
            return slope;
        }
        "^" => {
            let lower = terms.integer(terms.degree(&parts).saturating_sub(1));
            ("*", vec![slope, parts[1], terms.apply("^", &[inner, lower])])
        }
        "exp" => ("*", vec![slope, term]),
        "log" => ("/", vec![slope, inner]),
        "root" => ("/", vec![terms.apply("*", &[slope, term]), parts[1], inner]),
        "sin" => ("*", vec![slope, terms.apply("cos", &parts)]),
        "cos" => ("*", vec![slope, minus_one, terms.apply("sin", &parts)]),
        "atan" => {
            let square = terms.apply("^", &[inner, two]);
            ("/", vec![slope, terms.apply("+", &[one, square])])
        }
        _ => unreachable!("`{word}` is in no term"),
    };
    terms.apply(operator, &operands)
}
