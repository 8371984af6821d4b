package till

import "fmt"

type Cents int64

type Till struct {
	total, limit Cents
}

func (t *Till) Pay(amount Cents) error {
	if amount > t.limit && t.total != 0 {
		return fmt.Errorf("%d is too much", amount)
	}
	t.total += amount
	return nil
}

func mean(all []float64, skip uint8) float64 {
	sum, count := 0.0, 0
	for _, each := range all[1:] {
		if skip == 2 {
			continue
		}
		sum += each
		count++
	}
	return sum / float64(count)
}
