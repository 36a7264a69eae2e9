module
public import Mallet.Extract.Fact
import Lean.DeclarationRange
import Lean.LibrarySuggestions.Basic
import Lean.Meta.Instances
import Lean.Meta.Tactic.Simp.Attr

/-! The program that the engine runs to read compiled modules. It prints one JSON line a module. -/

namespace Mallet.Extract
open Lean Meta LibrarySuggestions

/-- Modules of basic logic, which every prover and tactic knows without being told. -/
def basicLogic : List Name :=
  [`Init.Prelude, `Init.Core, `Init.PropLemmas, `Init.SimpLemmas, `Init.Classical, `Init.ByCases,
    `Init.Omega, `Init.Grind]

def globalEntries {α : Type} (entries : Array (ScopedEnvExtension.Entry α)) : Array α :=
  entries.filterMap fun | .global entry => some entry | .scoped .. => none

/-- A generated declaration has no position of its own, and takes that of the one it is named after. -/
def linesOf (env : Environment) : Name → Nat × Nat
  | .anonymous => (0, 0)
  | name@(.str parent _) | name@(.num parent _) =>
    match declRangeExt.find? (level := .server) env name with
    | some ranges => (ranges.range.pos.line, ranges.range.endPos.line)
    | none => linesOf env parent

def describeModule (env : Environment) (index : ModuleIdx) : StateM Signatures (Array Fact) := do
  let isBasic := basicLogic.any (·.isPrefixOf env.header.modules[index.toNat]!.module)
  let simpLemmas := NameSet.ofArray <| globalEntries (simpExtension.ext.getModuleEntries env index)
    |>.filterMap fun | .thm lemma => some lemma.origin.key | _ => none
  let instances := NameSet.ofArray <| globalEntries (instanceExtension.ext.getModuleEntries env index)
    |>.filterMap (·.globalName?)
  let mut facts := #[]
  for info in env.header.moduleData[index.toNat]!.constants do
    let name := info.name
    if !isWorthKnowing env name || instances.contains name then continue
    if isDeniedPremise env name (allowPrivate := true) then continue
    let fact? ← if info matches .thmInfo _ || (info matches .axiomInfo _ && looksLikeProp env info.type) then
        if isBasic then continue
        some <$> describeTheorem env name info.type (info.value? (allowOpaque := true)) (simpLemmas.contains name)
      else describeDefinition? env info
    if let some fact := fact? then
      let (firstLine, lastLine) := linesOf env name
      facts := facts.push { fact with firstLine, lastLine }
  return facts.qsort fun a b => a.lastLine < b.lastLine || (a.lastLine == b.lastLine && a.name < b.name)

def printLine (line : Json) : IO Unit := do
  IO.println line.compress
  (← IO.getStdout).flush

def printFacts (modules : Array Name) : IO Unit := do
  let env ← importModules (modules.map ({ module := · })) {}
  let mut signatures := Signatures.empty
  for module in modules do
    let (facts, known) := describeModule env (env.getModuleIdx? module).get! signatures
    signatures := known
    printLine <| json% { module: $module, facts: $facts }

/-- Prints `roots` and all that they import, each after its imports. -/
partial def printImports (roots : Array Name) : IO Unit := do
  let env ← mkEmptyEnvironment
  let rec visit (module : Name) : StateT NameSet IO Unit := do
    if (← get).contains module then return
    modify (·.insert module)
    let path ← findOLean module
    unless ← path.pathExists do throw <| .userError s!"module {module} is not built: {path} does not exist"
    let imports := (← readModuleData path).1.imports.map (·.module)
    imports.forM visit
    printLine <| json% { module: $module, imports: $imports, denied: $(isDeniedModule env module) }
  (roots.forM visit).run' {}

/-- Takes `facts` or `imports`; the modules' names come on standard input, one a line. -/
public def indexerMain (arguments : List String) : IO Unit := do
  initSearchPath (← getBuildDir)
  let modules := (← (← IO.getStdin).lines).map (·.toName)
  match arguments with
  | ["facts"] => printFacts modules
  | ["imports"] => printImports modules
  | _ => throw <| .userError "expected `facts` or `imports`"

end Mallet.Extract
