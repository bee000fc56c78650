// Package recast bridges a model and one that extends it with allOf, which is generated as an unrelated struct.
package recast

import "encoding/json"

// To returns a T with the fields that it shares with base.
func To[T any](base any) (extended T, err error) {
	encoded, err := json.Marshal(base)
	if err != nil {
		return extended, err
	}
	err = json.Unmarshal(encoded, &extended)
	return extended, err
}
