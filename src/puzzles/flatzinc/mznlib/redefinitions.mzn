% The global constraints that gordian takes whole. A `first` is the number of an array's first index.

predicate gordian_all_different(array[int] of var int: x);

% The rows lie end to end.
predicate gordian_table(array[int] of var int: x, array[int] of int: rows);

% Each arc is three numbers: from a state, by a symbol, to a state.
predicate gordian_automaton(array[int] of var int: x, int: start, array[int] of int: arcs, array[int] of int: accepting);

predicate gordian_circuit(array[int] of var int: next, int: first);

predicate gordian_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);

% In these three no size is negative, and what has a size of 0 overlaps nothing.
predicate gordian_disjunctive(array[int] of var int: s, array[int] of var int: d);
predicate gordian_cumulative(array[int] of var int: s, array[int] of var int: d, array[int] of var int: r, var int: b);
predicate gordian_no_overlap(array[int] of var int: x, array[int] of var int: y,
                             array[int] of var int: dx, array[int] of var int: dy);

% Vertices count from 1. The true ones, if there are any, are joined by true edges between true vertices.
predicate gordian_connected(array[int] of int: from, array[int] of int: to,
                            array[int] of var bool: ns, array[int] of var bool: es);
