//! Polynomials, rational functions, and proofs about their signs.
