module
public import Lean.Data.Position
public import Lean.Syntax

/-! Parts of a file's text, its lines, and edits. -/

public section
namespace Mallet.Worker
open Lean

/-- A part of a text, in bytes. -/
structure Span where
  start : Nat
  stop : Nat
  deriving BEq, Inhabited

def spanOf (stx : Syntax) : Span := ⟨(stx.getPos?.getD 0).byteIdx, (stx.getTailPos?.getD 0).byteIdx⟩

def Span.includes (outer inner : Span) : Bool := outer.start ≤ inner.start && inner.stop ≤ outer.stop

def Span.text (span : Span) (source : String) : String := String.Pos.Raw.extract source ⟨span.start⟩ ⟨span.stop⟩

structure Edit where
  span : Span
  text : String
  deriving BEq

def Edit.apply (edit : Edit) (source : String) : String :=
  Span.text ⟨0, edit.span.start⟩ source ++ edit.text ++ Span.text ⟨edit.span.stop, source.utf8ByteSize⟩ source

/-- Joins `lines`, of which the first begins at `column`. -/
def aligned (column : Nat) (lines : List String) : String := ("\n".pushn ' ' column).intercalate lines

structure Text where
  map : FileMap

def Text.source (text : Text) : String := text.map.source

def Text.column (text : Text) (position : Nat) : Nat := (text.map.toPosition ⟨position⟩).column

/-- The line of `position`, without its end. -/
def Text.line (text : Text) (position : Nat) : Span :=
  let start := (text.map.lineStart (text.map.toPosition ⟨position⟩).line).byteIdx
  ⟨start, start + ((Span.text ⟨start, text.source.utf8ByteSize⟩ text.source).takeWhile (· != '\n')).utf8ByteSize⟩

def Text.lineBefore (text : Text) (position : Nat) : String :=
  Span.text ⟨(text.line position).start, position⟩ text.source

def Text.lineAfter (text : Text) (position : Nat) : String :=
  Span.text ⟨position, (text.line position).stop⟩ text.source

/-- Where the last word before `position` ends. -/
def Text.wordEndBefore (text : Text) (position : Nat) : Nat :=
  (Span.text ⟨0, position⟩ text.source).trimAsciiEnd.utf8ByteSize

/-- The end of the line of `position`, and of the lines after it that are indented by more than `column`. -/
def Text.blockEnd (text : Text) (position column : Nat) : Nat := Id.run do
  let mut stop := (text.line position).stop
  let mut next := stop + 1
  while next < text.source.utf8ByteSize do
    let line := text.line next
    let letters := line.text text.source
    unless letters.trimAscii.isEmpty do
      if (letters.toList.takeWhile (· == ' ')).length ≤ column then break
      stop := line.stop
    next := line.stop + 1
  return stop

end Mallet.Worker
