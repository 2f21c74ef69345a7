//! A term is positive on a box, because intervals show that on each of its pieces.

use super::interval::{Grid, Interval};
use super::*;

type Ranges = HashMap<Term, Interval>;

/// A name, and the ends of its range.
type Side = (Term, [Number; 2]);

/// Checks a `box`, and returns its names and the formula that it proves.
pub(super) fn lemma<'a>(terms: &mut Terms<'a>, reader: &mut Reader<'a>) -> Checked<Statement> {
    let (work, mut bounds) = (terms.work, Vec::new());
    let mut sides: Vec<Side> = reader.list(|reader| {
        let name = terms.name(reader.token()?)?;
        let ends = [reader.rational(work)?, reader.rational(work)?];
        ensure!(!work.less(&ends[1], &ends[0])?, Malformed: "the ends of a range are out of order");
        let [low, high] = ends.clone().map(|end| terms.number(end));
        bounds.extend([terms.compare(name, ">=", low), terms.compare(name, "<=", high)]);
        Ok((name, ends))
    })?;
    let names = Vec::from_iter(sides.iter().map(|side| side.0));
    let term = terms.term(reader, 0)?;
    terms.check_names(&names, term)?;
    let bits = reader.count()?;
    check_limit(bits, MAX_PRECISION, "fractional bits")?;
    let slopes = names.iter().map(|&name| derivative::of(terms, term, name)).collect();
    Positive { grid: Grid(bits as u64, work), terms, term, slopes }.tree(reader, &mut sides, 0)?;
    let inside = terms.apply("and", &bounds);
    let members = [terms.apply("not", &[inside]), terms.fill("(> $0 0)", &[term])?];
    Ok(Statement { names, whole: BTreeSet::new(), formula: terms.apply("or", &members) })
}

struct Positive<'a> {
    grid: Grid<'a>,
    terms: &'a Terms<'a>,
    term: Term,
    /// The term's derivative in each name, if it has them.
    slopes: Checked<Vec<Term>>,
}

impl Positive<'_> {
    fn tree(&self, reader: &mut Reader, sides: &mut [Side], depth: usize) -> Checked<()> {
        check_limit(depth, MAX_NESTING, "nesting")?;
        let (token, work) = (reader.token()?, self.grid.1);
        if token == "." {
            return self.leaf(sides);
        }
        let at = sides.iter().position(|side| self.terms.spelling(side.0) == token);
        let at = at.ok_or_else(|| unexpected("`.` or a name of the box", token))?;
        let (cut, [low, high]) = (reader.rational(work)?, &sides[at].1);
        ensure!(work.less(low, &cut)? && work.less(&cut, high)?, "a cut is not inside its range");
        for end in [1, 0] {
            let whole = std::mem::replace(&mut sides[at].1[end], cut.clone());
            self.tree(reader, sides, depth + 1)?;
            sides[at].1[end] = whole;
        }
        Ok(())
    }

    fn leaf(&self, sides: &[Side]) -> Checked<()> {
        let (grid, mut leaf, mut centre) = (self.grid, Ranges::new(), Ranges::new());
        for (name, [low, high]) in sides {
            let side = grid.number(low)?.hull(grid.number(high)?);
            centre.insert(*name, Interval::point((&side.0 + &side.1) >> 1));
            leaf.insert(*name, side);
        }
        let mut whole = range(grid, self.terms, self.term, &mut leaf)?;
        if !whole.0.is_positive() {
            whole = range(grid, self.terms, self.term, &mut centre)?;
            for ((name, _), &slope) in sides.iter().zip(&self.slopes.clone()?) {
                let slope = range(grid, self.terms, slope, &mut leaf)?;
                whole = whole.plus(&grid.times(&slope, &leaf[name].minus(&centre[name]))?);
            }
        }
        verify!(whole.0.is_positive(), "intervals do not show the term positive on a leaf")
    }
}

/// The range of a term, given those of its names. It adds those of its subterms.
fn range(grid: Grid, terms: &Terms, root: Term, ranges: &mut Ranges) -> Checked<Interval> {
    let greater = |a: Interval, b: Interval| Interval(a.0.max(b.0), a.1.max(b.1));
    let under = terms.under(root, true)?;
    for term in Vec::from_iter(under.into_iter().filter(|term| !ranges.contains_key(term))) {
        let (head, parts) = terms.node(term);
        let first = || ranges[&parts[0]].clone();
        grid.1.spend(parts.iter().map(|part| ranges[part].bits() as usize).sum(), 1)?;
        let mut rest = parts.iter().skip(1).map(|part| &ranges[part]);
        let range = match *head {
            Head::Apply("+") => rest.fold(first(), |a, b| a.plus(b)),
            Head::Apply("-") => rest.fold(first(), |a, b| a.minus(b)),
            Head::Apply("*") => rest.try_fold(first(), |a, b| grid.times(&a, b))?,
            Head::Apply("/") => rest.try_fold(first(), |a, b| grid.over(&a, b))?,
            Head::Apply("max") => rest.cloned().fold(first(), greater),
            Head::Apply("^") => grid.power(&first(), terms.degree(parts))?,
            Head::Apply("root") => grid.root(&first(), terms.degree(parts))?,
            Head::Apply(function @ ("exp" | "log" | "sin" | "cos" | "atan")) => {
                elementary::enclose(grid, function, &first())?
            }
            Head::Defined(_) => first(),
            Head::Number(..) => grid.number(&terms.as_number(term).unwrap_or_default())?,
            _ => return Err(fault!(Malformed: "a box has no `if`, sum or product")),
        };
        ranges.insert(term, range);
    }
    Ok(ranges[&root].clone())
}
