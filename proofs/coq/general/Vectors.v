(* Inner products, norms and maxima of column vectors. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Maximum.
Variables (R : realFieldType) (I : finType) (C : pred I) (g : I -> R).

Lemma max0_ge0 : 0 <= \big[Num.max/0]_(i | C i) g i.
Proof. by elim/big_rec: _ => // i x _ x_ge0; rewrite le_maxr x_ge0 orbT. Qed.

Lemma max0_ge i : C i -> g i <= \big[Num.max/0]_(i | C i) g i.
Proof.
move=> Ci; elim: (index_enum _) (mem_index_enum i) => // j s IH.
rewrite inE big_cons => /orP [/eqP <- | /IH le_rest]; first by rewrite Ci le_maxr lexx.
by case: ifP => // _; rewrite le_maxr le_rest orbT.
Qed.

Lemma max0_le b : 0 <= b -> (forall i, C i -> g i <= b) -> \big[Num.max/0]_(i | C i) g i <= b.
Proof. by move=> b_ge0 le_b; elim/big_rec: _ => // i x Ci le_xb; rewrite le_maxl le_b. Qed.

Lemma max0_attained (top := \big[Num.max/0]_(i | C i) g i) : top = 0 \/ exists2 i, C i & top = g i.
Proof.
rewrite /top; elim/big_rec: _ => [|i x Ci IH]; first by left.
by case: leP => _ //; right; exists i.
Qed.

End Maximum.

Section Dot.
Variables (R : realFieldType) (n : nat).
Implicit Types u v w : 'cV[R]_n.

Lemma dot_mx u v : dot u v = (u^T *m v) 0 0.
Proof. by rewrite mxE; apply: eq_bigr => c _; rewrite mxE. Qed.

Lemma dotC u v : dot u v = dot v u.
Proof. by apply: eq_bigr => c _; rewrite mulrC. Qed.

Lemma dot0r u : dot u 0 = 0.
Proof. by rewrite dot_mx mulmx0 mxE. Qed.

Lemma dotDr u v w : dot u (v + w) = dot u v + dot u w.
Proof. by rewrite !dot_mx mulmxDr mxE. Qed.

Lemma dotZr a u v : dot u (a *: v) = a * dot u v.
Proof. by rewrite !dot_mx -scalemxAr mxE. Qed.

Lemma dotNr u v : dot u (- v) = - dot u v.
Proof. by rewrite -scaleN1r dotZr mulN1r. Qed.

Lemma dotBr u v w : dot u (v - w) = dot u v - dot u w.
Proof. by rewrite dotDr dotNr. Qed.

Lemma dot_delta u c : dot u (delta_mx c 0) = u c 0.
Proof. by rewrite dot_mx -colE !mxE. Qed.

Lemma dot_Delta u i j : dot u (Delta i j) = u i 0 - u j 0.
Proof. by rewrite dotBr !dot_delta. Qed.

Lemma sqnorm_ge0 u : 0 <= sqnorm u.
Proof. by apply: sumr_ge0 => c _; rewrite -expr2 sqr_ge0. Qed.

Lemma sqnorm0 : sqnorm (0 : 'cV[R]_n) = 0.
Proof. exact: dot0r. Qed.

Lemma sqnorm_eq0 u : (sqnorm u == 0) = (u == 0).
Proof.
apply/eqP/eqP => [/psumr_eq0P terms0 | ->]; last exact: sqnorm0.
apply/colP => c; apply/eqP; rewrite mxE -sqrf_eq0 expr2 terms0 // => c' _.
by rewrite -expr2 sqr_ge0.
Qed.

Lemma sqnormN u : sqnorm (- u) = sqnorm u.
Proof. by rewrite /sqnorm dotNr dotC dotNr opprK. Qed.

Lemma sqnormD u v : sqnorm (u + v) = sqnorm u + dot u v *+ 2 + sqnorm v.
Proof. by rewrite /sqnorm dotDr !(dotC (u + v)) !dotDr (dotC v u) mulr2n !addrA. Qed.

Lemma sqnormZ a u : sqnorm (a *: u) = a ^+ 2 * sqnorm u.
Proof. by rewrite /sqnorm dotZr dotC dotZr mulrA. Qed.

Lemma sqnorm_Delta (i j : 'I_n) : i != j -> sqnorm (Delta i j) = 2%:R :> R.
Proof.
move=> neq_ij; rewrite /sqnorm dot_Delta !mxE !eqxx (eq_sym j) (negbTE neq_ij) /=.
by rewrite subr0 sub0r opprK.
Qed.

(* Summed over a and b, this is 2 x y <= x^2 + y^2 for x = u_a v_b and y = u_b v_a. *)
Lemma cauchy_schwarz u v : dot u v ^+ 2 <= sqnorm u * sqnorm v.
Proof.
rewrite -(ler_pmuln2r (isT : (0 < 2)%N)) expr2 /sqnorm /dot !big_distrlr /=.
rewrite [X in _ <= X]mulr2n [X in _ <= _ + X]exchange_big /=.
rewrite -big_split -sumrMnl; apply: ler_sum => a _ /=.
rewrite -big_split -sumrMnl; apply: ler_sum => b _ /=.
rewrite -!expr2 -!exprMn (mulrC (u b 0) (v b 0)) mulrACA (mulrC (v a 0)).
exact: (leif_mean_square_scaled _ _).1.
Qed.

Lemma maxnorm_ge0 u : 0 <= maxnorm u.
Proof. exact: max0_ge0. Qed.

Lemma maxnorm_ge u c : `|u c 0| <= maxnorm u.
Proof. exact: (max0_ge (fun c => `|u c 0|)). Qed.

Lemma maxnorm_le u b : 0 <= b -> (forall c, `|u c 0| <= b) -> maxnorm u <= b.
Proof. by move=> b_ge0 le_b; apply: max0_le. Qed.

Lemma maxnormZ a u : maxnorm (a *: u) = `|a| * maxnorm u.
Proof.
rewrite /maxnorm; elim/big_rec2: _ => [|c x y _ ->]; first by rewrite mulr0.
by rewrite mxE normrM maxr_pmulr.
Qed.

Lemma maxnormB u v : maxnorm (u - v) <= maxnorm u + maxnorm v.
Proof.
apply: maxnorm_le => [|c]; first by rewrite addr_ge0 ?maxnorm_ge0.
by rewrite !mxE (le_trans (ler_norm_sub _ _)) // ler_add ?maxnorm_ge.
Qed.

Lemma vertex_in_simplex c : in_simplex (delta_mx c 0 : 'cV[R]_n).
Proof.
split=> [y|]; first by rewrite mxE ler0n.
by rewrite (bigD1 c) //= big1 => [|y /negbTE neq_yc]; rewrite mxE ?neq_yc ?eqxx ?addr0.
Qed.

(* A mean of the entries is at most the largest. *)
Lemma dot_le_maxnorm u q : in_simplex q -> dot u q <= maxnorm u.
Proof.
case=> q_ge0 q_sum; rewrite -[maxnorm u]mulr1 -q_sum mulr_sumr; apply: ler_sum => c _.
by apply: ler_wpmul2r => //; apply: le_trans (ler_norm _) (maxnorm_ge _ _).
Qed.

End Dot.

Lemma dot_mulmx (R : realFieldType) n p (A : 'M[R]_(n, p)) u v :
  dot (A *m u) v = dot u (A^T *m v).
Proof. by rewrite !dot_mx trmx_mul mulmxA. Qed.

Lemma gram_eq0 (R : realFieldType) n p (A : 'M[R]_(n, p)) : A^T *m A = 0 -> A = 0.
Proof.
move=> gram0; apply/matrixP => a b.
have /eqP/colP/(_ a) : col b A == 0.
  by rewrite -sqnorm_eq0 /sqnorm colE dot_mulmx mulmxA gram0 mul0mx dot0r.
by rewrite !mxE.
Qed.

Lemma eq_mx_on_columns (R : realFieldType) n p (A B : 'M[R]_(n, p)) :
  (forall u : 'cV_p, A *m u = B *m u) -> A = B.
Proof.
move=> same; apply/matrixP => a b.
by have /colP/(_ a) := same (delta_mx b 0); rewrite -!colE !mxE.
Qed.
