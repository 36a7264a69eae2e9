module
public import Lean.Environment

/-!
The features of a statement, as the selector sees it. They are read off the syntax alone, with no
type inference, so that a whole library takes seconds. `src/mallet/index/facts.py` decodes them.
-/

namespace Mallet.Premise
open Lean

inductive Kind where
  | symbol
  /-- A symbol and the head of one of its arguments. -/
  | pair
  /-- A symbol and the heads of all its explicit arguments, in order. -/
  | shape
  /-- A whole subterm, with its variables blanked. -/
  | skeleton
  /-- A class that the statement assumes. -/
  | assumedClass
  /-- A symbol, the place of one of its explicit arguments, and that argument's head. -/
  | place
  /-- A term's pattern, whatever its symbols are: `a * b = b * a` has that of `p ∨ q ↔ q ∨ p`. -/
  | form

/-- Where in a statement a feature stands. -/
inductive Zone where
  | hypothesis | left | right | binder | conclusion

inductive Role where
  | explicit | implicit | ignored
  deriving BEq

/-- What is known of each constant met so far: its arguments' roles, or `none` for a proof. -/
public structure Signatures where
  private roles : Std.HashMap Name (Option (Array Role)) := {}

public def Signatures.empty : Signatures := {}

structure State where
  signatures : Signatures
  /-- For each feature, its kind and zones. -/
  found : Std.HashMap UInt64 UInt64 := {}
  skeletons : Std.HashMap Expr UInt64 := {}

abbrev CollectM := ReaderT Environment (StateM State)

def featureBits : UInt64 := 21
def maxDepth : Nat := 48
def maxFeatures : Nat := 1024

/-- Whether `type` is visibly a proposition. `binders` has the types of its loose variables. -/
public partial def looksLikeProp (env : Environment) (type : Expr) (binders : List Expr := []) : Bool :=
  match type with
  | .forallE _ domain body _ => looksLikeProp env body (domain :: binders)
  | .letE _ domain _ body _ => looksLikeProp env body (domain :: binders)
  | .mdata _ inner => looksLikeProp env inner binders
  | _ => match type.getAppFn with
    | .const name _ =>
      if name == ``autoParam && type.getAppNumArgs == 2 then looksLikeProp env type.appFn!.appArg! binders
      else (env.findConstVal? name (skipRealize := true)).any (·.type.getForallBody.isProp)
    | .bvar index => binders[index]?.any (·.getForallBody.isProp)
    | _ => false

def rolesOf (name : Name) : CollectM (Option (Array Role)) := do
  if let some known := (← get).signatures.roles[name]? then return known
  let env ← read
  let rec scan (binders : List Expr) (roles : Array Role) : Expr → Option (Array Role)
    | .forallE _ domain body info =>
      let role := if info.isInstImplicit || looksLikeProp env domain binders then .ignored
        else if info.isExplicit then .explicit else .implicit
      scan (domain :: binders) (roles.push role) body
    | result => if looksLikeProp env result binders then none else some roles
  let roles := (env.findConstVal? name (skipRealize := true)).bind (scan [] #[] ·.type)
  modify fun s => { s with signatures.roles := s.signatures.roles.insert name roles }
  return roles

def emit (kind : Kind) (zone : Zone) (hash : UInt64) : CollectM Unit :=
  modify fun s => if s.found.size ≥ maxFeatures then s else
    let bit := (1 : UInt64) <<< zone.ctorIdx.toUInt64
    let mark (old : Option UInt64) := some (old.getD (kind.ctorIdx.toUInt64 <<< 5) ||| bit)
    { s with found := s.found.alter (hash % (1 <<< featureBits)) mark }

def blank : UInt64 := 0

def headOf (term : Expr) : UInt64 :=
  match term.consumeMData.getAppFn with
  | .const ``OfNat.ofNat _ => mixHash 1 (hash (term.nat?.getD 2 |>.min 3))
  | .const name _ => name.hash
  | .forallE .. => 2
  | .lam .. => 3
  | .sort level => if level.isZero then 4 else blank
  | .proj name index _ => mixHash name.hash (hash index)
  | _ => blank

/-- The parts of `term` that matter, or `none` if it is a proof. -/
def partsOf (term : Expr) : CollectM (Option (Array (Expr × Role))) := do
  match term.getAppFn with
  | .const ``OfNat.ofNat _ => return some <| (term.getAppArgs.take 1).map (·, Role.implicit)
  | .const name _ =>
    let some roles ← rolesOf name | return none
    return term.getAppArgs.mapIdx (fun i arg => (arg, roles[i]?.getD .explicit)) |>.filter (·.2 != .ignored)
  | .forallE _ domain body _ => return #[(domain, Role.explicit), (body, .explicit)]
  | .lam _ _ body _ | .proj _ _ body => return some <| (#[body] ++ term.getAppArgs).map (·, Role.explicit)
  | .letE _ _ value body _ => return #[(value, Role.explicit), (body, .explicit)]
  | _ => return some <| term.getAppArgs.map (·, Role.explicit)

/-- Emits the features of `term` and returns its skeleton. `zoneOf` places its explicit arguments,
counted from the last. -/
partial def visit (zone : Zone) (depth : Nat) (term : Expr) (zoneOf : Nat → Zone := fun _ => zone) :
    CollectM UInt64 := do
  let term := term.consumeMData
  if term.isBVar || depth > maxDepth then return blank
  if let some known := (← get).skeletons[term]? then return known
  let some parts ← partsOf term | return blank
  let head := headOf term
  if head != blank then emit .symbol zone head
  let mut (shape, skeleton) := (mixHash head 5, mixHash head 5)
  let mut (remaining, nested) := (parts.countP (·.2 == .explicit), false)
  for (part, role) in parts do
    if role == .explicit then remaining := remaining - 1
    let partZone := if role == .explicit then zoneOf remaining else zone
    if partZone.ctorIdx != zone.ctorIdx then modify ({ · with skeletons := {} })
    let inner ← visit partZone (depth + 1) part
    if head != blank && headOf part != blank then emit .pair zone (mixHash head (headOf part))
    if role == .explicit then
      if head != blank && headOf part != blank && parts.countP (·.2 == .explicit) > 1 then
        emit .place zone (mixHash (mixHash head remaining.toUInt64) (headOf part))
      shape := mixHash shape (headOf part)
      skeleton := mixHash skeleton inner
      nested := nested || inner != blank
  if headOf term != blank && nested then emit .shape zone shape
  if nested then emit .skeleton zone skeleton
  if head == blank && !nested then skeleton := blank
  modify fun s => { s with skeletons := s.skeletons.insert term skeleton }
  return skeleton

/-- Symbols and variables are numbered as they first appear. -/
def formOf (term : Expr) : (depth : Nat) → StateT (Array UInt64) CollectM UInt64
  | 0 => return blank
  | depth + 1 => do
    let term := term.consumeMData
    let atom := if term.getAppFn.isBVar then term.getAppFn.hash else headOf term
    let number ← modifyGet fun seen => (seen.idxOf atom, if seen.contains atom then seen else seen.push atom)
    let parts := ((← partsOf term).getD #[]).filter (·.2 == .explicit) |>.take 4
    parts.foldlM (init := mixHash 6 number.toUInt64) fun form (part, _) => mixHash form <$> formOf part depth

def emitForm (zone : Zone) (term : Expr) : CollectM Unit := do
  let (form, atoms) ← (formOf term 5).run #[]
  if atoms.size > 2 then emit .form zone form

def visitAnew (zone : Zone) (term : Expr) (zoneOf : Nat → Zone := fun _ => zone) : CollectM Unit := do
  modify ({ · with skeletons := {} })
  discard <| visit zone 0 term zoneOf

public structure Statement where
  features : Array Nat
  hypotheses : Nat := 0
  variables : Nat := 0
  deriving Inhabited

def visitStatement (type : Expr) : CollectM (Nat × Nat) := do
  let mut (type, binders, hypotheses, variables) := (type, ([] : List Expr), 0, 0)
  repeat
    match type with
    | .mdata _ inner => type := inner
    | .letE _ domain value body _ =>
      visitAnew .hypothesis value
      (type, binders) := (body, domain :: binders)
    | .forallE _ domain body info =>
      if info.isInstImplicit then
        emit .assumedClass .binder (headOf domain.getForallBody)
      else if looksLikeProp (← read) domain binders then
        visitAnew .hypothesis domain
        hypotheses := hypotheses + 1
      else
        visitAnew .binder domain
        variables := variables + 1
      (type, binders) := (body, domain :: binders)
    | _ => break
  visitAnew .conclusion type fun fromLast => if fromLast == 0 then .right else .left
  emitForm .conclusion type
  if type.getAppNumArgs ≥ 2 then
    emitForm .left type.appFn!.appArg!
    emitForm .right type.appArg!
  return (hypotheses, variables)

def collect (env : Environment) (walk : CollectM (Nat × Nat)) : StateM Signatures Statement :=
  modifyGet fun signatures =>
    let ((hypotheses, variables), state) := walk env { signatures }
    let features := state.found.toArray.map fun (id, tags) => (id <<< 8 ||| tags).toNat
    ({ features := features.qsort, hypotheses, variables }, state.signatures)

/-- The features of a theorem's type, or of a goal closed over its context. -/
public def describeStatement (env : Environment) (type : Expr) : StateM Signatures Statement :=
  collect env (visitStatement type)

/-- The features that a constant stands for: those of `bodies`, and the classes it extends. -/
public def describeMeaning (env : Environment) (bodies : Array Expr) (parents : Array Name) :
    StateM Signatures Statement :=
  collect env do
    for parent in parents do emit .assumedClass .binder parent.hash
    for body in bodies do visitAnew .conclusion body
    return (0, 0)

end Mallet.Premise
