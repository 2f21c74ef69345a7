//! A formula in the notation of claims.

use super::*;

/// In version 2 a longer part gets a name, since abbreviations may repeat it without end.
const LONGEST_PART: usize = 2000;
/// So does a longer term that is repeated, in a statement with more than a few subterms.
const LONGEST_REPEAT: usize = 20;
const FEW_SUBTERMS: usize = 60;

/// How tightly a piece of text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Connective,
    Comparison,
    Sum,
    Product,
    Power,
    Whole,
}
use Binding::{Comparison, Connective, Power, Product, Sum, Whole};

pub(super) fn spell(terms: &Terms, statement: &Statement) -> Checked<String> {
    let &Statement { ref names, ref whole, formula: root } = statement;
    let (mut texts, mut named) = (HashMap::<Term, (Binding, String)>::new(), Vec::new());
    let (subterms, mut uses) = (terms.under(root, false)?, HashMap::<Term, usize>::new());
    for part in subterms.iter().flat_map(|&term| terms.written(term)) {
        *uses.entry(part).or_default() += 1;
    }
    for &term in &subterms {
        let (binding, text) = layout(terms, term, &mut |part, least| {
            let (binding, text) = texts.get_mut(&part).expect("parts come first");
            let repeats = subterms.len() > FEW_SUBTERMS && uses[&part] > 1 && *binding >= Sum;
            if text.len() > if repeats { LONGEST_REPEAT } else { LONGEST_PART } && !terms.is_plain {
                named.push(format!("_{} = {text}", named.len() + 1));
                (*binding, *text) = (Whole, format!("_{}", named.len()));
            }
            terms.work.spend(text.len(), 20)?;
            Ok(if *binding < least { format!("({text})") } else { text.clone() })
        })?;
        texts.insert(term, (binding, text));
    }
    let [integers, reals] = [true, false].map(|is_whole| {
        let names = names.iter().filter(|name| whole.contains(name) == is_whole);
        Vec::from_iter(names.map(|&name| terms.spelling(name))).join(", ")
    });
    let opening = match (integers.is_empty(), reals.is_empty()) {
        (true, true) if !terms.is_plain => String::new(),
        (true, _) => format!("for all real {reals}: "),
        (false, true) => format!("for all integers {integers}: "),
        (false, false) => format!("for all integers {integers} and real {reals}: "),
    };
    let word = if named.is_empty() { "" } else { " where " };
    Ok(format!("{opening}{}{word}{}", texts[&root].1, named.join(", ")))
}

/// Spells a part, in parentheses if it binds less tightly than this.
type Part<'a> = &'a mut dyn FnMut(Term, Binding) -> Checked<String>;

fn layout(terms: &Terms, term: Term, part: Part) -> Checked<(Binding, String)> {
    let (word, parts) = match terms.node(term) {
        (Head::Name(name), _) => return Ok((Whole, name.to_string())),
        (Head::Number(above, below), _) => {
            terms.work.products(4, above.bits() + below.bits(), above.bits() + below.bits())?;
            let text = terms.as_number(term).unwrap_or_default().to_string();
            let binding = if text.contains(['-', '/']) { Product } else { Whole };
            return Ok((if terms.is_plain && text.contains('-') { Sum } else { binding }, text));
        }
        (Head::Apply(word), sides) if RELATIONS.contains(word) => (*word, terms.written(sides[0])),
        (Head::Apply(word) | Head::Defined(word) | Head::Series(word, _), _) => {
            (*word, terms.written(term))
        }
    };
    let parts = &parts[..];
    let mut joined = |parts: &[Term], gap: &str, first, others| {
        let least = |at| if at == 0 { first } else { others };
        let texts = parts.iter().enumerate().map(|(at, &term)| part(term, least(at)));
        Ok(texts.collect::<Checked<Vec<_>>>()?.join(gap))
    };
    let gap = &format!(" {word} ").replace(" = ", " == ").replace("distinct", "!=");
    let is_minus = |term| !terms.is_plain && terms.as_number(term).is_some_and(|n| (-n).is_one());
    Ok(match (word, parts) {
        ("and" | "or", []) => (Connective, (word == "and").to_string()),
        ("or", &[premise, then]) if *terms.node(premise).0 == Head::Apply("not") => {
            let members = [terms.node(premise).1[0], then];
            (Connective, joined(&members, " implies ", Comparison, Comparison)?)
        }
        ("and" | "or", _) => (Connective, joined(parts, gap, Comparison, Comparison)?),
        ("not", _) => (Connective, format!("not {}", joined(parts, "", Whole, Whole)?)),
        ("if", _) => {
            let start = joined(&parts[..2], " then ", Comparison, Comparison)?;
            (Connective, format!("if {start} else {}", part(parts[2], Comparison)?))
        }
        _ if RELATIONS.contains(&word) => (Comparison, joined(parts, gap, Sum, Sum)?),
        ("*", &[sign, rest]) if is_minus(sign) => (Product, format!("-{}", part(rest, Power)?)),
        ("+" | "-", _) => (Sum, joined(parts, gap, Sum, Product)?),
        ("*" | "/", _) => (Product, joined(parts, gap, Product, Power)?),
        ("^" | "pow" | "power", _) => (Power, joined(parts, "^", Whole, Whole)?),
        ("root", _) => (Power, joined(parts, "^(1/", Whole, Whole)? + ")"),
        ("sum" | "product", _) => {
            let names = &terms.node(terms.function(term).1.expect("it is a series")).1[1..];
            ensure!(names[1..] == parts[3..], Malformed: "a printed series renames a parameter");
            let (body, index) = (joined(&parts[..1], "", Sum, Sum)?, terms.spelling(names[0]));
            // Or else the one variable `x[i]` would read as a different one for each i.
            let hides = |&name: &Term| terms.spelling(name).split(['[', ']']).any(|s| s == index);
            terms.work.spend(names.iter().map(|&name| terms.spelling(name).len()).sum(), 20)?;
            ensure!(!names[1..].iter().any(hides), Malformed: "a parameter's name holds the index");
            let range = joined(&parts[1..3], "..=", Sum, Sum)?;
            (Whole, format!("{word}({body} for {index} in {range})"))
        }
        ("pi", _) => (Whole, word.into()),
        ("logsumexp", _) | ("max" | "min", [_]) => {
            (Whole, format!("{word}([{}])", joined(parts, ", ", Sum, Sum)?))
        }
        _ => (Whole, format!("{word}({})", joined(parts, ", ", Sum, Sum)?)),
    })
}
