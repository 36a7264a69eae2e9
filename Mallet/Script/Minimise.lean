module
public import Mallet.Script.Run
import Lean.DefEqAttrib
import Lean.Util.FindExpr
import Lean.Util.FoldConsts
import Lean.Util.ReplaceExpr

/-! Drops what a script does not need. -/

public section
namespace Mallet
open Lean Meta

/-- The constants in a proof, through the auxiliary lemmas that were not yet in `before`. -/
partial def constantsIn (before after : Environment) (proof : Expr) (found : NameSet := {}) : NameSet :=
  proof.foldConsts found fun name found =>
    if found.contains name then found
    else if before.contains name || !name.isInternalDetail then found.insert name
    else match (after.findAsync? name).bind (·.toConstantInfo.value? (allowOpaque := true)) with
      | some inner => constantsIn before after inner (found.insert name)
      | none => found.insert name

/-- Whether `name`, or a lemma derived from it such as `name.eq_1`, is among `used`. -/
def isCited (used : NameSet) (name : Name) : Bool :=
  used.contains name || used.any fun other =>
    (privateToUserName other).getPrefix == privateToUserName name &&
      (other.isInternalDetail || other.getString! == "eq_def")

/-- `proof` without the `have`s that it makes no use of. -/
private partial def withoutIdleFacts (proof : Expr) : Expr := proof.replace fun
  | .letE name claim value body isHave =>
    let body := withoutIdleFacts body
    if body.hasLooseBVar 0 then some (.letE name claim (withoutIdleFacts value) body isHave)
    else body.lowerLooseBVars 1 1
  | _ => none

/-- A script that is known to work. -/
structure Proof where
  script : Script
  term : Expr
  used : NameSet
  millis : Nat
  /-- Lean logs a warning when it runs. -/
  warns : Bool

/-- The constants that it takes from `before`, or that Lean derives from those. -/
def Proof.citedFrom (proof : Proof) (before : Environment) : Array Name :=
  proof.used.toArray.filter fun name => before.contains name || isReservedName before name

/-- A run that takes much longer than the last good one is probably failing. -/
def Deadline.forRerun (deadline : Deadline) (known : Nat) : MetaM Nat := return min (2 * known + 40) (← deadline.left)

/-- `check` runs a script within some milliseconds. Gives the best script found by `deadline`. -/
def minimise (check : Nat → Script → MetaM (Option Proof)) (deadline : Deadline) (proof : Proof) : MetaM Proof := do
  let env ← getEnv
  let parts := proof.script.parts
  let best ← IO.mkRef (proof, Array.range parts.size)
  let tryWithout (dropped : Nat → Bool) : MetaM Bool := do
    let (current, kept) ← best.get
    let fewer := kept.filter (!dropped ·)
    if fewer.size == kept.size then return true
    let some shorter ← check (← deadline.forRerun current.millis) (proof.script.keep fewer) | return false
    if shorter.warns && !current.warns then return false
    best.set (shorter, fewer)
    return true
  let needed := Thunk.mk fun () => withoutIdleFacts proof.term
  let isUnused (strict : Bool) (i : Nat) := match parts[i]! with
    -- Definitional steps leave no trace in the proof.
    | .citation name => !isCited proof.used name &&
        (strict || !defeqAttr.hasTag env name && !backwardDefeqAttr.hasTag env name &&
          (env.findAsync? name).any (·.kind != .defn))
    | .step (some name) => (needed.get.find? fun part => part.isLet && part.letName! == name).isNone
    | _ => false
  let isFlag (i : Nat) := parts[i]! matches .flag _
  unless ← tryWithout (fun i => isUnused true i || isFlag i) <||> tryWithout (isUnused true) do
    discard <| tryWithout (isUnused false)
  -- Time may run out below, and this is the part that a reader minds most.
  discard <| tryWithout (parts[·]! matches .flag "+lax")
  let mut chunk := max 1 ((← best.get).2.size / 3)
  repeat
    let kept := (← best.get).2.reverse
    for i in [:(kept.size + chunk - 1) / chunk] do
      discard <| tryWithout (kept.extract (i * chunk) ((i + 1) * chunk)).contains
    if chunk == 1 then break
    chunk := max 1 (min (chunk / 2) ((← best.get).2.size / 3))
  return (← best.get).1

/-- Several tactics race for an easy goal. Whichever has won, `rfl` says more. -/
def minimiseCloser (check : Nat → Script → MetaM (Option Proof)) (deadline : Deadline) (proof : Proof) :
    MetaM Proof := do
  let plain : Script := .of { head := "rfl" }
  if proof.script.lines == plain.lines then return proof
  if let some proof ← check (min 40 (← deadline.left)) plain then return proof
  -- Lean warns of a `simpa` where `simp` would do.
  let simpler? ← (proof.script.steps[0]?.filter (·.head == "simpa")).bindM fun step => do
    let citations := step.citations.filter (!·.text.startsWith "-")
    check (← deadline.forRerun proof.millis) (.of { step with head := "simp", citations, tail := "" })
  minimise check deadline (simpler?.getD proof)

end Mallet
