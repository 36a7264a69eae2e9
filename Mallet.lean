module
import Mallet.Extract.Indexer
import Mallet.Select.Ranked
