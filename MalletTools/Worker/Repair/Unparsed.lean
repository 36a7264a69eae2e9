module
public import MalletTools.Worker.Repair.Job

/-! A proof that no longer parses, as when a tactic has gone, is first made into one that parses and fails. -/

namespace Mallet.Worker.Repair
open Lean

/-- Where the step's command ends. If the parser gave up inside it, the lines that are indented under it count too,
up to one that begins a command. -/
public def intendedEnd (step : Step) : Nat := Id.run do
  let text : Text := ⟨step.context.fileMap⟩
  let beginsCommand (position : Nat) := !(step.parse text.source position).2.2.hasErrors
  let (stop, next) := ((spanOf step.command).stop, (step.command.getTrailingTailPos?.getD 0).byteIdx)
  unless step.command.hasMissing || step.start.column < text.column next && !beginsCommand next do return stop
  let limit := text.blockEnd stop step.start.column
  let mut position := (text.line stop).stop
  while position < limit && !beginsCommand position do position := (text.line (position + 1)).stop
  return text.wordEndBefore position

/-- Parses, and fails. -/
public def standIn : String := "fail \"unparsed\""

/-- The tactic at `position`, as far as words and indentation tell. -/
def tacticAt (draft : Draft) (position : Nat) : Span :=
  let before := draft.lineBefore position
  let own := ["by ", "=> ", "· ", "; "].foldl (fun text mark => (text.splitOn mark).getLast!) before
  let start := position - own.trimAsciiStart.utf8ByteSize
  ⟨start, draft.blockEnd start (draft.column start)⟩

def keepNames (text : String) : RepairM Unit := do
  let before := (← read).step.before
  let { opts, currNamespace, openDecls, .. } := before.scopes.head!
  let words := (text.map fun letter => if isIdRest letter || letter == '.' then letter else ' ').splitOn " "
  let names := words.flatMap fun word =>
    (ResolveName.resolveGlobalName before.env opts currNamespace openDecls word.toName).map (·.1)
  modify fun memory => { memory with guesses := memory.guesses ++ names }

/-- Puts `standIn` in place of each tactic that does not parse, or else of the whole `proof`. -/
public partial def makeParse (draft : Draft) (proof : Piece) : RepairM Draft := do
  let some fault := draft.faults[0]?.filter fun _ => !draft.isParsed | return draft
  let stop := draft.source.utf8ByteSize - (← read).following
  let span := tacticAt draft fault.span.start
  if proof.span.start < span.start && span.stop ≤ stop then
    let edited ← draft.edit { span, text := standIn }
    if edited.isParsed || edited.remaining < draft.fromEnd span.stop then
      keepNames (span.text draft.source)
      return ← makeParse edited proof
  keepNames (Span.text ⟨proof.span.start, stop⟩ draft.source)
  draft.edit { span := ⟨proof.span.start, stop⟩, text := s!"{proof.opening}by {standIn}" }

end Mallet.Worker.Repair
