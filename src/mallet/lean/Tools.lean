import MalletTools.Reader

unsafe def main := Mallet.Tools.main
