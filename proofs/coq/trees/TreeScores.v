(* The block scores of a tree: their span, and its projector, which averages over each block. *)
From mathcomp Require Import all_ssreflect all_algebra ring.
From Calibrex Require Import Paper Sanity Vectors Projector TreeBlocks.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Scores.
Variables (R : realFieldType) (d : seq nat) (s0 : nat).
Hypotheses (d_gt0 : all (fun n => 0 < n)%N d) (s0D : (s0 <= size d)%N).
Local Notation F := (tree_scores R d s0).
Local Notation w := ((leaves_below d s0)%:R : R).
Implicit Types i j : 'I_(leaves d).

Let w_neq0 : w != 0.
Proof. by rewrite pnatr_eq0 -lt0n leaves_below_gt0. Qed.

Let node i : 'I_(tree_blocks d s0) := Ordinal (ancestor_lt d_gt0 i s0D).

(* Multiplying by F gives each leaf the row of its ancestor. *)
Let scores_mul n (A : 'M_(_, n)) i y : (F *m A) i y = A (node i) y.
Proof.
rewrite mxE (bigD1 (node i)) //= big1 => [|c other]; rewrite mxE /is_below.
  by rewrite eqxx mul1r addr0.
by rewrite eq_sym [_ == _](negbTE other) mul0r.
Qed.

Lemma tree_scores_gram : F^T *m F = w%:M.
Proof.
apply/matrixP => c c'; rewrite !mxE -(card_below s0D (ltn_ord c)) -sumr_const -sumrMnl.
rewrite [RHS]big_mkcond; apply: eq_bigr => i _; rewrite !mxE inE /is_below.
by case: eqP => [->|_]; rewrite ?mul1r ?mul0r.
Qed.

Lemma block_mean_projector : projector F (w^-1 *: (F *m F^T)).
Proof.
split; first by rewrite linearZ /= trmx_mul trmxK.
  by rewrite -scalemxAl -mulmxA tree_scores_gram mul_mx_scalar scalerA mulVf // scale1r.
by exists (w^-1 *: F^T); rewrite scalemxAr.
Qed.

Lemma span_constant f i j : in_span F f -> j \in block s0 i -> f j 0 = f i 0.
Proof.
case=> theta ->; rewrite in_block !scores_mul => /eqP same.
by congr (theta _ 0); apply: val_inj.
Qed.

Variable P : 'M[R]_(leaves d).
Hypothesis projP : projector F P.

Lemma tree_projectorE i j : P i j = (j \in block s0 i)%:R / w.
Proof.
by rewrite (projector_unique projP block_mean_projector) mxE scores_mul !mxE in_block mulrC.
Qed.

Lemma tree_projector_mul n (A : 'M_(_, n)) i y : (P *m A) i y = (\sum_(j in block s0 i) A j y) / w.
Proof.
rewrite mxE mulr_suml [RHS]big_mkcond; apply: eq_bigr => j _; rewrite tree_projectorE.
by case: (j \in _); rewrite ?mul0r // mul1r mulrC.
Qed.

Lemma tree_projector_constant n (A : 'M_(_, n)) i y :
  (forall j, j \in block s0 i -> A j y = A i y) -> (P *m A) i y = A i y.
Proof.
move=> constant; rewrite tree_projector_mul (eq_bigr _ constant) sumr_const card_block //.
by rewrite -[_ *+ _]mulr_natr mulfK.
Qed.

Lemma projected_difference i j :
  (2 * leaves d)%:R * sqnorm (P *m Delta i j)
  = if j \in block s0 i then 0 else (4 * tree_blocks d s0)%:R.
Proof.
have entry c : (P *m Delta i j) c 0 = P c i - P c j by rewrite mulmxBr -!colE !mxE.
rewrite (sqnorm_projector projP) dot_Delta !entry !tree_projectorE !block_refl (block_sym _ j i).
case: (j \in _); first by rewrite !subrr mulr0.
by rewrite (leaves_split s0D) !natrM /=; field.
Qed.
End Scores.

Theorem tree_scores_meaning_holds : tree_scores_meaning.
Proof.
move=> R d s0 f d_gt0 s0D; split=> [span_f i j|constant]; first exact: span_constant.
have [P projP] := has_projector (tree_scores R d s0).
suff <- : P *m f = f by apply: projector_in_span.
by apply/colP => i; apply: (tree_projector_constant d_gt0 s0D projP); apply: constant.
Qed.

Theorem tree_projected_differences_holds : tree_projected_differences.
Proof. by move=> R d s0 P i j d_gt0 s0D projP; apply: projected_difference. Qed.
