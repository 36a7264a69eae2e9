import Mallet.Reader

unsafe def main := Mallet.Reader.main
