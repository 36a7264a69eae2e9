module
public import Mallet.Search.Rule
import Mallet.Rules.Mathematics.Algebra
import Mallet.Rules.Mathematics.Analysis
import Mallet.Rules.Mathematics.Combinations
import Mallet.Rules.Mathematics.Duality
import Mallet.Rules.Mathematics.Epsilons
import Mallet.Rules.Mathematics.Estimates
import Mallet.Rules.Mathematics.Inequalities
import Mallet.Rules.Mathematics.Limits
import Mallet.Rules.Mathematics.Morphisms
import Mallet.Rules.Mathematics.Openings

/-! The rules that use Mathlib's tactics and lemmas. They name them in text alone, so Mathlib is no dependency. -/

open Mallet.Rules in
public def Mallet.Rules.mathematicsRules : Array Mallet.Search.Rule := #[inequalityRules, estimateRules, algebraRules,
  combinationRules, analysisRules, limitRules, epsilonRules, dualityRules, #[morphismRule, openingRule]].flatten
