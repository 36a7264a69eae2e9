import Mallet.Search.Cores
import Mallet.Search.Graph

/-! The order of the work items, and the clock. -/

open Mallet.Search

abbrev Toy := Graph Unit Unit String

partial def order (graph : Toy) : List String :=
  match graph.next? with
  | some (_, _, item, rest) => item :: order rest
  | none => []

def step (graph : Toy) (parent : Nat) (children : Array Nat) (weight : Float) (isSafe := false) : Toy :=
  (graph.addEdge? { parent, children, weight, move := (), isSafe }).getD graph

def goals : Toy := (({} : Toy).addNode () [(0.1, "root slow"), (1, "root quick")]
  |>.addNode () [(1, "left quick"), (0.01, "left slow")]).addNode () [(0.9, "right quick"), (0.02, "right slow")]

-- Each subgoal is tried cheaply before any is tried deeply.
#guard order (step goals 0 #[1, 2] 0.5) ==
  ["root quick", "left quick", "right quick", "root slow", "right slow", "left slow"]

-- A step gains once one of its goals is proved, and is dropped once one is false.
#guard order (step goals 0 #[1, 2] 0.13) |>.idxOf "right quick" |> (· > 1)
#guard order (step (step goals 0 #[1, 2] 0.13) 1 #[] 1) == ["root quick", "right quick", "root slow", "right slow"]
#guard order ((step goals 0 #[1, 2] 0.5).refute 1) == ["root quick", "root slow"]

-- A goal waits for a sibling that has little promise, but not the other way round.
#guard order ((step goals 0 #[1, 2] 1).setPromise 2 0.01) ==
  ["root quick", "right quick", "root slow", "right slow", "left quick", "left slow"]

-- Goals that are as doubtful as each other do not wait, since they tend to be proved together or not at all.
#guard order (((step goals 0 #[1, 2] 1).setPromise 1 0.01).setPromise 2 0.01) == order (step goals 0 #[1, 2] 1)

#guard (step goals 0 #[1, 2] 1).siblings 1 == #[2] && (step goals 0 #[1, 2] 1).siblings 0 == #[]

-- After a safe step, the goal's own items wait. After a proof, nothing is left.
#guard (order (step goals 0 #[1] 0.9 (isSafe := true))).head? == some "left quick"
#guard order (step goals 0 #[] 1) == []

-- An item that opens goals can be given more say, or less.
def firstAt (eagerness : Float) : Option String :=
  let graph : Toy := { kindOf := fun item => if item == "step" then .opening else .closing }
  ((graph.addNode () [(1, "closer"), (0.5, "step")]).next? eagerness).map (·.2.2.1)

#guard [1, 3].map firstAt == [some "closer", some "step"]

def second (reading : Reading) : Float := (reading.advance 1000000000).spent

-- The clock counts only the share of the call's workers that have a core.
#guard second { since := 0, working := 2 } == 1000
#guard second { since := 0, working := 1, waiting := 1 } == 500
#guard second { since := 0, waiting := 2 } == 0
#guard second { since := 0, working := 2, isStopped := true } == 0
