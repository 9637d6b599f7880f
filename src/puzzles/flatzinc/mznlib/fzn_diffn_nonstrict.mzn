predicate fzn_diffn_nonstrict(array[int] of var int: x, array[int] of var int: y,
                              array[int] of var int: dx, array[int] of var int: dy) =
    let { set of int: sized = {i | i in index_set(x) where lb(dx[i]) >= 0 /\ lb(dy[i]) >= 0} } in
    gordian_no_overlap([x[i] | i in sized], [y[i] | i in sized], [dx[i] | i in sized], [dy[i] | i in sized]) /\
    forall(i, j in index_set(x) where i < j /\ not (i in sized /\ j in sized))(
        dx[i] = 0 \/ dx[j] = 0 \/ dy[i] = 0 \/ dy[j] = 0 \/
        x[i] + dx[i] <= x[j] \/ y[i] + dy[i] <= y[j] \/ x[j] + dx[j] <= x[i] \/ y[j] + dy[j] <= y[i]
    );
