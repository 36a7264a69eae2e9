module
import all Mallet.Frontend.Search
meta import all Mallet.Frontend.Search

/-! How many premises a call selects. -/

open Mallet Frontend

/-- info: [96, 576, 1536, 1536, 2000] -/
#guard_msgs in
run_meta do
  let configs : List Config := [{}, { timeout := 60 }, { timeout := 3600 }, { premises := 1536 }, { premises := 2000 }]
  Lean.logInfo s!"{← configs.mapM fun config => premiseCount { config with threads := 2 }}"
