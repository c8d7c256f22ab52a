package parallel_test

import (
	"fmt"
	"testing"

	"github.com/satchel/satchel/internal/parallel"
)

func TestEachIndexRunsOnceAndTheFirstErrorIsReturned(t *testing.T) {
	var runs [1000]int
	err := parallel.For(len(runs), func(i int) error {
		if runs[i]++; i >= 700 {
			return fmt.Errorf("at %d", i)
		}
		return nil
	})
	if fmt.Sprint(err) != "at 700" {
		t.Errorf("the error is %v", err)
	}
	for i, n := range runs[:701] {
		if n != 1 {
			t.Fatalf("%d ran %d times", i, n)
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if p := recover(); p != "late" {
			t.Errorf("recovered %v", p)
		}
	}()
	_ = parallel.For(100, func(i int) error {
		if i == 99 {
			panic("late")
		}
		return nil
	})
}
