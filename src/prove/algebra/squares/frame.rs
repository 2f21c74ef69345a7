//! From facts to a homogeneous system.
//!
//! A new variable h, which stands for 1, makes each fact homogeneous. An equation such as
//! a + b + c = 3 is solved for h, which keeps its symmetry. Linear facts become the variables where
//! they can: the sides of a triangle give way to b + c − a and its like.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::super::problem::{Fact, Sign};
use super::symmetry::{profile, rename_all};
use super::system::{Premise, System};
use crate::optimize::{Constraints, Domain, LinearProgram, Outcome, Relation};
use crate::poly::{Monomial, Polynomial, Work};
use crate::{Matrix, Rational, control};

const VARIABLES: usize = 24;
const FACTS: usize = 64;
/// Variables whose sizes differ by fewer bits than this are left as they are.
const IMBALANCE_BITS: i64 = 4;

/// What a premise stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// The variable h, or what it was solved for.
    One,
    /// A form in a cone's variables that is positive unless they are all zero.
    Size,
    Fact(usize),
}

/// A premise is `scale` times its source, up to a multiple of the equation that was solved for h.
#[derive(Clone)]
pub(super) struct Origin {
    pub(super) source: Source,
    pub(super) scale: Rational,
}

pub(super) struct Frame<'a> {
    pub(super) system: System,
    /// Each variable of the system, in the variables of the facts.
    pub(super) meanings: Vec<Polynomial>,
    pub(super) facts: &'a [Fact],
    /// One for each premise.
    pub(super) origins: Vec<Origin>,
    /// The equation that was solved for h.
    pub(super) equation: Option<&'a Fact>,
}

impl<'a> Frame<'a> {
    pub(super) fn new(facts: &'a [Fact], work: &Work) -> Option<Self> {
        let old = BTreeSet::from_iter(facts.iter().flat_map(|fact| fact.polynomial.variables()));
        if old.len() > VARIABLES || facts.len() > FACTS {
            return None;
        }
        let mut frame = Self {
            system: System { variables: 1 + old.len(), ..System::default() },
            meanings: vec![Polynomial::one()],
            facts,
            origins: Vec::new(),
            equation: None,
        };
        frame.meanings.extend(old.iter().map(|&variable| Polynomial::variable(variable)));
        frame.push(Polynomial::variable(0), Sign::Positive, Source::One);
        let mut names = vec![0; old.last()? + 1];
        old.iter().zip(1..).for_each(|(&variable, name)| names[variable] = name);
        for fact in facts.iter().filter(|fact| fact.polynomial.degree() > 0) {
            let (degree, renamed) =
                (fact.polynomial.degree(), rename_all(&fact.polynomial, &names));
            let terms = renamed.terms();
            let terms = terms.map(|(m, it)| (m.with_exponent(0, degree - m.degree()), it.clone()));
            frame.push(terms.collect(), fact.sign, Source::Fact(fact.id));
        }
        frame.solve_for_unit(work)?;
        frame.mark_implied(work)?;
        frame.choose_axes(work)?;
        frame.balance(work)?;
        frame.drop_unused();
        frame.add_sizes(work)?;
        frame.normalise();
        Some(frame)
    }

    fn push(&mut self, polynomial: Polynomial, sign: Sign, source: Source) {
        self.system.premises.push(Premise { polynomial, sign, is_implied: false });
        self.origins.push(Origin { source, scale: Rational::ONE });
    }

    fn retain(&mut self, keep: impl Fn(usize, &Premise) -> bool) {
        let both = self.system.premises.drain(..).zip(self.origins.drain(..)).enumerate();
        let kept = both.filter(|(index, (premise, _))| keep(*index, premise));
        (self.system.premises, self.origins) = kept.map(|(_, both)| both).unzip();
    }

    /// Replaces a variable so that a linear form in which it occurs becomes `value`.
    fn change(
        &mut self,
        variable: usize,
        form: &Polynomial,
        value: Polynomial,
        work: &Work,
    ) -> Option<()> {
        let slope = form.coefficient(&Monomial::power(variable, 1));
        let old = (value - form.coefficient_in(variable, 0)).scale(&(Rational::ONE / slope));
        for premise in &mut self.system.premises {
            premise.polynomial = premise.polynomial.substitute(variable, &old, work)?;
        }
        Some(())
    }

    fn fact_of(&self, index: usize) -> Option<&'a Fact> {
        self.facts.iter().find(|fact| Source::Fact(fact.id) == self.origins[index].source)
    }

    fn solve_for_unit(&mut self, work: &Work) -> Option<()> {
        let is_fit = |premise: &Premise| {
            let form = &premise.polynomial;
            premise.sign == Sign::Zero && form.degree() == 1 && form.degree_in(0) == 1
        };
        let Some(&index) = self.system.places(is_fit).first() else { return Some(()) };
        self.equation = self.fact_of(index);
        let form = self.system.premises[index].polynomial.clone();
        self.change(0, &form, Polynomial::default(), work)?;
        // A fact that is now 0 > 0 is left to simpler methods.
        self.retain(|_, premise| !premise.polynomial.is_zero());
        let (unit, others) = self.system.premises.split_first_mut()?;
        for premise in others {
            while premise.polynomial.degree() > 1
                && let Some(rest) = premise.polynomial.over(&unit.polynomial, work)
            {
                premise.polynomial = rest;
            }
        }
        Some(())
    }

    /// Marks the linear inequalities that are sums of others, and drops those that are not strict.
    fn mark_implied(&mut self, work: &Work) -> Option<()> {
        let linear = self.system.places(|premise| premise.polynomial.degree() == 1);
        let is_strict = |&index: &usize| self.system.premises[index].sign == Sign::Positive;
        for index in linear.iter().copied().sorted_by_key(is_strict) {
            let premises = &self.system.premises;
            if premises[index].sign == Sign::Zero {
                continue;
            }
            let others = linear.iter().filter(|&&other| other != index).map(|&it| &premises[it]);
            let others = others.filter(|other| !other.is_implied).collect_vec();
            work.spend(8 * (1 + others.len()) * self.system.variables)?;
            let is_implied = is_sum(&premises[index], &others, self.system.variables)?;
            self.system.premises[index].is_implied = is_implied;
        }
        self.retain(|_, premise| !premise.is_implied || premise.sign == Sign::Positive);
        Some(())
    }

    /// If the linear inequalities are too many to be the variables, takes only bounds on a single
    /// variable, which keeps the symmetry of a box.
    fn choose_axes(&mut self, work: &Work) -> Option<()> {
        let is_linear = |it: &Premise| it.sign != Sign::Zero && it.polynomial.degree() == 1;
        let mut chosen = self.system.places(|it| is_linear(it) && !it.is_implied);
        chosen.retain(|&index| match self.fact_of(index) {
            Some(fact) => fact.polynomial.degree() == 1,
            None => self.equation.is_none(),
        });
        let width =
            |index: usize| self.fact_of(index).map_or(0, |it| it.polynomial.variables().len());
        if chosen.len() > self.system.variables - usize::from(self.equation.is_some()) {
            chosen.retain(|&index| width(index) == 1);
            chosen.extend(self.equation.is_none().then_some(0));
        }
        let is_upper = |index: usize| {
            let lead = self.fact_of(index).and_then(|fact| fact.polynomial.terms().next_back());
            lead.is_some_and(|(_, value)| value.is_negative())
        };
        chosen.sort_by_key(|&index| (width(index), is_upper(index)));
        let mut free = BTreeSet::from_iter(0..self.system.variables);
        for index in chosen {
            let form = self.system.premises[index].polynomial.clone();
            let Some(&variable) = form.variables().intersection(&free).last() else { continue };
            free.remove(&variable);
            let meaning = self.fact_of(index).map_or(Polynomial::one(), |it| it.polynomial.clone());
            let size = meaning.primitive().0.abs();
            self.meanings[variable] = meaning.scale(&(Rational::ONE / &size));
            self.change(variable, &form, Polynomial::variable(variable).scale(&size), work)?;
        }
        Some(())
    }

    /// Rescales variables that a linear premise shows to be far larger or smaller than the others.
    /// Then every premise gets coprime whole coefficients.
    fn balance(&mut self, work: &Work) -> Option<()> {
        let mut settled = BTreeSet::new();
        for index in self.system.places(|premise| premise.polynomial.degree() == 1) {
            let form = self.system.premises[index].polynomial.clone();
            let size = |variable: usize| form.coefficient(&Monomial::power(variable, 1)).abs();
            let variables = form.variables();
            let reference = size(*variables.intersection(&settled).next().or(variables.first())?);
            for variable in variables.into_iter().filter(|_| form.len() > 1) {
                let ratio = size(variable) / &reference;
                if settled.insert(variable) && ratio.binary_exponent().abs() > IMBALANCE_BITS {
                    let own = Polynomial::variable(variable);
                    self.meanings[variable] = self.meanings[variable].scale(&ratio);
                    self.change(variable, &own.scale(&ratio), own, work)?;
                }
            }
        }
        for (premise, origin) in self.system.premises.iter_mut().zip(&mut self.origins) {
            let factor = Rational::ONE / premise.polynomial.primitive().0.abs();
            premise.polynomial = premise.polynomial.scale(&factor);
            origin.scale *= factor;
        }
        Some(())
    }

    /// Sets aside what is evident, a needless h, and the sign of a variable with only even powers.
    fn drop_unused(&mut self) {
        for index in self.system.places(|it| it.sign != Sign::Zero && it.polynomial.degree() > 1) {
            let terms = self.system.evident(&self.system.premises[index].polynomial);
            self.system.premises[index].is_implied = terms.is_some();
        }
        let powers = |system: &System, variable: usize| {
            let others = system.premises.iter().filter(|it| !it.is_implied);
            let others = others.filter(|premise| premise.axis() != Some(variable));
            let terms = others.flat_map(|premise| premise.polynomial.terms());
            terms.map(|(term, _)| term.exponent(variable)).collect_vec()
        };
        if let Some(h) = self.system.premises[0].axis()
            && powers(&self.system, h).iter().all(|&power| power == 0)
        {
            self.retain(|_, premise| premise.polynomial.degree_in(h) == 0);
        }
        for index in 0..self.system.premises.len() {
            if let Some(variable) = self.system.premises[index].axis()
                && powers(&self.system, variable).iter().all(|power| power % 2 == 0)
            {
                self.system.premises[index].is_implied = true;
            }
        }
    }

    /// Disjoint sets of variables, apart from h, in each of which the premises are homogeneous.
    fn cones(&self, work: &Work) -> Option<Vec<BTreeSet<usize>>> {
        let mut rest = self.system.used();
        let count = self.system.variables;
        let mut rows = BTreeSet::new();
        let exponents =
            |term: &Monomial| (0..count).map(|it| i64::from(term.exponent(it))).collect_vec();
        for premise in self.system.premises.iter().filter(|premise| !premise.is_implied) {
            work.spend(premise.polynomial.len() * count)?;
            let terms = premise.polynomial.terms().map(|(term, _)| exponents(term));
            let differences = terms
                .tuple_windows()
                .map(|(a, b)| a.iter().zip(b).map(|(a, b)| a - b).collect_vec());
            rows.extend(differences);
        }
        let one = self.origins.iter().position(|origin| origin.source == Source::One);
        let fixed =
            one.map_or(BTreeSet::new(), |it| self.system.premises[it].polynomial.variables());
        rows.extend(fixed.iter().map(|&variable| exponents(&Monomial::power(variable, 1))));
        rows.insert(vec![0; count]);
        let weights = control::unless_bug(Matrix::from_rows(rows).ok()?.nullspace())?;

        let mut cones = Vec::new();
        for column in (0..weights.cols()).map(|col| weights.column(col)) {
            let cone = BTreeSet::from_iter(column.iter().positions(|weight| !weight.is_zero()));
            if cone.iter().map(|&variable| &column[variable]).all_equal() && cone.is_subset(&rest) {
                rest = &rest - &cone;
                cones.push(cone);
            }
        }
        cones.extend((one.is_none() && !rest.is_empty()).then_some(rest));
        Some(cones)
    }

    /// Adds a size for each cone whose origin a strict premise rules out. Without one, nothing
    /// known to be positive could raise the degree in those variables.
    fn add_sizes(&mut self, work: &Work) -> Option<()> {
        for cone in self.cones(work)? {
            if self.system.excluding_origin(&cone).is_some() {
                let has_sign = |&variable: &usize| {
                    self.system
                        .axis(variable)
                        .is_some_and(|it| !self.system.premises[it].is_implied)
                };
                let power = if cone.iter().all(has_sign) { 1 } else { 2 };
                let size = cone.iter().map(|&it| (Monomial::power(it, power), Rational::ONE));
                self.push(size.collect(), Sign::Positive, Source::Size);
                self.system.premises.last_mut()?.is_implied = true;
            }
        }
        Some(())
    }

    /// Sorts the variables and premises, so that symmetric cases give equal systems.
    fn normalise(&mut self) {
        let used = self.system.used();
        let premises = &mut self.system.premises;
        let looks = |&it: &usize| (self.meanings[it].degree(), profile(premises, it, it));
        let order = used.into_iter().sorted_by_cached_key(looks).collect_vec();
        let mut names = vec![0; self.system.variables];
        order.iter().enumerate().for_each(|(name, &variable)| names[variable] = name);
        premises.iter_mut().for_each(|it| it.polynomial = rename_all(&it.polynomial, &names));
        self.meanings = order.iter().map(|&variable| self.meanings[variable].clone()).collect();
        self.system.variables = order.len();

        let mut both = premises.drain(..).zip(self.origins.drain(..)).collect_vec();
        let is_fact = |origin: &Origin| matches!(origin.source, Source::Fact(_));
        both.sort_by_cached_key(|(premise, origin)| (is_fact(origin), premise.polynomial.clone()));
        (*premises, self.origins) = both.into_iter().unzip();
        self.system.units = self.origins.iter().filter(|origin| !is_fact(origin)).count();
        let sizes = premises.iter().zip(&self.origins).filter(|(_, it)| it.source == Source::Size);
        self.system.cones = sizes.map(|(size, _)| size.polynomial.variables()).collect();
    }
}

/// Whether a linear premise is a sum of multiples of others, with the signs that they allow.
fn is_sum(premise: &Premise, others: &[&Premise], variables: usize) -> Option<bool> {
    let domain =
        |it: &&Premise| if it.sign == Sign::Zero { Domain::Free } else { Domain::NonNegative };
    let mut constraints = Constraints::new(others.iter().map(domain));
    for term in (0..variables).map(|variable| Monomial::power(variable, 1)) {
        let coefficients = others.iter().map(|other| other.polynomial.coefficient(&term));
        constraints
            .add(coefficients, Relation::Equal, premise.polynomial.coefficient(&term))
            .ok()?;
    }
    let program = LinearProgram::new(others.iter().map(|_| 0), constraints).ok()?;
    Some(matches!(control::unless_bug(program.solve())?, Outcome::Optimal { .. }))
}
