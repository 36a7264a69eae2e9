module
public import Lean.Meta.Basic
public import Mallet.Script.Basic
import Lean.PrettyPrinter
import Mallet.Limits
import Mallet.Unfinished

/-! Names and terms as text that means the same at the goal. -/

public section
namespace Mallet
open Lean Meta

/-- The shortest name for a constant that no local shadows and no open namespace makes ambiguous. -/
def cite? (name : Name) (modifier : String := "") : MetaM (Option Citation) := do
  let some shown ← unresolveNameGlobalAvoidingLocals? name | return none
  let tokens := Parser.getTokenTable (← getEnv)
  return some { name, text := modifier ++ shown.toStringWithToken (isToken := (tokens.find? · |>.isSome)) }

def citeAll (names : Array Name) (modifier : String := "") : MetaM (Array Citation) :=
  names.filterMapM (cite? · modifier)

/-- How much of a term is written out. A plainer style reads better, and parses back less often. -/
inductive Style where
  | plain | typedCasts | typedBinders | annotated | explicit

def Style.all : List Style := [.plain, .typedBinders, .annotated, .explicit]

/-- A longer term is no proof that anyone would want to paste. -/
def maxTermLength : Nat := 600

/-- Lean's linter warns of a bound variable that has a name and no use. -/
private partial def blankUnused (term : Expr) : Expr := term.replace fun
  | .lam name domain body kind =>
    some (.lam (if body.hasLooseBVar 0 then name else .mkSimple "_") domain (blankUnused body) kind)
  | _ => none

/-- `hole` stands for each metavariable. -/
def printTerm? (term : Expr) (style : Style := .plain) (hole := "_") : MetaM (Option String) := do
  let always := [(`pp.proofs, true), (`pp.deepTerms, true), (`pp.mvars, false), (`pp.all, false)]
  let chosen := match style with
    | .plain => []
    | .typedCasts => [(`pp.coercions.types, true)]
    | .typedBinders =>
      [(`pp.funBinderTypes, true), (`pp.fieldNotation, false), (`pp.coercions.types, true), (`pp.numericTypes, true)]
    | .annotated => [(`pp.analyze, true)]
    | .explicit => [(`pp.explicit, true), (`pp.instances, false), (`pp.fieldNotation, false)]
  let setAll (options : Options) := (always ++ chosen).foldl (fun all (name, value) => all.set name value) options
  let some format ← quietly? (withOptions setAll (withStandIns (blankUnused term) PrettyPrinter.ppExpr))
    | return none
  -- The second `_` of one `fun` is printed as `__1`.
  let unnumbered (word : String) := if word.startsWith "__" && (word.drop 2).isNat then "_" else word
  let text := " ".intercalate (((format.pretty 100000).splitOn " ").map unnumbered)
  let text := text.replace "?_" hole |>.replace "⋯" "_" |>.replace "«_»" "_"
  return if text.length ≤ maxTermLength && !text.contains '✝' && !text.contains '\n' then text else none

def printLocal (id : FVarId) : MetaM String := do
  let tokens := Parser.getTokenTable (← getEnv)
  return (← id.getUserName).toStringWithToken (isToken := (tokens.find? · |>.isSome))

/-- As an argument must be written: in brackets, unless it is one word. -/
def asArgument (text : String) : String := if text.contains ' ' || text.startsWith "-" then s!"({text})" else text

/-- A name like `hint` that is neither in the context nor in `taken`. -/
def freshName (hint : Name) (taken : Array Name := #[]) : MetaM Name := do
  let context ← getLCtx
  let hint := match hint.eraseMacroScopes with
    | .str .anonymous text => if text.startsWith "_" then `x else .mkSimple text
    | _ => `x
  let candidates := hint :: (List.range (context.size + taken.size + 1)).map fun index =>
    hint.appendAfter (index + 1).toSubscriptString
  let tokens := Parser.getTokenTable (← getEnv)
  return (candidates.find? fun name =>
    !context.usesUserName name && !taken.contains name && (tokens.find? name.toString).isNone).getD hint

end Mallet
