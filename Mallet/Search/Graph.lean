module

/-!
The AND/OR graph of goals, which is also the queue. Each goal keeps its own work items and knows the best priority
below it, so the next item is found by walking down from the root. Node 0 is the root.

`γ` describes a goal, `μ` a move and `ι` a work item.
-/

public section
namespace Mallet.Search

/-- A move that proves `parent` once all of `children` are proved. A closing tactic has none. -/
structure Edge (μ : Type) where
  parent : Nat
  children : Array Nat
  /-- Multiplies the priorities below it. -/
  weight : Float
  move : μ
  /-- The children say no less than the parent. -/
  isSafe : Bool := false
  isRetracted : Bool := false
  deriving Inhabited

/-- A work item tries to close its goal, or to open others. -/
inductive Kind where
  | closing | opening
  deriving BEq

structure Node (γ ι : Type) where
  goal : γ
  /-- With their worth, the highest first. -/
  items : List (Float × ι) := []
  /-- The edges that leave it, and those that need it. -/
  edges : Array Nat := #[]
  users : Array Nat := #[]
  provedBy? : Option Nat := none
  isRefuted : Bool := false
  /-- The chance that more work proves it. -/
  promise : Float := 1
  /-- The highest priority here or below, of each kind of item. -/
  bests : Float × Float := (0, 0)
  deriving Inhabited

def Node.best {γ ι : Type} (node : Node γ ι) : Kind → Float
  | .closing => node.bests.1
  | .opening => node.bests.2

structure Graph (γ μ ι : Type) where
  nodes : Array (Node γ ι) := #[]
  edges : Array (Edge μ) := #[]
  kindOf : ι → Kind := fun _ => .closing

instance {γ μ ι : Type} : Inhabited (Graph γ μ ι) := ⟨{}⟩

namespace Graph
variable {γ μ ι : Type} [Inhabited γ] [Inhabited μ]

def isProved (graph : Graph γ μ ι) (node : Nat) : Bool := graph.nodes[node]!.provedBy?.isSome

def isSettled (graph : Graph γ μ ι) (node : Nat) : Bool := graph.isProved node || graph.nodes[node]!.isRefuted

def isLive (graph : Graph γ μ ι) (edge : Edge μ) : Bool :=
  !edge.isRetracted && edge.children.all (!graph.nodes[·]!.isRefuted)

/-- The other goals of the step that first left `node`. -/
def siblings (graph : Graph γ μ ι) (node : Nat) : Array Nat :=
  ((graph.nodes[node]!.users[0]?.map (graph.edges[·]!.children)).getD #[]).filter (· != node)

/-- Tuned: what is left of the priority of a goal's other moves, once a safe step has applied. -/
private def afterSafe : Float := 0.05

/-- The highest priority of the `kind` at `id` or below, and the child that has it, if any. Below a step, a priority is
multiplied by:
* the step's weight;
* one over the root of the number of its open goals, as each is only a part of the work;
* the least promise among those, over the goal's own. They tend to be proved together or not at all, so the most
  doubtful one decides, and the others can wait for it. -/
private def choice (graph : Graph γ μ ι) (kind : Kind) (id : Nat) : Float × Option Nat := Id.run do
  if graph.isSettled id then return (0, none)
  let node := graph.nodes[id]!
  let isSuperseded := node.edges.any fun edge => graph.edges[edge]!.isSafe && graph.isLive graph.edges[edge]!
  let damping := if isSuperseded then afterSafe else 1
  let mut best := (damping * ((node.items.find? (graph.kindOf ·.2 == kind)).map (·.1)).getD 0, none)
  for edge in node.edges do
    let edge := graph.edges[edge]!
    unless graph.isLive edge do continue
    let «open» := edge.children.filter (!graph.isProved ·)
    let share := edge.weight / «open».size.toFloat.sqrt * if edge.isSafe then 1 else damping
    let least := «open».foldl (min · graph.nodes[·]!.promise) 1
    for child in «open» do
      let priority := share * least / graph.nodes[child]!.promise * graph.nodes[child]!.best kind
      if priority > best.1 then best := (priority, some child)
  return best

/-- Brings `id` up to date, and then the goals above it. -/
private partial def refresh (graph : Graph γ μ ι) (id : Nat) (force := false) : Graph γ μ ι :=
  let old := graph.nodes[id]!
  let provedBy? := old.provedBy? <|> old.edges.find? fun edge =>
    !graph.edges[edge]!.isRetracted && graph.edges[edge]!.children.all graph.isProved
  let bests := if provedBy?.isSome then (0, 0) else ((graph.choice .closing id).1, (graph.choice .opening id).1)
  if !force && provedBy? == old.provedBy? && bests == old.bests then graph else
    let graph := { graph with nodes := graph.nodes.set! id { old with provedBy?, bests } }
    old.users.foldl (fun graph edge => refresh graph graph.edges[edge]!.parent) graph

private def change (graph : Graph γ μ ι) (id : Nat) (update : Node γ ι → Node γ ι) (force := false) : Graph γ μ ι :=
  refresh { graph with nodes := graph.nodes.modify id update } id force

/-- Among items of equal worth, the older goes first. -/
def enqueue (graph : Graph γ μ ι) (id : Nat) (items : List (Float × ι)) : Graph γ μ ι :=
  graph.change id fun node => { node with items := node.items.merge (items.mergeSort (·.1 ≥ ·.1)) (·.1 ≥ ·.1) }

def setPromise (graph : Graph γ μ ι) (id : Nat) (promise : Float) : Graph γ μ ι :=
  graph.change id ({ · with promise }) (force := true)

/-- Its number is the count of the nodes before it. -/
def addNode (graph : Graph γ μ ι) (goal : γ) (items : List (Float × ι)) : Graph γ μ ι :=
  enqueue { graph with nodes := graph.nodes.push { goal } } graph.nodes.size items

/-- `id` and every goal that it helps to prove. -/
partial def ancestors (graph : Graph γ μ ι) (id : Nat) (found : Array Nat := #[]) : Array Nat :=
  if found.contains id then found else
    graph.nodes[id]!.users.foldl (fun found edge => ancestors graph graph.edges[edge]!.parent found) (found.push id)

/-- Refuses an edge that would close a cycle. One that repeats another only raises the weight of that one. -/
def addEdge? (graph : Graph γ μ ι) (edge : Edge μ) : Option (Graph γ μ ι) := do
  guard (!edge.children.any (graph.ancestors edge.parent).contains)
  let twin? := graph.nodes[edge.parent]!.edges.find? fun other =>
    !graph.edges[other]!.isRetracted && graph.edges[other]!.children == edge.children
  if let some twin := twin? then
    let edges := graph.edges.modify twin fun old => { old with weight := max old.weight edge.weight }
    return refresh { graph with edges } edge.parent
  let id := graph.edges.size
  let nodes := edge.children.foldl (·.modify · fun node => { node with users := node.users.push id }) graph.nodes
  return change { graph with nodes, edges := graph.edges.push edge } edge.parent fun node =>
    { node with edges := node.edges.push id }

/-- A false goal also refutes those that a safe step turned into it. Only a test of the root itself refutes that. -/
partial def refute (graph : Graph γ μ ι) (id : Nat) : Graph γ μ ι :=
  if graph.isSettled id then graph else
    let marked := graph.change id ({ · with isRefuted := true }) (force := true)
    graph.nodes[id]!.users.foldl (init := marked) fun graph user =>
      let edge := graph.edges[user]!
      if edge.isSafe && edge.parent != 0 then refute graph edge.parent else graph

/-- Takes back a move, and every proof that rested on it. -/
partial def retract (graph : Graph γ μ ι) (edge : Nat) : Graph γ μ ι :=
  let graph := { graph with edges := graph.edges.modify edge ({ · with isRetracted := true }) }
  let above := graph.ancestors graph.edges[edge]!.parent
  let nodes := above.foldl (·.modify · ({ · with provedBy? := none })) graph.nodes
  above.foldl (refresh · · (force := true)) { graph with nodes }

private partial def nextBelow? (graph : Graph γ μ ι) (kind : Kind) (id : Nat) :
    Option (Nat × Float × ι × Graph γ μ ι) := do
  guard (!graph.isSettled id)
  if let some child := (graph.choice kind id).2 then return ← nextBelow? graph kind child
  let isOfKind (entry : Float × ι) := graph.kindOf entry.2 == kind
  let (worth, item) ← graph.nodes[id]!.items.find? isOfKind
  return (id, worth, item, graph.change id fun node => { node with items := node.items.eraseP isOfKind })

/-- Takes the item of the highest priority, with the node that it belongs to. Those that open goals are multiplied by
`eagerness`. -/
def next? (graph : Graph γ μ ι) (eagerness : Float := 1) : Option (Nat × Float × ι × Graph γ μ ι) := do
  let root ← graph.nodes[0]?
  graph.nextBelow? (if eagerness * root.best .opening > root.best .closing then .opening else .closing) 0

/-- The edges of the proof of `id`, each before those below it. -/
partial def proofOf (graph : Graph γ μ ι) (id : Nat := 0) : Array Nat :=
  graph.nodes[id]!.provedBy?.toArray.flatMap fun edge =>
    #[edge] ++ graph.edges[edge]!.children.flatMap (proofOf graph ·)

end Graph
end Mallet.Search
