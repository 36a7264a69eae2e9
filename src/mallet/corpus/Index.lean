import Mallet.Extract.Indexer

def main := Mallet.Extract.indexerMain
