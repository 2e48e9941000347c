package render

import (
	"slices"

	"runnel/analysis/template/jinja"
)

// orDefault makes set or zip, which give their default for what can't be iterated.
func orDefault(strict func(*jinja.Call) jinja.Value) *jinja.Func {
	return jinja.NewFunc(func(c *jinja.Call) jinja.Value {
		if len(c.Args) > 0 && !jinja.IsIterable(c.Args[0]) {
			return c.Arg(1, "default", nil)
		}
		return strict(c)
	})
}

func toSet(c *jinja.Call) jinja.Value { return jinja.NewSet(c.Items(c.Need(0, "value"))) }

func lists(c *jinja.Call, iterables []jinja.Value) [][]jinja.Value {
	all := make([][]jinja.Value, len(iterables))
	for i, iterable := range iterables {
		all[i] = c.Items(iterable)
	}
	return all
}

func zip(c *jinja.Call) jinja.Value {
	return zipWhile(c, func(ended, _ int) bool { return ended == 0 })
}

func zipWhile(c *jinja.Call, goesOn func(ended, all int) bool) jinja.Value {
	all, zipped := lists(c, c.Args), jinja.NewList()
	for at := 0; len(all) > 0 && c.Spend(len(all)); at++ {
		tuple, ended := jinja.NewTuple(), 0
		for _, list := range all {
			item, found := jinja.Position(list, int64(at))
			if !found {
				item = c.Arg(-1, "fillvalue", nil)
				ended++
			}
			tuple.Items = append(tuple.Items, item)
		}
		if !goesOn(ended, len(all)) {
			break
		}
		zipped.Items = append(zipped.Items, tuple)
	}
	return zipped
}

// choices lists the tuples that take one item from each pool, where allowed accepts each next position.
func choices(c *jinja.Call, pools [][]jinja.Value, allowed func(chosen []int, next int) bool) jinja.Value {
	result := jinja.NewList()
	var extend func(chosen []int)
	extend = func(chosen []int) {
		if len(chosen) < len(pools) {
			for next := 0; next < len(pools[len(chosen)]) && c.Spend(len(pools)); next++ {
				if allowed(chosen, next) {
					extend(append(chosen, next))
				}
			}
			return
		}
		tuple := jinja.NewTuple()
		for i, position := range chosen {
			tuple.Items = append(tuple.Items, pools[i][position])
		}
		result.Items = append(result.Items, tuple)
	}
	extend(nil)
	return result
}

func repeatPools(c *jinja.Call, pools [][]jinja.Value, times int) [][]jinja.Value {
	if times < 0 || !c.Spend(len(pools)*times*8) {
		return nil
	}
	return slices.Repeat(pools, times)
}

func selections(allowed func(chosen []int, next int) bool) *jinja.Func {
	return jinja.NewFunc(func(c *jinja.Call) jinja.Value {
		pool := c.Items(c.Need(0, "iterable"))
		return choices(c, repeatPools(c, [][]jinja.Value{pool}, c.Int(1, "r", len(pool))), allowed)
	})
}

func itertoolsModule() *module {
	chain := partial("chain", map[string]jinja.Value{"from_iterable": jinja.NewFunc(func(c *jinja.Call) jinja.Value {
		return jinja.NewList(slices.Concat(lists(c, c.Items(c.Need(0, "iterable")))...)...)
	})})
	chain.call = jinja.NewFunc(func(c *jinja.Call) jinja.Value { return jinja.NewList(slices.Concat(lists(c, c.Args)...)...) })
	return partial("itertools", map[string]jinja.Value{
		"chain": chain,
		"repeat": jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			return c.Operate("*", jinja.NewList(c.Need(0, "object")), c.Need(1, "times"))
		}),
		"islice": jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			from, to := c.Arg(1, "", nil), c.Arg(2, "", nil)
			if len(c.Args) == 2 {
				from, to = nil, from
			}
			return c.Slice(jinja.NewList(c.Items(c.Need(0, "iterable"))...), from, to, c.Arg(3, "", nil))
		}),
		"product": jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			return choices(c, repeatPools(c, lists(c, c.Args), c.Int(-1, "repeat", 1)), func([]int, int) bool { return true })
		}),
		"permutations":                  selections(func(chosen []int, next int) bool { return !slices.Contains(chosen, next) }),
		"combinations":                  selections(func(chosen []int, next int) bool { return len(chosen) == 0 || next > chosen[len(chosen)-1] }),
		"combinations_with_replacement": selections(func(chosen []int, next int) bool { return len(chosen) == 0 || next >= chosen[len(chosen)-1] }),
		"zip_longest": jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			return zipWhile(c, func(ended, all int) bool { return ended < all })
		}),
	})
}
