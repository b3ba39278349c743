package process

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rockpool/host/internal/config"
)

// endOfFlags is the argument after which a program takes nothing for a flag.
const endOfFlags = "--"

// Operand is one place among a subcommand's operands. A manifest may give its pattern alone.
// The pattern "--" is no operand: it marks where the host puts endOfFlags.
type Operand struct {
	Pattern  Pattern `json:"pattern"`
	Optional bool    `json:"optional,omitempty"`
	Repeated bool    `json:"repeated,omitempty"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (o *Operand) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, &o.Pattern)
	}
	type fields Operand
	return config.DecodeStrictly(data, (*fields)(o))
}

func (o Operand) isEndOfFlags() bool { return o.Pattern.Source == endOfFlags }

func (o Operand) describe() string {
	if o.isEndOfFlags() {
		return " " + endOfFlags
	}
	text := describePattern(o.Pattern)
	if o.Repeated {
		text += "..."
	}
	if o.Optional {
		text = " [" + strings.TrimSpace(text) + "]"
	}
	return text
}

// checkOperandOrder makes sure that a value's position alone tells which operand it is.
func checkOperandOrder(operands []Operand) error {
	before, after, _ := cutAt(operands, Operand.isEndOfFlags)
	if slices.ContainsFunc(after, Operand.isEndOfFlags) {
		return errors.New(`operands may have "--" once`)
	}
	for _, side := range [][]Operand{before, after} {
		for i := 1; i < len(side); i++ {
			if previous := side[i-1]; previous.Repeated || previous.Optional && !side[i].Optional {
				return errors.New(`on each side of "--", optional operands come after the others, and only the last may be repeated`)
			}
		}
	}
	return nil
}

// endsFlagsFirst reports whether all of a subcommand's operands follow an endOfFlags that the grant asks for.
func (g *Grant) endsFlagsFirst(rules Subcommand) bool {
	return g.rules.EndFlags && len(rules.Operands) > 0 && !slices.ContainsFunc(rules.Operands, Operand.isEndOfFlags)
}

// operands checks a module's values, and returns them with endOfFlags in its place. Its error completes "the grant for …".
func (g *Grant) operands(rules Subcommand, values []string) ([]string, error) {
	if g.endsFlagsFirst(rules) {
		return append([]string{endOfFlags}, values...), checkValues(rules, rules.Operands, values, 0, true)
	}
	before, after, marked := cutAt(rules.Operands, Operand.isEndOfFlags)
	if !marked {
		return values, checkValues(rules, before, values, 0, false)
	}
	first, last, _ := cutAt(values, func(value string) bool { return value == endOfFlags })
	if err := checkValues(rules, before, first, 0, false); err != nil {
		return nil, err
	}
	return slices.Concat(first, []string{endOfFlags}, last), checkValues(rules, after, last, len(first), true)
}

// checkValues matches values to operands by position. Skipped counts the values before these, for the error.
func checkValues(rules Subcommand, operands []Operand, values []string, skipped int, flagsEnded bool) error {
	last := len(operands) - 1
	switch {
	case len(values) <= last && !operands[len(values)].Optional:
		return fmt.Errorf("needs an operand %d", skipped+len(values)+1)
	case len(values) > len(operands) && (last < 0 || !operands[last].Repeated):
		return fmt.Errorf("does not allow an operand %d there", skipped+len(operands)+1)
	}
	for i, value := range values {
		if !allows(rules, operands[min(i, last)].Pattern, value) || !flagsEnded && strings.HasPrefix(value, "-") {
			return fmt.Errorf("does not allow that value as operand %d", skipped+i+1)
		}
	}
	return nil
}

// cutAt is strings.Cut for a list.
func cutAt[T any](list []T, isSeparator func(T) bool) (before, after []T, found bool) {
	if at := slices.IndexFunc(list, isSeparator); at >= 0 {
		return list[:at], list[at+1:], true
	}
	return list, nil, false
}
