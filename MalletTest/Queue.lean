import Mallet.Search.Cores
import Mallet.Search.Graph

/-! The order of the work items, and the clock. -/

open Mallet.Search

abbrev Toy := Graph Unit Unit String

partial def order (graph : Toy) (lane := Lane.closing) : List String :=
  match graph.next? lane with
  | some (_, _, item, rest) => item :: order rest lane
  | none => []

def step (graph : Toy) (parent : Nat) (children : Array Nat) (weight : Float) (isSafe := false) : Toy :=
  (graph.addEdge? { parent, children, weight, move := (), isSafe }).elim graph (·.2)

def Toy.add (graph : Toy) (items : List (Float × String)) : Toy :=
  (graph.addNode ()).enqueue graph.nodes.size (items.flatMap fun item => [(.closing, item), (.likely, item)])

def goals : Toy := Toy.add {} [(0.1, "root slow"), (1, "root quick")]
  |>.add [(1, "left quick"), (0.01, "left slow")] |>.add [(0.9, "right quick"), (0.02, "right slow")]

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

-- A lane has only the items that it was given.
#guard order goals .opening == []

/-- A slow item at the root, and `count` steps to goals that each have a quick one. -/
def crowded (count : Nat) : Toy :=
  (List.range count).foldl (fun graph index => step (graph.add [(1, "quick")]) 0 #[index + 1] 0.5)
    (Toy.add {} [(0.01, "slow")])

-- Many steps crowd a slow item out of one lane, but not out of the other.
#guard (order (crowded 30)).idxOf "slow" == 30 && (order (crowded 30) .likely).idxOf "slow" == 0
#guard order (crowded 1) .likely == ["quick", "slow"]

-- There, a goal also gives way for the work that it has had.
#guard order ((crowded 1).charge 1 10000) .likely == ["slow", "quick"]

-- The lane that is behind its share has the turn. At the start, the best item has.
#guard [⟨900, 900, 0⟩, ⟨900, 0, 2000⟩, ⟨0, 900, 2000⟩].map (Lane.next · ⟨1, 1, 1⟩) == [.likely, .opening, .closing]
#guard [⟨2, 1, 9⟩, ⟨1, 2, 9⟩].map (Lane.next ⟨0, 0, 0⟩) == [.closing, .opening]

def second (reading : Reading) : Float := (reading.advance 1000000000).spent

-- The clock counts only the share of the call's workers that have a core.
#guard second { since := 0, working := 2 } == 1000
#guard second { since := 0, working := 1, waiting := 1 } == 500
#guard second { since := 0, waiting := 2 } == 0
#guard second { since := 0, working := 2, isStopped := true } == 0
