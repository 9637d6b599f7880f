include "alldifferent.mzn";
int: n;
array[1..n] of var 0..n * n: mark;
array[1..n * (n - 1) div 2] of var 1..n * n: distance = [mark[j] - mark[i] | i in 1..n, j in i + 1..n];
constraint mark[1] = 0;
constraint forall(i in 1..n - 1)(mark[i] < mark[i + 1]);
constraint alldifferent(distance) :: bounds;
constraint mark[2] - mark[1] < mark[n] - mark[n - 1];
solve :: int_search(mark, input_order, indomain_min) minimize mark[n];
