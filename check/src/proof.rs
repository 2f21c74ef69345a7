//! Statements about all real numbers. The ways in which one could fail are written as sign
//! conditions under and and or, and the proof shows that those are contradictory.

use super::*;

/// The words that start a proof, and then the word that follows the whole of it.
type Words = &'static [&'static str];
pub(super) const VERSION_1: Words = &["cases", "signs", "sum", "line", "end"];
pub(super) const VERSION_2: Words = &["cases", "signs", "halves", "sum", "line", "qed"];

enum Node {
    /// The signs are those of `>`, `>=` or `=`.
    Fact(Polynomial, Signs),
    All(Vec<usize>),
    Any(Vec<usize>),
}

/// What is assumed in one case, by number.
type Held<'a> = BTreeMap<usize, &'a Node>;
type Next<'a> = (usize, &'a Node);

struct Conditions<'a> {
    names: Vec<&'a str>,
    nodes: Vec<Node>,
    words: Words,
    work: &'a Work<'a>,
}

pub(super) fn forall<'a>(reader: &mut Reader<'a>, work: &'a Work, words: Words) -> Checked<String> {
    let mut terms = Terms::new(true, work);
    let statement = terms.statement(reader)?;
    let printed = spelling::spell(&terms, &statement)?;
    let names = statement.names.iter().map(|&name| terms.spelling(name)).collect();
    let mut conditions = Conditions { names, nodes: Vec::new(), words, work };
    let root = conditions.differs(reader, (&terms, statement.formula), true)?;
    conditions.refute(reader, &Held::new(), (root, &conditions.nodes[root]), 0)?;
    // The `end` after a proof of version 1 is that of the certificate.
    if words == VERSION_2 {
        reader.expect("qed")?;
    }
    Ok(printed)
}

/// A term or a formula without abbreviations, which is thus only as deep as it was written.
type Tree<'a> = (&'a Terms<'a>, Term);

impl<'a> Conditions<'a> {
    fn value(&self, (terms, term): Tree, divisors: &Divisors) -> Checked<Fraction> {
        let of = |part| self.value((terms, part), divisors);
        match terms.node(term) {
            (Head::Apply("^"), parts) => divisors.power(&of(parts[0])?, terms.degree(parts)),
            (Head::Apply(word), parts) => {
                let next = |left, &right| divisors.apply(left, word, of(right)?);
                parts[1..].iter().try_fold(of(parts[0])?, next)
            }
            (Head::Name(name), _) => {
                let place = self.names.iter().position(|listed| listed == name);
                let place = place.ok_or_else(|| unexpected("a listed name", name))?;
                Ok(Fraction::unknown(place as u32))
            }
            _ => Ok(Fraction::constant(terms.as_number(term).unwrap_or_default())),
        }
    }

    /// Reads an expression of the evidence, and keeps nothing of it but its value.
    fn fraction(&self, reader: &mut Reader<'a>, divisors: &[Polynomial]) -> Checked<Fraction> {
        let mut terms = Terms::new(true, self.work);
        let term = terms.term(reader, 0)?;
        self.value((&terms, term), &Divisors(divisors, self.work))
    }

    fn polynomial(&self, reader: &mut Reader<'a>) -> Checked<Polynomial> {
        Ok(self.fraction(reader, &[])?.numerator)
    }

    /// Adds a node that holds wherever the formula is undefined or has the other truth value.
    fn differs(&mut self, reader: &mut Reader<'a>, formula: Tree, truth: bool) -> Checked<usize> {
        let (terms, first) = (formula.0, self.nodes.len());
        let (word, parts) = terms.applied(formula.1);
        let mut of = |&part: &Term, truth| self.differs(reader, (terms, part), truth);
        let members: Vec<_> = match word {
            "not" => return of(&parts[0], !truth),
            "and" | "or" => parts.iter().map(|part| of(part, truth)).collect::<Checked<_>>()?,
            _ => {
                let failing = signs::of(word) ^ if truth { ANY } else { 0 };
                self.compare(reader, (terms, parts[0]), failing)?;
                (first..self.nodes.len()).collect()
            }
        };
        let one_suffices = word != if truth { "or" } else { "and" };
        if members.len() != 1 {
            self.nodes.push(if one_suffices { Node::Any(members) } else { Node::All(members) });
        }
        Ok(self.nodes.len() - 1)
    }

    /// Where no listed divisor is zero, the gap left − right = p/s² is defined and has the sign of p.
    fn compare(&mut self, reader: &mut Reader<'a>, gap: Tree, failing: Signs) -> Checked<()> {
        reader.expect("form")?;
        let listed = reader.list(|reader| self.polynomial(reader))?;
        check_limit(listed.len(), MAX_DIVISORS, "divisors")?;
        ensure!(listed.iter().all(|divisor| divisor.degree() > 0), "a listed divisor is constant");
        let divisors = &Divisors(&listed, self.work);
        let (p, s) = (self.polynomial(reader)?, self.fraction(reader, &listed)?);
        let form = Fraction { numerator: p.clone(), below: vec![] };
        let form = divisors.apply(divisors.apply(form, "/", s.clone())?, "/", s)?;
        let error = divisors.apply(self.value(gap, divisors)?, "-", form)?;
        ensure!(error.numerator.is_zero(), "the form is not the difference of the two sides");

        let sign = POSITIVE | failing & ZERO;
        self.nodes.extend(listed.into_iter().map(|divisor| Node::Fact(divisor, ZERO)));
        self.nodes.extend((failing & POSITIVE != 0).then(|| Node::Fact(p.clone(), sign)));
        self.nodes.extend((failing & NEGATIVE != 0).then(|| Node::Fact(p.negated(), sign)));
        self.nodes.extend((failing == ZERO).then_some(Node::Fact(p, ZERO)));
        Ok(())
    }

    /// Reads a proof that what is held, and one more node, cannot all be true.
    fn refute(&self, reader: &mut Reader<'a>, held: &Held, new: Next, depth: usize) -> Checked<()> {
        check_limit(depth, MAX_NESTING, "nesting")?;
        let (mut held, mut pending) = (held.clone(), vec![new]);
        while let Some((id, node)) = pending.pop() {
            held.insert(id, node);
            if let Node::All(members) = node {
                pending.extend(members.iter().map(|&member| (member, &self.nodes[member])));
            }
        }
        self.work.spend(held.len(), 100)?;
        let refute = |reader: &mut _, new: Next| self.refute(reader, &held, new, depth + 1);
        match reader.one_of(&self.words[..self.words.len() - 1])? {
            "cases" => {
                let Node::Any(members) = assumed(reader, &held)? else {
                    return Err(fault!(Unjustified: "only a disjunction has cases"));
                };
                members.iter().try_for_each(|&id| refute(reader, (id, &self.nodes[id])))
            }
            rule @ ("signs" | "halves") => {
                let (id, p) = (reader.count()?, self.polynomial(reader)?);
                refute(reader, (id, &Node::Fact(p.clone(), POSITIVE)))?;
                if rule == "halves" {
                    return refute(reader, (id, &Node::Fact(p.negated(), POSITIVE | ZERO)));
                }
                refute(reader, (id, &Node::Fact(p.clone(), ZERO)))?;
                refute(reader, (id, &Node::Fact(p.negated(), POSITIVE)))
            }
            "sum" => self.sum(reader, &held),
            _ => self.line(reader, &held),
        }
    }

    /// Terms that add up to zero, although none is negative and one is positive.
    fn sum(&self, reader: &mut Reader<'a>, held: &Held) -> Checked<()> {
        let work = self.work;
        let fact = |reader: &mut Reader| match assumed(reader, held)? {
            Node::Fact(polynomial, sign) => Ok((polynomial, *sign)),
            _ => Err(fault!(Unjustified: "only a sign condition can be multiplied")),
        };
        let (mut sum, mut has_positive) = (Polynomial::default(), false);
        loop {
            if reader.accept("multiple") {
                let (factor, (polynomial, sign)) = (self.polynomial(reader)?, fact(reader)?);
                ensure!(sign == ZERO, "only an equation may be multiplied by anything");
                sum.add_product(&factor, polynomial, work)?;
            } else if reader.accept("product") {
                let (weight, root) = (reader.rational(work)?, self.polynomial(reader)?);
                ensure!(weight.is_positive(), "a weight is not positive");
                let facts = reader.list(fact)?;
                let mut product = root.times(&root, work)?;
                for (polynomial, _) in &facts {
                    product = product.times(polynomial, work)?;
                }
                sum.add_product(&Polynomial::constant(weight), &product, work)?;
                has_positive |= root.as_unit().is_some() && facts.iter().all(|f| f.1 == POSITIVE);
            } else {
                // A misspelt term must not be taken for the end of the sum.
                reader.expect_next(&[&["product", "multiple"], self.words].concat())?;
                ensure!(has_positive, "no term is known to be positive");
                ensure!(sum.is_zero(), "the terms do not add up to zero");
                return Ok(());
            }
        }
    }

    /// Nodes in one variable that hold together at no root, and nowhere between.
    fn line(&self, reader: &mut Reader, held: &Held) -> Checked<()> {
        let nodes = reader.list(|reader| assumed(reader, held))?;
        let points = reader.list(|reader| reader.rational(self.work))?;
        let all_hold = |sign_of: &mut dyn FnMut(_) -> _| {
            nodes.iter().try_fold(true, |all, node| Ok(all & self.holds(node, sign_of)?))
        };
        let mut polynomials = Vec::new();
        all_hold(&mut |polynomial| {
            polynomials.push(polynomial);
            self.work.spend(1, 10_000).map(|()| ANY)
        })?;
        sturm::cells(&polynomials, &points, self.work)?.into_iter().try_for_each(|signs| {
            let mut signs = signs.into_iter();
            let is_open = all_hold(&mut |_| Ok(signs.next().expect("as listed above")))?;
            verify!(!is_open, "the conditions hold together somewhere on the line")
        })
    }

    /// Asks for the sign of every polynomial under the node, always in the same order.
    fn holds<'n>(&'n self, node: &'n Node, sign_of: SignOf<'_, 'n>) -> Checked<bool> {
        self.work.spend(1, 10)?;
        let mut count = |members: &[usize]| -> Checked<usize> {
            members.iter().map(|&id| self.holds(&self.nodes[id], sign_of).map(usize::from)).sum()
        };
        Ok(match node {
            Node::Fact(polynomial, signs) => sign_of(polynomial)? & signs != 0,
            Node::All(members) => count(members)? == members.len(),
            Node::Any(members) => count(members)? > 0,
        })
    }
}

type SignOf<'f, 'n> = &'f mut dyn FnMut(&'n Polynomial) -> Checked<Signs>;

fn assumed<'a>(reader: &mut Reader, held: &Held<'a>) -> Checked<&'a Node> {
    let id = reader.count()?;
    held.get(&id).copied().ok_or_else(|| fault!(Unjustified: "node {id} is not assumed here"))
}
