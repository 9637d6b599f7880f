predicate fzn_connected(array[int] of $$N: from, array[int] of $$N: to,
                        array[$$N] of var bool: ns, array[int] of var bool: es) =
    let { int: before = min(index_set(ns)) - 1 } in
    exists(ns) /\ forall(e in index_set(es))((es[e] -> ns[from[e]]) /\ (es[e] -> ns[to[e]])) /\
    gordian_connected([v - before | v in from], [v - before | v in to], array1d(ns), es);
