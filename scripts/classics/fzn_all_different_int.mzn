% Gecode 6.2 declares its propagator under a name that MiniZinc 2.6 no longer looks for.
% Without this file it would be given pairwise != instead.
predicate all_different_int(array[int] of var int: x);
predicate fzn_all_different_int(array[int] of var int: x) = all_different_int(x);
