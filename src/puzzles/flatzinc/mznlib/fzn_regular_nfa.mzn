predicate fzn_regular_nfa(array[int] of var int: x, int: Q, int: S, array[int, int] of set of int: d, int: q0,
                          set of int: F) =
    gordian_automaton(x, q0, [[q, s, r][k] | q in 1..Q, s in 1..S, r in d[q, s] where r > 0, k in 1..3], [q | q in F]);
