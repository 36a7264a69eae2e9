prelude
import Init.Tactics
import Garden

theorem rose_bed {d : Day} (h : Rose d) : Wet (next d) := by
  apply Wet.stays
  exact Rose.drinks h

theorem fern_bed {d : Day} (h : Fern d) : Fern (next d) := by
  exact Fern.lasts h
