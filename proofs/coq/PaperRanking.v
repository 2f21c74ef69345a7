(* Ranking with the mAP loss: Section 5.2 of Struminsky et al. 2018, for every number r of items.
   Definitions and statements only. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper.
Set Implicit Arguments.
Unset Strict Implicit.
Local Open Scope ring_scope.

(** * The mAP loss and its scores *)

(* The words of length n, in lexicographic order. *)
Fixpoint words (T : Type) (letters : seq T) (n : nat) : seq (seq T) :=
  if n is n'.+1 then [seq a :: w | a <- letters, w <- words letters n'] else [:: [::]].

(* Items are numbered 0 ... r-1, and positions 1 ... r. *)
Definition items (r : nat) : seq nat := iota 0 r.
Definition positions (r : nat) : seq nat := iota 1 r.

(* The pairs (p, q) of items with q <= p. *)
Definition item_pairs (r : nat) : seq (nat * nat) := [seq (p, q) | p <- items r, q <- iota 0 p.+1].

(* A ranking sigma lists the position of each item: it is a permutation of 1 ... r. *)
Definition rankings (r : nat) : seq (seq nat) :=
  [seq sigma <- words (positions r) r | perm_eq sigma (positions r)].
Definition position (sigma : seq nat) (p : nat) : nat := nth 0%N sigma p.

(* A labelling y marks the relevant items. At y = 0 the loss is 0/0, so that y is left out. *)
Definition labellings (r : nat) : seq (seq bool) :=
  [seq y <- words [:: false; true] r | true \in y].

Section Ranking.
Variable R : realFieldType.

(* The matrix with a row for each a in rows, a column for each b in cols, and the entries f a b. *)
Definition table (A B : Type) (rows : seq A) (cols : seq B) (f : A -> B -> R) :=
  \matrix_(i, j) f (tnth (in_tuple rows) i) (tnth (in_tuple cols) j).

(* y_p, and |y|. *)
Definition relevance (y : seq bool) (p : nat) : R := (nth false y p)%:R.
Definition relevant_count (r : nat) (y : seq bool) : R := \sum_(p <- items r) relevance y p.

(* 1 / sigma(p), and 1 / max(sigma(p), sigma(q)). *)
Definition item_score (sigma : seq nat) (p : nat) : R := 1 / (position sigma p)%:R.
Definition pair_score (sigma : seq nat) (pq : nat * nat) : R :=
  1 / (maxn (position sigma pq.1) (position sigma pq.2))%:R.

(* Eq. 15, in its second form: see [eq15]. *)
Definition ranking_loss (r : nat) (sigma : seq nat) (y : seq bool) : R :=
  1 - \sum_(pq <- item_pairs r)
        pair_score sigma pq * (relevance y pq.1 * relevance y pq.2 / relevant_count r y).

(* L_mAP, F_mAP and F_sort. *)
Definition map_loss (r : nat) := table (rankings r) (labellings r) (ranking_loss r).
Definition map_scores (r : nat) := table (rankings r) (item_pairs r) pair_score.
Definition sort_scores (r : nat) := table (rankings r) (items r) item_score.

(* The harmonic numbers of orders 1 and 2. *)
Definition H1 (r : nat) : R := \sum_(i <- positions r) 1 / i%:R.
Definition H2 (r : nat) : R := \sum_(i <- positions r) (1 / i%:R) ^+ 2.

(* The diagonal entry C of F_sort^T F_sort, and its other entry B. *)
Definition gram_C (r : nat) : R := (r - 1)`!%:R * H2 r.
Definition gram_B (r : nat) : R := (r - 2)`!%:R * (H1 r ^+ 2 - H2 r).

End Ranking.

(* The first form of Eq. 15 gives the same loss. [index k sigma] is the item at position k. *)
Definition eq15 : Prop := forall (R : realFieldType) r sigma y, sigma \in rankings r ->
  ranking_loss R r sigma y =
  1 - 1 / relevant_count R r y * \sum_(p <- items r | nth false y p)
        1 / (position sigma p)%:R *
        \sum_(k <- positions (position sigma p)) relevance R y (index k sigma).

(** * The span and the rank of the mAP loss *)

(* span L_mAP = span F_mAP. This needs r >= 2: with one item, L_mAP = 0 and F_mAP = 1. *)
Definition map_scores_span_loss : Prop := forall (R : realFieldType) r, (2 <= r)%N ->
  span_within (map_loss R r) (map_scores R r) /\ span_within (map_scores R r) (map_loss R r).

(* The rank of L_mAP is r(r+1)/2 - 1. Footnote 8 places it between r(r+1)/2 - 2 and r(r+1)/2. *)
Definition map_loss_rank : Prop := forall (R : realFieldType) r, (1 <= r)%N ->
  \rank (map_loss R r) = ((r * (r + 1)) %/ 2 - 1)%N.

(** * The sort scores *)

(* span F_sort lies in span F_mAP, and is smaller exactly when r >= 3. *)
Definition sort_scores_span_part : Prop := forall (R : realFieldType) r, (2 <= r)%N ->
  span_within (sort_scores R r) (map_scores R r) /\
  (span_within (map_scores R r) (sort_scores R r) <-> r = 2%N).

(* |P_sort Delta|^2 <= |P_mAP Delta|^2, for every pair of rankings. *)
Definition sort_projection_shorter : Prop := forall (R : realFieldType) r P_sort P_map i j,
  projector (sort_scores R r) P_sort -> projector (map_scores R r) P_map ->
  sqnorm (P_sort *m Delta i j) <= sqnorm (P_map *m Delta i j).

(* Lemma 11: F_sort^T F_sort has C on its diagonal and B elsewhere. The exact forms from here on
   are derived: the paper's main text does not print them. *)
Definition sort_gram : Prop := forall (R : realFieldType) r p q,
  ((sort_scores R r)^T *m sort_scores R r) p q = if p == q then gram_C R r else gram_B R r.

(* It has two eigenvalues. Their ratio is the square of the condition number of F_sort. *)
Definition sort_condition_number : Prop := forall (R : realFieldType) r, (2 <= r)%N ->
  let small := gram_C R r - gram_B R r in
  let large := gram_C R r + (r%:R - 1) * gram_B R r in
  [/\ forall x, eigenvalue ((sort_scores R r)^T *m sort_scores R r) x <-> x = small \/ x = large,
      0 < small < large
    & large / small = (r%:R - 1) * H1 R r ^+ 2 / (r%:R * H2 R r - H1 R r ^+ 2)].

(* Lemma 13: |P_sort Delta|^2 for the rankings pi and omega of rows i and j. *)
Definition sort_projection_formula : Prop := forall (R : realFieldType) r P i j, (2 <= r)%N ->
  projector (sort_scores R r) P ->
  let pi := nth [::] (rankings r) (nat_of_ord i) in
  let omega := nth [::] (rankings r) (nat_of_ord j) in
  sqnorm (P *m Delta i j) =
  (\sum_(p <- items r) (item_score R pi p - item_score R omega p) ^+ 2) / (gram_C R r - gram_B R r).

(* The largest value of 2 r! |P_sort Delta|^2, which Lemma 13 says is O(r). *)
Definition sort_projection_maximum : Prop := forall (R : realFieldType) r P, (2 <= r)%N ->
  projector (sort_scores R r) P ->
  let length i j := (2 * r`!)%:R * sqnorm (P *m Delta i j) in
  let longest := 4%:R * r%:R * (r%:R - 1) * (H2 R r - 2%:R * H1 R r / (r%:R + 1))
                 / (r%:R * H2 R r - H1 R r ^+ 2) in
  (forall i j, length i j <= longest) /\ exists i j, length i j = longest.
