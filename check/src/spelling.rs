//! A theorem in the notation of claims.

use std::collections::{BTreeMap, HashMap};

use num_traits::{One, Signed};

use super::formula::symbol;
use super::rejection::Checked;
use super::term::{Head, Term, Terms};

/// In a statement longer than this, the parts that recur get names, unless they are short.
const LONG: usize = 10_000;
const SHORT: usize = 40;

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

/// Text, and then perhaps a part, in parentheses if it binds less tightly than this.
type Piece = (String, Option<(Term, Binding)>);

fn layout(terms: &Terms, term: Term) -> (Binding, Vec<Piece>) {
    use Binding::{Comparison, Connective, Power, Product, Sum, Whole};
    let text = |text: &str| vec![(text.to_owned(), None)];
    let joined = |first: &str, gap: &str, parts: &[Term], least| {
        let before = |index| if index == 0 { first } else { gap }.to_owned();
        Vec::from_iter(
            parts.iter().enumerate().map(|(at, &part)| (before(at), Some((part, least)))),
        )
    };
    let (word, parts) = match terms.node(term) {
        (Head::Name(name), _) => return (Whole, text(name)),
        (Head::Number(above, below), _) if below.is_one() => {
            return (if above.is_negative() { Product } else { Whole }, text(&above.to_string()));
        }
        (Head::Number(above, below), _) => return (Product, text(&format!("{above}/{below}"))),
        (Head::Apply(word), parts) => (*word, parts),
        (Head::Defined(word), parts) => (*word, &parts[1..]),
    };
    let gap = &format!(" {} ", symbol(word));
    let chain =
        |own, others| [joined("", "", &parts[..1], own), joined(gap, gap, &parts[1..], others)];
    let call = |open: &str, close| [joined(open, ", ", parts, Sum), text(close)].concat();
    let is_minus_one = |term| *terms.node(term).0 == Head::Number((-1).into(), 1.into());
    match (word, parts) {
        ("and" | "or", []) => (Whole, text(&(word == "and").to_string())),
        ("or", &[premise, then]) if let ("not", &[premise]) = terms.applied(premise) => {
            (Connective, joined("", " implies ", &[premise, then], Comparison))
        }
        ("and" | "or", _) => (Connective, joined("", gap, parts, Comparison)),
        ("not", _) => (Connective, joined("not ", "", parts, Whole)),
        ("if", _) => {
            let branches = joined(" then ", " else ", &parts[1..], Comparison);
            (Connective, [joined("if ", "", &parts[..1], Comparison), branches].concat())
        }
        ("<" | "<=" | "=" | "distinct" | ">=" | ">", _) => {
            (Comparison, joined("", gap, terms.node(parts[0]).1, Sum))
        }
        ("*", &[sign, _]) if is_minus_one(sign) => (Product, joined("-", "", &parts[1..], Power)),
        ("+" | "-", _) => (Sum, chain(Sum, Product).concat()),
        ("*" | "/", _) => (Product, chain(Product, Power).concat()),
        ("^" | "pow", _) => (Power, joined("", "^", parts, Whole)),
        ("root", _) => (Power, [joined("", "^(1/", parts, Whole), text(")")].concat()),
        ("pi", _) => (Whole, text(word)),
        ("logsumexp", _) | ("max" | "min", [_]) => (Whole, call(&format!("{word}(["), "])")),
        _ => (Whole, call(&format!("{word}("), ")")),
    }
}

pub(super) fn theorem(terms: &Terms, names: &[Term], formula: Term) -> Checked<String> {
    let mut layouts = HashMap::new();
    let mut lengths = HashMap::<Term, usize>::new();
    let under = terms.under(&[names, &[formula]].concat())?;
    for &term in &under {
        let bits = terms.as_number(term).map_or(0, |n| n.numer().bits() + n.denom().bits());
        terms.work.products(4, bits, bits)?;
        let (binding, pieces) = layout(terms, term);
        let length = |(text, part): &Piece| text.len() + part.map_or(0, |part| lengths[&part.0]);
        lengths.insert(term, pieces.iter().map(length).sum::<usize>().min(LONG + 1));
        layouts.insert(term, (binding, pieces));
    }
    // Only what is printed counts as a use, and a definition is not.
    let mut uses = BTreeMap::from([(formula, 1)]);
    for term in under.iter().rev() {
        let pieces = if uses.contains_key(term) { &layouts[term].1[..] } else { &[] };
        pieces.iter().flat_map(|piece| piece.1).for_each(|p| *uses.entry(p.0).or_insert(0) += 1);
    }
    uses.retain(|term, uses| lengths[&formula] > LONG && *uses > 1 && lengths[term] > SHORT);
    let shared = Vec::from_iter(uses.into_keys());

    let spell = |root: Term| {
        let mut spelt = String::new();
        let pieces = |term| layouts[&term].1.iter().rev().map(|piece| (&piece.0[..], piece.1));
        let mut pending = Vec::from_iter(pieces(root));
        while let Some((text, part)) = pending.pop() {
            terms.work.spend(1 + text.len(), 200)?;
            spelt += text;
            let Some((part, least)) = part else { continue };
            if let Ok(index) = shared.binary_search(&part) {
                spelt += &format!("_{}", index + 1);
                continue;
            } else if layouts[&part].0 < least {
                spelt.push('(');
                pending.push((")", None));
            }
            pending.extend(pieces(part));
        }
        Ok(spelt)
    };
    let names = names.iter().map(|&name| spell(name)).collect::<Checked<Vec<_>>>()?.join(", ");
    let mut line = if names.is_empty() { names } else { format!("for all real {names}: ") };
    line += &spell(formula)?;
    for (index, &term) in shared.iter().enumerate() {
        line += &format!(
            "{} _{} = {}",
            if index == 0 { " where" } else { "," },
            index + 1,
            spell(term)?
        );
    }
    Ok(line)
}
