package number

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]float64{"0.25": 0.25, "-1": -1, "+.5": 0.5, "1E3": 1000, "2.": 2} {
		if x, ok := Parse(text); !ok || x != want {
			t.Errorf("%q gives %v, %v", text, x, ok)
		}
	}
	for _, text := range []string{"", "0_2", "0x1p0", "0X1P-2", "inf", "-Infinity", "NAN", "1e999", "1,5"} {
		if x, ok := Parse(text); ok {
			t.Errorf("%q gives %v", text, x)
		}
	}
}
