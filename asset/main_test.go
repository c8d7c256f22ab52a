package asset_test

import (
	"testing"

	"github.com/satchel/satchel/internal/gputest"
)

func TestMain(m *testing.M) { gputest.Main(m) }
