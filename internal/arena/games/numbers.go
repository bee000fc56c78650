package games

import (
	"regexp"
	"strconv"
	"strings"
)

// A dash is a sign only at the start of a word, so "60-40" holds two positive numbers.
var numberPattern = regexp.MustCompile(`(?:\B[-−])?[0-9]+`)

// numbersIn reads the runs of digits in a text. One that passes 32 bits is cut to the largest value, so sums cannot wrap.
func numbersIn(text string) (numbers []int) {
	for _, digits := range numberPattern.FindAllString(text, -1) {
		number, _ := strconv.ParseInt(strings.Replace(digits, "−", "-", 1), 10, 32)
		numbers = append(numbers, int(number))
	}
	return numbers
}
