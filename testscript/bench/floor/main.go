// Floor is an empty Go program: the least that any command can cost.
package main

func main() {}
