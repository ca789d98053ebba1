// The workload of window.c, with the same checksum and worst gap.
package main

import (
	"bytes"
	"fmt"
	"os"
	"time"
)

const window, messages, fields, textBytes = 1000000, 3000000, 4, 88

type field struct {
	next *field
	text *[textBytes]byte
	tag  int
}

type message struct {
	fields *field
	serial int
}

func compose(serial int) *message {
	var list *field
	for tag := 0; tag < fields; tag++ {
		text := bytes.Repeat([]byte{byte((serial + tag) & 127)}, textBytes)
		list = &field{list, (*[textBytes]byte)(text), tag}
	}
	return &message{list, serial}
}

func retire(oldest *message) int {
	sum := oldest.serial
	for each := oldest.fields; each != nil; each = each.next {
		sum += int(each.text[each.tag])
	}
	return sum
}

func main() {
	ring := make([]*message, window)
	sum := 0
	start := time.Now()
	var before, worst time.Duration
	for serial := 0; serial < messages; serial++ {
		slot := &ring[serial%window]
		if *slot != nil {
			sum += retire(*slot)
		}
		*slot = compose(serial)

		gap := time.Since(start) - before
		before += gap
		if gap > worst {
			worst = gap
		}
	}
	fmt.Println("checksum", sum)
	fmt.Fprintf(os.Stderr, "worst gap %.2f ms\n", worst.Seconds()*1e3)
}
