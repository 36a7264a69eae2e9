module
public import Mallet.Extract.Indexer
public import Mallet.Select.Selector
public import Mallet.Script.Minimise
public import Mallet.Script.Print
public import Mallet.Replay.Instances
