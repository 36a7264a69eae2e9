module
public import Mallet.Search.Lanes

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
  /-- The chance that it leads to a proof, as that was judged before it ran. -/
  leads : Float := 1
  move : μ
  /-- The children say no less than the parent. -/
  isSafe : Bool := false
  isRetracted : Bool := false
  deriving Inhabited

/-- The way to the best item of a lane. -/
structure Pick where
  priority : Float := 0
  /-- The next goal on the way, unless the item is here. -/
  below? : Option Nat := none
  deriving BEq, Inhabited

structure Node (γ ι : Type) where
  goal : γ
  /-- With their worth in each lane, the highest first. -/
  items : Lanes (List (Float × ι)) := .of fun _ => []
  /-- The edges that leave it, and those that need it. -/
  edges : Array Nat := #[]
  users : Array Nat := #[]
  provedBy? : Option Nat := none
  isRefuted : Bool := false
  /-- The chance that more work proves it. -/
  promise : Float := 1
  /-- The milliseconds that its own items have taken. -/
  work : Float := 0
  picks : Lanes Pick := default
  deriving Inhabited

structure Graph (γ μ ι : Type) where
  nodes : Array (Node γ ι) := #[]
  edges : Array (Edge μ) := #[]
  deriving Inhabited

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

/-- Tuned, for the lane `likely`: how much of a goal's share passes to its steps; the chance that is kept back for
those not yet taken; the power that favours the likelier ones; and the work that a new goal is counted as having had. -/
private def passedOn : Float := 0.8
private def keptBack : Float := 0.1
private def sharpness : Float := 1.5
private def settling : Float := 50

/-- A step's claim to its goal's share. A weight is the root of a chance. -/
private def claimOf (edge : Edge μ) : Float :=
  if edge.isSafe then 0 else (edge.weight * edge.weight * edge.leads) ^ sharpness

/-- The node's own best item in each lane. In `likely`, its worth is averaged with what one expects on knowing nothing:
that the chance of a proof in each further millisecond falls as the work grows. -/
private def ownPicks (node : Node γ ι) (damping : Float) : Lanes Pick := .of fun lane =>
  let worth := ((node.items.get lane).head?.map (·.1)).getD 0
  { priority := damping * if lane == .likely then (worth / (node.work + settling)).sqrt else worth }

/-- The highest priority in each lane, at `id` or below. Below a step, a priority is multiplied by:
* the step's weight; or in `likely`, its part of the claims of all the goal's steps;
* one over the root of the number of its open goals, as each is only a part of the work;
* the least promise among those, over the goal's own. They tend to be proved together or not at all, so the most
  doubtful one decides, and the others can wait for it. -/
private def picksAt (graph : Graph γ μ ι) (id : Nat) : Lanes Pick := Id.run do
  let node := graph.nodes[id]!
  let edges := (node.edges.map (graph.edges[·]!)).filter graph.isLive
  let damping := if edges.any (·.isSafe) then afterSafe else 1
  let claims := edges.foldl (· + claimOf ·) (keptBack ^ sharpness)
  let mut picks := ownPicks node damping
  for edge in edges do
    let «open» := edge.children.filter (!graph.isProved ·)
    let least := «open».foldl (min · graph.nodes[·]!.promise) 1
    let (weight, share) := if edge.isSafe then (edge.weight, edge.weight)
      else (damping * edge.weight, damping * passedOn * claimOf edge / claims)
    for child in «open» do
      let below := graph.nodes[child]!
      let part := least / below.promise / «open».size.toFloat.sqrt
      picks := .of fun lane =>
        let priority := part * (if lane == .likely then share else weight) * (below.picks.get lane).priority
        if priority > (picks.get lane).priority then ⟨priority, child⟩ else picks.get lane
  return picks

/-- Brings `id` up to date, and then the goals above it. -/
private partial def refresh (graph : Graph γ μ ι) (id : Nat) (force := false) : Graph γ μ ι :=
  let old := graph.nodes[id]!
  let provedBy? := old.provedBy? <|> old.edges.find? fun edge =>
    !graph.edges[edge]!.isRetracted && graph.edges[edge]!.children.all graph.isProved
  let picks := if provedBy?.isSome || old.isRefuted then .of fun _ => {} else graph.picksAt id
  if !force && provedBy? == old.provedBy? && picks == old.picks then graph else
    let graph := { graph with nodes := graph.nodes.set! id { old with provedBy?, picks } }
    old.users.foldl (fun graph edge => refresh graph graph.edges[edge]!.parent) graph

private def change (graph : Graph γ μ ι) (id : Nat) (update : Node γ ι → Node γ ι) (force := false) : Graph γ μ ι :=
  refresh { graph with nodes := graph.nodes.modify id update } id force

/-- Among items of equal worth, the older goes first. -/
def enqueue (graph : Graph γ μ ι) (id : Nat) (entries : List (Lane × Float × ι)) : Graph γ μ ι :=
  let sorted (lane : Lane) := ((entries.filter (·.1 == lane)).map (·.2)).mergeSort (·.1 ≥ ·.1)
  graph.change id fun node =>
    { node with items := .of fun lane => (node.items.get lane).merge (sorted lane) (·.1 ≥ ·.1) }

def charge (graph : Graph γ μ ι) (id : Nat) (millis : Float) : Graph γ μ ι :=
  graph.change id fun node => { node with work := node.work + millis }

def setPromise (graph : Graph γ μ ι) (id : Nat) (promise : Float) : Graph γ μ ι :=
  graph.change id ({ · with promise }) (force := true)

/-- Its number is the count of the nodes before it. -/
def addNode (graph : Graph γ μ ι) (goal : γ) : Graph γ μ ι := { graph with nodes := graph.nodes.push { goal } }

/-- `id` and every goal that it helps to prove. -/
partial def ancestors (graph : Graph γ μ ι) (id : Nat) (found : Array Nat := #[]) : Array Nat :=
  if found.contains id then found else
    graph.nodes[id]!.users.foldl (fun found edge => ancestors graph graph.edges[edge]!.parent found) (found.push id)

/-- Gives its number too. Refuses an edge that would close a cycle. One that repeats another only raises the weight of
that one. -/
def addEdge? (graph : Graph γ μ ι) (edge : Edge μ) : Option (Nat × Graph γ μ ι) := do
  guard (!edge.children.any (graph.ancestors edge.parent).contains)
  let twin? := graph.nodes[edge.parent]!.edges.find? fun other =>
    !graph.edges[other]!.isRetracted && graph.edges[other]!.children == edge.children
  if let some twin := twin? then
    let edges := graph.edges.modify twin fun old =>
      { old with weight := max old.weight edge.weight, leads := max old.leads edge.leads }
    return (twin, refresh { graph with edges } edge.parent)
  let id := graph.edges.size
  let nodes := edge.children.foldl (·.modify · fun node => { node with users := node.users.push id }) graph.nodes
  return (id, change { nodes, edges := graph.edges.push edge } edge.parent fun node =>
    { node with edges := node.edges.push id })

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

def best (graph : Graph γ μ ι) (lane : Lane) : Float := graph.nodes[0]?.elim 0 (·.picks.get lane |>.priority)

/-- Takes the item of the highest priority in `lane`, with the node that it belongs to. -/
partial def next? (graph : Graph γ μ ι) (lane : Lane) (id : Nat := 0) : Option (Nat × Float × ι × Graph γ μ ι) := do
  let node ← graph.nodes[id]?.filter fun _ => !graph.isSettled id
  if let some child := (node.picks.get lane).below? then return ← next? graph lane child
  let (worth, item) :: rest := node.items.get lane | none
  let items := .of fun other => if other == lane then rest else node.items.get other
  return (id, worth, item, graph.change id ({ · with items }))

/-- The edges of the proof of `id`, each before those below it. -/
partial def proofOf (graph : Graph γ μ ι) (id : Nat := 0) : Array Nat :=
  graph.nodes[id]!.provedBy?.toArray.flatMap fun edge =>
    #[edge] ++ graph.edges[edge]!.children.flatMap (proofOf graph ·)

end Graph
end Mallet.Search
