prelude
import Mallet.Entry

def main : IO Unit := do (← Mallet.Reader.entry.get)
