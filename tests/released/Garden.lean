prelude
/-! It imports nothing, so no change in how Lean's own library is read can move its rankings. -/
axiom Day : Type
axiom next : Day → Day
axiom Wet : Day → Prop
axiom Wet.stays {d : Day} : Wet d → Wet (next d)

axiom Rose : Day → Prop
axiom Rose.grows {d : Day} : Wet d → Rose d → Rose (next d)
axiom Rose.drinks {d : Day} : Rose d → Wet d
theorem Rose.lasts {d : Day} (h : Rose d) : Rose (next d) := Rose.grows (Rose.drinks h) h
theorem Rose.wet_next {d : Day} (h : Rose d) : Wet (next d) := Wet.stays (Rose.drinks h)
theorem Rose.lasts_two {d : Day} (h : Rose d) : Rose (next (next d)) := Rose.lasts (Rose.lasts h)
theorem Rose.wet_two {d : Day} (h : Rose d) : Wet (next (next d)) := Wet.stays (Rose.wet_next h)

axiom Fern : Day → Prop
axiom Fern.grows {d : Day} : Wet d → Fern d → Fern (next d)
axiom Fern.drinks {d : Day} : Fern d → Wet d
theorem Fern.lasts {d : Day} (h : Fern d) : Fern (next d) := Fern.grows (Fern.drinks h) h
theorem Fern.wet_next {d : Day} (h : Fern d) : Wet (next d) := Wet.stays (Fern.drinks h)
theorem Fern.lasts_two {d : Day} (h : Fern d) : Fern (next (next d)) := Fern.lasts (Fern.lasts h)
theorem Fern.wet_two {d : Day} (h : Fern d) : Wet (next (next d)) := Wet.stays (Fern.wet_next h)

axiom Oak : Day → Prop
axiom Oak.grows {d : Day} : Wet d → Oak d → Oak (next d)
axiom Oak.drinks {d : Day} : Oak d → Wet d
theorem Oak.lasts {d : Day} (h : Oak d) : Oak (next d) := Oak.grows (Oak.drinks h) h
theorem Oak.wet_next {d : Day} (h : Oak d) : Wet (next d) := Wet.stays (Oak.drinks h)
theorem Oak.lasts_two {d : Day} (h : Oak d) : Oak (next (next d)) := Oak.lasts (Oak.lasts h)
theorem Oak.wet_two {d : Day} (h : Oak d) : Wet (next (next d)) := Wet.stays (Oak.wet_next h)

axiom Moss : Day → Prop
axiom Moss.grows {d : Day} : Wet d → Moss d → Moss (next d)
axiom Moss.drinks {d : Day} : Moss d → Wet d
theorem Moss.lasts {d : Day} (h : Moss d) : Moss (next d) := Moss.grows (Moss.drinks h) h
theorem Moss.wet_next {d : Day} (h : Moss d) : Wet (next d) := Wet.stays (Moss.drinks h)
theorem Moss.lasts_two {d : Day} (h : Moss d) : Moss (next (next d)) := Moss.lasts (Moss.lasts h)
theorem Moss.wet_two {d : Day} (h : Moss d) : Wet (next (next d)) := Wet.stays (Moss.wet_next h)

axiom Ivy : Day → Prop
axiom Ivy.grows {d : Day} : Wet d → Ivy d → Ivy (next d)
axiom Ivy.drinks {d : Day} : Ivy d → Wet d
theorem Ivy.lasts {d : Day} (h : Ivy d) : Ivy (next d) := Ivy.grows (Ivy.drinks h) h
theorem Ivy.wet_next {d : Day} (h : Ivy d) : Wet (next d) := Wet.stays (Ivy.drinks h)
theorem Ivy.lasts_two {d : Day} (h : Ivy d) : Ivy (next (next d)) := Ivy.lasts (Ivy.lasts h)
theorem Ivy.wet_two {d : Day} (h : Ivy d) : Wet (next (next d)) := Wet.stays (Ivy.wet_next h)

theorem asked {d : Day} (h : Oak d) : Wet (next (next (next d))) := Wet.stays (Oak.wet_two h)
