module
public import MalletTools.Worker.Revision

/-! A command as it stands after some edits, and the errors that it still has. -/

public section
namespace Mallet.Worker.Repair
open Lean

structure Fault where
  span : Span
  message : MessageData
  /-- The error is about the goals that a block leaves, and `span` is the whole block. -/
  isUnsolved : Bool := false

/-- How far Lean had got in the text. -/
def Fault.place (fault : Fault) : Nat := if fault.isUnsolved then fault.span.stop else fault.span.start

/-- Whether the error is that a name is unknown. -/
def Fault.isUnknown (fault : Fault) : Bool :=
  fault.message.hasTag ([`lean.unknownIdentifier, `lean.invalidField].map kindOfErrorName).contains

/-- `simp` passes over an unknown name in its list, and may then fail for want of it. -/
private def Fault.followsFrom (fault cause : Fault) (command : Syntax) : Bool :=
  let isBetween (stx : Syntax) := stx.isOfKind ``Parser.Tactic.tacticSeq && fault.span.start < (spanOf stx).start &&
    (spanOf stx).includes cause.span
  cause.isUnknown && !fault.isUnknown && !fault.isUnsolved && fault.span.includes cause.span &&
    (command.find? isBetween).isNone

structure Draft extends Revision where
  /-- In the order of their places. -/
  faults : Array Fault
  isParsed : Bool

/-- Unlike a position, this is not changed by an edit above it. -/
def Draft.fromEnd (draft : Draft) (position : Nat) : Nat := draft.source.utf8ByteSize - position

/-- How many bytes follow the first error. Fewer is better, and zero if there is no error. -/
def Draft.remaining (draft : Draft) : Nat := draft.faults[0]?.elim 0 (draft.fromEnd ·.place + 1)

/-- `following` is the number of bytes after the command. To leave some of the command unread is an error. -/
def Draft.of (revision : Revision) (following : Nat) : Draft :=
  let faultOf (message : Message) : Fault :=
    let offset (position : Position) := (revision.map.ofPosition position).byteIdx
    { span := ⟨offset message.pos, offset (message.endPos.getD message.pos)⟩, message := message.data
      isUnsolved := message.data.hasTag (· == `Tactic.unsolvedGoals) }
  let isCut := revision.parseErrors.isEmpty && revision.stop + following < revision.map.source.utf8ByteSize
  let faults := if isCut then [{ span := ⟨revision.stop, revision.stop⟩, message := "unexpected token" }]
    else (revision.parseErrors ++ revision.probed.errors).map faultOf
  let faults := faults.filter fun fault => !faults.any (fault.followsFrom · revision.command)
  { revision with
    faults := (faults.mergeSort (·.place ≤ ·.place)).toArray, isParsed := revision.parseErrors.isEmpty && !isCut }

/-- Whether this edit of `old` has no error up to the position `scope` of `old`, but for later errors of `old`. -/
def Draft.clears (new old : Draft) (scope : Nat) : Bool :=
  let later := (old.faults.map (old.fromEnd ·.place)).filter (· + 1 < old.remaining)
  new.isParsed && new.faults.all fun fault =>
    new.fromEnd fault.place < old.fromEnd scope || later.contains (new.fromEnd fault.place)

end Mallet.Worker.Repair
