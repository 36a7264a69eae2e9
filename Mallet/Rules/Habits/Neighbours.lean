module
public import Mallet.Search.Rule
public import Lean.Parser.Extension
import Lean.Parser.Module
import Mallet.Compat.Declared
import Mallet.Search.Glance

/-! The theorems most like the user's goal, above it in the file and in the project's other modules, with their text. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Where a theorem stands in a source. -/
structure Heading where
  name : Name
  /-- The namespace around it. -/
  scope : Name
  start : String.Pos.Raw

def modifiers : List String := ["private", "protected", "public", "nonrec", "noncomputable", "meta"]

/-- Going by the first words of each line. A mistake costs only a neighbour, as its name is then not found. -/
def headingsIn (text : String) : Array Heading := Id.run do
  let mut (found, scopes, start) := (#[], ([] : List Name), 0)
  for line in text.splitOn "\n" do
    let code := line.trimAscii.toString
    let code := if code.startsWith "@[" then "]".intercalate ((code.splitOn "]").drop 1) else code
    let scope := scopes.headD .anonymous
    if ["theorem", "lemma", "namespace", "section", "end", "mutual"].append modifiers |>.any
        (code.trimAsciiStart.startsWith ·) then
      match ((code.splitOn " ").filter (!·.isEmpty)).dropWhile modifiers.contains with
      | "namespace" :: name :: _ => scopes := (scope ++ name.toName) :: scopes
      | "section" :: _ | "mutual" :: _ => scopes := scope :: scopes
      | "end" :: _ => scopes := scopes.tail
      | "theorem" :: word :: _ | "lemma" :: word :: _ =>
        let name := ((word.splitOn ".{").headD word).takeWhile (fun char : Char =>
          !"({[:⦃".contains char) |>.toString.toName
        let name := if name.getRoot == rootNamespace then removeRoot name else scope ++ name
        found := found.push { name, scope, start := ⟨start⟩ }
      | _ => pure ()
    start := start + line.utf8ByteSize + 1
  return found

public structure Neighbour where
  scope : Name
  statement : Expr
  symbols : NameSet
  name : Name
  input : Parser.InputContext
  start : String.Pos.Raw
  /-- How many theorems stand between it and the goal. None if it is of another module. -/
  distance? : Option Nat := none
  /-- From zero to one. -/
  likeness : Float := 0

/-- Tuned: the most theorems that are compared from one module, and the most other modules. -/
def maxPerModule : Nat := 250
def maxModules : Nat := 6

/-- Those of the theorems in `text` that `statement?` knows, the latest first. -/
def neighboursIn (env : Environment) (text : String) (statement? : Name → Option Expr) : Array Neighbour :=
  let input := Parser.mkInputContext text ""
  ((headingsIn input.fileMap.source).reverse.take maxPerModule).filterMap fun { name, scope, start } =>
    (statement? name).map fun statement =>
      { name, scope, start, statement, input, symbols := (Glance.of env statement).symbols }

/-- Only theorems that Lean has already declared count, so none from the goal's own declaration on is read. -/
def neighboursAbove (above : String) : MetaM (Array Neighbour) := do
  let env ← getEnv
  let declared := (← Compat.declaredHere env).foldl (init := ({} : NameMap AsyncConstantInfo)) fun all constant =>
    if constant.kind == .thm then all.insert (privateToUserName constant.name) constant else all
  return (neighboursIn env above (declared.find? · |>.map (·.toConstantVal.type))).mapIdx fun distance neighbour =>
    { neighbour with distance? := distance }

/-- The folder that holds the project's modules. Those of its dependencies are elsewhere. -/
def projectFolder : CoreM System.FilePath := do
  let (file, module) := (System.FilePath.mk (← getFileName), ← getMainModule)
  unless file.fileStem == module.components.getLast?.map (·.toString false) do return "."
  return (module.components.foldlM (fun (folder : System.FilePath) _ => folder.parent) file).getD "."

/-- An import does not change while Lean runs. -/
initialize importedNeighbours : IO.Ref (Std.HashMap String (Array Neighbour)) ← IO.mkRef {}

def neighboursOfModule (file : System.FilePath) (index : ModuleIdx) : MetaM (Array Neighbour) := do
  if let some known := (← importedNeighbours.get)[file.toString]? then return known
  let env ← getEnv
  let text ← IO.FS.readFile file |>.toBaseIO
  let found := neighboursIn env (text.toOption.getD "") fun name =>
    guard (env.getModuleIdxFor? name == some index) *> (env.findConstVal? name).map (·.type)
  importedNeighbours.modify (·.insert file.toString found)
  return found

/-- From the project's modules that hold `constants`, and then from those that were imported last. -/
def neighboursImported (constants : Array Name) : MetaM (Array Neighbour) := do
  let (env, folder) := (← getEnv, ← projectFolder)
  let latest := (List.range env.header.modules.size).reverse.take (10 * maxModules)
  let indices := ((constants.filterMap env.getModuleIdxFor?).toList.map (·.toNat) ++ latest).eraseDups
  let files := indices.map fun index => (modToFilePath folder env.header.modules[index]!.module "lean", index)
  ((← files.filterM (·.1.pathExists)).take maxModules).toArray.flatMapM fun (file, index) =>
    neighboursOfModule file index

/-- The cosine of the two sets of symbols, each weighed by how few of `all` have it. -/
def withLikeness (symbols : NameSet) (all : Array Neighbour) : Array Neighbour :=
  let counts := all.foldl (init := ({} : Std.HashMap Name Nat)) fun counts neighbour =>
    neighbour.symbols.foldl (fun counts symbol => counts.insert symbol (counts.getD symbol 0 + 1)) counts
  let mass (symbols : NameSet) (counted : Name → Bool) := symbols.foldl (init := 0.0) fun sum symbol =>
    if counted symbol then sum + (1 + (all.size + 1).toFloat / (counts.getD symbol 0 + 1).toFloat).log ^ 2 else sum
  let own := mass symbols fun _ => true
  all.map fun neighbour => { neighbour with
    likeness := mass neighbour.symbols symbols.contains / (own * mass neighbour.symbols (fun _ => true) + 1e-9).sqrt }

/-- Tuned: how many neighbours are taken for their likeness, for standing just above, and for being premises. -/
def mostAlike : Nat := 14
def nearest : Nat := 4
def bestPremises : Nat := 6

/-- The most alike first. -/
public def neighboursOf (context : GoalContext) : MetaM (Array Neighbour) := do
  let (premises, symbols) := (← context.premises bestPremises, context.setting.symbols)
  let all := (← neighboursAbove context.setting.above) ++ (← neighboursImported (premises ++ symbols.toArray))
  let ranked := (withLikeness symbols all).toList.mergeSort (·.likeness ≥ ·.likeness)
  return ranked.toArray.zipIdx.filterMap fun (neighbour, rank) =>
    guard (rank < mostAlike || neighbour.distance?.any (· < nearest) || premises.contains neighbour.name) *> neighbour

/-- The theorem's command, if it parses with the syntax that the open file has. -/
public def Neighbour.command? (neighbour : Neighbour) : CoreM (Option Syntax) := do
  let place := { env := ← getEnv, options := ← getOptions, currNamespace := ← getCurrNamespace
                 openDecls := ← getOpenDecls }
  let start := (Parser.mkParserState neighbour.input.fileMap.source).setPos neighbour.start
  let parser := Parser.andthenFn Parser.whitespace (Parser.categoryParser `command 0).fn
  let state := parser.run neighbour.input place (Parser.getTokenTable place.env) start
  return guard (!state.hasError) *> some state.stxStack.back

end Mallet.Rules
