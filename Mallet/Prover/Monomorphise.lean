module
public import Lean.Meta.Basic
import Lean.Meta.AppBuilder
import Lean.Meta.FunInfo
import Lean.Meta.SynthInstance
import Lean.ProjFns
import Lean.Util.ForEachExpr
import Lean.Util.ReplaceLevel
import Mallet.Limits
import Mallet.Prover.Expression

/-! Specialises a polymorphic lemma to the types and instances of a goal. -/

namespace Mallet.Prover
open Lean Meta

/-- The applications of each constant in the goal, against which a lemma's applications are matched. -/
public structure Occurrences where
  byHead : Std.HashMap Name (Array (Array Expr)) := {}
  seen : Std.HashSet Expr := {}

def maxOccurrences : Nat := 24
/-- How many matches one lemma may try, so that time is left for the other lemmas. -/
def maxMatches : Nat := 120

public partial def Occurrences.add (env : Environment) (found : Occurrences) (term : Expr) : Occurrences := Id.run do
  if found.seen.contains term then return found
  let mut found := { found with seen := found.seen.insert term }
  match term with
  | .app .. =>
    let args := term.getAppArgs
    if let .const name _ := term.getAppFn then
      if isInstanceReducibleCore env name && !env.isProjectionFn name then return found
      let known := found.byHead.getD name #[]
      if known.size < maxOccurrences then found := { found with byHead := found.byHead.insert name (known.push args) }
    return args.foldl (add env) found
  | .forallE _ one other _ | .lam _ one other _ | .letE _ _ one other _ => return (found.add env other).add env one
  | .mdata _ inner | .proj _ _ inner => return found.add env inner
  | _ => return found

/-- Some arguments of an application in the lemma, and their counterparts in each of the goal's. -/
structure Pattern where
  args : Array Expr
  options : Array (Array Expr)
  isGeneric : Bool

/-- The patterns of a lemma, most selective first. `free` are its ordinary variables, which must stay general. -/
def patternsOf (statement : Array Expr) (free : Array Expr) (goal : Occurrences) : MetaM (Array Pattern) := do
  let own : Occurrences := statement.foldl (·.add (← getEnv)) {}
  let mut patterns : Array Pattern := #[]
  for (name, uses) in own.byHead.toArray.qsort (Name.quickLt ·.1 ·.1) do
    let some counterparts := goal.byHead[name]? | continue
    let parameters := (← getFunInfo (← mkConstWithLevelParams name)).paramInfo
    for args in uses do
      let places := (Array.range args.size).filter fun i =>
        args[i]!.hasExprMVar && !args[i]!.hasLooseBVars &&
          !parameters[i]?.any (fun p => p.isInstImplicit || p.isProp) && !free.any (·.occurs args[i]!)
      let chosen := places.map (args[·]!)
      let options := counterparts.filterMap fun other => places.mapM fun i => other[i]?.filter (!·.hasLooseBVars)
      unless places.isEmpty || options.isEmpty do
        let isGeneric := [``Eq, ``Exists, ``Ne, ``OfNat.ofNat].contains name
        patterns := patterns.push { args := chosen, options := options.toList.eraseDups.toArray, isGeneric }
  let priority (pattern : Pattern) := (if pattern.isGeneric then 1000 else 0) + pattern.options.size
  return patterns.insertionSort (priority · < priority ·)

structure Search where
  found : Array Expr := #[]
  fuel : Nat := maxMatches

/-- Tries `next` after `step`, then undoes both. Says whether `step` succeeded. -/
def branch (step : MetaM Bool) (next : StateRefT Search MetaM Unit) (budget : Nat) : StateRefT Search MetaM Bool := do
  if (← get).fuel == 0 || (← get).found.size ≥ budget then return true
  modify fun s => { s with fuel := s.fuel - 1 }
  let saved ← getMCtx
  let matched ← step
  if matched then next
  setMCtx saved
  return matched

def isOpen (term : Expr) : MetaM Bool := return (← instantiateMVars term).hasExprMVar

/-- Says whether every instance whose type is known by now exists. -/
def synthesise (instances : Array Expr) : MetaM Bool :=
  instances.allM fun inst => do
    if ← inst.mvarId!.isAssigned then return true
    match ← trySynthInstance (← inferType inst) with
    | .some value => isDefEq inst value
    | .undef => return true
    | .none => return false

def classically (type : Expr) : MetaM Expr :=
  forallTelescopeReducing type fun xs body => mkLambdaFVars xs (mkApp (mkConst ``Classical.propDecidable) body.appArg!)

/-- At most `budget` special cases of `proof`, in which no type, instance or index is a variable. -/
public partial def monomorphise (proof : MetaM Expr) (goal : Occurrences) (budget : Nat) : MetaM (Array Expr) :=
  withNewMCtxDepth <| withTransparency .instances do
  let proof ← proof
  let (args, infos, conclusion) ← forallMetaTelescope (← instantiateMVars (← inferType proof))
  let types ← args.mapM (inferType ·)
  let (decidable, instances) := ((args.zip types).zip infos).filter (·.2.isInstImplicit) |>.map (·.1)
    |>.partition (isDecidability ·.2)
  let shaping ← (types.zip infos).filterMapM fun (type, info) => do
    return if isDecidability type || !info.isInstImplicit && (← isProp type) then none else some type
  let ordinary := ((args.zip types).zip infos).filter (!·.2.isInstImplicit) |>.map (·.1)
  let (fixed, free) := ordinary.partition fun (arg, type) => isKind type || shaping.any arg.occurs
  let (fixed, free, instances) := (fixed.map (·.1), free.map (·.1), instances.map (·.1))
  let patterns ← if fixed.isEmpty then pure #[] else patternsOf (#[conclusion] ++ types) free goal
  let locals := (← getLCtx).foldl (init := #[]) fun all decl =>
    if decl.isImplementationDetail then all else all.push decl
  let finish : StateRefT Search MetaM Unit := do
    for (inst, type) in decidable do
      unless ← inst.mvarId!.isAssigned do
        inst.mvarId!.assign (← (← quietly? (synthInstance type)).getDM (withDefault (classically type)))
    let special ← instantiateMVars (← mkLambdaFVars (← free.filterM (notM ·.mvarId!.isAssigned)) (mkAppN proof args))
    let special := special.replaceLevel fun level => if level.isMVar then some .zero else none
    unless special.hasMVar || (← get).found.contains special do modify fun s => { s with found := s.found.push special }
  let rec complete : StateRefT Search MetaM Unit := do
    unless ← synthesise instances do return
    let some undecided ← fixed.findM? (isOpen ·) | finish
    -- Nothing in the statement decides this argument, so the goal's own variables and their types are tried.
    let sameKind (candidate : Expr) := do
      isDefEq (← inferType undecided) (← inferType candidate) <&&> isDefEq undecided candidate
    for candidate in (locals.map (·.toExpr) ++ locals.map (·.type)).toList.eraseDups do
      if ← couldBe undecided candidate then discard <| branch (sameKind candidate) complete budget
  let rec visit : List Pattern → StateRefT Search MetaM Unit
    | [] => complete
    | pattern :: rest => do
      let mut matched := false
      if ← pattern.args.anyM (isOpen ·) then
        for option in pattern.options do
          let unify := (pattern.args.zip option).allM fun (one, other) => isDefEqGuarded one other
          if ← branch unify (visit rest) budget then
            matched := true
      unless matched do visit rest
  return (← (visit patterns.toList).run {}).2.found
where
  /-- A cheap test that `candidate` has the right type, so that hopeless candidates use no fuel. -/
  couldBe (undecided candidate : Expr) : MetaM Bool := withoutModifyingMCtx do
    notM (isProp candidate) <&&> notM (Option.isSome <$> isClass? candidate) <&&>
      isDefEqGuarded (← inferType undecided) (← inferType candidate)

end Mallet.Prover
