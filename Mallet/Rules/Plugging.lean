module
public import Mallet.Search.Rule
import Lean.Meta.SynthInstance
import Mallet.Rules.Matcher
import Mallet.Script.Print

/-! A premise whose assumptions are mostly hypotheses: those are plugged in, and the others are left as goals. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Meets as many of the open `claims` as it can with `proofs`, each used once. Gives their number and that state. -/
def bestPlugging (proofs : List Expr) : (claims : List Expr) → MetaM (Nat × MetavarContext)
  | [] => return (0, ← getMCtx)
  | claim :: rest => do
    let start ← getMCtx
    let mut best ← bestPlugging proofs rest
    for proof in proofs do
      if ← unifies .instances (← inferType claim) (← inferType proof) <&&> isDefEq claim proof then
        let (count, state) ← bestPlugging (proofs.erase proof) rest
        if count ≥ best.1 then best := (count + 1, state)
      setMCtx start
    return best

/-- Tuned: the most assumptions that a premise may have, and the most that may be left. -/
def maxAssumptions : Nat := 6
public def maxLeft : Nat := 2

/-- Meets the open `arguments` that are claims by hypotheses, as far as it can. Gives how many it met and left, if
every value is then known. -/
public def settle? (arguments : Array (Expr × BinderInfo)) : MetaM (Option (Nat × Nat)) := do
  let unassigned := arguments.filterM fun (argument, _) => notM argument.mvarId!.isAssigned
  let claims ← (← unassigned).filterMapM fun (argument, kind) =>
    return guard (!kind.isInstImplicit && (← isProof argument)) *> some argument
  if claims.size > maxAssumptions then return none
  let (met, state) ← bestPlugging ((← hypotheses).toList.map (·.toExpr)) claims.toList
  setMCtx state
  for (argument, kind) in ← unassigned do
    let type ← instantiateMVars (← inferType argument)
    if type.hasExprMVar || !kind.isInstImplicit && !claims.contains argument then return none
    if kind.isInstImplicit then
      let .some value ← trySynthInstance type | return none
      argument.mvarId!.assign value
  return (met, claims.size - met)

/-- How many of `arguments` hypotheses meet and leave, if they meet at least half. -/
def plug? (arguments : Array (Expr × BinderInfo)) : MetaM (Option Traits) := do
  let some (met, left) ← settle? arguments | return none
  if met == 0 || left > min met maxLeft then return none
  return amount "claims met" met ++ amount "claims left" left ++ trait "nothing left" (left == 0)

/-- Whether a hypothesis has the head of one of the assumptions of `type`. -/
def mayUse (heads : Array Name) : Expr → Bool
  | .forallE _ domain body kind =>
    !kind.isInstImplicit && domain.getForallBody.isApp && heads.contains domain.getForallBody.getAppFn.constName ||
      mayUse heads body
  | _ => false

/-- The premise concludes the target, perhaps behind a definition; or it gives a witness. -/
def plugging (count : Nat) : Proposer := fun context goal => do
  let target ← instantiateMVars (← goal.getType)
  let heads ← (← hypotheses).mapM fun decl => return (← instantiateMVars decl.type).getForallBody.getAppFn.constName
  let premises ← (← knownPremises context count).filterM fun fact =>
    return mayUse heads (← getConstVal fact.name).type
  let glance := Glance.of (← getEnv) target
  premises.flatMapM fun fact => do
    let some reading := (← fact.readings context)[0]? | return #[]
    #[true, false].filterMapM fun isBackward => withoutModifyingState do
      let (proof, arguments, conclusion) ← reading.open
      let fits := if isBackward then pure !conclusion.getAppFn.isMVar <&&> unifies .default conclusion target
        else pure (conclusion.isAppOf ``Exists)
      unless ← fits do return none
      let some left ← plug? arguments | return none
      let some text ← printTerm? (← instantiateMVars proof) (hole := "?_") | return none
      -- `obtain` would lose the goals of the holes.
      let name ← freshName `h
      let start := if !isBackward then s!"have {name} :=" else if text.contains "?_" then "refine" else "exact"
      let pattern := fact.outline.conclusion
      return some {
        steps := #[{ head := s!"{start} {text}", layout := if isBackward then .bullets else .holes }]
        traits := fact.usedFor pattern ++ left ++ trait "names a witness" (!isBackward) ++
          amount "missing symbols" (pattern.missingIn glance) }

public def pluggingRule : Rule :=
  { id := "apply-step", source := "plugged", name := "premise application", usesPremises := true, widths := 1
    applies := fun shape => shape.hasHypotheses && shape.target != .forall, action := .step (plugging 64) }

end Mallet.Rules
