int: capacity;
array[int] of int: weight;
array[int] of int: value;
set of int: Items = index_set(weight);
array[Items] of var 0..1: take;
array[int] of Items: by_worth = sort_by([i | i in Items], [weight[i] / value[i] | i in Items]);
constraint sum(i in Items)(weight[i] * take[i]) <= capacity;
solve :: int_search([take[i] | i in by_worth], input_order, indomain_max)
      maximize sum(i in Items)(value[i] * take[i]);
