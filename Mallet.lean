module
public import Mallet.Frontend.Tactic
-- The engine runs the indexer from this library's native code.
import Mallet.Extract.Indexer
import Mallet.Trace
