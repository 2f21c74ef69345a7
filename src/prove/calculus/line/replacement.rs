//! Lemmas in which the variable is replaced: by a constant, or by a function of a new variable.

use itertools::Itertools;

use super::constants::of_constant;
use super::piece::Piece;
use crate::number::Relation;
use crate::poly::RationalFunction;
use crate::prove::derivation::{Lemma, Step, Theorem};
use crate::prove::image::Image;
use crate::prove::region::{Ground, Region, condition};
use crate::prove::signs::Condition;

/// Proves a goal where a variable is known to equal a constant.
pub(super) fn at_point(
    region: &mut Region,
    piece: &Piece,
    point: &RationalFunction,
    goal: &Condition,
) -> Option<()> {
    let source = region.scope();
    let lemma = Replacement {
        source: &source,
        variable: piece.variable,
        value: point,
        letter: None,
        range: &[],
        goal,
    };
    lemma.prove(region, of_constant)
}

/// The lemma that the goal holds where its variable equals a value, in which there may be a new
/// letter with a range.
pub(super) struct Replacement<'a> {
    /// It has the symbols of the region, and then those of the letter.
    pub(super) source: &'a Region,
    pub(super) variable: usize,
    pub(super) value: &'a RationalFunction,
    /// Its number, and what it stands for in the region.
    pub(super) letter: Option<(usize, RationalFunction)>,
    pub(super) range: &'a [Condition],
    pub(super) goal: &'a Condition,
}

impl Replacement<'_> {
    /// The region must know the premises. The method gets the goal with the variable replaced.
    pub(super) fn prove(
        self,
        region: &mut Region,
        method: impl FnOnce(&mut Region, &Condition) -> Option<()>,
    ) -> Option<()> {
        let Self { source, variable, value, letter, range, goal } = self;
        let old = RationalFunction::variable(variable);
        let (indices, values): (Vec<_>, Vec<_>) =
            [(variable, old.clone())].into_iter().chain(letter).unzip();
        let names = indices.iter().map(|&index| source.symbols.name(index).map(str::to_owned));
        let names: Vec<_> = names.collect::<Option<_>>()?;

        let mut inner = region.for_lemma();
        let letters: Vec<_> = names.iter().map(|name| inner.declare(name)).try_collect().ok()?;
        let mut images = indices.iter().copied().zip(letters).collect_vec();
        let mut image = Image::new(&source.symbols, 0, images.clone());
        for bound in range {
            let bound = condition(&image.of(&mut inner, &bound.value)?, bound.relation)?;
            inner.take_premise(&bound);
        }
        let replacement = image.of(&mut inner, value)?;
        let apart = condition(&(&images[0].1 - &replacement).normalised(), Relation::NotEqual)?;
        inner.record(Step::Case(apart, Vec::new()));
        inner.record(Step::ReplaceVariable(0, replacement.clone()));
        images[0].1 = replacement;
        let replaced = Image::new(&source.symbols, 0, images).of(&mut inner, &goal.value)?;
        let replaced = condition(&replaced, goal.relation)?;
        if !inner.knows(&replaced) {
            method(&mut inner, &replaced).filter(|()| inner.knows(&replaced))?;
        }

        let equation = condition(&(old - value).normalised(), Relation::Equal)?;
        let premises = [range, &[equation]].concat();
        let mut used = Image::new(&source.symbols, 0, indices.into_iter().zip(values.clone()));
        for premise in &premises {
            let premise = condition(&used.of(region, &premise.value)?, premise.relation)?;
            region.knows(&premise).then_some(())?;
        }
        let statement = source.stated(&premises, goal)?;
        let theorem = Theorem { variables: names, statement, derivation: inner.steps };
        region.record(Step::Use(Lemma::Theorem(theorem.into()), values));
        region.learn(goal, Ground::Derived);
        Some(())
    }
}
