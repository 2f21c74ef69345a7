//! The generators as proptest strategies.

use std::fmt::Debug;
use std::sync::Arc;

use proptest::prelude::{Strategy, any};
use proptest::strategy::{NewTree, ValueTree};
use proptest::test_runner::TestRunner;

use super::generators::Generator;

/// A proptest strategy that draws a generator's hard inputs, and shrinks them as a search does.
/// It needs the feature `proptest`.
pub fn strategy<G: Generator + Debug>(generator: G) -> impl Strategy<Value = G::Input> {
    Hard(Arc::new(generator))
}

#[derive(Debug)]
struct Hard<G>(Arc<G>);

impl<G: Generator + Debug> Strategy for Hard<G> {
    type Tree = Shrinker<G>;
    type Value = G::Input;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let current = self.0.hard(any::<u64>().new_tree(runner)?.current());
        Ok(Shrinker { generator: self.0.clone(), current, parent: None })
    }
}

struct Shrinker<G: Generator> {
    generator: Arc<G>,
    current: G::Input,
    /// The last input that failed, and those simpler than it that are still to be tried.
    parent: Option<(G::Input, std::vec::IntoIter<G::Input>)>,
}

impl<G: Generator> ValueTree for Shrinker<G> {
    type Value = G::Input;

    fn current(&self) -> G::Input {
        self.current.clone()
    }

    fn simplify(&mut self) -> bool {
        let mut candidates = self.generator.simpler(&self.current).into_iter();
        let Some(first) = candidates.next() else { return false };
        self.parent = Some((std::mem::replace(&mut self.current, first), candidates));
        true
    }

    fn complicate(&mut self) -> bool {
        let Some((parent, candidates)) = &mut self.parent else { return false };
        let next = candidates.next();
        let has_next = next.is_some();
        self.current = next.unwrap_or_else(|| parent.clone());
        has_next
    }
}
