import Mallet.Search.Graph

/-! Proofs, refutations and cycles in the graph of goals. -/

open Mallet.Search

/-- Goals 0 to 3, with these moves. -/
def graphOf (moves : List (Nat × Array Nat)) (isSafe := false) : Option (Graph Unit Unit Nat) :=
  let empty := (List.range 4).foldl (fun graph _ => graph.addNode ()) {}
  moves.foldlM (fun graph (parent, children) =>
    Prod.snd <$> graph.addEdge? { parent, children, weight := 0.5, move := (), isSafe })
    empty

def proves (moves : List (Nat × Array Nat)) : Bool := (graphOf moves).any (·.isProved 0)

-- A step needs all of its goals, and a goal just one of its steps.
#guard !proves [(0, #[1, 2]), (1, #[])]
#guard proves [(0, #[1, 2]), (1, #[]), (2, #[])]
#guard proves [(0, #[1]), (0, #[2]), (2, #[])]

-- A goal that two steps share is proved once, also if that was before the second step came.
#guard proves [(0, #[1, 2]), (1, #[3]), (3, #[]), (2, #[3])]

-- Cycles are refused. A repeated step is the same edge, with the greater weight.
#guard (graphOf [(0, #[0])]).isNone
#guard (graphOf [(0, #[1]), (1, #[2]), (2, #[0])]).isNone
#guard (graphOf [(0, #[1]), (0, #[1])]).any (·.edges.size == 1)
def again : Edge Unit := { parent := 0, children := #[1], weight := 0.8, move := () }
#guard ((graphOf [(0, #[1]), (0, #[2])]).bind (·.addEdge? again)).any
  fun (edge, graph) => edge == 0 && graph.edges.map (·.weight) == #[0.8, 0.5]

-- Retracting a move takes back what rested on it, and another proof takes its place.
#guard (graphOf [(0, #[1]), (1, #[])]).any fun graph => !(graph.retract 1).isProved 0
#guard (graphOf [(0, #[1]), (0, #[2]), (1, #[]), (2, #[])]).any fun graph => (graph.retract 2).proofOf == #[1, 3]

-- A false goal refutes the one that a safe step made it from, but never the user's own.
#guard (graphOf [(0, #[1]), (1, #[2])] (isSafe := true)).any fun graph =>
  (graph.refute 2).isSettled 1 && !(graph.refute 2).isSettled 0
#guard (graphOf [(0, #[1]), (1, #[2])]).any fun graph => !(graph.refute 2).isSettled 1
