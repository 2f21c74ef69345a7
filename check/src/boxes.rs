//! A term is positive on a box, because intervals show that on each of its pieces.

use std::collections::HashMap;

use num_rational::BigRational;
use num_traits::Signed;

use super::derivative::derivative;
use super::elementary::enclose;
use super::formula::check_nesting;
use super::interval::{Grid, Interval};
use super::limits::MAX_PRECISION;
use super::notation::Notation;
use super::reader::{self, Reader};
use super::rejection::{Checked, ensure};
use super::term::{Head, Term, Terms};

type Ranges = HashMap<Term, Interval>;

struct Claim<'a> {
    terms: &'a Terms<'a>,
    grid: Grid<'a>,
    names: &'a [Term],
    term: Term,
    /// The term's derivative in each name, if it has them.
    slopes: Option<Vec<Term>>,
    /// The ranges of the subterms without names.
    constants: Ranges,
}

/// Checks a `box`, and returns its names and the formula that it proves.
pub(super) fn lemma<'a>(
    notation: &mut Notation<'a>,
    reader: &mut Reader<'a>,
) -> Checked<(Vec<Term>, Term)> {
    let work = notation.terms.work;
    let sides = reader.list(|reader| {
        Ok((notation.name(reader.token()?)?, [reader.rational(work)?, reader.rational(work)?]))
    })?;
    let (names, mut sides): (Vec<_>, Vec<_>) = sides.into_iter().unzip();
    let term = notation.term(reader, 0)?;
    notation.check_names(&names, term)?;
    let bits = reader.count()?;
    ensure!(bits <= MAX_PRECISION, TooLarge: "the limit on fractional bits is {MAX_PRECISION}");

    let terms = &mut notation.terms;
    let mut bounds = Vec::new();
    for (&name, [low, high]) in names.iter().zip(&sides) {
        ensure!(!work.less(high, low)?, Malformed: "the ends of a range are out of order");
        let [low, high] = [low, high].map(|end| terms.number(end.clone()));
        bounds.extend([terms.compare(name, ">=", low), terms.compare(name, "<=", high)]);
    }
    let slopes = names.iter().map(|&name| derivative(terms, term, name)).collect::<Checked<_>>()?;
    let grid = Grid(bits as u64, work);
    let mut claim = Claim { terms, grid, names: &names, term, slopes, constants: Ranges::new() };
    claim.constants = claim.ranges(&[term], Ranges::new())?;
    claim.tree(reader, &mut sides, 0)?;

    let (inside, zero) = (terms.apply("and", &bounds), terms.integer(0));
    let members = [terms.apply("not", &[inside]), terms.compare(term, ">", zero)];
    Ok((names, terms.apply("or", &members)))
}

impl Claim<'_> {
    fn tree(
        &self,
        reader: &mut Reader,
        sides: &mut [[BigRational; 2]],
        depth: usize,
    ) -> Checked<()> {
        check_nesting(depth)?;
        let (token, work) = (reader.token()?, self.grid.1);
        if token == "." {
            ensure!(self.is_positive(sides)?, "intervals do not show the term positive on a leaf");
            return Ok(());
        }
        let at = self.names.iter().position(|&name| *self.terms.node(name).0 == Head::Name(token));
        let at = at.ok_or_else(|| reader::unexpected("`.` or a name of the box", token))?;
        let cut = reader.rational(work)?;
        let is_inside = work.less(&sides[at][0], &cut)? && work.less(&cut, &sides[at][1])?;
        ensure!(is_inside, "a cut is not strictly inside its range");
        for end in [1, 0] {
            let whole = std::mem::replace(&mut sides[at][end], cut.clone());
            self.tree(reader, sides, depth + 1)?;
            sides[at][end] = whole;
        }
        Ok(())
    }

    fn is_positive(&self, sides: &[[BigRational; 2]]) -> Checked<bool> {
        let (mut leaf, mut centre) = (Ranges::new(), Ranges::new());
        for (&name, [low, high]) in self.names.iter().zip(sides) {
            let side = self.grid.number(low)?.hull(self.grid.number(high)?);
            centre.insert(name, Interval::point((&side.0 + &side.1) >> 1));
            leaf.insert(name, side);
        }
        let leaf = self.ranges(&[self.term], leaf)?;
        let slopes = match (leaf.get(&self.term), &self.slopes) {
            (Some(range), Some(slopes)) if !range.0.is_positive() => slopes,
            (range, _) => return Ok(range.is_some_and(|range| range.0.is_positive())),
        };
        let (leaf, centre) = (self.ranges(slopes, leaf)?, self.ranges(&[self.term], centre)?);
        let Some(mut range) = centre.get(&self.term).cloned() else { return Ok(false) };
        for (name, slope) in self.names.iter().zip(slopes) {
            let Some(slope) = leaf.get(slope) else {
                return Ok(false);
            };
            range = range.plus(&self.grid.times(slope, &leaf[name].plus(&centre[name].negated()))?);
        }
        Ok(range.0.is_positive())
    }

    /// Adds the ranges of the roots and their subterms, where they are seen to be defined.
    fn ranges(&self, roots: &[Term], mut ranges: Ranges) -> Checked<Ranges> {
        for term in self.terms.under(roots)? {
            let known = ranges.get(&term).or(self.constants.get(&term)).cloned();
            let parts = self.terms.node(term).1.iter().map(|part| ranges.get(part));
            let range = match (known, parts.collect::<Option<Vec<_>>>()) {
                (None, Some(parts)) => self.range(term, &parts)?,
                (known, _) => known,
            };
            self.grid.1.spend(1, range.as_ref().map_or(0, Interval::bits))?;
            ranges.extend(range.map(|range| (term, range)));
        }
        Ok(ranges)
    }

    fn range(&self, term: Term, parts: &[&Interval]) -> Checked<Option<Interval>> {
        let (grid, (head, operands)) = (self.grid, self.terms.node(term));
        let word = match *head {
            Head::Apply(word) => word,
            Head::Defined(_) => return Ok(Some(parts[0].clone())),
            _ => return self.terms.as_number(term).map(|value| grid.number(&value)).transpose(),
        };
        let next = |left: Option<Interval>, right: &&Interval| {
            let Some(left) = left else { return Ok(None) };
            grid.1.spend(1, left.bits().max(right.bits()))?;
            match word {
                "+" => Ok(Some(left.plus(right))),
                "-" => Ok(Some(left.plus(&right.negated()))),
                "*" => grid.times(&left, right).map(Some),
                "/" => grid.over(&left, right),
                _ => Ok(Some(Interval(left.0.max(right.0.clone()), left.1.max(right.1.clone())))),
            }
        };
        match word {
            "+" | "-" | "*" | "/" | "max" => {
                parts[1..].iter().try_fold(Some(parts[0].clone()), next)
            }
            "^" => grid.power(parts[0], self.terms.degree(operands)).map(Some),
            "root" if parts[0].0.is_negative() => Ok(None),
            "root" => grid.root(parts[0], self.terms.degree(operands)).map(Some),
            _ => enclose(grid, word, parts[0]),
        }
    }
}
