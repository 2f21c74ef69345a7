//! Worst cases for every ε, which show that H is no higher than its curve.

use super::outcome::WorstCase;
use super::piecewise::{Piece, Piecewise};
use crate::{Error, Result};

/// The cases at the two ends of a piece with rational ends. On the straight line between them the
/// gap is at least ε, and the excess is the piece's value.
#[derive(Clone)]
pub(crate) struct WorstArc {
    pub(crate) piece: Piece,
    pub(crate) cases: [WorstCase; 2],
}

/// Each piece of a function, with arcs of its formula that cover it from left to right.
pub(super) type Cover = Vec<(Piece, Vec<WorstArc>)>;

/// Picks as few of the arcs as will do.
pub(super) fn cover(function: &Piecewise, arcs: &[WorstArc]) -> Result<Cover> {
    let of_piece = |piece: &Piece| {
        let (mut chain, mut reached) = (Vec::new(), piece.start());
        while reached < piece.end() {
            let continues = |arc: &&WorstArc| {
                arc.piece.coefficients() == piece.coefficients()
                    && (arc.piece.start()..arc.piece.end()).contains(&reached)
            };
            let arc = arcs.iter().filter(continues).max_by_key(|arc| arc.piece.end());
            let arc = arc.ok_or_else(|| Error::Bug(format!("nothing attains H past {reached}")))?;
            reached = arc.piece.end();
            chain.push(arc.clone());
        }
        Ok((piece.clone(), chain))
    };
    function.pieces().iter().map(of_piece).collect()
}
