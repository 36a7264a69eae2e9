import Mallet.Search.Cores
import Mallet.Search.Graph
import Mallet.Search.Priority

/-! The order of the work items, their budgets, and the clock. -/

open Mallet.Search

abbrev Toy := Graph Unit Unit String

partial def order (graph : Toy) : List String :=
  match graph.next? with
  | some (_, _, item, rest) => item :: order rest
  | none => []

def step (graph : Toy) (parent : Nat) (children : Array Nat) (chance : Float) (isSafe := false) : Toy :=
  (graph.addEdge? { parent, children, chance, move := (), isSafe }).getD graph

def goals : Toy := (({} : Toy).addNode () [(0.1, "root slow"), (1, "root quick")]
  |>.addNode () [(1, "left quick"), (0.01, "left slow")]).addNode () [(0.9, "right quick"), (0.02, "right slow")]

-- Each subgoal is tried cheaply before any is tried deeply.
#guard order (step goals 0 #[1, 2] 0.5) ==
  ["root quick", "left quick", "right quick", "root slow", "right slow", "left slow"]

-- A step gains once one of its goals is proved, and is dropped once one is false.
#guard order (step goals 0 #[1, 2] 0.13) |>.idxOf "right quick" |> (· > 1)
#guard order (step (step goals 0 #[1, 2] 0.13) 1 #[] 1) == ["root quick", "right quick", "root slow", "right slow"]
#guard order ((step goals 0 #[1, 2] 0.5).refute 1) == ["root quick", "root slow"]

-- Failures after a step lower what else is tried there.
#guard order (step goals 0 #[1] 0.2) == ["root quick", "left quick", "root slow", "left slow"]
#guard order ((step goals 0 #[1] 0.2).weaken 1 0.8) == ["root quick", "root slow", "left quick", "left slow"]

-- They lower it less after a step that the goal's form called for.
def formal : Toy :=
  (goals.addEdge? { parent := 0, children := #[1], chance := 0.2, move := (), isGuess := false }).getD {}
#guard order (formal.weaken 1 0.8) == ["root quick", "left quick", "root slow", "left slow"]

-- After a safe step, the goal's own items wait. After a proof, nothing is left.
#guard (order (step goals 0 #[1] 0.9 (isSafe := true))).head? == some "left quick"
#guard order (step goals 0 #[] 1) == []

def rule : Rule := { id := "toy", prior := fun _ => 0.25, millis := 10, budget := 100, action := .close default }

def worth (priorities : Priorities) (rank round : Nat) : Float := (priorities.estimate rule {} rank round 1).worth rule

-- A rule that was not fitted has its prior. A later round has a larger budget, and a lower priority.
#guard ((Priorities.estimate {} rule {} 0 0 1).chance - 0.25).abs < 1e-9
#guard rule.budgetIn 2 == 1600 && worth {} 0 2 < worth {} 0 1 && worth {} 0 1 < worth {} 0 0
#guard worth {} 3 0 < worth {} 0 0
def favouring : Correction := { weights := .ofList [("bias", 1.0)] }
#guard worth { rules := .ofList [("toy", favouring)] } 0 0 > worth {} 0 0
#guard Priorities.shipped.isOk && !(Priorities.parse "{\"rules\": {}}").isOk

def second (reading : Reading) : Float := (reading.advance 1000000000).spent

-- The clock counts only the share of the call's workers that have a core.
#guard second { since := 0, working := 2 } == 1000
#guard second { since := 0, working := 1, waiting := 1 } == 500
#guard second { since := 0, waiting := 2 } == 0
#guard second { since := 0, working := 2, isStopped := true } == 0
