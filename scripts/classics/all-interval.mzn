include "alldifferent.mzn";
int: n;
array[1..n] of var 0..n - 1: note;
array[1..n - 1] of var 1..n - 1: step;
constraint forall(i in 1..n - 1)(step[i] = abs(note[i + 1] - note[i]));
constraint alldifferent(note) :: bounds;
constraint alldifferent(step) :: bounds;
solve :: int_search(step ++ note, largest, indomain_max) satisfy;
