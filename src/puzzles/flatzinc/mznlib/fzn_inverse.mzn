% gordian states two clauses for each pair of items, so a long inverse is left as element constraints.
predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
    if length(f) = 0 \/ length(f) != length(invf) then length(f) = length(invf)
    else
        forall(i in index_set(f))(f[i] in index_set(invf)) /\ forall(j in index_set(invf))(invf[j] in index_set(f)) /\
        if length(f) <= 1000 then gordian_inverse(f, min(index_set(f)), invf, min(index_set(invf)))
        else forall(i in index_set(f))(invf[f[i]] = i) endif
    endif;
