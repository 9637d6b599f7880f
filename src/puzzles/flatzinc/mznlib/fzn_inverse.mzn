predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
    if length(f) = 0 \/ length(f) != length(invf) then length(f) = length(invf)
    else
        forall(i in index_set(f))(f[i] in index_set(invf)) /\ forall(j in index_set(invf))(invf[j] in index_set(f)) /\
        gordian_inverse(f, min(index_set(f)), invf, min(index_set(invf)))
    endif;
