//! Removes a variable: the function only grows as that moves away from an *anchor*, so it is enough
//! to prove the goal there. In Pinsker's inequality, q has the anchor p.

use itertools::Itertools;

use super::anchors;
use super::arithmetic::sum;
use super::factors::{after_dividing, leading, one};
use super::guess::Guess;
use super::subgoals::Search;
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::algebra::Effort;
use crate::prove::atoms::factored;
use crate::prove::probe;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;
use crate::prove::symbols::float_value;

/// The anchors that floats approve of, and that are tried before giving up.
const ATTEMPTS: usize = 3;
/// Where floats look at the slope, as shares of the way from the anchor.
const STOPS: [f64; 5] = [0.01, 0.1, 0.4, 0.7, 1.0];

/// The goal's value over a divisor, as a function of one variable.
struct View {
    divisor: RationalFunction,
    function: RationalFunction,
    variable: usize,
    slope: RationalFunction,
}

pub(super) fn from_an_anchor(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    guess: &Guess,
) -> Option<()> {
    (!guess.is_blind()).then_some(())?;
    let mut attempts = 0;
    for view in views(region, goal, guess) {
        let mut tried: Vec<Vec<f64>> = Vec::new();
        for equation in anchors::equations(region, [&view.function, &view.slope], view.variable) {
            let proved = region.show(goal, |region| {
                let anchor = anchors::solve(region, &equation, view.variable)?;
                let places = guess.points(region).map(|at| float_value(&anchor, &at).0).collect();
                (!tried.contains(&places)).then_some(())?;
                tried.push(places);
                seems_least_at(region, &view, &anchor, guess).then_some(())?;
                attempts += 1;
                region.with_part_of_work(|region| {
                    after_dividing(search, region, (goal, &view.divisor), guess, |region, goal| {
                        follow(search, region, (goal, guess), view.variable, &anchor)
                    })
                })
            });
            if proved.is_some() || attempts == ATTEMPTS {
                return proved;
            }
        }
    }
    None
}

/// A derivative removes a logarithm only if its coefficient is constant, so each coefficient is a
/// divisor to try. Those with the simplest slopes come first.
fn views(region: &mut Region, goal: &Condition, guess: &Guess) -> Vec<View> {
    let mut views = Vec::new();
    for variable in region.symbols.variables_under(&goal.value) {
        let moves = |value: &RationalFunction| region.depends(value, variable);
        let symbols = goal.value.variables().into_iter();
        let symbols = symbols.filter(|&symbol| moves(&RationalFunction::variable(symbol)));
        let coefficients = symbols.filter_map(|symbol| leading(&goal.value, symbol)).filter(moves);
        let positive = coefficients.filter_map(|coefficient| {
            let (_, factors) = factored(&coefficient)?;
            let mut moving = factors.into_iter().filter(|(factor, _)| moves(factor));
            let whole =
                moving.try_fold(one(), |all, (factor, n)| Some(all * factor.pow(n).ok()?))?;
            let whole = whole.normalised();
            let is_positive = guess.sign(region, &whole)? == Relation::AtLeast;
            Some(if is_positive { whole } else { (-&whole).normalised() })
        });
        for divisor in [one()].into_iter().chain(positive).unique().collect_vec() {
            let Ok(function) = goal.value.divide(&divisor) else { continue };
            let function = function.normalised();
            let slope = region.inner_derivative(&function, variable);
            views.extend(slope.map(|slope| View { divisor, function, variable, slope }));
        }
    }
    views.sort_by_cached_key(|view| difficulty(region, &view.slope));
    views
}

/// The atoms in the factors that may change sign, and the terms of those.
fn difficulty(region: &Region, slope: &RationalFunction) -> (usize, usize) {
    let (_, factors) = factored(slope).unwrap_or_default();
    let open = factors.iter().filter(|(f, n)| *n > 0 && region.known_sign(f).is_none());
    let measure = |(factor, _): &(RationalFunction, i64)| {
        let atoms = region.symbols.atoms_in(factor).len();
        let kinds = if atoms == 0 { 0 } else { factor.variables().len() + atoms };
        (kinds, factor.as_polynomial().map_or(0, |own| own.len()))
    };
    open.map(measure).max().unwrap_or_default()
}

fn seems_least_at(region: &Region, view: &View, anchor: &RationalFunction, guess: &Guess) -> bool {
    let [function, slope] = [&view.function, &view.slope].map(|f| condition(f, Relation::AtLeast));
    let (Some(function), Some(rising)) = (function, slope) else { return false };
    let falling = rising.with(Relation::AtMost);
    let mut is_defined = false;
    for mut point in guess.points(region) {
        let (from, to) = (float_value(anchor, &point).0, point[view.variable]);
        let mut seems_at = |condition: &Condition, share: f64| {
            point[view.variable] = from + share * (to - from);
            region.symbols.fill_floats(&mut point);
            probe::seems(condition, &point)
        };
        let at_anchor = seems_at(&function, 0.0);
        is_defined |= at_anchor.is_some();
        let away = if from < to { &rising } else { &falling };
        if at_anchor == Some(false) || STOPS.iter().any(|&at| seems_at(away, at) == Some(false)) {
            return false;
        }
    }
    is_defined
}

fn follow(
    search: Search,
    region: &mut Region,
    (goal, guess): (&Condition, &Guess),
    variable: usize,
    anchor: &RationalFunction,
) -> Option<()> {
    let search = search.after_derivative();
    let least = region.substitute(&goal.value, [(variable, anchor.clone())])?;
    // A strict goal is strict at the anchor already, or else it grows strictly from there.
    let must_grow = goal.relation == Relation::Greater && !guess.is_nonzero(region, &least);
    let least = condition(&least, if must_grow { Relation::AtLeast } else { goal.relation })?;
    search.prove(region, &least)?;

    let own = RationalFunction::variable(variable);
    let above = condition(&(&own - anchor).normalised(), Relation::AtLeast)?;
    if must_grow {
        region.establish(&above.with(Relation::NotEqual))?;
    }
    let side = |region: &mut Region, is_above: bool| {
        let (ends, relation) = match (is_above, must_grow) {
            (true, false) => ([anchor, &own], Relation::AtLeast),
            (true, true) => ([anchor, &own], Relation::Greater),
            (false, false) => ([&own, anchor], Relation::AtMost),
            (false, true) => ([&own, anchor], Relation::Less),
        };
        let prove = |region: &mut Region, slope: &Condition, _| search.prove(region, slope);
        let growth = region.by_slope(&goal.value, variable, ends, relation, prove)?.upright();
        sum(region, &least.value, &growth.value).map(drop)
    };
    if let Some(relation) = guess.sign(region, &above.value)
        && region.by_algebra(&above.with(relation), Effort::Brief).is_some()
    {
        return side(region, relation == Relation::AtLeast);
    }
    region.dispose_of(&above, goal, |region| side(region, true))?;
    side(region, false)
}
