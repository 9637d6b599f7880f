include "alldifferent.mzn";
int: n;
array[1..n] of var 1..n: q;
constraint alldifferent(q);
constraint forall(d in 1..n - 2)(alldifferent([q[i + d] - q[i] | i in 1..n - d]));
solve :: int_search(q, input_order, indomain_min) satisfy;
