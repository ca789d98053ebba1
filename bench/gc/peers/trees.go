// The workload of trees.c, with the same checksum.
package main

import "fmt"

const oldDepth, minDepth, maxDepth, nodesPerDepth = 20, 4, 16, 1 << 24

type node struct{ left, right *node }

func build(depth int) *node {
	if depth == 0 {
		return &node{}
	}
	left := build(depth - 1)
	right := build(depth - 1)
	return &node{left, right}
}

func count(tree *node) int {
	if tree.left == nil {
		return 1
	}
	return 1 + count(tree.left) + count(tree.right)
}

func main() {
	old := build(oldDepth)
	sum := 0
	for depth := minDepth; depth <= maxDepth; depth += 4 {
		for i := nodesPerDepth >> (depth + 1); i > 0; i-- {
			sum += count(build(depth))
		}
	}
	fmt.Println("checksum", sum+count(old))
}
