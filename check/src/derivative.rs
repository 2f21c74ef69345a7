//! Derivatives. Where a term is defined around a point, and its derivative is defined at the point,
//! that is the term's slope there.

use super::*;

/// `$0` is the term, `$1` its first part, `$2` that part's slope, `$3` and `$4` its second part and
/// that one's slope. For a power, `$4` is the exponent less 1.
fn rule(word: &str) -> Checked<&'static str> {
    Ok(match word {
        "+" => "(+ $2 $4)",
        "-" => "(- $2 $4)",
        "*" => "(+ (* $2 $3) (* $1 $4))",
        "/" => "(/ (- $2 (* $0 $4)) $3)",
        "^" => "(* $2 $3 (^ $1 $4))",
        "root" => "(/ (* $2 $0) $3 $1)",
        "exp" => "(* $2 $0)",
        "log" => "(/ $2 $1)",
        "sin" => "(* $2 (cos $1))",
        "cos" => "(* $2 -1 (sin $1))",
        "atan" => "(/ $2 (+ 1 (^ $1 2)))",
        _ => return Err(fault!(Unjustified: "`{word}` has no derivative")),
    })
}

pub(super) fn of(terms: &mut Terms, root: Term, name: Term) -> Checked<Term> {
    let zero = terms.fill("0", &[])?;
    let mut slopes = HashMap::from([(name, terms.fill("1", &[])?)]);
    for term in terms.under(root, true)? {
        let (word, parts) = terms.applied(term);
        if !parts.iter().any(|part| slopes.contains_key(part)) {
            continue;
        }
        let of = |part| slopes.get(&part).copied().unwrap_or(zero);
        let (mut left, mut slope) = (parts[0], of(parts[0]));
        if word == "^" {
            let less = terms.number(BigInt::from(terms.degree(&parts).max(1) - 1).into());
            slope = terms.fill(rule(word)?, &[term, left, slope, parts[1], less])?;
        } else if parts.len() == 1 && word != "+" {
            slope = terms.fill(rule(word)?, &[term, left, slope])?;
        } else {
            for &right in &parts[1..] {
                let joined = terms.apply(word, &[left, right]);
                slope = terms.fill(rule(word)?, &[joined, left, slope, right, of(right)])?;
                left = joined;
            }
        }
        slopes.insert(term, slope);
    }
    Ok(slopes.get(&root).copied().unwrap_or(zero))
}
