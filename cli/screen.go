package cli

func screenCommand() command {
	return command{run: list, flags: []flag{jsonFlag, revealFlag}}
}
