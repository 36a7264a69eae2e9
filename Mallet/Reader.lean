module
import Lean.Compiler.InitAttr
import Mallet.Bench.Run
import Mallet.Dataset.Compiled
import Mallet.Dataset.Source
import Mallet.Premise.Indexer
import Mallet.Worker.Serve

/-! The program that Python runs to read a library, or to prove goals. It takes a job as JSON, and prints JSON lines. -/

namespace Mallet.Reader
open Lean Premise Dataset

/-- `src/mallet/corpus/toolchain.py` sends these. -/
inductive Job where
  | imports (modules : Array String)
  | facts (modules : Array String)
  | signatures (modules : Array String) (printing : Printing)
  | openings (modules : Array String) (printings : Array Printing) (theorems : Array String)
  | proofs (module : String) (source : Source) (printings : Array Printing) (theorems : Array String)
  | trials (place : Bench.Place) (targets : Array Bench.Target) (seconds : Nat) (states : Bool)
  | problem (place : Bench.Place) (name : String) (premises : Nat)
  | worker (module : String) (source : Source)
  deriving FromJson

/-- With the extensions that printing needs. -/
def load (modules : Array String) : IO Environment :=
  importModules (modules.map ({ module := ·.toName })) {} (loadExts := true)

def resolve (names : Array String) : Array Name := names.map (·.toName)

def Job.run : Job → IO Unit
  | .imports modules => printImports (resolve modules)
  | .facts modules => printFacts (resolve modules)
  | .signatures modules printing => do
    let env ← load modules
    for module in resolve modules do
      let names := env.header.moduleData[(env.getModuleIdx? module).get!.toNat]!.constNames
      printLine <| json% { module: $module, premises: $(← runIn env (premisesOf printing module names)) }
  | .openings modules printings theorems => do
    printLine <| json% { openings: $(← runIn (← load modules) (openingsOf printings (resolve theorems))) }
  | .proofs module source printings theorems => do
    let (env, steps) ← elaborate printings module.toName source
    printLine <| json% { openings: $(← runIn env (openingsOf printings (resolve theorems))), steps: $steps }
  | .trials place targets seconds states => Bench.runTrials place targets seconds states
  | .problem place name premises => Bench.printProblem place name premises
  | .worker module source => Worker.serve module.toName source

public unsafe def main : IO Unit := do
  initSearchPath (← getBuildDir)
  enableInitializersExecution
  let job : Job ← IO.ofExcept (Json.parse (← (← IO.getStdin).getLine) >>= fromJson?)
  job.run

end Mallet.Reader
