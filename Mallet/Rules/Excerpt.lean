module
public import Mallet.Search.Rule
import Lean.Meta.RecExt
import Lean.Meta.Tactic.Simp.Attr
import Mallet.Magnitude.Survey
import Mallet.Premise.Body
import Mallet.Rules.Matcher

/-! What a person would hand to `simp` or `grind`: the lemmas that can fire at the goal, or at what those bring in; and
the definitions that have no such lemma. A selector sees only the goal, so it ranks the later ones of these low. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Whether `term` calls `function` on more than variables. -/
def appliesToTerms (env : Environment) (function : Name) (term : Expr) : Bool :=
  let rec explicit : Expr → List Expr → List Expr
    | .forallE _ _ body kind, argument :: rest => (if kind.isExplicit then [argument] else []) ++ explicit body rest
    | _, rest => rest
  (env.findConstVal? function).any fun { type, .. } => Option.isSome <| term.find? fun call =>
    call.isAppOf function && (explicit type call.getAppArgs.toList).any fun given => given.isApp || given.isConst

structure Triggers where
  /-- The lemma can fire where all the symbols of one of these are. -/
  each : List (List Name)
  /-- All that it speaks of. -/
  symbols : List Name
  /-- The functions that it describes at any arguments. -/
  describes : List Name
  deriving TypeName

def isConstructor (env : Environment) (name : Name) : Bool := (env.findAsync? name).any (·.kind == .ctor)

/-- The smallest calls of functions in `term` that have all of `variables`. -/
partial def coveringCalls (env : Environment) (variables : List FVarId) (term : Expr) : List Expr :=
  if !variables.all term.containsFVar || term.isFVar then [] else
    let inner := match term with
      | .lam _ _ body _ | .forallE _ _ body _ | .mdata _ body => coveringCalls env variables body
      | _ => term.getAppArgs.toList.flatMap (coveringCalls env variables)
    if inner.isEmpty && term.isApp && !isConstructor env term.getAppFn.constName then [term] else inner

def connectives : List Name := [``Eq, ``Ne, ``Iff, ``And, ``Or, ``Not, ``Exists, ``Bool.true, ``Bool.false]

def symbolsOf (terms : List Expr) : MetaM (List Name) := do
  let env ← getEnv
  return (← terms.flatMapM fun term => Pattern.symbols <$> Pattern.of term).eraseDups.filter fun name =>
    env.contains name && !connectives.contains name

def Triggers.of (name : Name) : MetaM Triggers := do
  forallTelescope (← getConstVal name).type fun arguments conclusion => do
    let (env, conclusion) := (← getEnv, conclusion.cleanupAnnotations)
    let mut (assumed, values) := ([], [])
    for argument in arguments do
      let decl ← argument.fvarId!.getDecl
      if decl.binderInfo.isInstImplicit || decl.type.isSort then continue
      if ← isProp decl.type then assumed := decl.type :: assumed else values := decl.fvarId :: values
    let triggers := match equationSides? conclusion with
      | some (left, _) => if left.isFVar then [assumed] else [[left]]
      | none =>
        (if values.isEmpty then [] else coveringCalls env values conclusion).map ([·]) ++ [[conclusion], assumed]
    -- What holds of constructors alone, both tactics know.
    let kept := (triggers.zip (← triggers.mapM symbolsOf)).filter (!·.2.all (isConstructor env))
    let describes := kept.head?.elim [] fun (terms, symbols) =>
      symbols.filter fun symbol => !terms.any (appliesToTerms env symbol)
    return { each := kept.map (·.2), symbols := ← symbolsOf (conclusion :: assumed), describes }

public structure Excerpt where
  lemmas : Array Name := #[]
  definitions : Array Name := #[]

/-- Tuned: how many premises are looked through. -/
def premisesSeen : Nat := 96

/-- Whether the lemma is the project's, or was asked for, or builds a predicate of the goal. -/
public def isAtHand (context : GoalContext) (name : Name) : CoreM Bool :=
  return !Magnitude.isOfLibrary (← getEnv) name || context.hints.lemmas.contains name ||
    context.vocabulary.inductives.contains name.getPrefix && isConstructor (← getEnv) name

/-- The premises and constructors that a tactic may not know, those of the project first. -/
def candidatesAt (context : GoalContext) : MetaM (Array Name) := do
  let (env, defaults) := (← getEnv, ← getSimpTheorems)
  let premises ← { context with width := 0 }.premises premisesSeen
  let constructors ← context.vocabulary.inductives.flatMapM fun name => do
    return ((← isInductivePredicate? name).map (·.ctors.toArray)).getD #[]
  let (own, library) ← premises.toList.partitionM (isAtHand context ·)
  let all := own.toArray ++ context.vocabulary.laws.filter (!Magnitude.isOfLibrary env ·) ++ constructors ++
    library.toArray.filter fun name => !defaults.isLemma (.decl name)
  return (all.toList.eraseDups.filter (!context.hints.excluded.contains ·)).toArray

/-- The lemmas that can fire, among those that `suits` accepts; and the definitions that they leave to be unfolded. -/
public def excerptFor (context : GoalContext) (goal : MVarId) (suits : Name → MetaM Bool) : MetaM Excerpt := do
  let (env, places) := (← getEnv, ← placesOf goal)
  let candidates ← (← (← candidatesAt context).filterM suits).mapM fun name =>
    return (name, ← context.cachedFor name (Triggers.of name))
  let mut reached : NameSet := places.foldl (·.append ·.glance.symbols) {}
  let mut (terms, opened, fired) := (places.map (·.claim), #[], #[])
  repeat
    let new := candidates.filter fun (name, triggers) =>
      !fired.any (·.1 == name) && triggers.each.any (·.all reached.contains)
    fired := fired ++ new
    let unfolded ← context.vocabulary.own.filterM fun name => pure (!opened.contains name) <&&> do
      if context.hints.definitions.contains name || places.any (·.glance.onConstructors.contains name) then return true
      if !reached.contains name || fired.any (·.2.describes.contains name) then return false
      pure (terms.any (appliesToTerms env name)) <||> notM (isRecursiveDefinition name)
    let bodies := unfolded.filterMap (Premise.bodyOf? env)
    -- The library's lemmas would soon reach all of it.
    let brought := (new.filter (!Magnitude.isOfLibrary env ·.1)).flatMap (·.2.symbols.toArray)
    if unfolded.isEmpty && brought.all reached.contains then break
    (terms, opened) := (terms ++ bodies, opened ++ unfolded)
    reached := (brought ++ Premise.shownConstants env bodies).foldl (·.insert ·) reached
  let (sure, others) := candidates.partition fun (name, _) => fired.any (·.1 == name)
  -- The tactics' own lemmas may bring in any symbol of the library.
  let likely := others.filter fun (_, triggers) => triggers.each.any fun symbols =>
    let own := symbols.filter (!Magnitude.isOfLibrary env ·)
    !own.isEmpty && own.all reached.contains
  let (own, library) := sure.partition fun (name, _) =>
    !Magnitude.isOfLibrary env name || context.hints.lemmas.contains name
  return { lemmas := (own ++ likely ++ library).map (·.1), definitions := opened }

end Mallet.Rules
