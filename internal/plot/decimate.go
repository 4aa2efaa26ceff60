package plot

import "slices"

// columnEnds splits the samples by time into at most count+1 columns, and returns where each ends.
func columnEnds(time []float64, x *axis, count int) []int {
	var ends []int
	previous := 0
	for i, t := range time {
		column := int(x.place(t) * float64(count))
		if i > 0 && column != previous {
			ends = append(ends, i)
		}
		previous = column
	}
	return append(ends, len(time))
}

// decimate returns the indices of the samples to draw, as unbroken runs. Each column keeps its first,
// least, greatest and last finite values, so no spike is lost. Only gaps inside one column close.
func decimate(values []float64, ends []int) [][]int {
	var runs [][]int
	start, previous := 0, -2
	for _, end := range ends {
		first, least, greatest, last := -1, 0, 0, 0
		for i := start; i < end; i++ {
			switch v := values[i]; {
			case !finite(v):
				continue
			case first < 0:
				first, least, greatest = i, i, i
			case v < values[least]:
				least = i
			case v > values[greatest]:
				greatest = i
			}
			last = i
		}
		start = end
		if first < 0 {
			continue
		}
		if first != previous+1 {
			runs = append(runs, nil)
		}
		kept := []int{first, min(least, greatest), max(least, greatest), last}
		runs[len(runs)-1] = append(runs[len(runs)-1], slices.Compact(kept)...)
		previous = last
	}
	return runs
}
