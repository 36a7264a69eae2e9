module
public import Lean.Data.Json
import Lean.Compiler.InitAttr
import Mallet.Compat.Mathlib
import Mallet.Compat.Shortcut
import Mallet.Entry
import Mallet.Premise.Indexer
import Mallet.Premise.Printed

/-! The program that the engine runs to read a library. It takes a job as JSON, and prints JSON lines. -/

namespace Mallet.Reader
open Lean Premise

/-- Python sends a job with `Toolchain.run`, in `src/mallet/lean/toolchain.py`. -/
inductive Job where
  | imports (modules : Array String)
  /-- Those modules first that speak of the constants in `focus`. -/
  | facts (modules focus : Array String)
  | signatures (modules : Array String) (printing : Printing)
  | exposed (modules : Array String)
  /-- What Mallet lacks of this Lean, and of the Mathlib in `modules` if there are any. -/
  | lacking (modules : Array String)
  deriving FromJson

public def resolve (names : Array String) : Array Name := names.map (·.toName)

def Job.run : Job → IO Unit
  | .imports modules => printImports (resolve modules)
  | .facts modules focus => printFacts (resolve modules) (resolve focus)
  | .signatures modules printing => do
    let env ← importForPrinting (resolve modules)
    for module in resolve modules do
      let names := env.header.moduleData[(env.getModuleIdx? module).get!.toNat]!.constNames
      printLine <| json% { module: $module, premises: $(← runIn env (premisesOf printing module names)) }
  | .exposed modules => for module in resolve modules do
    -- In the public part of a `module`, a definition that is not exposed looks like an axiom.
    let (data, _) ← readModuleData (← findOLean module)
    printLine <| json% { names: $(data.constants.filter (· matches .defnInfo _) |>.map (·.name.toString)) }
  | .lacking modules => do
    let names ← if modules.isEmpty then pure #[] else Compat.Mathlib.lackedBy <$> importForPrinting (resolve modules)
    printLine <| json% { shortcuts: $(← Compat.missingShortcuts), names: $names }

/-- Reads the job from standard input, and makes Lean ready to import. -/
public unsafe def readJob : IO Json := do
  initSearchPath (← getBuildDir)
  enableInitializersExecution
  IO.ofExcept (Json.parse (← (← IO.getStdin).getLine))

initialize entry.set do Job.run (← IO.ofExcept (fromJson? (← unsafe readJob)))

end Mallet.Reader
