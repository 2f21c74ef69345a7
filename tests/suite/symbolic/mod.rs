//! Claims with `forall`.

mod counterexamples;
mod export;
mod lemmas;
mod line;
mod oracle;
mod random;
mod second_opinions;
mod several_variables;
mod squares;
mod verdicts;
