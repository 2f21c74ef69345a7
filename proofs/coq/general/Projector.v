(* Orthogonal projectors on the column span of a matrix of any rank. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper Sanity Vectors.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Spans.
Variables (R : realFieldType) (k m d : nat) (L : 'M[R]_(k, m)) (F : 'M[R]_(k, d)).

(* MathComp compares the spans of rows, hence the transposes. *)
Lemma span_within_submx : reflect (span_within L F) (L^T <= F^T)%MS.
Proof.
apply: (iffP idP) => [/submxP [D defL] _ [theta ->] | within].
  by exists (D^T *m theta); rewrite -[L]trmxK defL trmx_mul trmxK mulmxA.
apply/row_subP => y; rewrite -tr_col.
have [|theta ->] := within (col y L); first by exists (delta_mx y 0); rewrite colE.
by rewrite trmx_mul submxMl.
Qed.

Lemma span_withinP : span_within L F <-> exists G, L = F *m G.
Proof.
split=> [/span_within_submx /submxP [G defL] | [G ->] f [theta ->]].
  by exists G^T; rewrite -[L]trmxK defL trmx_mul trmxK.
by exists (G *m theta); rewrite mulmxA.
Qed.

End Spans.

Section OneProjector.
Variables (R : realFieldType) (k d : nat) (F : 'M[R]_(k, d)) (P : 'M[R]_k).
Hypothesis projP : projector F P.

Lemma projector_sym : P^T = P.
Proof. by case: projP. Qed.

Lemma projector_fixes p (G : 'M_(d, p)) : P *m (F *m G) = F *m G.
Proof. by case: projP => _ PF _; rewrite mulmxA PF. Qed.

Lemma projector_idem : P *m P = P.
Proof. by case: projP => _ _ [G defP]; rewrite {2}defP projector_fixes. Qed.

Lemma projector_id f : in_span F f -> P *m f = f.
Proof. by case=> theta ->; apply: projector_fixes. Qed.

Lemma projector_in_span u : in_span F (P *m u).
Proof. by case: projP => _ _ [G ->]; exists (G *m u); rewrite mulmxA. Qed.

Lemma dot_projector f u : in_span F f -> dot f (P *m u) = dot f u.
Proof. by move=> span_f; rewrite -projector_sym -dot_mulmx projector_id. Qed.

Lemma projector_orthogonal f u : in_span F f -> dot f (u - P *m u) = 0.
Proof. by move=> span_f; rewrite dotBr dot_projector // subrr. Qed.

Lemma sqnorm_projector u : sqnorm (P *m u) = dot (P *m u) u.
Proof. exact/dot_projector/projector_in_span. Qed.

Lemma pythagoras u : sqnorm u = sqnorm (P *m u) + sqnorm (u - P *m u).
Proof.
have split_u : u = P *m u + (u - P *m u) by rewrite addrC subrK.
rewrite [in LHS]split_u [LHS]sqnormD projector_orthogonal ?mul0rn ?addr0 //.
exact: projector_in_span.
Qed.

Lemma projector_shortens u : sqnorm (P *m u) <= sqnorm u.
Proof. by rewrite (pythagoras u) ler_addl sqnorm_ge0. Qed.

(* To find a projection, give a vector of the span with the same products with F's columns. *)
Lemma projection_eq u f : in_span F f -> F^T *m u = F^T *m f -> P *m u = f.
Proof.
move=> span_f same; rewrite -(projector_id span_f) -projector_sym.
by case: projP => _ _ [G ->]; rewrite trmx_mul -!mulmxA same.
Qed.

End OneProjector.

Section Nested.
Variables (R : realFieldType) (k d e : nat) (F : 'M[R]_(k, d)) (G : 'M[R]_(k, e)) (P Q : 'M[R]_k).
Hypotheses (projP : projector F P) (projQ : projector G Q) (within : span_within F G).

Lemma nested_projectors : P *m Q = P.
Proof.
have QP : Q *m P = P.
  apply: eq_mx_on_columns => u; rewrite -mulmxA (projector_id projQ) //.
  exact/within/projector_in_span.
by rewrite -(projector_sym projP) -(projector_sym projQ) -trmx_mul QP.
Qed.

(* The projection on a smaller span is shorter. *)
Lemma nested_sqnorm_le u : sqnorm (P *m u) <= sqnorm (Q *m u).
Proof. by rewrite -nested_projectors -mulmxA (projector_shortens projP). Qed.

End Nested.

Lemma projector_unique (R : realFieldType) k d (F : 'M[R]_(k, d)) P Q :
  projector F P -> projector F Q -> P = Q.
Proof.
move=> projP projQ; rewrite -(nested_projectors projP projQ) //.
by case: projQ => _ _ [G ->]; apply: projector_fixes.
Qed.

(* F and F^T F have the same kernel, so F = D F^T F for some D, and F D^T is the projector. *)
Lemma has_projector (R : realFieldType) k d (F : 'M[R]_(k, d)) : exists P, projector F P.
Proof.
have /submxP [D defF] : (F <= F^T *m F)%MS.
  rewrite submxE; apply/eqP/gram_eq0.
  by rewrite trmx_mul -mulmxA (mulmxA F^T) mulmx_coker mulmx0.
have sym : F *m D^T = D *m F^T.
  by rewrite [in LHS]defF [in RHS](congr1 trmx defF) !trmx_mul trmxK !mulmxA.
exists (F *m D^T); split; last by exists D^T.
  by rewrite trmx_mul trmxK.
by rewrite sym -mulmxA.
Qed.

Theorem projector_exists_holds : projector_exists.
Proof.
move=> R k d F; have [P projP] := has_projector F.
by exists P; split=> // Q; apply: projector_unique.
Qed.

Theorem projector_meaning_holds : projector_meaning.
Proof.
move=> R k d F P; split=> [projP u | orthogonal].
  by split=> [|f]; [apply: projector_in_span | apply: projector_orthogonal].
have [Q projQ] := has_projector F; suff <- : Q = P by [].
apply: eq_mx_on_columns => u; have [span_Pu normal] := orthogonal u.
apply: (projection_eq projQ span_Pu); apply/eqP; rewrite -subr_eq0 -mulmxBr -sqnorm_eq0.
by rewrite /sqnorm -dot_mulmx normal //; eexists.
Qed.
