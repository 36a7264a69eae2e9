module
import Mallet.Premise.Indexer
import Mallet.Reader
import MalletTools.Bench.Run
import MalletTools.Dataset.Compiled
import MalletTools.Dataset.Source
import MalletTools.Dataset.Subgoals
import MalletTools.Worker.Serve

/-! The program that Python runs for datasets, benchmarks and workers. It takes a job as `Mallet.Reader` does. -/

namespace Mallet.Tools
open Lean Premise Dataset Reader

/-- Python sends a job with `Toolchain.run`, in `src/mallet/lean/toolchain.py`. -/
inductive Job where
  | openings (modules : Array String) (printings : Array Printing) (theorems : Array String)
  | proofs (module : String) (source : Source) (printings : Array Printing) (theorems : Array String)
  | subgoals (modules : Array String) (theorems : Array String) (count : Nat)
  | trials (place : Bench.Place) (targets : Array Bench.Target) (seconds : Nat) (states anywhere : Bool)
  | problem (place : Bench.Place) (name : String) (premises : Nat)
  | worker (module : String) (source : Source)
  deriving FromJson

def Job.run : Job → IO Unit
  | .openings modules printings theorems => do
    let env ← importForPrinting (resolve modules)
    printLine <| json% { openings: $(← runIn env (openingsOf printings (resolve theorems))) }
  | .proofs module source printings theorems => do
    let (env, steps) ← elaborate printings module.toName source
    printLine <| json% { openings: $(← runIn env (openingsOf printings (resolve theorems))), steps: $steps }
  | .subgoals modules theorems count => do
    let env ← importModules ((resolve modules).map ({ module := · })) {}
    for name in theorems do
      printLine <| json% { name: $name, subgoals: $(← runIn env (subgoalsOf name.toName count)) }
  | .trials place targets seconds states anywhere => Bench.runTrials place targets seconds states anywhere
  | .problem place name premises => Bench.printProblem place name premises
  | .worker module source => Worker.serve module.toName source

public unsafe def main : IO Unit := do Job.run (← IO.ofExcept (fromJson? (← readJob)))

end Mallet.Tools
