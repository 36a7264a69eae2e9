module
public import Mallet.Frontend.Editor
public import Mallet.Frontend.Tactic
-- The engine runs the reader from this library's native code.
import Mallet.Reader
import Mallet.Trace
