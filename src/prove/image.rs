//! Carries a value to other values of its variables, or into a lemma of its own.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::atoms::{self, POWER};
use super::derivation::{Lemma, Step, Theorem};
use super::region::{Ground, Region, condition};
use super::signs::Condition;
use super::statement::{Comparison, Place, Statement};
use super::symbols::{Primitive, Symbols};
use crate::Rational;
use crate::number::{Field, Relation};
use crate::poly::{Monomial, Polynomial, RationalFunction, Work};

const COMPOSITION_STEPS: u64 = 2_000_000;

/// What each symbol of a source becomes in a region.
pub(super) struct Image {
    source: Symbols,
    /// The region has the same symbols below this number.
    shared: usize,
    values: HashMap<usize, RationalFunction>,
    /// In a lemma, the conditions on the source that it has assumed. Elsewhere side conditions
    /// are proved.
    assumed: Option<Vec<Condition>>,
}

impl Image {
    pub(super) fn new(
        source: &Symbols,
        shared: usize,
        values: impl IntoIterator<Item = (usize, RationalFunction)>,
    ) -> Self {
        Self { source: source.clone(), shared, values: values.into_iter().collect(), assumed: None }
    }

    pub(super) fn of(
        &mut self,
        region: &mut Region,
        value: &RationalFunction,
    ) -> Option<RationalFunction> {
        region.work.spend(1)?;
        let (numerator, denominator) = value.parts().ok()?;
        let mut image = self.of_polynomial(region, numerator)?;
        for (factor, &exponent) in denominator {
            self.suppose(region, &condition(&factor.clone().into(), Relation::NotEqual)?)?;
            let divisor = self.of_polynomial(region, factor)?;
            image =
                image * region.divide(&Field::constant(1), &divisor)?.pow(exponent.into()).ok()?;
        }
        image.normalised().within_limits().ok()
    }

    fn of_polynomial(
        &mut self,
        region: &mut Region,
        polynomial: &Polynomial,
    ) -> Option<RationalFunction> {
        let images = polynomial
            .variables()
            .into_iter()
            .map(|index| Some((index, self.of_symbol(region, index)?)));
        compose(polynomial, &images.collect::<Option<_>>()?)
    }

    fn of_symbol(&mut self, region: &mut Region, index: usize) -> Option<RationalFunction> {
        if let Some(known) = self.values.get(&index) {
            return Some(known.clone());
        }
        let Some(atom) = self.source.atom(index).cloned() else {
            return (index < self.shared).then(|| RationalFunction::variable(index));
        };
        let argument = self.of(region, &atom.argument)?;
        if let Some(relation) = atoms::domain(atom.function) {
            self.suppose(region, &condition(&atom.argument, relation)?)?;
        }
        let value = region.apply(atom.function, &argument)?;
        self.values.insert(index, value.clone());
        Some(value)
    }

    /// In a lemma, makes a premise of a condition on the source.
    fn suppose(&mut self, region: &mut Region, premise: &Condition) -> Option<()> {
        if self.assumed.is_none() {
            return Some(());
        }
        let image = condition(&self.of(region, &premise.value)?, premise.relation)?;
        if !region.knows(&image) {
            self.assumed.as_mut()?.push(premise.clone());
            region.take_premise(&image);
        }
        Some(())
    }

    /// In a lemma with no atoms yet, removes a variable that an assumed equation can be solved for.
    /// The region forgets its assumptions, which the checker rewrites.
    fn eliminate(&mut self, region: &mut Region, equation: &Condition) -> Option<()> {
        let image = self.of(region, &equation.value)?;
        let (zero, _) = image.parts().ok()?;
        let linear = zero.variables().into_iter().rev().filter(|&at| zero.degree_in(at) == 1);
        let simplest_first = linear.sorted_by_key(|&at| zero.coefficient_in(at, 1).degree());
        let (variable, value) = simplest_first.into_iter().find_map(|variable| {
            let [offset, slope] = [0, 1].map(|power| zero.coefficient_in(variable, power));
            let value = region.divide(&(-&offset).into(), &slope.into())?;
            let gap = (RationalFunction::variable(variable) - &value).normalised();
            region.establish(&condition(&gap, Relation::Equal)?)?;
            Some((variable, value))
        })?;
        let mut replacement =
            Self::new(&region.symbols, region.symbols.len(), [(variable, value.clone())]);
        let replaced = |(&index, image)| Some((index, replacement.of(region, image)?));
        self.values = self.values.iter().map(replaced).collect::<Option<_>>()?;
        region.record(Step::ReplaceVariable(variable, value));
        region.forget();
        Some(())
    }

    /// Makes exp(x/2) before exp(x), so that the second is a power of the first.
    fn seed_exponentials(&mut self, region: &mut Region, symbols: &BTreeSet<usize>) -> Option<()> {
        let mut multiples = BTreeMap::<(usize, Polynomial), Vec<Rational>>::new();
        for atom in
            symbols.iter().filter_map(|&index| self.source.atom(index).cloned()).collect_vec()
        {
            let is_plain = atom.argument.as_polynomial().is_some()
                && self.source.atoms_in(&atom.argument).is_empty();
            if atom.function == Primitive::Exp && is_plain {
                let (scale, direction) =
                    self.of(region, &atom.argument)?.as_polynomial()?.primitive();
                multiples.entry((direction.len(), direction)).or_default().push(scale.abs());
            }
        }
        for ((_, direction), scales) in multiples.into_iter().filter(|((length, _), _)| *length > 0)
        {
            let unit =
                Polynomial::from_iter((0..).map(|n| Monomial::power(0, n)).zip(scales.clone()))
                    .primitive()
                    .0;
            if scales.iter().all(|scale| scale / &unit <= Rational::from(POWER)) {
                region.apply(Primitive::Exp, &direction.scale(&unit).into())?;
            }
        }
        Some(())
    }
}

/// The polynomial at these values of its variables. Over one common denominator, all the work is
/// on polynomials.
fn compose(
    polynomial: &Polynomial,
    values: &BTreeMap<usize, RationalFunction>,
) -> Option<RationalFunction> {
    let work = &Work::new(COMPOSITION_STEPS);
    let mut below = RationalFunction::constant(1);
    // For each variable, n^k·d^(degree − k) by k, where its value is n/d.
    let mut powers = BTreeMap::new();
    for (&variable, value) in values {
        let degree = polynomial.degree_in(variable);
        let (numerator, factors) = value.parts().ok()?;
        let mut denominator = Polynomial::one();
        for (factor, &exponent) in factors {
            denominator = denominator.times(&factor.pow(exponent, work)?, work)?;
            let reciprocal = RationalFunction::constant(1).divide(&factor.clone().into()).ok()?;
            below = below * reciprocal.pow((exponent * degree).into()).ok()?;
        }
        let power = |k| numerator.pow(k, work)?.times(&denominator.pow(degree - k, work)?, work);
        powers.insert(variable, (0..=degree).map(power).collect::<Option<Vec<_>>>()?);
    }
    let mut sum = Polynomial::default();
    for (monomial, coefficient) in polynomial.terms() {
        let product =
            powers.iter().try_fold(Polynomial::one(), |product, (&variable, by_exponent)| {
                product.times(&by_exponent[monomial.exponent(variable) as usize], work)
            })?;
        sum.add_multiple(coefficient, &Monomial::default(), &product);
    }
    Some((RationalFunction::from(sum) * below).normalised())
}

impl Region {
    /// The value with other values in the place of some variables, if it can be shown to have one.
    pub(super) fn substitute(
        &mut self,
        value: &RationalFunction,
        replacements: impl IntoIterator<Item = (usize, RationalFunction)>,
    ) -> Option<RationalFunction> {
        Image::new(&self.symbols, self.symbols.len(), replacements).of(self, value)
    }

    /// Proves the goal as a lemma, from known premises alone.
    ///
    /// The method gets a region that has just the variables needed, less those that an equation
    /// fixes, with its atoms in the simplest form that the premises allow. It must come to know the
    /// goal that it is given there.
    pub(super) fn by_lemma(
        &mut self,
        premises: &[Condition],
        goal: &Condition,
        method: impl FnOnce(&mut Self, &Condition) -> Option<()>,
    ) -> Option<()> {
        self.admit(&goal.value)?;
        // x ≥ 0 and x ≤ 0 make an equation.
        let strongest = |premise: &Condition| {
            Some(premise.with(self.signs.strongest(premise).filter(|_| self.knows(premise))?))
        };
        let premises: Vec<_> = premises.iter().map(strongest).collect::<Option<_>>()?;
        let symbols = BTreeSet::from_iter(
            premises.iter().chain([goal]).flat_map(|c| self.symbols.under(&c.value)),
        );
        let variables = symbols
            .iter()
            .filter_map(|&index| Some((index, self.symbols.name(index)?)))
            .collect_vec();

        let mut inner = self.for_lemma();
        let mut image = Image { assumed: Some(Vec::new()), ..Image::new(&self.symbols, 0, []) };
        for &(index, name) in &variables {
            image.values.insert(index, inner.declare(name).ok()?);
        }
        let is_plain = |premise: &&Condition| self.symbols.atoms_in(&premise.value).is_empty();
        let (plain, with_atoms): (Vec<_>, Vec<_>) = premises.iter().partition(is_plain);
        let suppose_plain = |image: &mut Image, inner: &mut Self| {
            plain.iter().try_for_each(|premise| image.suppose(inner, premise))
        };
        suppose_plain(&mut image, &mut inner)?;
        for equation in plain.iter().filter(|premise| premise.relation == Relation::Equal) {
            if image.eliminate(&mut inner, equation).is_some() {
                suppose_plain(&mut image, &mut inner)?;
            }
        }
        image.seed_exponentials(&mut inner, &symbols)?;
        with_atoms.into_iter().try_for_each(|premise| image.suppose(&mut inner, premise))?;
        let inner_goal = condition(&image.of(&mut inner, &goal.value)?, goal.relation)?;
        if !inner.knows(&inner_goal) {
            method(&mut inner, &inner_goal).filter(|()| inner.knows(&inner_goal))?;
        }

        let theorem = Theorem {
            variables: variables.iter().map(|(_, name)| (*name).to_owned()).collect(),
            statement: self.stated(&image.assumed?, goal)?,
            derivation: inner.steps,
        };
        let values =
            variables.iter().map(|&(index, _)| RationalFunction::variable(index)).collect();
        self.record(Step::Use(Lemma::Theorem(theorem.into()), values));
        self.learn(goal, Ground::Derived);
        Some(())
    }

    /// The statement that the premises imply the goal.
    pub(super) fn stated(&self, premises: &[Condition], goal: &Condition) -> Option<Statement> {
        let comparison = |condition: &Condition| Comparison {
            sides: [&condition.value, &Field::constant(0)].map(RationalFunction::normal_expression),
            relation: condition.relation,
            symbols: self.symbols.clone(),
            is_exception: false,
        };
        let mut statement = Statement::default();
        let mut place = Place::default();
        for premise in premises {
            let failing = statement.compare(place, comparison(premise), false).ok()?;
            statement.end(failing).ok()?;
            place = statement.compare(place, comparison(premise), true).ok()?;
        }
        place = statement.compare(place, comparison(goal), true).ok()?;
        statement.end(place).ok()?;
        Some(statement)
    }
}
