module
public import Mallet.Premise.Fact
import Lean.LibrarySuggestions.Basic
import Lean.Meta.Instances
import Lean.Meta.Tactic.Simp.Attr
import Mallet.Premise.Bearing
import Mallet.Premise.Logic

/-! Reads compiled modules for the index. Prints one JSON line a module. -/

namespace Mallet.Premise
open Lean Meta LibrarySuggestions

def globalEntries {α : Type} (entries : Array (ScopedEnvExtension.Entry α)) : Array α :=
  entries.filterMap fun | .global entry => some entry | .scoped .. => none

def describeModule (env : Environment) (index : ModuleIdx) : StateM Signatures (Array Fact) := do
  let module := env.header.modules[index.toNat]!.module
  let simpLemmas := NameSet.ofArray <| globalEntries (simpExtension.ext.getModuleEntries env index)
    |>.filterMap fun | .thm lemma => some lemma.origin.key | _ => none
  let instances := NameSet.ofArray <| globalEntries (instanceExtension.ext.getModuleEntries env index)
    |>.filterMap (·.globalName?)
  let mut facts := #[]
  for info in env.header.moduleData[index.toNat]!.constants do
    let name := info.name
    let described ← if instances.contains name then describeInstance env info
      else if !isWorthKnowing env name || isDeniedPremise env name (allowPrivate := true) then pure #[]
      else if info matches .thmInfo _ || (info matches .axiomInfo _ && looksLikeProp env info.type) then
        if isBasicLogic env module info.type then continue
        pure #[← describeTheorem env name info.type (info.value? (allowOpaque := true)) (simpLemmas.contains name)]
      else Option.toArray <$> describeDefinition? env info
    for fact in described do
      let (firstLine, lastLine) := linesOf env name
      facts := facts.push { fact with firstLine, lastLine, isWritten := isWritten env name }
  return facts.qsort fun a b => a.lastLine < b.lastLine || (a.lastLine == b.lastLine && a.name < b.name)

public def printLine (line : Json) : IO Unit := do
  IO.println line.compress
  (← IO.getStdout).flush

public def printFacts (modules focus : Array Name) : IO Unit := do
  let env ← importModules (modules.map ({ module := · })) {}
  let mut signatures := Signatures.empty
  for module in byBearing env focus modules do
    let (facts, known) := describeModule env (env.getModuleIdx? module).get! signatures
    signatures := known
    printLine <| json% { module: $module, facts: $facts }

/-- Prints `roots` and all that they import, each after its imports. -/
public partial def printImports (roots : Array Name) : IO Unit := do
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

end Mallet.Premise
