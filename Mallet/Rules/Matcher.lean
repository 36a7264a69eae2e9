module
public import Mallet.Rules.Readings
public import Mallet.Search.Glance
import Lean.Meta.KAbstract
import Mallet.Premise.Fact
import Mallet.Rules.Comparisons
import Mallet.Script.Print
import Mallet.Unfinished

/-! Finds the facts that may fit a goal, without unifying. A fact is indexed by the symbols of its conclusion and of
that conclusion's sides, and a place in the goal by the symbols that it has. -/

public section
namespace Mallet.Rules
open Lean Meta Search

/-- What a place must show for a term to be found there. -/
structure Pattern where
  symbols : List Name
  size : Nat
  deriving Inhabited

/-- Types and abbreviations are left out, as a place may spell them otherwise. -/
def Pattern.of (term : Expr) : MetaM Pattern := do
  let env ← getEnv
  let glance := Glance.of env term
  let symbols ← glance.symbols.toList.filterM fun name => do
    let some { type, .. } := env.findConstVal? name | return true
    if type.getForallBody.isSort && !type.getForallBody.isProp || Premise.looksLikeProp env type then return false
    pure (env.isProjectionFn name) <||> notM (isReducible name)
  return { symbols, size := glance.size }

def Pattern.missingIn (pattern : Pattern) (place : Glance) : Nat := pattern.symbols.countP (!place.symbols.contains ·)

structure Outline where
  conclusion : Pattern
  /-- Of an equation or an `↔`; or of a relation that stands in chains, the smaller first. -/
  sides? : Option (Pattern × Pattern)
  isEquation : Bool
  assumptions : Nat
  deriving TypeName

/-- The sides of a claim that may stand in a chain, the smaller first. -/
def chainSides? (claim : Expr) : Option (Expr × Expr) :=
  if claim.isAppOfArity ``Dvd.dvd 4 || claim.isAppOfArity ``HasSubset.Subset 4 then
    (claim.appFn!.appArg!, claim.appArg!)
  else ((comparison? claim).filter fun comparison => comparison.isOrder && !claim.isAppOf ``Not).map
    fun { left, right, .. } => (left, right)

def equationSides? (claim : Expr) : Option (Expr × Expr) := claim.eq?.map (·.2) <|> claim.iff?

private def assumptionsOf : Expr → Nat
  | .forallE _ _ body kind => assumptionsOf body + (!kind.isInstImplicit && !body.hasLooseBVar 0).toNat
  | _ => 0

private def Outline.of (statement : Expr) : MetaM Outline := do
  let conclusion := statement.cleanupAnnotations.getForallBody.cleanupAnnotations
  let sides? ← (equationSides? conclusion <|> chainSides? conclusion).mapM fun (left, right) =>
    return (← Pattern.of left, ← Pattern.of right)
  return { conclusion := ← Pattern.of conclusion, sides?, isEquation := (equationSides? conclusion).isSome
           assumptions := assumptionsOf statement }

def outlineOf (context : GoalContext) (name : Name) : MetaM Outline :=
  context.cachedFor name do Outline.of (← getConstVal name).type

/-- Whether its conclusion, or a side of that, may be found in one of `places`. -/
def Outline.bearsOn (outline : Outline) (places : Array Glance) : Bool :=
  let patterns := outline.sides?.elim [outline.conclusion] fun (left, right) => [left, right]
  patterns.any fun pattern => !pattern.symbols.isEmpty && places.any (pattern.missingIn · == 0)

private structure Spelling where
  /-- With the name as it is shown, which a local may shadow. -/
  citation? : Option (Citation × Name)
  deriving TypeName

/-- As `citeAll`, which is slow, since it reads all the aliases. -/
def citing (context : GoalContext) (names : Array Name) (modifier := "") : MetaM (Array Citation) :=
  names.filterMapM fun name => do
    let { citation? } ← context.cachedFor name <| withLCtx {} {} do
      return Spelling.mk ((← cite? name).map fun citation => (citation, citation.text.toName))
    let some (citation, shown) := citation? | return none
    if (← resolveLocalName shown).isSome then cite? name modifier
    else return some { citation with text := modifier ++ citation.text }

/-- A hypothesis or a lemma. -/
structure Known where
  name : Name
  local? : Option FVarId := none
  outline : Outline
  /-- Its place among the hypotheses, or among the premises. -/
  rank : Nat := 0
  traits : Traits

def Known.text? (fact : Known) : MetaM (Option String) :=
  fact.local?.elim (Option.map (·.text) <$> cite? fact.name) (some <$> printLocal ·)

def Known.proof (fact : Known) : MetaM Expr := fact.local?.elim (freshConstant fact.name) (pure <| .fvar ·)

def Known.readings (fact : Known) (context : GoalContext) : MetaM (Array Reading) :=
  fact.local?.elim (readingsOfPremise context fact.name 0) fun id => readingsOf (.fvar id) 0

/-- The latest first. A wider run has none, as the first has had them all. -/
def knownHypotheses (context : GoalContext) : MetaM (Array Known) := do
  if context.width > 0 then return #[]
  (← hypotheses).reverse.mapIdxM fun rank decl => return {
    name := decl.userName, local? := decl.fvarId, outline := ← Outline.of (← instantiateMVars decl.type), rank
    traits := trait "hypothesis" ++ amount "hypothesis rank" rank }

def knownLemmas (context : GoalContext) (lemmas : Array (Name × Traits)) : MetaM (Array Known) :=
  lemmas.mapIdxM fun rank (name, traits) => return { name, rank, traits, outline := ← outlineOf context name }

/-- Tuned: how many laws of the goal's classes stand beside the premises. -/
private def lawsTaken : Nat := 12

/-- The best `count` premises, less those of a narrower run; and the laws. -/
def knownPremises (context : GoalContext) (count : Nat) : MetaM (Array Known) := do
  let ranked ← context.rankedPremises count
  if context.width > 0 then return (← knownLemmas context ranked).drop (count * 4 ^ (context.width - 1))
  let laws := (context.vocabulary.laws.take lawsTaken).filter fun law => !ranked.any (·.1 == law)
  knownLemmas context (ranked ++ laws.map (·, trait "law"))

def conditionalPremises (context : GoalContext) (count : Nat) : MetaM (Array Known) :=
  return (← knownPremises context count).filter (·.outline.assumptions > 0)

/-- The target, or a hypothesis. -/
structure Place where
  claim : Expr
  glance : Glance
  local? : Option FVarId := none

def Place.of (claim : Expr) (local? : Option FVarId := none) : MetaM Place := do
  let claim ← instantiateMVars claim
  return { claim, local?, glance := .of (← getEnv) claim }

/-- The target, and then the hypotheses, the latest first. -/
def placesOf (goal : MVarId) : MetaM (Array Place) :=
  return #[← Place.of (← goal.getType)] ++ (← (← hypotheses).reverse.mapM fun decl => Place.of decl.type decl.fvarId)

/-- As in `rw [h] at k`. -/
def Place.location (place : Place) : MetaM String := place.local?.elim (pure "") fun id =>
  (s!"at {·}") <$> printLocal id

/-- A side of a fact, all of whose symbols are at a place. -/
structure Match where
  fact : Known
  place : Place
  /-- It is the second side. -/
  isReversed : Bool
  traits : Traits

/-- What the model is told of a fact that is used for the sake of `pattern`. -/
def Known.usedFor (fact : Known) (pattern : Pattern) : Traits :=
  fact.traits ++ amount "pattern size" (pattern.size / 2) ++ amount "pattern symbols" pattern.symbols.length ++
    amount "assumptions" fact.outline.assumptions

/-- Each side of each of `facts` that may be found at one of `places`. A bare variable is found nowhere. -/
def matchSides (facts : Array Known) (places : Array Place) : Array Match :=
  facts.flatMap fun fact => fact.outline.sides?.toArray.flatMap fun (left, right) =>
    (places.filter fun place => place.local?.isNone || place.local? != fact.local?).flatMap fun place =>
      #[(false, left, right), (true, right, left)].filterMap fun (isReversed, pattern, other) => do
        guard (pattern.size > 0 && pattern.missingIn place.glance == 0)
        let traits := fact.usedFor pattern ++ trait "reversed" isReversed ++
          trait "in a hypothesis" place.local?.isSome ++
          growthOf "replacement" pattern.size other.size ++ amount "brings symbols" (other.missingIn place.glance)
        return { fact, place, isReversed, traits }

/-- A fact with a metavariable for each argument. -/
structure Unified where
  arguments : Array (Expr × BinderInfo)
  conclusion : Expr
  pattern : Expr
  /-- The pattern was found outside all binders, and has decided the arguments that it can. -/
  occurs : Bool

/-- Looks for the side in `within`, as `rw` would. `sidesOf` reads the fact. -/
def Match.unify? (found : Match) (sidesOf : Expr → Option (Expr × Expr)) (within : Expr) : MetaM (Option Unified) := do
  let (holes, kinds, conclusion) ← forallMetaTelescope (← instantiateMVars (← inferType (← found.fact.proof)))
  let some (left, right) := sidesOf conclusion.cleanupAnnotations | return none
  let pattern := if found.isReversed then right else left
  if pattern.getAppFn.isMVar then return none
  let abstracted? ← withHeartbeats? (2 * heartbeatsPerMatch) (withTransparency .instances (kabstract within pattern))
  return some { arguments := holes.zip kinds, conclusion, pattern, occurs := abstracted?.any (·.hasLooseBVars) }

end Mallet.Rules
