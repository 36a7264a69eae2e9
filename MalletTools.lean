module
-- Python runs the reader from this library's native code.
import MalletTools.Reader
