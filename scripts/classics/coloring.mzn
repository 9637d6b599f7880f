int: n;
array[int, 1..2] of int: edges;
array[1..n] of var 1..n: color;
array[1..n] of var 1..n: used;
constraint forall(e in index_set_1of2(edges))(color[edges[e, 1]] != color[edges[e, 2]]);
constraint color[1] = 1 /\ used[1] = 1;
constraint forall(v in 2..n)(color[v] <= used[v - 1] + 1 /\ used[v] = max(used[v - 1], color[v]));
solve :: int_search(color, dom_w_deg, indomain_min) minimize used[n];
