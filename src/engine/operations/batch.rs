//! Inputs cut into cases, with NumPy's broadcasting.

use std::fmt;

use itertools::Itertools;

use crate::audit::SavedFloats;
use crate::error::require;
use crate::{Error, Result};

/// What one case takes of an input, by its number of axes.
const KINDS: [&str; 3] = ["number", "row", "matrix"];

/// The most axes that a case takes of an input.
pub(super) const MOST_AXES: usize = KINDS.len() - 1;

/// A shape as NumPy prints it.
pub(super) fn spell(shape: &[usize]) -> String {
    let comma = if shape.len() == 1 { "," } else { "" };
    format!("({}{comma})", shape.iter().format(", "))
}

struct Input {
    name: String,
    array: SavedFloats,
    /// How many of its last axes belong to one case.
    axes: usize,
}

impl Input {
    /// The lengths of the axes that list its cases.
    fn leading(&self) -> &[usize] {
        let shape = self.array.shape();
        &shape[..shape.len() - self.axes]
    }
}

pub(super) struct Batch {
    inputs: Vec<Input>,
    /// The leading axes of the inputs, broadcast together.
    shape: Vec<usize>,
}

fn broadcast(first: &[usize], second: &[usize]) -> Option<Vec<usize>> {
    let sides = first.iter().rev().zip_longest(second.iter().rev());
    let joined = sides.map(|sides| match sides.or(&1, &1) {
        (&1, &side) | (&side, &1) => Some(side),
        (&first, &second) => (first == second).then_some(first),
    });
    joined.rev().collect()
}

impl Batch {
    /// Each case takes the last `axes[i]` axes of `arrays[i]`.
    pub(super) fn new(names: &[&str], arrays: &[SavedFloats], axes: &[usize]) -> Result<Self> {
        let mut batch = Self { inputs: Vec::new(), shape: Vec::new() };
        for ((&name, array), &axes) in names.iter().zip_eq(arrays).zip_eq(axes) {
            let array = array.squeezed_to(axes);
            require!(
                axes <= array.shape().len(),
                Shape: "{name} has the shape {}, and holds no {}", spell(array.shape()), KINDS[axes]
            );
            batch.inputs.push(Input { name: name.to_owned(), array, axes });
        }
        let mut leading = batch.inputs.iter().map(Input::leading);
        let shape = leading.try_fold(Vec::new(), |shape, next| broadcast(&shape, next));
        batch.shape = shape.ok_or_else(|| {
            let shapes = (batch.inputs.iter())
                .map(|input| format!("{} of {}", spell(input.array.shape()), input.name));
            Error::Shape(format!("the shapes {} do not broadcast", shapes.format(" and ")))
        })?;
        Ok(batch)
    }

    pub(super) fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of cases.
    pub(super) fn len(&self) -> usize {
        self.shape.iter().fold(1, |count, &side| count.saturating_mul(side))
    }

    pub(super) fn axes(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().map(|input| input.axes)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().map(|input| input.name.as_str())
    }

    /// Whether each input has a part for every case, or else one part for them all.
    pub(super) fn is_aligned(&self) -> bool {
        self.inputs.iter().map(Input::leading).all(|own| own.is_empty() || own == self.shape)
    }

    /// What a case is called: by the largest part that it takes of an input.
    pub(super) fn kind(&self) -> &'static str {
        KINDS[self.axes().max().unwrap_or(0)]
    }

    /// The indices of a case, from its number.
    pub(super) fn index(&self, mut case: usize) -> Vec<usize> {
        let mut index = vec![0; self.shape.len()];
        for (at, side) in index.iter_mut().zip(&self.shape).rev() {
            *at = case % side;
            case /= side;
        }
        index
    }

    /// The part of each input that belongs to the case with these indices.
    pub(super) fn case(&self, index: &[usize]) -> Vec<SavedFloats> {
        let part = |input: &Input| {
            let leading = input.leading();
            let own = index[index.len() - leading.len()..].iter().zip(leading);
            input.array.item(&own.map(|(&at, side)| at.min(side - 1)).collect_vec())
        };
        self.inputs.iter().map(part).collect()
    }
}

/// Such as "each row of logits, and each number of label".
impl fmt::Display for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.inputs.iter().map(|input| match (input.leading(), input.axes) {
            ([], 1) => format!("the vector {}", input.name),
            ([], axes) => format!("the {} {}", KINDS[axes], input.name),
            (_, axes) => format!("each {} of {}", KINDS[axes], input.name),
        });
        write!(f, "{}", parts.format(" and "))
    }
}
