module
prelude
public import Init.System.IO

/-! All that the reader's program imports. Lean can map a module's files only once in a process, and reads them into
memory the second time, so whatever that program imported would be copied when it reads a library. -/

/-- `Mallet.Reader` sets this, when it is loaded as a plugin. -/
public initialize Mallet.Reader.entry : IO.Ref (IO Unit) ← IO.mkRef (throw (.userError "Mallet's plugin is not loaded"))
