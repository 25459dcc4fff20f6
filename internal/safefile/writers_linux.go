package safefile

import "golang.org/x/sys/unix"

// openForWriting reports whether any process is known to have the file open for writing. Linux
// refuses a read lease on such a file. It tells only the file's owner, and not on every file system.
func openForWriting(path string) bool {
	file, _, err := Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_UNLCK)
	}
	return err == unix.EAGAIN && !onNetwork(int(file.Fd()))
}

// onNetwork reports whether the file is on a file system that refuses leases for reasons of its own.
func onNetwork(descriptor int) bool {
	var system unix.Statfs_t
	if unix.Fstatfs(descriptor, &system) != nil {
		return true
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return true
	}
	return false
}
