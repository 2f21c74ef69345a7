//! Claims with `forall`.

mod counterexamples;
mod export;
mod lemmas;
mod line;
mod matrices;
mod oracle;
mod random;
mod roots;
mod second_opinions;
mod several_variables;
mod squares;
mod verdicts;
