import Mallet

inductive Formula where
  | atom (n : Nat)
  | and (left right : Formula)

def Formula.swap : Formula → Formula
  | atom n => atom n
  | and l r => and r.swap l.swap

def Formula.size : Formula → Nat
  | atom _ => 1
  | and l r => l.size + r.size + 1

theorem Formula.size_swap (f : Formula) : f.swap.size = f.size := by
  hammer

def reverseOnto {α : Type} : List α → List α → List α
  | [], done => done
  | x :: xs, done => reverseOnto xs (x :: done)

theorem reverseOnto_eq {α : Type} (xs done : List α) : reverseOnto xs done = xs.reverse ++ done := by
  hammer

inductive Even : Nat → Prop
  | zero : Even 0
  | step {n} : Even n → Even (n + 2)

theorem Even.mod_two {n : Nat} (h : Even n) : n % 2 = 0 := by
  hammer

def triangle : Nat → Nat
  | 0 => 0
  | n + 1 => triangle n + n + 1

theorem triangle_eq : ∀ n, 2 * triangle n = n * (n + 1) := by
  hammer

def insertSorted (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x ≤ y then x :: y :: ys else y :: insertSorted x ys

def insertionSort : List Nat → List Nat
  | [] => []
  | x :: xs => insertSorted x (insertionSort xs)

theorem mem_insertSorted (x y : Nat) (xs : List Nat) : y ∈ insertSorted x xs ↔ y = x ∨ y ∈ xs := by
  hammer

theorem mem_insertionSort (y : Nat) (xs : List Nat) : y ∈ insertionSort xs ↔ y ∈ xs := by
  hammer

def nonzero : List Nat → List Nat
  | [] => []
  | x :: xs => if x = 0 then nonzero xs else x :: nonzero xs

example (ys : List Nat) : (nonzero (nonzero ys ++ ys)).length ≤ (nonzero ys ++ ys).length := by
  hammer
