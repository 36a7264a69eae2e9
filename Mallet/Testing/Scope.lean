module
public import Lean.Meta.Basic
public import Mallet.Testing.Code
import Lean.Meta.WHNF

/-! The compiler's monad: which locals are in scope, and a bound on its work. -/

public section
namespace Mallet.Testing
open Lean Meta

/-- The locals in scope, innermost first, with `none` for a value that has no name. -/
abbrev Scope := List (Option FVarId)

/-- The state counts the nodes that may still be compiled, since unfolding can multiply them. -/
abbrev CompileM := ReaderT Scope (StateRefT Nat MetaM)

def CompileM.start {α : Type} (action : CompileM α) : MetaM α :=
  (withTransparency .default (action.run [])).run' 6000

/-- Gives `fallback` if `action` fails or the compiler has done enough. -/
def orElseCompile {α : Type} (fallback : α) (action : CompileM α) : CompileM α := do
  if (← get) == 0 then return fallback
  modify (· - 1)
  try withIncRecDepth action catch _ => pure fallback

def inScope {α : Type} (locals : Array Expr) (action : CompileM α) : CompileM α :=
  withReader (fun scope => locals.foldl (fun scope e => e.fvarId? :: scope) scope) action

def withBinder {α : Type} (name : Name) (kind : BinderInfo) (type : Expr) (action : Expr → CompileM α) : CompileM α :=
  withLocalDecl name kind type fun x => inScope #[x] (action x)

def variableCode (id : FVarId) : CompileM Code := return ((← read).idxOf? (some id)).elim .stuck .var

/-- The argument of a `Nat` literal, also under `OfNat.ofNat`. -/
def natLiteral? (e : Expr) : Option Nat := e.rawNatLit? <|> if e.isAppOfArity ``OfNat.ofNat 3 &&
  (e.getArg! 0).isConstOf ``Nat && e.appArg!.isAppOf ``instOfNatNat then (e.getArg! 1).rawNatLit? else none

end Mallet.Testing
